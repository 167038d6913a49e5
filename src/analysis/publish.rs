//! Writes an analysis's results to its folder.

use super::Analysis;
use crate::base::Result;
use crate::figure;
use crate::store::{self, Bundle, Folder, Provenance};
use crate::sweep::Results;
use crate::table::{self, FileFormat, TableKind};

/// `command` is what repeats the run. Returns warnings about what was left out.
pub fn publish(
    analysis: &Analysis,
    results: &Results,
    folder: &Folder,
    formats: &[FileFormat],
    command: String,
) -> Result<Vec<String>> {
    let mut bundle = Bundle::default();
    for (kind, name) in TableKind::ALL {
        bundle.add_table(name, &table::tidy(results, kind), formats)?;
    }
    let figures = if analysis.figures.is_empty() {
        &figure::choose(&analysis.sweep, results.options.view)
    } else {
        &analysis.figures
    };
    let mut charts: Vec<_> =
        figures.iter().map(|figure| figure::build(results, figure, &analysis.title)).collect();
    for section in analysis.sections(results)? {
        bundle.add_table(&section.name, &section.table, formats)?;
        charts.extend(section.charts.into_iter().map(|chart| (section.name.clone(), chart)));
    }
    bundle.add_charts(&charts);
    let warnings = std::mem::take(&mut bundle.warnings);
    let provenance =
        Provenance { title: &analysis.title, analysis: analysis.source.as_deref(), command };
    folder.replace(
        bundle,
        store::manifest(&analysis.sweep, &results.options, &provenance, &results.notes()),
    )?;
    Ok(warnings)
}
