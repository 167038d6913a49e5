//! An output's distribution in one cell, from either engine or both.

use std::sync::Arc;

use oddsmith_model::{Distribution, Kind, Number, Outcome, Solved, Value};

use super::evidence::Evidence;
use super::summary::summary;
use crate::exact::FractionsGiven;
use crate::plan::{Range, Record};

/// `labels` are those of the simulated plan, and then those of the solved one, in which the
/// record is `solved_record`.
pub fn distribution(
    evidence: &Evidence<'_>,
    kind: &Kind,
    labels: [&[Arc<str>]; 2],
    solved_record: Option<&Record>,
) -> Distribution {
    let seen = evidence.sample.as_ref().map_or(&[][..], |sample| &sample.counts);
    let possible = evidence.solution.map_or(&[][..], |solution| &solution.chances);
    let mut numbers: Vec<i64> = Vec::new();
    // Each plan spells a list in its own way.
    let codes = [Some(evidence.record), solved_record].map(|record| record?.list);
    let list =
        |raw: i64, plan: usize| codes[plan].unwrap_or_default().decoded(raw, kind, labels[plan]);
    let mut lists = Vec::new();
    let mut outcomes: Vec<Outcome> = match kind {
        Kind::List(_) => {
            lists.extend(seen.iter().map(|(raw, _)| list(*raw, 0)));
            lists.extend(possible.iter().map(|(raw, _)| list(*raw, 1)));
            lists.sort();
            lists.dedup();
            lists.iter().cloned().map(Outcome::blank).collect()
        }
        Kind::Truth => [false, true].map(Value::Truth).map(Outcome::blank).into(),
        Kind::Label(labels) => {
            labels.iter().cloned().map(Value::Label).map(Outcome::blank).collect()
        }
        Kind::Number => {
            numbers.extend(
                seen.iter().map(|(value, _)| value).chain(possible.iter().map(|(value, _)| value)),
            );
            numbers.sort();
            numbers.dedup();
            let number = |scaled: &i64| {
                Number::ratio((*scaled).into(), evidence.record.scale.into())
                    .unwrap_or(Number::ZERO)
            };
            numbers.iter().map(number).map(Value::Number).map(Outcome::blank).collect()
        }
    };
    let row = |raw: i64, plan: usize| match kind {
        Kind::List(_) => lists.binary_search(&list(raw, plan)).unwrap_or_default(),
        Kind::Truth => raw as usize,
        Kind::Label(listed) => listed
            .iter()
            .position(|label| *label == labels[plan][raw as usize])
            .expect("the checker lists every label"),
        Kind::Number => numbers.partition_point(|number| *number < raw),
    };
    seen.iter().for_each(|(value, count)| outcomes[row(*value, 0)].count = *count);
    let wanted = evidence.solution.filter(|solution| solution.fractions != FractionsGiven::None);
    let ways = wanted.and_then(|solution| solution.ways.as_ref());
    let finals = evidence.solution.and_then(|solution| solution.finals.as_ref());
    let final_rows = finals.map_or(0..possible.len(), |(rows, _)| rows.clone());
    for (index, (value, chance)) in possible.iter().enumerate() {
        let outcome = &mut outcomes[row(*value, 1)];
        outcome.exact = *chance;
        if final_rows.contains(&index) {
            outcome.ways = ways.map(|ways| ways.rows[index - final_rows.start].clone());
            outcome.is_final = finals.is_some();
        }
    }

    if let (Some(Record { range: solved_range, .. }), Kind::Truth | Kind::Label(_)) =
        (solved_record, kind)
    {
        let may_be = |outcome: &Outcome| {
            let code = match &outcome.value {
                Value::Label(label) => labels[1].iter().position(|known| known == label),
                truth => Some(usize::from(*truth == Value::Truth(true))),
            };
            code.is_some_and(|code| solved_range.covers(Range::exactly(code as i64)))
        };
        outcomes.iter_mut().for_each(|outcome| outcome.ruled_out = !may_be(outcome));
    }

    let solved = evidence.solution.map(|solution| Solved {
        recorded: solution.recorded,
        unsolved: solution.unsolved,
        floor: solution.floor,
        ways: ways.map(|ways| ways.of.clone()),
        tail: finals.map(|(_, tail)| tail.clone()),
    });
    let summary = (*kind == Kind::Number).then(|| summary(evidence).into());
    Distribution {
        outcomes,
        trials: evidence.sample.as_ref().map(|sample| sample.trials),
        solved,
        summary,
    }
}
