//! The file operations that results are put in place with, so that tests can fail each in turn.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    EmptyFile,
    File,
    /// Such as a folder, or a link that leads nowhere.
    Other,
}

/// Writes the bytes of a new file.
pub type Filling<'a> = &'a mut dyn FnMut(&mut dyn Write) -> io::Result<()>;

/// Only what every system's volumes can do, those of memory sticks included.
pub trait Volume {
    /// What answers to this path. Some volumes ignore letter case in finding it.
    fn entry(&self, path: &Path) -> io::Result<Option<Entry>>;
    /// The names in a folder, as they are spelt there.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
    /// Fails if anything answers to the path.
    fn create_new(&self, path: &Path, write: Filling<'_>) -> io::Result<()>;
    /// In one step, replacing any file at `to`.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove_file(&self, path: &Path) -> io::Result<()>;
    /// It may exist already.
    fn create_folder(&self, path: &Path) -> io::Result<()>;
    /// Only if it is empty.
    fn remove_folder(&self, path: &Path) -> io::Result<()>;
}

pub struct Disk;

impl Volume for Disk {
    fn entry(&self, path: &Path) -> io::Result<Option<Entry>> {
        match path.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            found => found?,
        };
        Ok(Some(match path.metadata() {
            Ok(target) if target.is_file() && target.len() == 0 => Entry::EmptyFile,
            Ok(target) if target.is_file() => Entry::File,
            _ => Entry::Other,
        }))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let entries = fs::read_dir(folder)?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn create_new(&self, path: &Path, write: Filling<'_>) -> io::Result<()> {
        let mut file = BufWriter::new(File::create_new(path)?);
        write(&mut file).and_then(|()| file.flush())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        fs::remove_dir(path)
    }
}
