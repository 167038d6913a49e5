//! From a sweep's results to charts.

mod alike;
mod build;
mod choose;
mod footer;

use oddsmith_model::{ChartSpec, Design, SweepResults, View};

use crate::document::{Block, Section};

/// The charts that were asked for, or else fitting ones.
pub fn chart_specs(design: &Design, asked: &[ChartSpec], view: View) -> Vec<ChartSpec> {
    if asked.is_empty() { choose::choose(design, view) } else { asked.to_vec() }
}

/// What [`charts`] will call its charts, which is known before the sweep is run.
pub fn chart_names(design: &Design, asked: &[ChartSpec], view: View) -> Vec<String> {
    chart_specs(design, asked, view).iter().map(|spec| build::name(design, spec)).collect()
}

/// A lone chart gets the title, unless it has one.
pub fn charts<'a>(results: &'a SweepResults, asked: &[ChartSpec], title: &str) -> Section<'a> {
    let specs = chart_specs(&results.design, asked, results.settings.view);
    let figures =
        specs.iter().map(|spec| build::figure(results, spec, (specs.len() == 1).then_some(title)));
    Section { blocks: figures.map(Box::new).map(Block::Chart).collect(), ..Section::default() }
}
