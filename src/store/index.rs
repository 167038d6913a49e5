//! The index of a folder of results, which also lists those of earlier runs.

use std::fs;
use std::path::Path;

use super::folder::take_turn;
use super::journal::{Content, Journal};
use super::manifest::{MANIFEST, Record};
use super::volume::Disk;
use crate::disk::io_error;
use oddsmith_model::Result;
use oddsmith_present::render::html::{self, INDEX_FILE, Listed, REPORT_FILE};

const LARGEST_PICTURE: u64 = 150_000;
/// The group of results that come from no analysis.
const OTHERS: &str = "other results";

/// Returns the names of the folders that it lists, or `None` if a file of the user's is in its place.
pub fn write_index(out: &Path, tell: fn(&str)) -> Result<Option<Vec<String>>> {
    let _turn = take_turn(out, tell)?;
    let path = out.join(INDEX_FILE);
    let is_ours = |kind: fs::Metadata| {
        kind.is_file() && fs::read(&path).is_ok_and(|page| html::is_index(&page))
    };
    if !path.symlink_metadata().map_or(true, is_ours) {
        return Ok(None);
    }
    let entries = fs::read_dir(out).map_err(|error| io_error("read", out, &error))?;
    let mut reports: Vec<Listed> =
        entries.flatten().filter_map(|entry| listed(out, &entry.path(), tell)).collect();
    reports.sort_by(|a, b| (&a.group, &a.name).cmp(&(&b.group, &b.name)));
    let page = html::index(&reports)?;
    let old = Vec::from_iter(path.exists().then(|| INDEX_FILE.to_owned()));
    let new = [(INDEX_FILE.to_owned(), Content::of(page))];
    Journal::of(&Disk, out).replace(&old, &new)?.iter().for_each(|warning| tell(warning));
    Ok(Some(reports.into_iter().map(|report| report.name).collect()))
}

fn listed(out: &Path, folder: &Path, tell: fn(&str)) -> Option<Listed> {
    let name = folder.file_name()?.to_str().filter(|name| !name.starts_with('.'))?;
    let records = Record::all_in(&fs::read(folder.join(MANIFEST)).ok()?)?;
    let sweep = records.iter().find(|record| record.files().any(|file| file == REPORT_FILE))?;
    if !folder.join(REPORT_FILE).is_file() {
        return None;
    }
    let origin = sweep.origin();
    if origin.as_ref().is_some_and(|origin| origin.is_gone(out)) {
        tell(&format!(
            "`{}` is left out of the index, as its analysis is gone. You may delete it",
            folder.display()
        ));
        return None;
    }
    let picture = sweep
        .files()
        .filter(|file| file.ends_with(".svg"))
        .map(|file| folder.join(file))
        .find(|path| path.metadata().is_ok_and(|file| file.len() <= LARGEST_PICTURE))
        .and_then(|path| fs::read_to_string(path).ok());
    let (title, answer) = (sweep.title()?.to_owned(), sweep.answer().map(str::to_owned));
    let group = origin.map_or(OTHERS.into(), |origin| origin.group);
    Some(Listed { name: name.to_owned(), title, answer, group, picture })
}
