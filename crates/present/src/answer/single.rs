//! An answer for a sweep of one cell.

use oddsmith_model::{Distribution, Estimate, Kind, Outcome, Subject, SweepResults, Unit};

use super::{figure, of_subject};
use crate::voice::{Voice, some_names};
use crate::{captions, numbers};

const TOLD: usize = 3;

/// Its first measures, or else its first outputs.
pub fn sentences(results: &SweepResults, cell: usize) -> String {
    let (design, Some(found)) = (&results.design, results.cells.get(cell)) else {
        return String::new();
    };
    let value = |subject: Subject| of_subject(results, subject, &subject.estimate(&found));
    let of_measure = |at: usize| {
        format!(
            "{} is {}.",
            Voice::Spoken.measure(&design.measures[at]),
            value(Subject::Measure(at))
        )
    };
    let of_output = |at: usize| {
        let (output, subject) = (design.output(at), Subject::Output(at));
        let name = Voice::Spoken.name(&design.grid, &output.name);
        let when = output.when.as_ref().map_or(String::new(), |when| format!(", when `{when}`"));
        match (&output.kind, likeliest(&found.outputs[at])) {
            (_, None) => format!("No trial records {name}."),
            (Kind::Truth, _) => {
                format!("The chance of a yes to {name} is {}{when}.", value(subject))
            }
            (Kind::Number, _) => format!("The average of {name} is {}{when}.", value(subject)),
            (_, Some(values)) => format!("The likeliest value of {name} is {values}{when}."),
        }
    };
    let all: Vec<String> = match design.measures.len() {
        0 => (0..design.outputs.len().min(TOLD)).map(of_output).collect(),
        count => (0..count.min(TOLD)).map(of_measure).collect(),
    };
    all.join(" ")
}

/// With any others that the trials cannot tell from it.
fn likeliest(distribution: &Distribution) -> Option<String> {
    let chance = |outcome: &Outcome| numbers::best(&distribution.chance(outcome));
    let all = distribution.outcomes.iter().filter_map(|it| Some((it, chance(it).value?)));
    let (first, most) = all.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let margin = |estimate: Estimate| estimate.margin().unwrap_or(0.0);
    let level = all
        .filter(|(it, value)| most - value <= margin(chance(first)) + margin(chance(it)) + 1e-12);
    let level: Vec<String> = level.map(|(it, _)| captions::spoken(&it.value)).collect();
    let share = figure(numbers::chance(&chance(first)), &chance(first), Unit::Chance);
    Some(match &level[..] {
        [only] => format!("{only}, at {share}"),
        _ if chance(first).exact.is_some() => {
            format!("any of {}, at {share} each", some_names(&level, TOLD + 1))
        }
        _ => format!("one of {}, each near {share}", some_names(&level, TOLD + 1)),
    })
}
