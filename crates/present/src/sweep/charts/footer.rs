//! The small print under a sweep's chart.

use oddsmith_model::{
    CellResults, ChartKind, ChartSpec, Design, Estimate, Note, Subject, SweepResults, Unit,
};

use crate::slice::Slice;
use crate::{captions, method};

/// The method and conditions of what is shown, and then its formulas, readings and assumptions.
pub fn footer(results: &SweepResults, slice: &Slice<'_>) -> [Vec<String>; 2] {
    let (design, spec) = (&results.design, &slice.spec);
    let cells = || slice.indices().filter_map(|index| results.cells.get(index));
    let estimates = || cells().flat_map(|cell| estimates(spec, &cell));
    let method = match spec.kind {
        ChartKind::Lines => method::of_sweep(results),
        ChartKind::Heatmap => {
            method::of_best_figures(results, estimates(), spec.subjects[0].unit(design))
        }
        _ => method::of_best_figures(results, estimates(), Unit::Chance),
    };
    let mut lines = vec![format!("{}. {method}", captions::source_title(&design.grid.rule.name))];
    let mut basis = Vec::new();
    let mut shown = Design { grid: design.grid.clone(), outputs: Vec::new(), measures: Vec::new() };
    for &subject in &spec.subjects {
        match subject {
            Subject::Output(position) => shown.outputs.push(design.outputs[position]),
            Subject::Measure(position) => {
                let measure = &design.measures[position];
                if measure.name != measure.formula {
                    let title = captions::measure_title(measure);
                    basis.push(format!("{title}: {}", subject.formula(design)));
                }
                shown.measures.push(measure.clone());
            }
        }
    }
    lines.extend(shown.conditions().iter().map(Note::to_string));
    if slice.indices().any(|index| !results.cells.has(index)) {
        lines.push("Settings that the rule does not allow are left empty".into());
    }
    let missing = || estimates().filter(|estimate| estimate.best().is_none());
    if missing().any(|estimate| estimate.bounds.is_none()) {
        lines.push("Where no trial gives a value, the chart is left empty".into());
    }
    if missing().any(|estimate| estimate.bounds.is_some()) {
        lines.push("Where the solver could only bound a value, the chart is left empty".into());
    }
    basis.extend(shown.premises().iter().map(Note::to_string));
    [lines, basis].map(captions::footer)
}

/// What a chart draws of one cell.
fn estimates(spec: &ChartSpec, cell: &CellResults) -> Vec<Estimate> {
    if spec.kind.shows_numbers() {
        return spec.subjects.iter().map(|subject| subject.estimate(cell)).collect();
    }
    let distribution = &cell.outputs[spec.subjects[0].position()];
    // No share is less certain than a half, and some view of the distribution may hold one.
    let half =
        distribution.trials.map(|trials| Estimate::share(trials / 2, trials)).unwrap_or_default();
    let with_exact = |outcome| half.with_exact(distribution.chance(outcome).exact);
    vec![distribution.outcomes.first().map(with_exact).unwrap_or_default()]
}
