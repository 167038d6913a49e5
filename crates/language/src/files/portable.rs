//! A whole folder in memory, as a shared page holds it.

use std::path::{Path, PathBuf};

use oddsmith_model::Result;

use super::{Files, InMemory};

/// Texts by their paths from one root. Names are looked up beside one of them, and then built in.
pub struct Portable<'a> {
    all: InMemory<'a>,
    folder: &'a Path,
}

impl<'a> Portable<'a> {
    pub fn beside(file: &'a str, texts: &'a [(String, String)], built_in: &'a dyn Files) -> Self {
        Self {
            all: InMemory { texts, behind: built_in },
            folder: Path::new(file).parent().unwrap_or(Path::new("")),
        }
    }
}

impl Files for Portable<'_> {
    fn folder(&self) -> Option<&Path> {
        Some(self.folder)
    }

    fn canonical_file(&self, path: &Path) -> Option<PathBuf> {
        self.all.canonical_file(path)
    }

    fn canonical_folder(&self, path: &Path) -> Option<PathBuf> {
        self.all.canonical_folder(path)
    }

    fn bytes(&self, path: &Path, most: u64) -> Result<Vec<u8>> {
        self.all.bytes(path, most)
    }

    fn built_in(&self, extension: &str) -> Vec<(String, &'static str)> {
        self.all.built_in(extension)
    }
}
