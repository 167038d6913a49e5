//! One output's verdict: its results counted, and put to the test.

use std::collections::BTreeMap;

use oddsmith_model::studies::{Fit, Gap, OutputFit, Tally};
use oddsmith_model::{Note, Result, Value};

use super::bins::Bins;
use super::fit::{Null, Test};
use super::oddities::Oddities;
use super::odds::Odds;
use super::played::Played;
use super::{strata, usual_counts};
use crate::run::Run;

/// Shared among the outputs: the p-values up to which a log is a misfit, and too close to call.
const MISFIT: f64 = 0.025;
const TOO_CLOSE: f64 = 0.05;

/// One output, by its position in the log.
pub fn judge(
    played: &Played<'_>,
    odds: &[Odds],
    oddities: &Oddities,
    at: usize,
    notes: &mut Vec<Note>,
    run: Run<'_>,
) -> Result<OutputFit> {
    let output = &played.sweep.grid.rule.outputs[played.log.outputs[at]];
    let (mut counted, mut odd, mut too_rare) = (Vec::new(), BTreeMap::<&Value, u64>::new(), 0);
    for (position, game) in played.games.iter().enumerate() {
        match &game.results[at] {
            Some(value) if oddities.set_aside[at].binary_search(&position).is_ok() => {
                *odd.entry(value).or_default() += 1
            }
            Some(_) if odds[game.circumstance].outputs[at].is_too_rare => too_rare += 1,
            Some(value) => counted.push((game.circumstance, value)),
            None => {}
        }
    }
    notes.extend(
        (too_rare > 0).then(|| Note::OddsUnknown { output: output.name.clone(), rows: too_rare }),
    );
    let mut found = OutputFit {
        name: output.name.clone(),
        tallies: Vec::new(),
        p_value: oddities.p_values[at],
        fit: Fit::Fits,
        rest_p_value: 1.0,
        largest_gap: None,
        detectable: None,
    };
    if !counted.is_empty() {
        test(played, odds, at, &counted, &mut found, run)?;
    }
    for (value, seen) in odd.into_iter().map(|(value, seen)| (value.to_string(), seen)) {
        match found.tallies.iter_mut().find(|tally| tally.value == value) {
            Some(tally) => tally.seen += seen,
            None => found.tallies.push(Tally { value, seen, expected: 0.0, usual: (0, 0) }),
        }
    }
    Ok(found)
}

/// `counted` are the results, each with its circumstance.
fn test(
    played: &Played<'_>,
    odds: &[Odds],
    at: usize,
    counted: &[(usize, &Value)],
    found: &mut OutputFit,
    run: Run<'_>,
) -> Result<()> {
    let (output, rows) = (played.log.outputs[at], Vec::from_iter(counted.iter().map(|it| it.0)));
    let (mut sizes, mut expected) = (vec![0.0; odds.len()], BTreeMap::<Value, f64>::new());
    rows.iter().for_each(|circumstance| sizes[*circumstance] += 1.0);
    for (odds, size) in odds.iter().zip(sizes).filter(|(_, size)| *size > 0.0) {
        let chances = odds.outputs[at].chances.iter();
        chances.for_each(|(value, chance)| {
            *expected.entry(value.clone()).or_default() += size * chance
        });
    }
    let bins = Bins::new(&played.sweep.rule.outputs[output].kind, &expected);
    let binned = |odds: &Odds| {
        let mut chances = vec![0.0; bins.count()];
        odds.outputs[at]
            .chances
            .iter()
            .for_each(|(value, chance)| chances[bins.of(value)] += chance);
        chances
    };
    let strata = strata::all(played, output);
    let partitions =
        [vec![0; odds.len()]].into_iter().chain(strata.iter().map(|it| it.parts.clone()));
    let null = Null {
        bins: bins.count(),
        chances: odds.iter().map(binned).collect(),
        rows,
        partitions: partitions.collect(),
    };
    let (log, test) =
        (Vec::from_iter(counted.iter().map(|(_, value)| bins.of(value))), Test::new(&null));
    let outputs = played.log.outputs.len() as f64;
    let tested = test.run(&log, MISFIT / outputs, run)?;
    let tally = |bin: usize| {
        let chances = null.rows.iter().map(|row| null.chances[*row][bin].min(1.0));
        let seen = log.iter().filter(|own| **own == bin).count() as u64;
        Tally {
            value: bins.name(bin),
            seen,
            expected: chances.clone().sum(),
            usual: usual_counts::usual_counts(chances),
        }
    };
    found.tallies = (0..bins.count()).map(tally).collect();
    (found.rest_p_value, found.p_value) = (tested.p_value, found.p_value.min(tested.p_value));
    found.fit = match tested.p_value * outputs {
        ..=MISFIT => Fit::Misfit,
        ..=TOO_CLOSE => Fit::TooClose,
        _ => Fit::Fits,
    };
    found.detectable = tested.detectable.map(|(bin, shift)| (bins.name(bin), shift));
    found.largest_gap = test.largest_gap(&log).map(|gap| Gap {
        value: bins.name(gap.bin),
        circumstance: gap.partition.checked_sub(1).map(|it| strata[it].names[gap.part].clone()),
        seen: gap.seen,
        expected: gap.expected,
    });
    Ok(())
}
