//! A folder of results, in which a command replaces those of its own kind and nothing else.

use std::path::{Path, PathBuf};

use oddsmith_model::{Error, Result, Source, Sources};
use serde_json::{Map, Value as Json};

use super::bundle::Bundle;
use super::contents::Contents;
use super::journal::{Content, Journal, Recovery};
use super::lock::Lock;
use super::manifest::{MANIFEST, Record};
use super::volume::{Disk, Volume};
use crate::disk::io_error;

pub struct Folder {
    path: PathBuf,
    /// [`SWEEP`](super::SWEEP), or the name of the command.
    kind: &'static str,
    /// Tells the user of a wait or a recovery.
    tell: fn(&str),
}

impl Folder {
    /// Finds out, before any dice are rolled, whether results can be written there. Leaves no trace.
    pub fn check_writable(path: &Path) -> Result<()> {
        let failure = |error| io_error("write to", path, &error);
        let whole = std::path::absolute(path).map_err(failure)?;
        let existing = whole
            .ancestors()
            .find(|ancestor| ancestor.symlink_metadata().is_ok())
            .unwrap_or(&whole);
        tempfile::tempfile_in(existing).map(drop).map_err(failure)
    }

    /// Also finds out whether anything is in the way of the `forecast` files.
    pub fn prepare(
        path: &Path,
        kind: &'static str,
        forecast: &[String],
        tell: fn(&str),
    ) -> Result<Self> {
        Self::check_writable(path)?;
        if path.exists() {
            let _turn = take_turn(path, tell)?;
            let names: Vec<&str> = forecast.iter().map(String::as_str).collect();
            Contents::read(&Disk, path, kind)?.check_room_for(&names)?;
        }
        Ok(Self { path: path.to_owned(), kind, tell })
    }

    /// A price list that was written here may since have become the rule's own table.
    pub fn check_spares(&self, sources: &Sources) -> Result<()> {
        if !self.path.exists() {
            return Ok(());
        }
        let replaced = Contents::read(&Disk, &self.path, self.kind)?.replaced;
        let is_replaced = |source: &&Source| {
            replaced.iter().any(|name| {
                same_file::is_same_file(self.path.join(name), &source.name).unwrap_or(false)
            })
        };
        sources.all().into_iter().find(is_replaced).map_or(Ok(()), |source| {
            Err(Error::input(format!("`{}` is read by this run, and is among the results that it would replace", source.name))
                .help("copy it out of that folder and use the copy, or choose another folder with `--out`"))
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns warnings, those of the bundle among them.
    pub fn replace(&self, bundle: Bundle, manifest: Map<String, Json>) -> Result<Vec<String>> {
        Disk.create_folder(&self.path).map_err(|error| io_error("write to", &self.path, &error))?;
        let _turn = take_turn(&self.path, self.tell)?;
        replace_results(&Disk, &self.path, self.kind, bundle, manifest)
    }
}

/// Locks a folder, and makes it whole if a run was killed while changing it.
pub(super) fn take_turn(folder: &Path, tell: fn(&str)) -> Result<Lock> {
    let lock = Lock::wait_for(folder, tell)?;
    if Journal::of(&Disk, folder).recover()? == Recovery::RolledBack {
        tell(&format!(
            "A run was stopped while writing to `{}`. The results from before it are back.",
            folder.display()
        ));
    }
    Ok(lock)
}

/// The folder is read again here, as much may have happened to it while the dice were rolled.
pub(super) fn replace_results(
    volume: &dyn Volume,
    folder: &Path,
    kind: &str,
    bundle: Bundle,
    manifest: Map<String, Json>,
) -> Result<Vec<String>> {
    let contents = Contents::read(volume, folder, kind)?;
    let (mut files, mut warnings) = bundle.finish(|name| contents.obstacle(name))?;
    let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    contents.check_room_for(&names)?;
    let old = contents.replaced.clone();
    let text = Record::new(manifest, kind, &names).text_with(contents.others_beside(&names));
    files.push((MANIFEST.into(), Content::of(text)));
    warnings.extend(Journal::of(volume, folder).replace(&old, &files)?);
    Ok(warnings)
}
