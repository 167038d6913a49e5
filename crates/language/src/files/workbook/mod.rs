//! One sheet of an `.xlsx` or `.ods` workbook, as the CSV text of its values.
//!
//! That text is what the rest of the program reads, and what a manifest records. calamine trusts
//! the sizes in a file, so each is checked before calamine sees it.

mod archive;
mod ods;
mod values;
mod xlsx;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use calamine::{SheetType, SheetVisible};
use oddsmith_model::{Error, Result, Source, SourceKind, words};
use xxhash_rust::xxh3::xxh3_64;

use archive::Archive;
pub use values::UNCALCULATED;
use values::Values;

const EXTENSIONS: [&str; 3] = [".xlsx", ".xlsm", ".ods"];

trait Workbook {
    fn sheets(&self) -> &[calamine::Sheet];

    /// Adds the cells of one sheet.
    fn read(&mut self, sheet: &str, values: &mut Values) -> Result<()>;
}

/// Splits `stats.xlsx#Units`.
pub fn file_and_sheet(path: &Path) -> Option<(PathBuf, &str)> {
    let text = path.to_str()?;
    let lower = text.to_ascii_lowercase();
    let is_behind_workbook =
        |at: &usize| EXTENSIONS.iter().any(|extension| lower[..*at].ends_with(extension));
    let at = text.match_indices('#').map(|(at, _)| at).find(is_behind_workbook)?;
    Some((text[..at].into(), &text[at + 1..]))
}

/// Whether it starts as a ZIP archive or an old Office file does.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || is_old_or_locked(bytes)
}

fn is_old_or_locked(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
}

fn open<'a>(file: &str, bytes: &'a [u8]) -> Result<Box<dyn Workbook + 'a>> {
    if is_old_or_locked(bytes) {
        return Err(Error::input(format!("`{file}` is an old `.xls` workbook, or has a password"))
            .help("save it as `.xlsx` or `.ods`, without a password"));
    }
    let mut archive = Archive::open(file, bytes)?;
    Ok(match archive.part("content.xml") {
        Some(content) => Box::new(ods::open(file, bytes, &content)?),
        None => Box::new(xlsx::open(file, bytes, &mut archive)?),
    })
}

/// The names of a workbook's sheets of cells, without the hidden ones.
pub fn sheet_names(file: &str, bytes: &[u8]) -> Result<Vec<String>> {
    Ok(shown_sheets(&*open(file, bytes)?))
}

fn shown_sheets(workbook: &dyn Workbook) -> Vec<String> {
    let is_shown = |sheet: &&calamine::Sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    };
    workbook.sheets().iter().filter(is_shown).map(|sheet| sheet.name.clone()).collect()
}

/// Reads the sheet of this name, or else the only one that holds anything.
pub fn read(path: &Path, bytes: &[u8], sheet: Option<&str>) -> Result<Arc<Source>> {
    let file = path.display().to_string();
    let mut workbook = open(&file, bytes)?;
    let values = match sheet.filter(|sheet| !sheet.is_empty()) {
        Some(sheet) => {
            let sheet = named(&file, workbook.sheets(), sheet)?;
            values_of(&file, &mut *workbook, &sheet)?
        }
        None => only_sheet(&file, &mut *workbook)?,
    };
    let kind = SourceKind::Worksheet { workbook: path.to_owned(), checksum: xxh3_64(bytes) };
    Ok(Source::of_kind(kind, values.name.clone(), values.csv()).into())
}

fn values_of(file: &str, workbook: &mut dyn Workbook, sheet: &str) -> Result<Values> {
    let mut values = Values::new(format!("{file}#{sheet}"));
    workbook.read(sheet, &mut values).map(|()| values)
}

fn named(file: &str, sheets: &[calamine::Sheet], wanted: &str) -> Result<String> {
    let names = sheets.iter().map(|sheet| &sheet.name);
    let is_alike = |name: &&String| name.trim().to_lowercase() == wanted.trim().to_lowercase();
    let found = names.clone().find(|name| *name == wanted).or_else(|| names.clone().find(is_alike));
    found.cloned().ok_or_else(|| {
        Error::input(format!("`{file}` has no sheet `{wanted}`")).suggest(wanted, names)
    })
}

fn only_sheet(file: &str, workbook: &mut dyn Workbook) -> Result<Values> {
    let names = shown_sheets(workbook);
    // Many sheets may share one large part, so only a few are read to find the empty ones.
    let few = names.iter().filter(|_| names.len() <= 8);
    let read = few.map(|name| (name, values_of(file, workbook, name)));
    let mut filled = read.filter(|(_, values)| !values.as_ref().is_ok_and(Values::is_empty));
    let example = match (filled.next(), filled.next()) {
        (Some((_, values)), None) => return values,
        (Some((first, _)), _) => first,
        (None, _) if names.len() > 8 => &names[0],
        (None, _) => {
            return Err(
                Error::input(format!("`{file}` is empty")).help("check that it is the right file")
            );
        }
    };
    let short = file.rsplit(['/', '\\']).next().unwrap_or(file);
    Err(Error::input(format!("`{file}` has several sheets"))
        .help(format!("name one of {}, as in \"{short}#{example}\"", words::quoted_list(&names))))
}

fn damaged(file: &str, cause: impl Display) -> Error {
    Error::input(format!(
        "`{file}` cannot be read as a workbook: {}",
        words::shortened(&cause.to_string())
    ))
    .help("save it again as `.xlsx` or `.ods`, without a password")
}
