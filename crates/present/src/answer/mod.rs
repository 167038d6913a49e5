//! What a sweep found, in a few sentences: the request's own with their figures, or else true ones.

mod overview;
mod quantity;
mod single;

use oddsmith_model::{AnswerPart, Estimate, Response, Subject, SweepResults, Unit};

use crate::numbers::{self, NumberStyle, Shown};
use crate::sweep::chart_specs;

/// `None` if the sweep was not run.
pub fn answer(response: &Response) -> Option<String> {
    let results = response.sweep.as_deref()?;
    if response.answer.is_empty() {
        return Some(match results.cells.indices().take(2).collect::<Vec<_>>()[..] {
            [cell] => single::sentences(results, cell),
            _ => overview::sentences(
                results,
                &chart_specs(&results.design, &response.charts, results.settings.view),
            ),
        });
    }
    let written = |part: &AnswerPart| match *part {
        AnswerPart::Text(ref text) => text.clone(),
        AnswerPart::Figure { subject, cell } => {
            let found = results.cells.get(cell).map(|cell| subject.estimate(&cell));
            of_subject(results, subject, &found.unwrap_or_default())
        }
    };
    Some(response.answer.iter().map(written).collect())
}

/// A warning for each figure of the request's own answer that has no value.
pub fn gaps_in_answer(response: &Response) -> Vec<String> {
    let gap = |part: &AnswerPart| {
        let (results, &AnswerPart::Figure { subject, cell }) = (response.sweep.as_deref()?, part)
        else {
            return None;
        };
        let (name, place) = (subject.name(&results.design), results.design.grid.cell_phrase(cell));
        let is_missing =
            results.cells.get(cell).and_then(|cell| subject.estimate(&cell).best()).is_none();
        is_missing.then(|| {
            format!(
                "Warning: the answer has a gap, as `{name}` has no value {place}. Name another cell"
            )
        })
    };
    response.answer.iter().filter_map(gap).collect()
}

fn of_subject(results: &SweepResults, subject: Subject, estimate: &Estimate) -> String {
    let shown = numbers::subject(&results.design, subject, &numbers::best(estimate));
    figure(shown, estimate, subject.unit(&results.design))
}

/// The exact value, or else the simulated one with its margin.
fn figure(shown: Shown, estimate: &Estimate, unit: Unit) -> String {
    let margin = NumberStyle::of(unit).margin(&numbers::best(estimate));
    match shown {
        _ if estimate.best().is_none() => "(no value)".into(),
        _ if estimate.is_doubtful() => format!("{shown} (unless rare results move it)"),
        Shown::Value(digits) if !margin.is_empty() => format!("{digits} ({margin})"),
        Shown::Value(digits) => {
            estimate.exact.map_or(digits.clone(), |exact| for_prose(digits, exact, unit))
        }
        bound => bound.to_string(),
    }
}

/// Tables keep their decimals in line. A sentence says `25%`, and needs no more than two of `0.6667`.
fn for_prose(digits: String, exact: f64, unit: Unit) -> String {
    let (shown, decimals) =
        (exact * unit.scale(), digits.split_once('.').map_or(0, |it| it.1.len()));
    match unit {
        Unit::Chance if (shown - shown.round()).abs() < 1e-9 => digits.replace(".00%", "%"),
        Unit::Number if decimals > 2 && exact.abs() >= 0.1 => format!("{exact:.2}"),
        _ => digits,
    }
}
