//! A volume in memory, which may ignore case, and on which something happens at a chosen operation.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::store::volume::{Entry, Filling, Volume};

pub const FOLDER: &str = "r";

#[derive(Debug, Clone, Copy)]
pub enum Mishap {
    /// The operation fails, and later ones work.
    Failure,
    /// It takes effect but reports a failure, as can happen over a network.
    FalseFailure,
    /// It and all later ones fail. A file that was being written is left cut short.
    Kill,
    /// Just before it, the user saves `mine` under this name, if the name is free.
    Save(&'static str),
}

#[derive(Clone, Default)]
pub struct Imitation {
    ignores_case: bool,
    /// `None` for a folder.
    entries: RefCell<BTreeMap<PathBuf, Option<Vec<u8>>>>,
    operations: Cell<usize>,
    mishap: Option<(usize, Mishap)>,
    /// A file that cannot be moved, replaced or removed, as on Windows while Excel has it.
    pub held_open: Option<PathBuf>,
    pub was_saved: Cell<bool>,
}

impl Imitation {
    pub fn new(ignores_case: bool) -> Self {
        Self { ignores_case, ..Self::default() }
    }

    /// A copy with the same files, on which this befalls the operation of that number, from 0.
    pub fn with(&self, mishap: Option<(usize, Mishap)>) -> Self {
        Self { entries: self.entries.clone(), mishap, ..Self::new(self.ignores_case) }
    }

    pub fn operations(&self) -> usize {
        self.operations.get()
    }

    pub fn save(&self, name: &str, text: &str) {
        let path = Path::new(FOLDER).join(name);
        let path = self.find(&path).unwrap_or(path);
        self.entries.borrow_mut().insert(path, Some(text.into()));
    }

    pub fn delete(&self, name: &str) {
        self.entries.borrow_mut().remove(&Path::new(FOLDER).join(name));
    }

    /// The names and texts of what is directly in the folder.
    pub fn files(&self) -> BTreeMap<String, String> {
        let entries = self.entries.borrow();
        let inside = entries.iter().filter(|(path, _)| path.parent() == Some(FOLDER.as_ref()));
        let text = |bytes: &Option<Vec<u8>>| String::from_utf8(bytes.clone().unwrap_or_default());
        inside.map(|(path, bytes)| (name_of(path), text(bytes).unwrap())).collect()
    }

    fn find(&self, path: &Path) -> Option<PathBuf> {
        let same = |known: &&PathBuf| {
            *known == path || self.ignores_case && known.as_os_str().eq_ignore_ascii_case(path)
        };
        self.entries.borrow().keys().find(same).cloned()
    }

    fn take(&self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        let path = self.find(path).ok_or(ErrorKind::NotFound)?;
        if self.held_open.as_ref() == Some(&path) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        Ok(self.entries.borrow_mut().remove(&path).flatten())
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let entries = self.entries.borrow();
        entries.keys().filter(|path| path.parent() == Some(folder)).map(|it| name_of(it)).collect()
    }

    fn operate<T>(&self, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let number = self.operations.replace(self.operations.get() + 1);
        let failure = Err(io::Error::other("it failed"));
        match self.mishap {
            Some((at, Mishap::Kill)) if number >= at => failure,
            Some((at, Mishap::Failure)) if number == at => failure,
            Some((at, Mishap::FalseFailure)) if number == at => work().and(failure),
            Some((at, Mishap::Save(name))) if number == at => {
                if self.find(&Path::new(FOLDER).join(name)).is_none() {
                    self.save(name, "mine");
                    self.was_saved.set(true);
                }
                work()
            }
            _ => work(),
        }
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self.find(path).is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.entries.borrow_mut().insert(path.to_owned(), Some(bytes.to_vec()));
        Ok(())
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap().to_str().unwrap().to_owned()
}

impl Volume for Imitation {
    fn entry(&self, path: &Path) -> io::Result<Option<Entry>> {
        self.operate(|| {
            Ok(self.find(path).map(|path| match &self.entries.borrow()[&path] {
                Some(bytes) if bytes.is_empty() => Entry::EmptyFile,
                Some(_) => Entry::File,
                None => Entry::Other,
            }))
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.operate(|| Ok(self.names_in(folder)))
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.operate(|| {
            let path = self.find(path).ok_or(ErrorKind::NotFound)?;
            Ok(self.entries.borrow()[&path].clone().ok_or(ErrorKind::IsADirectory)?)
        })
    }

    fn create_new(&self, path: &Path, write: Filling<'_>) -> io::Result<()> {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        let bytes = &bytes;
        if matches!(self.mishap, Some((at, Mishap::Kill)) if at == self.operations()) {
            _ = self.create(path, &bytes[..bytes.len() / 2]);
        }
        self.operate(|| self.create(path, bytes))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.operate(|| {
            if self.find(to).is_some() {
                self.take(to)?;
            }
            self.create(to, &self.take(from)?.unwrap())
        })
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        self.operate(|| self.take(path).map(drop))
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        self.operate(|| Ok(_ = self.entries.borrow_mut().insert(path.to_owned(), None)))
    }

    fn remove_folder(&self, path: &Path) -> io::Result<()> {
        self.operate(|| match self.names_in(path).is_empty() {
            true => self.take(path).map(drop),
            false => Err(ErrorKind::DirectoryNotEmpty.into()),
        })
    }
}
