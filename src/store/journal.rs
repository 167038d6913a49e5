//! Replaces some files of a folder by others, wholly or not at all.
//!
//! 1. The new files are written into a work folder, and then a journal that lists them.
//! 2. The old files are moved into the work folder, the manifest first.
//! 3. The new files are moved out, the manifest last. That move commits the change.
//! 4. The work folder is removed.
//!
//! So old and new files are never in the folder together, and it has a manifest only while it is
//! whole. How far a change came can be told from the work folder alone, so the same code clears up
//! after a success, a failure and a kill, and may itself be killed at any point.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use oddsmith_model::{Error, Result};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::manifest::MANIFEST;
use super::names;
use super::volume::{Entry, Volume};
use crate::disk::io_error;

pub const WORK_FOLDER: &str = ".oddsmith-unfinished";
const JOURNAL: &str = "journal.json";
/// What the names of files in the work folder start with.
const NEW: &str = "new-";
const OLD: &str = "old-";

/// The name and the hash of each new file, in the order of placing.
type Listing = Vec<(String, u64)>;

/// A name, and what the file is to hold.
pub type File = (String, Content);

/// Writes a file's bytes, which need not all be in memory at once.
pub struct Content(pub Box<Writer>);

type Writer = dyn Fn(&mut dyn Write) -> io::Result<()> + Send + Sync;

impl Content {
    pub fn of(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self(Box::new(move |out| out.write_all(bytes.as_ref())))
    }
}

/// Passes bytes on, and takes their hash.
struct Hashing<'a>(&'a mut dyn Write, Xxh3Default);

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|written| self.1.update(&bytes[..*written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    NotNeeded,
    Completed,
    RolledBack,
}

/// Its user must hold the folder's lock.
pub struct Journal<'a> {
    volume: &'a dyn Volume,
    folder: &'a Path,
    work: PathBuf,
}

impl<'a> Journal<'a> {
    pub fn of(volume: &'a dyn Volume, folder: &'a Path) -> Self {
        Self { volume, folder, work: folder.join(WORK_FOLDER) }
    }

    /// Removes `old` and places `new`, each in its order. Any earlier change must be recovered first.
    /// Returns a warning if the change was made, but could not be cleared up after.
    pub fn replace(&self, old: &[String], new: &[File]) -> Result<Option<String>> {
        let changed = self.change(old, new);
        match (changed, self.recover()) {
            (Ok(()), Ok(_)) | (Err(_), Ok(Recovery::Completed)) => Ok(None),
            (Ok(()), Err(error)) => Ok(Some(format!(
                "The results are whole, but the next run must finish clearing up: {}",
                error.message()
            ))),
            (Err(error), Ok(_)) => Err(error.note("the earlier results are as they were")),
            (Err(error), Err(stuck)) => {
                Err(stuck.note(format!("before that: {}", error.message())))
            }
        }
    }

    fn change(&self, old: &[String], new: &[File]) -> Result<()> {
        let stage = || {
            self.volume.create_folder(&self.work)?;
            let mut listing = Listing::new();
            for (name, Content(write)) in new {
                self.volume.create_new(&self.kept(NEW, name), &mut |file| {
                    let mut hashing = Hashing(file, Xxh3Default::new());
                    write(&mut hashing).map(|()| listing.push((name.clone(), hashing.1.digest())))
                })?;
            }
            let journal = serde_json::to_vec(&listing).expect("names and numbers are valid JSON");
            self.volume.create_new(&self.work.join(JOURNAL), &mut |file| file.write_all(&journal))
        };
        stage().map_err(|error| io_error("write to", self.folder, &error))?;
        for name in old {
            let path = self.folder.join(name);
            self.volume.rename(&path, &self.kept(OLD, name)).map_err(|error| {
                Error::machine(format!("cannot replace `{}`: {error}", path.display()))
                    .help("if another program has it open, close it there and run again")
            })?;
        }
        new.iter().try_for_each(|(name, _)| {
            self.place(NEW, name).map_err(|error| match error.kind() {
                ErrorKind::AlreadyExists => {
                    Error::input(format!("{} is in the way", names::listed(self.folder, &[name])))
                        .note("it was saved while the results were being written")
                        .help("move it, or choose another folder with `--out`")
                }
                _ => io_error("write to", &self.folder.join(name), &error),
            })
        })
    }

