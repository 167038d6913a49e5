//! Where rules and spreadsheets are read from, and how their bytes become text.

mod portable;
mod text;
mod workbook;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use oddsmith_model::{Error, Result, Source, limits, workbook_bytes};

pub use portable::Portable;
pub use text::source_of;
pub(crate) use workbook::UNCALCULATED;
pub use workbook::sheet_names;

/// The files that a request can name. Without any method of its own, it has none.
pub trait Files: Sync {
    /// Where the request's own names are looked up, or `None` if only among the built-in ones.
    fn folder(&self) -> Option<&Path> {
        None
    }

    /// A name that is the same however the file is reached, if there is such a file.
    fn canonical_file(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Likewise for a folder.
    fn canonical_folder(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// A file's bytes. It need read no further than it takes to see that there are more than `most`.
    fn bytes(&self, path: &Path, _most: u64) -> Result<Vec<u8>> {
        Err(unreachable_file(&path.to_string_lossy()))
    }

    fn read(&self, path: &Path) -> Result<Arc<Source>> {
        source_of(path.display().to_string(), &self.bytes(path, limits::FILE_BYTES)?)
    }

    /// The built-in files with an extension, by name without it, in order.
    fn built_in(&self, _extension: &str) -> Vec<(String, &'static str)> {
        Vec::new()
    }
}

/// No files at all.
impl Files for () {}

fn unreachable_file(path: &str) -> Error {
    Error::input(format!("`{path}` cannot be read from here"))
        .help("only a rule in a file can read other files")
}

/// Reads a spreadsheet that is named in `folder`, or without one a built-in spreadsheet.
pub fn read_sheet(files: &dyn Files, folder: Option<&Path>, path: &Path) -> Result<Arc<Source>> {
    if let Some(folder) = folder {
        return read_sheet_file(files, folder, path);
    }
    let path = &*path.to_string_lossy();
    let stem = path.rsplit('/').next().and_then(|file| file.strip_suffix(".csv"));
    let sheet = files.built_in("csv").into_iter().find(|(name, _)| name.rsplit('/').next() == stem);
    sheet.map(|(_, text)| Source::new(path, text)).ok_or_else(|| unreachable_file(path))
}

/// A file is a workbook by its content. In `stats.xlsx#Units`, a sheet's name follows the file's.
fn read_sheet_file(files: &dyn Files, folder: &Path, path: &Path) -> Result<Arc<Source>> {
    let whole = folder.join(path);
    let (file, sheet) = match workbook::file_and_sheet(path) {
        Some((file, sheet)) if files.canonical_file(&whole).is_none() => {
            (folder.join(file), Some(sheet))
        }
        _ => (whole, None),
    };
    let (name, bytes) = (file.display().to_string(), files.bytes(&file, limits::WORKBOOK_BYTES)?);
    match sheet {
        _ if workbook::is_workbook(&bytes) => workbook::read(&file, &bytes, sheet),
        None => source_of(name, &bytes),
        Some(sheet) => {
            Err(Error::input(format!("`{name}` is no workbook, so it has no sheet `{sheet}`"))
                .help("save it again as `.xlsx` or `.ods`"))
        }
    }
}

/// Texts in memory, by their paths from the request's folder, in front of other files.
pub struct InMemory<'a> {
    pub texts: &'a [(String, String)],
    pub behind: &'a dyn Files,
}

impl InMemory<'_> {
    fn find(&self, path: &Path) -> Option<&(String, String)> {
        let (folder, path) = (self.folder()?, normalised(path));
        self.texts.iter().find(|(name, _)| normalised(&folder.join(name)) == path)
    }

    /// The files behind, if they can be reached by path.
    fn by_path(&self) -> Option<&dyn Files> {
        self.behind.folder().map(|_| self.behind)
    }
}

impl Files for InMemory<'_> {
    fn folder(&self) -> Option<&Path> {
        self.behind.folder().or((!self.texts.is_empty()).then_some(Path::new("")))
    }

    fn canonical_file(&self, path: &Path) -> Option<PathBuf> {
        self.find(path).map(|_| normalised(path)).or_else(|| self.by_path()?.canonical_file(path))
    }

    fn canonical_folder(&self, path: &Path) -> Option<PathBuf> {
        self.by_path().and_then(|files| files.canonical_folder(path)).or(Some(normalised(path)))
    }

    fn bytes(&self, path: &Path, most: u64) -> Result<Vec<u8>> {
        match (self.find(path), self.by_path()) {
            (Some((_, text)), _) => Ok(workbook_bytes(text).unwrap_or_else(|| text.clone().into())),
            (None, Some(files)) => files.bytes(path, most),
            (None, None) => {
                let (path, names) =
                    (path.to_string_lossy(), self.texts.iter().map(|(name, _)| name));
                Err(Error::input(format!("`{path}` is not among the files")).suggest(&path, names))
            }
        }
    }

    fn built_in(&self, extension: &str) -> Vec<(String, &'static str)> {
        self.behind.built_in(extension)
    }
}

/// Without `.`, and with each `..` taking back the folder before it.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}
