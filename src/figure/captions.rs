//! The words around a chart, taken from the rule's own descriptions.

use std::path::Path;

use super::slice::Slice;
use super::{ChartKind, Figure, Subject};
use crate::base::Value;
use crate::chart::{self, Axis, AxisValues, Unit};
use crate::rule::Measure;
use crate::stats::Estimate;
use crate::sweep::{CellData, Dimension, Grid, Results, Sweep};

/// The first sentence of a description, without its full stop.
fn first_sentence(doc: &str) -> &str {
    let stops = [". ", "? ", ": "].into_iter();
    let end =
        stops.filter_map(|stop| doc.find(stop).map(|at| at + usize::from(stop == "? "))).min();
    doc[..end.unwrap_or(doc.len())].trim_end_matches('.')
}

/// `Rome's light horse`. The name is added where another's description starts alike.
fn described<'a>(name: &str, doc: &str, all_docs: impl Iterator<Item = &'a str>) -> String {
    match first_sentence(doc) {
        "" => name.to_owned(),
        sentence if all_docs.filter(|doc| first_sentence(doc) == sentence).count() > 1 => {
            format!("{sentence} ({name})")
        }
        sentence => sentence.to_owned(),
    }
}

pub fn dimension_title(grid: &Grid, dimension: &Dimension) -> String {
    let docs = grid.rule.params.iter().map(|param| param.doc.as_str());
    described(&dimension.name, dimension.doc(&grid.rule), docs)
}

pub fn output_title(sweep: &Sweep, position: usize) -> String {
    let (output, all) = (sweep.recorded(position), &sweep.rule().outputs);
    described(output.name.text(), &output.doc, all.iter().map(|output| output.doc.as_str()))
}

/// A value for readers of a rulebook, who say yes and no.
pub fn spoken(value: &Value) -> String {
    match value {
        Value::Truth(truth) => if *truth { "yes" } else { "no" }.to_owned(),
        _ => value.to_string(),
    }
}

pub fn axis_of(name: String, values: &[Value]) -> Axis {
    let numbers = values
        .iter()
        .map(|value| if let Value::Number(number) = value { Some(number.to_f64()) } else { None });
    let categories = || AxisValues::Categories(values.iter().map(spoken).collect());
    Axis {
        name,
        values: numbers.collect::<Option<_>>().map_or_else(categories, AxisValues::Numbers),
    }
}

/// `Rome wins` for `rome_wins`. A measure without a name keeps its formula.
pub fn measure_title(measure: &Measure) -> String {
    if measure.name == measure.span.text() {
        return measure.name.clone();
    }
    let mut letters = measure.name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn quantity(sweep: &Sweep, subject: Subject) -> chart::Measure {
    let (unit, word) =
        if subject.is_chance(sweep) { (Unit::Chance, "Chance") } else { (Unit::Number, "Mean") };
    let name = subject.name(sweep);
    let name = match subject {
        Subject::Measure(position) => measure_title(&sweep.measures[position]),
        Subject::Output(position) if sweep.recorded(position).doc.is_empty() => {
            format!("{word} of {name}")
        }
        Subject::Output(position) => {
            format!("{} ({})", output_title(sweep, position), word.to_lowercase())
        }
    };
    chart::Measure { name, unit }
}

/// For a chart that was given none.
pub(super) fn title(sweep: &Sweep, figure: &Figure) -> String {
    if !figure.kind.shows_numbers() {
        return output_title(sweep, figure.subjects[0].position());
    }
    let names: Vec<String> =
        figure.subjects.iter().map(|subject| quantity(sweep, *subject).name).collect();
    names.join("; ")
}

/// A built-in rule's name, or a file's without the folders, which are nobody else's business.
pub fn source_title(name: &str) -> String {
    let path = Path::new(name);
    path.extension()
        .and(path.file_name())
        .map_or(name.into(), |file| file.to_string_lossy())
        .into_owned()
}

/// The method, and the definitions, conditions, readings and assumptions of what is shown.
pub(super) fn footer(results: &Results, figure: &Figure, slice: &Slice<'_>) -> Vec<String> {
    let (sweep, cells) = (&results.sweep, slice.cells());
    let mut shown = sweep.clone();
    shown.measures.clear();
    let (outputs, mut definitions) = (shown.chosen_outputs.insert(Vec::new()), Vec::new());
    for &subject in &figure.subjects {
        match subject {
            Subject::Output(position) => outputs.push(sweep.outputs()[position]),
            Subject::Measure(position) => {
                let measure = &sweep.measures[position];
                if measure.name != measure.span.text() {
                    definitions.push(format!(
                        "{}: {}",
                        quantity(sweep, subject).name,
                        subject.formula(sweep)
                    ));
                }
                shown.measures.push(measure.clone());
            }
        }
    }
    let estimates: Vec<Estimate> =
        cells.iter().flatten().flat_map(|cell| estimates(figure, cell)).collect();
    let method = match figure.kind {
        ChartKind::Lines => results.method_line(),
        _ => best_figures_line(
            results,
            &estimates,
            figure.subjects[0].is_chance(sweep) || !figure.kind.shows_numbers(),
        ),
    };
    let mut gaps = Vec::new();
    if cells.iter().any(Option::is_none) {
        gaps.push("Settings that the rule does not allow are left empty".to_owned());
    }
    if estimates.iter().any(|estimate| estimate.best().is_none()) {
        gaps.push("Where no trial gives a value, the chart is left empty".to_owned());
    }
    let source = vec![format!("{}. {method}", source_title(sweep.rule().name()))];
    let sentences = [source, definitions, shown.conditions(), gaps, shown.premises()].concat();
    sentences.into_iter().map(|sentence| format!("{}.", sentence.replace('`', ""))).collect()
}

/// What a chart draws of one cell.
fn estimates(figure: &Figure, cell: &CellData) -> Vec<Estimate> {
    if figure.kind.shows_numbers() {
        return figure.subjects.iter().map(|subject| subject.estimate(cell)).collect();
    }
    let distribution = &cell.outputs[figure.subjects[0].position()];
    match &distribution.outcomes[..] {
        [] => vec![Estimate::default()],
        // No share is less certain than a half, and some view of the distribution may hold one.
        [first, ..] => vec![Estimate {
            exact: distribution.chance(first).exact,
            ..distribution
                .trials
                .map_or_else(Estimate::default, |trials| Estimate::share(trials / 2, trials))
        }],
    }
}

/// The method, where each figure is shown once and without its interval: exact if it was solved.
pub fn best_figures_line(results: &Results, estimates: &[Estimate], are_chances: bool) -> String {
    let line = results.method_line();
    let Some((method, _intervals)) = line.rsplit_once("; ") else { return line };
    let simulated =
        estimates.iter().filter(|estimate| estimate.exact.is_none() && estimate.value.is_some());
    let Some(margins) = simulated.map(Estimate::margin).collect::<Option<Vec<f64>>>() else {
        return format!("{method}; some figures are too uncertain for an interval");
    };
    let (scale, sign) = if are_chances { (100.0, " percentage points") } else { (1.0, "") };
    match margins.into_iter().reduce(f64::max).map(|widest| widest * scale) {
        None if estimates.iter().any(|estimate| estimate.exact.is_some()) => {
            format!("{method}; exact values shown")
        }
        None | Some(0.0) => method.to_owned(),
        Some(widest) => {
            let decimals = (-widest.log10()).ceil().clamp(0.0, 15.0);
            let bound = (widest * 10_f64.powf(decimals)).ceil() / 10_f64.powf(decimals);
            format!("{method}; 95% intervals within ±{bound:.*}{sign}", decimals as usize)
        }
    }
}
