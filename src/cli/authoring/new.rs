//! `oddsmith new`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use super::starter::Starter;
use crate::cli::analyses::DEFAULT_FOLDER;
use crate::cli::console;
use crate::cli::status::Status;
use crate::disk::io_error;
use crate::store::names;
use oddsmith_model::{Error, Result};

/// Write a starter rule and analysis, or an editable copy of a built-in one
#[derive(Args)]
#[command(
    after_help = "Examples:\n  oddsmith new skirmish\n  oddsmith new my_delay --from dba/delay\n  oddsmith new my_deck --from cookbook/deck"
)]
pub struct Arguments {
    /// What to call the two files. They go into ./analyses, unless this is a path with a folder
    name: PathBuf,
    /// The built-in rule or analysis to copy, such as dba/delay
    #[arg(long, value_name = "RULE")]
    from: Option<String>,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let stem = self.stem()?;
        let folder = self.name.parent().filter(|folder| !folder.as_os_str().is_empty());
        let place = folder.unwrap_or(Path::new(DEFAULT_FOLDER));
        let starter = match &self.from {
            Some(name) => Starter::copy_of(&name.replace('\\', "/"), stem, false)?,
            None => Starter::plain(stem),
        };
        let texts =
            [(format!("{stem}.rule"), starter.rule), (format!("{stem}.toml"), starter.analysis)];
        let files: Vec<_> = texts
            .into_iter()
            .chain(starter.sheets)
            .map(|(file, text)| (place.join(file), text))
            .collect();
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(Error::input(format!("`{}` exists already", path.display()))
                .help("choose another name, or move that file"));
        }
        fs::create_dir_all(place).map_err(|error| io_error("write to", place, &error))?;
        for (path, text) in &files {
            File::create_new(path)
                .and_then(|mut file| file.write_all(text.as_bytes()))
                .map_err(|error| io_error("write to", path, &error))?;
            console::note(format!("Wrote {}", path.display()));
        }
        starter.remark.iter().for_each(console::note);
        let words = ["run", &files[1].0.to_string_lossy(), "--watch", "--open"].map(str::to_owned);
        console::note(format!(
            "Edit them, and see each change with: {}",
            console::command_line(words)
        ));
        Ok(Status::Done)
    }

    /// Other rules call a rule by its file's name, and its results get a folder of that name.
    fn stem(&self) -> Result<&str> {
        let file = self.name.file_name().and_then(|file| file.to_str()).unwrap_or_default();
        let stem = file.strip_suffix(".rule").or(file.strip_suffix(".toml")).unwrap_or(file);
        if !stem.starts_with(char::is_alphanumeric)
            || !stem.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c))
        {
            return Err(Error::input(format!("`{}` cannot name a rule", self.name.display()))
                .help("use letters, digits and `_`, as in `oddsmith new night_attack`"));
        }
        if names::is_reserved(stem) {
            return Err(Error::input(format!("`{stem}` cannot name a file on Windows")).help(
                format!("choose another name, as in `oddsmith new {}_rule`", stem.trim_end()),
            ));
        }
        Ok(stem)
    }
}