    /// Completes a change that was committed, and rolls back any other.
    pub fn recover(&self) -> Result<Recovery> {
        let (recovery, blocked) = self.clear_up().map_err(|error| {
            Error::machine(format!("cannot clear up `{}`: {error}", self.work.display()))
                .note("it may hold earlier results, which the next run into this folder puts back")
                .help("close any program that has one of the folder's files open, and run again")
        })?;
        if blocked.is_empty() {
            return Ok(recovery);
        }
        Err(Error::input(format!(
            "the earlier results cannot be put back over {}",
            names::listed(self.folder, &blocked)
        ))
        .note(format!("a run that did not finish left them in `{}`", self.work.display()))
        .help("move what is in the way and run again; or delete that folder, to give them up"))
    }

    /// Also returns the old files whose places have been taken. While there are any, they stay kept.
    fn clear_up(&self) -> io::Result<(Recovery, Vec<String>)> {
        if self.volume.entry(&self.work)?.is_none() {
            return Ok((Recovery::NotNeeded, Vec::new()));
        }
        let kept = self.volume.list(&self.work)?;
        let kept_as = |age| kept.iter().filter_map(move |name| name.strip_prefix(age));
        let (mut old, mut recovery) = (kept_as(OLD).collect::<Vec<_>>(), Recovery::NotNeeded);
        if kept.iter().any(|name| name == JOURNAL) {
            let journal = self.work.join(JOURNAL);
            // One that is cut short was being written, so nothing has been moved.
            let mut listing: Listing =
                serde_json::from_slice(&self.volume.read(&journal)?).unwrap_or_default();
            listing.retain(|(name, _)| names::is_in_folder(name));
            match listing.last() {
                Some((last, _)) if self.volume.entry(&self.kept(NEW, last))?.is_none() => {
                    for name in old.drain(..) {
                        self.volume.remove_file(&self.kept(OLD, name))?;
                    }
                    recovery = Recovery::Completed;
                }
                _ => listing.iter().try_for_each(|(name, hash)| self.withdraw(name, *hash))?,
            }
            // From here on no file is taken for a new one, not even an old one with the same bytes.
            self.volume.remove_file(&journal)?;
        }
        kept_as(NEW).try_for_each(|name| self.volume.remove_file(&self.kept(NEW, name)))?;
        old.sort_by_key(|name| *name == MANIFEST);
        let mut blocked = Vec::new();
        for name in old {
            recovery = Recovery::RolledBack;
            let would_mislead = name == MANIFEST && !blocked.is_empty();
            if !would_mislead && !self.put_back(name)? {
                blocked.push(name.to_owned());
            }
        }
        // What a file manager may have left in it is harmless.
        _ = self.volume.remove_folder(&self.work);
        Ok((recovery, blocked))
    }

    /// Takes a new file out of the folder again, unless somebody has changed it since.
    fn withdraw(&self, name: &str, hash: u64) -> io::Result<()> {
        let path = self.folder.join(name);
        let is_placed = self.volume.entry(&self.kept(NEW, name))?.is_none();
        let is_ours = match self.volume.entry(&path)? {
            Some(Entry::EmptyFile) => true,
            Some(Entry::File) if is_placed => xxh3_64(&self.volume.read(&path)?) == hash,
            _ => false,
        };
        if is_ours { self.volume.remove_file(&path) } else { Ok(()) }
    }

    /// Returns false if something else has its place.
    fn put_back(&self, name: &str) -> io::Result<bool> {
        let (kept, path) = (self.kept(OLD, name), self.folder.join(name));
        match self.volume.entry(&path)? {
            None => self.place(OLD, name)?,
            Some(Entry::EmptyFile) => self.volume.rename(&kept, &path)?,
            Some(Entry::File) if self.volume.read(&path)? == self.volume.read(&kept)? => {
                self.volume.remove_file(&kept)?
            }
            Some(_) => return Ok(false),
        }
        Ok(true)
    }

    /// A rename alone would overwrite, so the name is first claimed with an empty file. That is why
    /// recovery takes an empty file for its own.
    fn place(&self, age: &str, name: &str) -> io::Result<()> {
        let path = self.folder.join(name);
        self.volume.create_new(&path, &mut |_| Ok(()))?;
        self.volume.rename(&self.kept(age, name), &path)
    }

    fn kept(&self, age: &str, name: &str) -> PathBuf {
        self.work.join(format!("{age}{name}"))
    }
}
