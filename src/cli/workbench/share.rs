//! `oddsmith share`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Args;
use oddsmith_language::files::{self, Files as _, Portable, source_of};
use oddsmith_model::{Error, Request, Result, workbook_bytes};
use oddsmith_present::FrontEnd;
use oddsmith_study::{Job, read};
use serde_json::{Value as Json, json};

use super::page;
use crate::built_in;
use crate::cli::analyses::{self, Location};
use crate::cli::console;
use crate::cli::status::Status;
use crate::disk::{Files, io_error};

/// Write one web page that holds a rule and all of oddsmith, to send to a playtester
#[derive(Args)]
#[command(after_help = "Example:\n  oddsmith share dba/intelligence --out intelligence.html")]
pub struct Arguments {
    /// A rule or an analysis: a file, or a built-in name
    #[arg(value_name = "RULE_OR_ANALYSIS")]
    name: PathBuf,
    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let work = self.work().map_err(|error| FrontEnd::Analysis.advise(error))?;
        page::write(&self.out, &page::assemble(json!({"shared": work}))?).map(|()| Status::Done)
    }

    fn work(&self) -> Result<Json> {
        let name = self.name.to_string_lossy();
        let is_rule =
            |path: &PathBuf| path.is_file() && path.extension().is_some_and(|it| it == "rule");
        let analyses = analyses::find(std::slice::from_ref(&self.name));
        let rule = [self.name.clone(), format!("{name}.rule").into()].into_iter().find(is_rule);
        match (analyses.as_deref(), rule) {
            (Ok([only]), _) => match &only.location {
                Location::File(path) => of_file(path),
                Location::BuiltIn(name, _) => page::example(name),
            },
            (_, Some(rule)) => of_file(&rule),
            (Ok(_), _) => {
                Err(Error::input(format!("`{name}` holds several analyses"))
                    .help("name one of them"))
            }
            _ if built_in::with_extension("rule").iter().any(|(known, _)| *known == name) => {
                page::example(&name)
            }
            (Err(error), _) => Err(error.clone()),
        }
    }
}

/// Notes each file that is read.
struct Recorder {
    disk: Files,
    read: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
}

impl files::Files for Recorder {
    fn folder(&self) -> Option<&Path> {
        self.disk.folder()
    }

    fn canonical_file(&self, path: &Path) -> Option<PathBuf> {
        self.disk.canonical_file(path)
    }

    fn canonical_folder(&self, path: &Path) -> Option<PathBuf> {
        self.disk.canonical_folder(path)
    }

    fn bytes(&self, path: &Path, most: u64) -> Result<Vec<u8>> {
        let bytes = self.disk.bytes(path, most)?;
        let whole = std::path::absolute(path).map_err(|error| io_error("read", path, &error))?;
        self.read
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(files::normalised(&whole), bytes.clone());
        Ok(bytes)
    }

    fn built_in(&self, extension: &str) -> Vec<(String, &'static str)> {
        self.disk.built_in(extension)
    }
}

/// The file with all that it reads, by their paths from the folder that holds them all.
fn of_file(path: &Path) -> Result<Json> {
    let recorder =
        Recorder { disk: Files::in_folder(path.parent().unwrap_or(path)), read: Mutex::default() };
    let (source, own) =
        (recorder.read(path)?, path.file_name().unwrap_or_default().to_string_lossy());
    let request =
        if own.ends_with(".rule") { Request::new(&own) } else { read::analysis(&source)? };
    Job::prepare(&request, &recorder)?;
    let read = recorder.read.into_inner().unwrap_or_else(PoisonError::into_inner);
    let main = files::normalised(
        &std::path::absolute(path).map_err(|error| io_error("read", path, &error))?,
    );
    let root = main.ancestors().skip(1).find(|root| read.keys().all(|file| file.starts_with(root)));
    // A game's rules find one another by the name of its folder.
    let is_game = |root: &&Path| read.keys().any(|file| file.starts_with(root.join("rules")));
    let root = root.filter(is_game).and_then(Path::parent).or(root).unwrap_or(Path::new(""));
    let name =
        |file: &Path| file.strip_prefix(root).unwrap_or(file).to_string_lossy().replace('\\', "/");
    let mut texts = Vec::new();
    for (file, bytes) in &read {
        let (name, base64) = (name(file), BASE64_STANDARD.encode(bytes));
        let is_workbook = workbook_bytes(&base64).is_some();
        console::note(format!(
            "The page holds `{name}`{}",
            if is_workbook { ", with all its sheets" } else { "" }
        ));
        texts.push((
            name.clone(),
            if is_workbook { base64 } else { source_of(name, bytes)?.text.clone() },
        ));
    }
    // On another computer, a file that is named by its whole path would be missing.
    let (main, built_in) = (name(&main), Files::without_disk());
    let elsewhere = Portable::beside(&main, &texts, &built_in);
    Job::prepare(&request, &elsewhere)
        .map_err(|error| error.help("name each file by its path from the one that reads it"))?;
    Ok(
        json!({"group": "", "title": request.title.as_deref().unwrap_or(&own), "main": main, "files": texts}),
    )
}
