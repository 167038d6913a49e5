//! Finds analyses by file, folder or built-in name.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use oddsmith_model::{Error, Request, Result, Source, words};
use oddsmith_present::FrontEnd;
use oddsmith_study::{Job, read};

use crate::built_in;
use crate::disk::{self, Files, io_error};
use crate::store::{MANIFEST, Origin, names};

pub const DEFAULT_FOLDER: &str = "analyses";
/// Folders are searched this deep, which also ends a circle of links.
const DEEPEST: usize = 8;

/// An analysis that has been found but not read.
pub struct Located {
    /// The name of its file.
    pub name: String,
    pub location: Location,
}

#[derive(PartialEq)]
pub enum Location {
    File(PathBuf),
    BuiltIn(String, &'static str),
}

impl Located {
    /// Reads it and checks it. `adjust` may change the request in between.
    pub fn prepare(&self, adjust: impl FnOnce(&mut Request)) -> Result<Job> {
        let (source, files) = match &self.location {
            Location::File(path) => {
                (disk::read_file(path)?, Files::in_folder(path.parent().unwrap_or(path)))
            }
            Location::BuiltIn(name, text) => (Source::new(name, *text), Files::without_disk()),
        };
        let mut request = read::analysis(&source)?;
        request.name = Some(self.name.clone());
        adjust(&mut request);
        Job::prepare(&request, &files)
    }

    /// An error of this analysis, with a note that it was not `done`.
    pub fn failure(&self, error: Error, done: &str) -> Error {
        FrontEnd::Analysis
            .advise(error)
            .note(format!("the analysis `{}` was not {done}", self.name))
    }

    /// The name of its output folder. One that was written under a name that Windows refuses is kept.
    pub fn folder_in(&self, out: &Path) -> String {
        let is_in_use = out.join(&self.name).join(MANIFEST).is_file();
        if is_in_use { self.name.clone() } else { names::portable(&self.name) }
    }

    pub fn origin(&self, out: &Path) -> Origin {
        match &self.location {
            Location::File(path) => Origin::of_file(path, out),
            Location::BuiltIn(name, _) => Origin::built_in(name),
        }
    }

    fn is_recipe(&self) -> bool {
        matches!(&self.location, Location::BuiltIn(name, _)
            if name.split('/').next() == Some(built_in::COOKBOOK))
    }

