//! A choice's policy in a sentence, where it is simple enough for one.

use oddsmith_model::Value;
use oddsmith_model::studies::{ChoicePolicy, CodedColumn};
use oddsmith_model::words::thousands;

use super::option;
use super::shape::{Line, Shape};
use crate::voice::{Voice, some_names};

const MOST_RUNS: usize = 4;
const MOST_LINES: usize = 6;

pub fn summary(choice: &ChoicePolicy, shape: Option<&Shape>, voice: Voice) -> Option<String> {
    brief(choice, shape, voice)
        .or_else(|| line_by_line(choice, shape?, voice))
        .or_else(|| by_threshold(choice, shape?, voice))
}

/// If it goes by one number at most.
pub fn brief(choice: &ChoicePolicy, shape: Option<&Shape>, voice: Voice) -> Option<String> {
    if let [only] = &choice.best.values[..] {
        return Some(format!("always {}", option(only, voice)));
    }
    let (axis, mut runs) = (&choice.variables[shape?.axis], Vec::<(u32, u32, u32)>::new());
    let mut pairs: Vec<(u32, u32)> =
        axis.rows.iter().copied().zip(choice.best.rows.iter().copied()).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs.is_sorted_by(|a, b| a.0 < b.0).then_some(())?;
    for (place, best) in pairs {
        match runs.last_mut().filter(|run| run.2 == best) {
            Some(run) => run.1 = place,
            None => runs.push((place, place, best)),
        }
    }
    phrase(choice, axis, &runs, voice)
}

/// Each run is its first and last place along the axis, and its option.
fn phrase(
    choice: &ChoicePolicy,
    axis: &CodedColumn,
    runs: &[(u32, u32, u32)],
    voice: Voice,
) -> Option<String> {
    let part = |(index, &(first, last, best)): (usize, &(u32, u32, u32))| {
        let (low, high) = (&axis.values[first as usize], &axis.values[last as usize]);
        let best = option(&choice.best.values[best as usize], voice);
        match index {
            _ if runs.len() == 1 => format!("always {best}"),
            0 if low == high => format!("{best} when `{}` is {high}", axis.name),
            0 => format!("{best} when `{}` is {high} or less", axis.name),
            _ if low == high => format!("{best} at {low}"),
            _ if index + 1 == runs.len() => format!("{best} from {low} up"),
            _ => format!("{best} from {low} to {high}"),
        }
    };
    (runs.len() <= MOST_RUNS)
        .then(|| runs.iter().enumerate().map(part).collect::<Vec<_>>().join(", "))
}

fn others(choice: &ChoicePolicy, axis: usize) -> impl Iterator<Item = &CodedColumn> {
    choice.variables.iter().enumerate().filter(move |(index, _)| *index != axis).map(|(_, it)| it)
}

fn place(choice: &ChoicePolicy, axis: usize, line: &Line, voice: Voice) -> String {
    let setting =
        |it: &CodedColumn| format!("`{}` at {}", it.name, option(it.value(line.runs[0].0), voice));
    some_names(&others(choice, axis).map(setting).collect::<Vec<_>>(), usize::MAX)
}

fn line_by_line(choice: &ChoicePolicy, shape: &Shape, voice: Voice) -> Option<String> {
    let axis = &choice.variables[shape.axis];
    let told = |line: &Line| {
        let run = |(first, last): &(usize, usize)| {
            (axis.rows[*first], axis.rows[*last], choice.best.rows[*first])
        };
        let runs: Vec<_> = line.runs.iter().map(run).collect();
        Some(format!(
            "with {}, {}",
            place(choice, shape.axis, line, voice),
            phrase(choice, axis, &runs, voice)?
        ))
    };
    (shape.lines.len() <= MOST_LINES).then_some(())?;
    Some(shape.lines.iter().map(told).collect::<Option<Vec<_>>>()?.join("; "))
}

fn by_threshold(choice: &ChoicePolicy, shape: &Shape, voice: Voice) -> Option<String> {
    let (axis, opening) = (&choice.variables[shape.axis], shape.opening(choice)?);
    let threshold = |line: &Line| line.threshold(choice, opening).map(|row| axis.value(row));
    let all: Vec<&Value> = shape.lines.iter().filter_map(threshold).collect();
    let (low, high) = (all.iter().min()?, all.iter().max()?);
    let [before, after] =
        [opening, 1 - opening].map(|it| option(&choice.best.values[it as usize], voice));
    let names: Vec<String> =
        others(choice, shape.axis).map(|it| format!("`{}`", it.name)).collect();
    let mut text = format!(
        "{before} until `{}` reaches a threshold, and then {after}. The threshold depends on {}, and runs from {low} to {high}",
        axis.name,
        some_names(&names, usize::MAX)
    );
    let usual = shape
        .lines
        .iter()
        .filter(|line| threshold(line).is_some())
        .max_by(|a, b| a.visits.total_cmp(&b.visits))?;
    text +=
        &format!(". With {} it is {}", place(choice, shape.axis, usual, voice), threshold(usual)?);
    let count =
        |holds: &dyn Fn(&Line) -> bool| shape.lines.iter().filter(|line| holds(line)).count();
    let turns_back = |line: &Line| {
        line.runs.iter().skip(1).any(|(first, _)| choice.best.rows[*first] == opening)
    };
    let exceptions = [
        (shape.lines.len() - all.len(), "there is none"),
        (count(&turns_back), "the choice turns back further on"),
    ];
    for (lines, what) in exceptions.into_iter().filter(|(lines, _)| *lines > 0) {
        text +=
            &format!(". In {} of {} cases {what}", thousands(lines), thousands(shape.lines.len()));
    }
    Some(text)
}
