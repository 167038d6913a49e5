//! Finds a rule by name or path, with the rules that it uses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Rule, Unit, builtin, check};
use crate::base::{Error, Result, Source, Span, limits, words};
use crate::syntax::{self, sheet_table, tree};

/// Where the names in a file are looked up before the built-in ones.
#[derive(Debug, Clone)]
pub enum Origin {
    Folder(PathBuf),
    /// Nowhere: a built-in file uses only built-in ones.
    BuiltIn,
}

impl Origin {
    pub fn of_file(path: &Path) -> Self {
        Self::Folder(path.parent().unwrap_or(path).to_owned())
    }

    /// Reads a spreadsheet that a file names.
    pub fn sheet(&self, path: &str) -> Result<Arc<Source>> {
        match self {
            Self::Folder(folder) => Source::read(&folder.join(path)),
            Self::BuiltIn => {
                builtin::sheet(path).map(|text| Source::new(path, text)).ok_or_else(|| {
                    Error::input(format!("`{path}` cannot be read from here"))
                        .help("only a rule in a file can read other files")
                })
            }
        }
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        let Self::Folder(folder) = self else { return None };
        let mut candidates = vec![folder.join(format!("{name}.rule")), folder.join(name)];
        // In a copy of a game's folder, `dba/delay` is the copy, so that edits to it take effect.
        if let Some((game, rule)) = name.split_once('/') {
            let game_folder = if folder.ends_with("rules") { folder.parent()? } else { folder };
            if game_folder.join(".").canonicalize().is_ok_and(|path| path.ends_with(game)) {
                candidates.push(game_folder.join("rules").join(format!("{rule}.rule")));
            }
        }
        candidates.into_iter().find(|path| path.is_file())
    }
}

impl Rule {
    /// Loads a rule file, or a built-in rule such as `dba/intelligence`.
    ///
    /// # Errors
    /// If there is no such rule, or it holds a mistake.
    pub fn load(name: &str) -> Result<Arc<Self>> {
        Self::load_from(&Origin::Folder(PathBuf::new()), name)
    }

    /// Checks a rule given as text. Messages call it `name`, and it may use the built-in rules.
    ///
    /// # Errors
    /// If the text holds a mistake.
    pub fn parse(name: &str, text: &str) -> Result<Arc<Self>> {
        Loader::default().check(Source::new(name, text), &Origin::BuiltIn)
    }

    pub(crate) fn load_from(origin: &Origin, name: &str) -> Result<Arc<Self>> {
        Loader::default().load(origin, name)
    }
}

#[derive(Default)]
struct Loader {
    /// By canonical path or built-in name. `None` while it is being loaded.
    rules: FxHashMap<PathBuf, Option<Arc<Rule>>>,
    depth: usize,
}

impl Loader {
    fn load(&mut self, origin: &Origin, name: &str) -> Result<Arc<Rule>> {
        if name.ends_with(".toml") {
            return Err(Error::input(format!("`{name}` is an analysis, not a rule"))
                .help("run it with `oddsmith run`"));
        }
        let path = origin.find(name);
        let key =
            path.as_ref().and_then(|path| path.canonicalize().ok()).unwrap_or_else(|| name.into());
        match self.rules.insert(key.clone(), None) {
            None if self.depth < limits::NESTING / 4 => {}
            None => {
                return Err(
                    Error::input("rules use one another too deeply").help("join some of them")
                );
            }
            Some(None) => {
                return Err(Error::input(format!(
                    "`{name}` uses itself, directly or through other rules"
                ))
                .help("move what they share into a third rule"));
            }
            Some(Some(rule)) => {
                self.rules.insert(key, Some(rule.clone()));
                return Ok(rule);
            }
        }
        self.depth += 1;
        let rule = match path {
            Some(path) => self.check(Source::read(&path)?, &Origin::of_file(&path)),
            None => self.check(built_in(origin, name)?, &Origin::BuiltIn),
        }?;
        self.depth -= 1;
        self.rules.insert(key, Some(rule.clone()));
        Ok(rule)
    }

    fn check(&mut self, source: Arc<Source>, origin: &Origin) -> Result<Arc<Rule>> {
        let mut file = syntax::parse_file(&Span::whole(&source))?;
        let mut sheets = Vec::new();
        for item in &mut file.items {
            let tree::Item::TableFile { name, path, span } = &*item else { continue };
            let sheet = origin.sheet(path).map_err(|error| error.or_at(span))?;
            let table = sheet_table::read(name, &sheet).map_err(|error| error.or_at(span))?;
            *item = tree::Item::Table(table.into());
            sheets.push(sheet);
        }
        let mut uses: Vec<(String, Arc<Rule>)> = Vec::new();
        for item in &file.items {
            let tree::Item::Use { path, span } = item else { continue };
            let rule = self.load(origin, path).map_err(|error| error.or_at(span))?;
            let name = path.rsplit(['/', '\\']).next().unwrap_or(path).trim_end_matches(".rule");
            if !syntax::is_name(name) || uses.iter().any(|(known, _)| known == name) {
                return Err(Error::at(span, format!("this rule cannot be called as `{name}()`"))
                    .help("give each used file a name of its own, of letters, digits and `_`"));
            }
            uses.push((name.to_owned(), rule));
        }
        check::rule(Unit { source, file, uses, sheets }).map(Arc::new)
    }
}

fn built_in(origin: &Origin, name: &str) -> Result<Arc<Source>> {
    let rules = builtin::rules();
    if let Some((_, text)) = rules.iter().find(|(known, _)| known == name) {
        return Ok(Source::new(name, *text));
    }
    let mut error = Error::input(format!("there is no rule file or built-in rule `{name}`"));
    if let Origin::Folder(folder) = origin
        && !folder.as_os_str().is_empty()
    {
        error = error.note(format!("files are looked up in `{}`", folder.display()));
    }
    let names: Vec<&str> = rules.iter().map(|(known, _)| known.as_str()).collect();
    let without_game = names.iter().copied().find(|known| known.rsplit('/').next() == Some(name));
    Err(match without_game.or_else(|| words::nearest(name, &names)) {
        Some(nearest) => error.help(format!("did you mean `{nearest}`?")),
        None => error.help("check the path; `oddsmith rules` lists the built-in rules"),
    })
}
