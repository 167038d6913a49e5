//! A response as the files of a folder: tables, charts, the report and, for a sweep, its grids.

use oddsmith_model::studies::StudyResults;
use oddsmith_model::{LazyTable, Note, Response, Result};
use oddsmith_present::render::html::{REPORT_FILE, Report, study_report_file};
use oddsmith_present::render::markdown;
use oddsmith_present::sweep::{chart_specs, grids};
use oddsmith_present::{Document, Section};
use oddsmith_study::Control;
use serde_json::json;

use super::bundle::{Bundle, FileFormat, Formats};
use super::folder::Folder;
use super::manifest::{bare_manifest, manifest};
use super::origin::Origin;

/// Nobody pastes larger grids than this into a document.
pub const MOST_GRID_CELLS: usize = 20_000;
pub const GRIDS_FILE: &str = "grids.md";

/// Replaces a folder's files with those of a sweep. `command` is what repeats the run.
/// `origin` is that of an analysis, whose folder an index lists. Returns warnings about what was left out.
pub fn publish(
    response: &Response,
    folder: &Folder,
    formats: &Formats,
    command: &str,
    origin: Option<&Origin>,
    threads: &Control,
) -> Result<Vec<String>> {
    let results = response.sweep.as_ref().expect("the whole request was run");
    let notes: Vec<String> = results.notes().iter().map(Note::to_string).collect();
    let start = bare_manifest(&response.title, command);
    let mut manifest =
        manifest(start, &results.design, results.settings, &response.sources, &notes);
    manifest.insert("answer".into(), json!(oddsmith_present::answer(response)));
    manifest.extend(origin.map(|origin| ("origin".into(), origin.to_json())));
    folder.replace(bundle_of(response, formats, command, origin.is_some(), threads)?, manifest)
}

pub fn bundle_of(
    response: &Response,
    formats: &Formats,
    command: &str,
    has_index: bool,
    threads: &Control,
) -> Result<Bundle> {
    threads.install(|| fill_bundle(response, formats, command, has_index, threads))
}

fn fill_bundle(
    response: &Response,
    formats: &Formats,
    command: &str,
    has_index: bool,
    threads: &Control,
) -> Result<Bundle> {
    let (document, tables) = (oddsmith_present::arrange(response), response.lazy_tables());
    let figures = document.sections.iter().flat_map(Section::figures);
    let charts: Vec<_> = figures.map(|figure| (&*figure.name, &figure.chart)).collect();
    let mut bundle = Bundle::default();
    bundle.add_tables(&tables, formats);
    let page = || report(response, &document, &tables, Some(command), has_index);
    let ((), page) = rayon::join(|| bundle.add_charts(&charts, threads), page);
    let name = response.sweep.is_none().then(|| study_report_file(&response.studies[0].name));
    bundle.add_text(name.as_deref().unwrap_or(REPORT_FILE), page?);
    for (name, text) in response.studies.iter().filter_map(StudyResults::file) {
        bundle.add_text(&name, text.to_owned());
    }
    if let Some(results) = &response.sweep
        && results.design.grid.len() <= MOST_GRID_CELLS
        && let Ok(grids) = grids::document(
            results,
            &chart_specs(&results.design, &response.charts, results.settings.view),
        )
    {
        bundle.add_text(GRIDS_FILE, markdown::document(&grids));
    }
    Ok(bundle)
}

pub fn report(
    response: &Response,
    document: &Document<'_>,
    tables: &[(String, LazyTable)],
    command: Option<&str>,
    has_index: bool,
) -> Result<String> {
    Report {
        response,
        document,
        tables,
        csv: |table| FileFormat::CSV.bytes(table).ok(),
        command,
        has_index,
    }
    .html()
}
