//! Reads users' text files, however their editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

use super::{Error, Result, Source, limits};

impl Source {
    /// Reads UTF-8, UTF-16 with a byte-order mark, or Windows-1252. Line ends become `\n`.
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        let name = path.display().to_string();
        if path.exists() && !path.is_file() {
            return Err(Error::input(format!("`{name}` is not a file")).help("name a text file"));
        }
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::io("read", path, &error))?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(Error::input(format!(
                "`{name}` is larger than {} MB",
                limits::FILE_BYTES >> 20
            ))
            .help("check that it is the right file, or split it"));
        }
        let text = decode(&bytes).ok_or_else(|| {
            Error::input(format!("`{name}` is not plain text"))
                .help("save it as plain text or CSV, in UTF-8")
        })?;
        Ok(Self::new(name, text))
    }
}

fn decode(bytes: &[u8]) -> Option<String> {
    let unmarked = || (if std::str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }, 0);
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(unmarked);
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
    // An accent may be saved with its letter or after it, and both must make the same name.
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n").nfc().collect())
}

impl Error {
    /// A missing file is the user's mistake; any other failure is the machine's.
    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind::{AlreadyExists, InvalidFilename, NotADirectory, NotFound};
        let message = format!("cannot {action} `{}`: {error}", path.display());
        match error.kind() {
            NotFound | NotADirectory | InvalidFilename | AlreadyExists => {
                Self::input(message).help("check the path")
            }
            _ => Self::machine(message),
        }
    }
}
