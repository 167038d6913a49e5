//! Writes an analysis's results to its folder.

use super::Analysis;
use crate::base::{Result, Source};
use crate::figure;
use crate::report::{REPORT_FILE, Report};
use crate::rule::Rule;
use crate::store::{self, Bundle, Folder, Provenance};
use crate::sweep::Results;
use crate::table::{self, FileFormat, TableKind};
use crate::terminal::Grids;

/// Nobody pastes larger grids than this into a document.
const MOST_GRID_CELLS: usize = 20_000;

impl Analysis {
    fn compared(&self) -> impl Iterator<Item = &Rule> {
        self.studies.entries.iter().filter_map(|(study, ..)| study.compared())
    }

    /// Every text that it was read from, each once: its rule first, and its own file last.
    pub fn sources(&self) -> Vec<&Source> {
        let of_rules =
            [self.sweep.rule()].into_iter().chain(self.compared()).flat_map(|rule| rule.sources());
        let mut sources: Vec<&Source> = Vec::new();
        let cases = self.sweep.grid.cases.as_ref().map(|cases| &cases.file);
        for source in of_rules.chain(cases).chain(&self.source) {
            if sources.iter().all(|known| known.name != source.name) {
                sources.push(source);
            }
        }
        sources
    }
}

/// `command` is what repeats the run. Returns warnings about what was left out.
pub fn publish(
    analysis: &Analysis,
    results: &Results,
    folder: &Folder,
    formats: &[FileFormat],
    command: String,
) -> Result<Vec<String>> {
    let sections = analysis.sections(results)?;
    let tidy = TableKind::ALL.map(|(kind, name)| (name, table::tidy(results, kind)));
    let of_sections = sections.iter().map(|section| (section.name.as_str(), &section.table));
    let tables: Vec<_> =
        tidy.iter().map(|(name, table)| (*name, table)).chain(of_sections).collect();
    let figures = if analysis.figures.is_empty() {
        &figure::choose(&analysis.sweep, results.options.view)
    } else {
        &analysis.figures
    };
    let title = (figures.len() == 1).then_some(analysis.title.as_str());
    let filled: Vec<_> =
        figures.iter().map(|figure| figure::build(results, figure, title)).collect();
    let of_sections = sections.iter().flat_map(|section| {
        section.charts.iter().map(|chart| (section.name.clone(), chart.clone()))
    });
    let charts: Vec<_> = filled
        .iter()
        .map(|filled| (filled.name.clone(), filled.chart.clone()))
        .chain(of_sections)
        .collect();
    let report = Report {
        title: &analysis.title,
        description: &analysis.description,
        results,
        charts: &filled,
        sections: &sections,
        tables: &tables,
        sources: &analysis.sources(),
        command: &command,
    };

    let mut bundle = Bundle::default();
    tables.iter().try_for_each(|(name, table)| bundle.add_table(name, table, formats))?;
    let ((), page) = rayon::join(|| bundle.add_charts(&charts), || report.html());
    bundle.add_text(REPORT_FILE, page?);
    if let Some(grids) = Grids::of(results).ok().filter(|_| results.cells.len() <= MOST_GRID_CELLS)
    {
        bundle.add_text("grids.md", grids.as_markdown());
    }
    let warnings = std::mem::take(&mut bundle.warnings);
    let provenance = Provenance {
        title: &analysis.title,
        analysis: analysis.source.as_deref(),
        compared: analysis.compared().collect(),
        command,
    };
    folder.replace(
        bundle,
        store::manifest(&analysis.sweep, &results.options, &provenance, &results.notes()),
    )?;
    Ok(warnings)
}
