//! The folder that the workbench reads and saves: its rules, analyses and sheets, and nothing else.

use std::fs;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use oddsmith_model::{Error, Result, limits, workbook_bytes};
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::xxh3_64;

use super::page::replace;
use crate::cli::serving::{Reply, StatusCode};
use crate::disk::io_error;
use crate::store::{MANIFEST, names};

const TEXTS: [&str; 4] = ["rule", "toml", "csv", "tsv"];
const WORKBOOKS: [&str; 2] = ["xlsx", "ods"];
const SKIPPED_FOLDERS: [&str; 2] = ["target", "node_modules"];
/// The page holds every file, and the folder is searched twice a second.
const MOST_FILES: usize = 400;
const MOST_ENTRIES: usize = 20_000;
const DEEPEST: usize = 6;
/// The largest text, with room for its escapes, or a workbook of 6 MB.
pub const MOST_REQUEST_BYTES: usize = 2 * limits::FILE_BYTES as usize;

pub struct WorkFolder {
    root: PathBuf,
}

impl WorkFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let root = path
            .join(".")
            .canonicalize()
            .map_err(|error| io_error("open the folder", path, &error))?;
        let folder = Self { root };
        folder.names().map(|_| folder)
    }

    pub fn id(&self) -> u64 {
        xxh3_64(self.root.as_os_str().as_encoded_bytes())
    }

    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Each file's name, and its version.
    pub fn list(&self) -> Reply {
        let entry = |name: String| Some(json!([name, version(&fs::read(self.path(&name)?).ok()?)]));
        match self.names() {
            Ok(names) => Reply::json(&names.into_iter().filter_map(entry).collect()),
            Err(error) => Reply::refusal(StatusCode::INSUFFICIENT_STORAGE, error.message()),
        }
    }

    /// The bytes in Base64, as the page knows best how to read them.
    pub fn read(&self, body: &[u8]) -> Reply {
        let Some((path, _)) = self.named_in(body) else { return out_of_bounds() };
        match fs::read(path) {
            Ok(bytes) => Reply::json(
                &json!({"version": version(&bytes), "base64": BASE64_STANDARD.encode(&bytes)}),
            ),
            Err(error) => Reply::refusal(StatusCode::NOT_FOUND, error.to_string()),
        }
    }

    /// Only if the file still has the `version` that the page knows, or with none, if there is no file.
    pub fn write(&self, body: &[u8]) -> Reply {
        let Some((path, asked)) = self.named_in(body) else { return out_of_bounds() };
        let Some(text) = asked["text"].as_str() else {
            return Reply::refusal(StatusCode::BAD_REQUEST, "there is no text");
        };
        let bytes = workbook_bytes(text).unwrap_or_else(|| text.into());
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Reply::refusal(StatusCode::PAYLOAD_TOO_LARGE, "the file is too large");
        }
        let now = match fs::read(&path) {
            Ok(old) => Some(version(&old)),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
            Err(error) => return Reply::refusal(StatusCode::FORBIDDEN, error.to_string()),
        };
        if now.is_some() && now.as_deref() != asked["version"].as_str() {
            return Reply::refusal(StatusCode::CONFLICT, "the file has changed");
        }
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Reply::refusal(StatusCode::FORBIDDEN, "the file is read-only");
        }
        match replace(&path, &bytes) {
            Ok(()) => Reply::json(&json!({"version": version(&bytes)})),
            Err(error) => Reply::refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
        }
    }

    fn named_in(&self, body: &[u8]) -> Option<(PathBuf, Json)> {
        let asked: Json = serde_json::from_slice(body).ok()?;
        Some((self.path(asked["name"].as_str()?)?, asked))
    }

    /// Of a file of our kinds, which need not exist yet. No step of the way may be hidden, or a link.
    fn path(&self, name: &str) -> Option<PathBuf> {
        let extension = name.rsplit_once('.')?.1.to_lowercase();
        let mut path =
            [&TEXTS[..], &WORKBOOKS].concat().contains(&&*extension).then(|| self.root.clone())?;
        for step in name.split('/') {
            let is_plain =
                !step.is_empty() && !step.starts_with('.') && !step.contains(['\\', ':', '\0']);
            path.push(
                Some(step)
                    .filter(|_| is_plain && (!cfg!(windows) || names::portable(step) == step))?,
            );
            if path.symlink_metadata().is_ok_and(|it| it.is_symlink()) {
                return None;
            }
        }
        path.metadata()
            .map_or(true, |it| it.is_file() && it.len() <= limits::FILE_BYTES)
            .then_some(path)
    }

    /// Folders of results are left out.
    fn names(&self) -> Result<Vec<String>> {
        let (mut names, mut open, mut seen) = (Vec::new(), vec![String::new()], 0);
        while let Some(folder) = open.pop() {
            for entry in fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten() {
                let (Ok(own), Ok(kind)) = (entry.file_name().into_string(), entry.file_type())
                else {
                    continue;
                };
                let (name, is_skipped) = (
                    format!("{folder}{own}"),
                    own.starts_with('.') || SKIPPED_FOLDERS.contains(&&*own),
                );
                if kind.is_dir()
                    && !is_skipped
                    && folder.matches('/').count() < DEEPEST
                    && !entry.path().join(MANIFEST).exists()
                {
                    open.push(name + "/");
                } else if kind.is_file() && self.path(&name).is_some() {
                    names.push(name);
                }
                seen += 1;
                if names.len() > MOST_FILES || seen > MOST_ENTRIES {
                    return Err(Error::input(format!("`{}` holds too many files for the workbench", self.root.display()))
                        .help(format!("name the folder of one game, with up to {MOST_FILES} rules, analyses and sheets")));
                }
            }
        }
        names.sort();
        Ok(names)
    }
}

fn version(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

fn out_of_bounds() -> Reply {
    Reply::refusal(StatusCode::FORBIDDEN, "that is no rule, analysis or sheet inside the folder")
}
