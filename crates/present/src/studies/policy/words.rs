//! A choice's policy in a sentence, where it is simple enough for one.

use std::collections::BTreeMap;

use oddsmith_model::Value;
use oddsmith_model::studies::{ChoicePolicy, CodedColumn};
use oddsmith_model::words::thousands;

use super::option;
use super::shape::{Line, Shape};
use crate::studies::wording::roughly;
use crate::voice::{Voice, some_names};

const MOST_RUNS: usize = 4;
const MOST_LINES: usize = 6;
/// A rule of thumb must find each option in this share of the visits in which it is best. Else a
/// few early decisions could all be missed, behind many easy ones.
const USEFUL_SHARE: f64 = 0.9;

pub fn summary(choice: &ChoicePolicy, shape: Option<&Shape>, voice: Voice) -> Option<String> {
    brief(choice, voice)
        .or_else(|| line_by_line(choice, shape?, voice))
        .or_else(|| by_threshold(choice, shape?, voice))
        .or_else(|| rule_of_thumb(choice, voice))
}

/// If it goes by one number at most.
pub fn brief(choice: &ChoicePolicy, voice: Voice) -> Option<String> {
    if let [only] = &choice.best.values[..] {
        return Some(format!("always {}", option(only, voice)));
    }
    let mut numbers = choice.variables.iter().filter(|variable| variable.is_numeric());
    numbers.find_map(|axis| {
        ByOneNumber::of(choice, axis, |_| 1.0, voice)
            .filter(|it| it.share == 1.0)
            .map(|it| it.words)
    })
}

fn rule_of_thumb(choice: &ChoicePolicy, voice: Voice) -> Option<String> {
    let matters = |row: usize| choice.margins[row].is_some_and(|margin| margin > 0.0);
    let weight = |row: usize| choice.visits[row].filter(|_| matters(row)).unwrap_or(0.0);
    let numbers = choice.variables.iter().enumerate().filter(|(_, it)| it.is_numeric());
    let rules =
        numbers.filter_map(|(axis, it)| Some((axis, ByOneNumber::of(choice, it, weight, voice)?)));
    let (axis, ByOneNumber { words, share, .. }) = rules
        .filter(|(_, rule)| rule.least_share >= USEFUL_SHARE)
        .max_by(|a, b| a.1.share.total_cmp(&b.1.share))?;
    let names: Vec<String> = others(choice, axis).map(|it| format!("`{}`", it.name)).collect();
    Some(match share {
        1.0 => format!("where best play meets a choice that matters, {words}"),
        _ => format!(
            "as a rule, {words}. That is right in {} of the choices that matter, and the rest go by {} too",
            roughly(share),
            some_names(&names, usize::MAX)
        ),
    })
}

/// The option with the most weight at each value of a variable.
struct ByOneNumber {
    words: String,
    /// How much of the weight that gets right: of all options, and of the one that fares worst.
    share: f64,
    least_share: f64,
}

impl ByOneNumber {
    fn of(
        choice: &ChoicePolicy,
        axis: &CodedColumn,
        weight: impl Fn(usize) -> f64,
        voice: Voice,
    ) -> Option<Self> {
        let mut weights: BTreeMap<(u32, u32), f64> = BTreeMap::new();
        for row in (0..choice.situations()).filter(|row| weight(*row) > 0.0) {
            *weights.entry((axis.rows[row], choice.best.rows[row])).or_default() += weight(row);
        }
        let (weights, mut runs) = (Vec::from_iter(weights), Vec::<(u32, u32, u32)>::new());
        let [mut right, mut all] = std::array::from_fn(|_| vec![0.0; choice.best.values.len()]);
        for options in weights.chunk_by(|a, b| a.0.0 == b.0.0) {
            let &((place, best), weight) = options.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
            right[best as usize] += weight;
            options.iter().for_each(|((_, option), weight)| all[*option as usize] += weight);
            match runs.last_mut().filter(|run| run.2 == best) {
                Some(run) => run.1 = place,
                None => runs.push((place, place, best)),
            }
        }
        let shares = right.iter().zip(&all).filter(|(_, all)| **all > 0.0);
        Some(Self {
            words: phrase(choice, axis, &runs, voice).filter(|_| runs.len() > 1)?,
            share: right.iter().sum::<f64>() / all.iter().sum::<f64>(),
            least_share: shares.map(|(right, all)| right / all).fold(1.0, f64::min),
        })
    }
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
    (shape.lines.len() <= MOST_LINES).then_some(())?;
    let (axis, mut told) = (&choice.variables[shape.axis], Vec::new());
    for line in &shape.lines {
        let run = |(first, last): &(usize, usize)| {
            (axis.rows[*first], axis.rows[*last], choice.best.rows[*first])
        };
        told.push((
            line,
            phrase(choice, axis, &line.runs.iter().map(run).collect::<Vec<_>>(), voice)?,
        ));
    }
    let alike = told.chunk_by(|a, b| a.1 == b.1 && choice.variables.len() == 2).map(|lines| {
        let other = |(line, _): &(&Line, String)| {
            option(choice.variables[1 - shape.axis].value(line.runs[0].0), voice)
        };
        let more: String = lines[1..].iter().map(|line| format!(" or {}", other(line))).collect();
        format!("with {}{more}, {}", place(choice, shape.axis, lines[0].0, voice), lines[0].1)
    });
    Some(alike.collect::<Vec<_>>().join("; "))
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
    let mut text = format!("{before} until `{}` reaches ", axis.name);
    if low == high {
        text += &format!("{low}, and then {after}");
    } else {
        let changing = shape.lines.iter().filter(|line| threshold(line).is_some());
        let usual = changing.rev().max_by(|a, b| a.visits.total_cmp(&b.visits))?;
        let (names, place) =
            (some_names(&names, usize::MAX), place(choice, shape.axis, usual, voice));
        text += &format!(
            "a threshold, and then {after}. The threshold depends on {names}, and runs from {low} to {high}"
        );
        text += &format!("; with {place} it is {}", threshold(usual)?);
    }
    let count =
        |holds: &dyn Fn(&Line) -> bool| shape.lines.iter().filter(|line| holds(line)).count();
    let turns_back = |line: &Line| {
        line.runs.iter().skip(1).any(|(first, _)| choice.best.rows[*first] == opening)
    };
    let exceptions = [
        (shape.lines.len() - all.len(), format!("it is always {before}")),
        (count(&turns_back), format!("it turns back to {before} further on")),
    ];
    for (lines, what) in exceptions.into_iter().filter(|(lines, _)| *lines > 0) {
        text +=
            &format!(". In {} of {} cases {what}", thousands(lines), thousands(shape.lines.len()));
    }
    Some(text)
}
