//! The built-in files, and the page's own as an archive.

use std::io::{Cursor, Write};
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use oddsmith_language::files::Files;
use oddsmith_model::{Error, Result, workbook_bytes};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

static STOCK: OnceLock<Vec<(String, String)>> = OnceLock::new();

pub fn stock(files: Vec<(String, String)>) {
    STOCK.get_or_init(|| files);
}

/// The built-in files alone.
pub struct Stock;

impl Files for Stock {
    fn built_in(&self, extension: &str) -> Vec<(String, &'static str)> {
        let named = |(name, text): &'static (String, String)| {
            Some((name.strip_suffix(extension)?.strip_suffix('.')?.to_owned(), text.as_str()))
        };
        STOCK.get().into_iter().flatten().filter_map(named).collect()
    }
}

/// A ZIP archive, in Base64.
pub fn zipped(files: &[(String, String)]) -> Result<String> {
    let write = || {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            let options =
                SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            archive.start_file(name, options)?;
            archive.write_all(&workbook_bytes(text).unwrap_or_else(|| text.clone().into()))?;
        }
        archive.finish()
    };
    let archive =
        write().map_err(|error| Error::machine(format!("cannot pack the files: {error}")))?;
    Ok(BASE64_STANDARD.encode(archive.into_inner()))
}