    /// As it is named on the command line, of any system.
    pub fn argument(&self) -> String {
        match &self.location {
            Location::File(path) => path.display().to_string().replace(MAIN_SEPARATOR, "/"),
            Location::BuiltIn(name, _) => name.clone(),
        }
    }
}

/// With no names: those under `./analyses`, or else those of the built-in games.
pub fn find(names: &[PathBuf]) -> Result<Vec<Located>> {
    let found: Vec<Located> = match names {
        [] if Path::new(DEFAULT_FOLDER).is_dir() => named(Path::new(DEFAULT_FOLDER))?,
        [] => built_in().filter(|analysis| !analysis.is_recipe()).collect(),
        _ => names
            .iter()
            .map(|name| named(name))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect(),
    };
    let mut distinct: Vec<Located> = Vec::new();
    for analysis in found {
        // Some file systems take names that differ only in case for one.
        let folder = names::portable(&analysis.name);
        match distinct
            .iter()
            .find(|known| names::same_but_for_case(&names::portable(&known.name), &folder))
        {
            Some(known) if known.location == analysis.location => {}
            Some(known) => {
                return Err(Error::input(format!(
                    "`{}` and `{}` would both be written to the folder `{}`",
                    known.argument(),
                    analysis.argument(),
                    names::portable(&known.name)
                ))
                .help("rename one of them"));
            }
            None => distinct.push(analysis),
        }
    }
    Ok(distinct)
}

fn built_in() -> impl Iterator<Item = Located> {
    built_in::with_extension("toml").into_iter().map(|(name, text)| Located {
        name: name.rsplit('/').next().unwrap_or(&name).to_owned(),
        location: Location::BuiltIn(name, text),
    })
}

fn named(path: &Path) -> Result<Vec<Located>> {
    let name = path.display().to_string();
    let mut files: Vec<PathBuf> = [path.to_owned(), format!("{name}.toml").into()]
        .into_iter()
        .filter(|path| path.is_file())
        .take(1)
        .collect();
    if files.is_empty() && path.is_dir() {
        search(path, DEEPEST, &mut files)?;
    }
    let is_named = |argument: &str| picks(&name, argument);
    if files.is_empty() && Path::new(DEFAULT_FOLDER).is_dir() {
        // A copy of a built-in analysis under `./analyses` is the one meant, so that edits take effect.
        search(Path::new(DEFAULT_FOLDER), DEEPEST, &mut files)?;
        files.retain(|file| {
            let within = file.strip_prefix(DEFAULT_FOLDER).unwrap_or(file).with_extension("");
            // The volume may ignore case, and then so must we.
            let as_typed = Path::new(DEFAULT_FOLDER).join(format!("{name}.toml"));
            is_named(&within.to_string_lossy())
                || same_file::is_same_file(file, as_typed).unwrap_or(false)
        });
    }
    if !files.is_empty() {
        return files.into_iter().map(of_file).collect();
    }
    // Recipes have everyday names. A bare `skirmish` more likely means a file of the user's that is
    // not here, so it does not run the recipe.
    let (unasked, found): (Vec<Located>, Vec<Located>) = built_in()
        .filter(|analysis| is_named(&analysis.argument()))
        .partition(|analysis| analysis.is_recipe() && is_named(&analysis.name));
    if !found.is_empty() {
        return Ok(found);
    }
    if path.is_dir() {
        return Err(Error::input(format!("there is no analysis in the folder `{name}`"))
            .help("an analysis is a `.toml` file"));
    }
    let short_names = built_in().filter(|analysis| !analysis.is_recipe()).map(|found| found.name);
    let known: Vec<String> =
        built_in().map(|analysis| analysis.argument()).chain(short_names).collect();
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    let recipe = unasked.first().map(Located::argument);
    let error =
        Error::input(format!("there is no analysis file, folder or built-in analysis `{name}`"));
    Err(match recipe.as_deref().or_else(|| words::nearest(&name, &known)) {
        Some(nearest) => error.help(format!("did you mean `{nearest}`?")),
        None => error.help("check the path; `oddsmith rules` lists the built-in analyses"),
    })
}

/// Whether what was typed is an analysis's whole name, or one part of it. Either may have either
/// system's separators.
fn picks(typed: &str, analysis: &str) -> bool {
    fn parts(name: &str) -> Vec<&str> {
        name.split(['/', '\\']).filter(|part| !part.is_empty()).collect()
    }
    let is_absolute = typed.starts_with(['/', '\\']);
    let (typed, analysis) = (parts(typed), parts(analysis));
    !is_absolute && (typed == analysis || matches!(typed[..], [part] if analysis.contains(&part)))
}

fn of_file(path: PathBuf) -> Result<Located> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if path.extension().is_some_and(|extension| extension == "rule") {
        return Err(Error::input(format!("`{}` is a rule, not an analysis", path.display()))
            .help("run a rule with `oddsmith sweep`"));
    }
    if name.starts_with('.') {
        return Err(Error::input(format!("`{}` cannot give its name to a folder", path.display()))
            .help("rename it without the leading dot"));
    }
    Ok(Located { name, location: Location::File(path) })
}

fn search(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    let entries = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()
    });
    let mut paths = entries.map_err(|error| io_error("read", folder, &error))?;
    paths.sort();
    for path in paths
        .into_iter()
        .filter(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'))
    {
        if path.is_dir() && depth > 0 {
            search(&path, depth - 1, files)?;
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            files.push(path);
        }
    }
    Ok(())
}
