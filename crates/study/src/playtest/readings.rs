//! Whether another reading of the rule fits a log clearly better: likelihood ratios as e-values.
//!
//! If the rule was played as given, the ratio of a log's chances under another reading and under
//! this one has a mean of at most 1. So has a mean of such ratios, and it passes 100 at most once
//! in 100, however short the log is.

use oddsmith_model::studies::Readings;
use oddsmith_model::{ErrorKind, Result, Role, Value};

use super::odds::{Chance, Odds};
use super::played::Played;
use crate::run::Run;
use crate::sensitivity::alternatives;

/// The chance of naming another reading for an honest log.
const FALSE_READINGS: f64 = 0.01;
/// One that is less likely than another by no more than this is its rival.
const RIVAL: f64 = 20.0;
/// Another reading may have this share of slips, so that one wrong row does not rule it out.
const SLIPS: f64 = 0.01;
/// A row that the given reading cannot give is taken for a slip of this chance.
const CHANCE_OF_A_SLIP: f64 = 1e-3;

/// Past this many pairs of changes, none is tried.
const MOST_PAIRS: usize = 300;

type Change = (usize, Value);

/// With the trials rolled. Once a change is clearly better, others are tried on top of it. Two
/// changes can each be worse without the other, so a log that misfits anyway is also tried on pairs.
pub fn compare(
    played: &Played<'_>,
    given: &[Odds],
    misfits: bool,
    run: Run<'_>,
) -> Result<(Option<Readings>, u128)> {
    let mut open = changes(played);
    if open.is_empty() {
        return Ok((None, 0));
    }
    let mut search = Search { played, run, made: Vec::new(), tries: 0, trials: 0 };
    let (mut readings, mut so_far) = (Readings::default(), None::<Vec<Odds>>);
    loop {
        let against = so_far.as_deref().unwrap_or(given);
        let singles: Vec<Vec<Change>> = open.iter().map(|change| vec![change.clone()]).collect();
        let mut tried = search.rank(singles, against)?;
        if search.made.is_empty() && !tried.has_winner() {
            readings.rivals =
                search.spelt(tried.all.iter().filter(|it| it.rivals(std::iter::repeat(&0.0))));
            tried = search.rank(if misfits { pairs(&open) } else { Vec::new() }, against)?;
            if tried.has_winner() {
                readings.rivals.clear();
            }
        }
        if !tried.has_winner() {
            readings.rivals.retain(|rival| !readings.better.contains(rival));
            return Ok((Some(readings), search.trials));
        }
        let best = tried.all.remove(0);
        let rivals = tried.all.iter().filter(|it| it.rivals(best.ratios.iter()));
        readings.rivals.extend(search.spelt(rivals));
        readings.better.extend(best.changes.iter().map(|change| search.name(change)));
        open.retain(|(param, _)| best.changes.iter().all(|made| made.0 != *param));
        search.made.extend(best.changes);
        so_far = Some(best.odds);
    }
}

struct Search<'a> {
    played: &'a Played<'a>,
    run: Run<'a>,
    made: Vec<Change>,
    tries: u64,
    trials: u128,
}

struct Candidate {
    changes: Vec<Change>,
    /// The logarithms of the ratios, and of their mean.
    ratios: Vec<f64>,
    evidence: f64,
    odds: Vec<Odds>,
}

impl Candidate {
    /// One output that speaks against it is enough, whatever the others say.
    fn rivals<'r>(&self, other: impl Iterator<Item = &'r f64>) -> bool {
        self.ratios.iter().zip(other).all(|(own, other)| *own > other - RIVAL.ln())
    }
}

struct Ranked {
    /// Best first.
    all: Vec<Candidate>,
    /// The evidence that it takes to stand out among so many.
    bar: f64,
}

impl Ranked {
    fn has_winner(&self) -> bool {
        self.all.first().is_some_and(|best| best.evidence >= self.bar)
    }
}

impl Search<'_> {
    /// Those that the rule refuses are left out.
    fn rank(&mut self, candidates: Vec<Vec<Change>>, against: &[Odds]) -> Result<Ranked> {
        let (bar, mut all) = ((candidates.len() as f64 / FALSE_READINGS).ln(), Vec::new());
        for changes in candidates {
            self.tries += 1;
            let run = self.run.with_fresh_dice().with_own_dice(self.tries);
            match self.played.odds(&[&self.made[..], &changes].concat(), run) {
                Err(error) if error.kind() == ErrorKind::Input => {}
                Err(error) => return Err(error),
                Ok(odds) => {
                    self.trials += odds.iter().map(|odds| u128::from(odds.trials)).sum::<u128>();
                    let ratios = log_ratios(self.played, against, &odds);
                    all.push(Candidate { changes, evidence: log_of_mean(&ratios), ratios, odds });
                }
            }
        }
        all.sort_by(|a, b| (b.evidence as f32).total_cmp(&(a.evidence as f32)));
        Ok(Ranked { all, bar })
    }

    fn name(&self, (param, value): &Change) -> String {
        format!("{}={value}", self.played.sweep.rule.params[*param].name)
    }

    fn spelt<'c>(&self, candidates: impl Iterator<Item = &'c Candidate>) -> Vec<String> {
        let spelt = |it: &Candidate| {
            it.changes.iter().map(|change| self.name(change)).collect::<Vec<_>>().join(" ")
        };
        candidates.map(spelt).collect()
    }
}

fn pairs(changes: &[Change]) -> Vec<Vec<Change>> {
    let with_later = |(at, first): (usize, &Change)| {
        let others = changes[at..].iter().filter(|second| second.0 != first.0);
        others.map(|second| vec![first.clone(), second.clone()]).collect::<Vec<_>>()
    };
    let pairs: Vec<_> = changes.iter().enumerate().flat_map(with_later).collect();
    if pairs.len() > MOST_PAIRS { Vec::new() } else { pairs }
}

/// The other values of each reading that bears on the log, and is not given by it.
fn changes(played: &Played<'_>) -> Vec<Change> {
    let (grid, log) = (&played.sweep.grid, played.log);
    let is_open = |param: &usize| {
        grid.rule.params[*param].role == Role::Reading
            && grid.followed(*param).is_none()
            && log.params.iter().all(|logged| !grid.sets(*logged, *param))
            && log
                .outputs
                .iter()
                .any(|output| grid.rule.outputs[*output].depends_on.contains(param))
    };
    let others = |param: usize| {
        let values = alternatives(&grid.rule.params[param], grid.value(0, param), &[]);
        values.into_iter().map(move |value| (param, value))
    };
    (0..grid.rule.params.len()).filter(is_open).flat_map(others).collect()
}

/// That of each output, and that of whole rows.
fn log_ratios(played: &Played<'_>, given: &[Odds], other: &[Odds]) -> Vec<f64> {
    let mut logs = vec![0.0; played.log.outputs.len() + 1];
    for game in &played.games {
        let both = [given, other].map(|odds| &odds[game.circumstance]);
        let singles = game.results.iter().enumerate().map(|(at, value)| {
            let value = value.as_ref().filter(|_| !both[0].outputs[at].is_too_rare)?;
            Some(ratio(both.map(|odds| odds.outputs[at].logged[value])))
        });
        let together = both[0]
            .patterns
            .get(&game.unconditional)
            .zip(both[1].patterns.get(&game.unconditional));
        let ratios = singles.chain([together.map(|(given, other)| ratio([*given, *other]))]);
        logs.iter_mut().zip(ratios).for_each(|(sum, ratio)| *sum += ratio.map_or(0.0, f64::ln));
    }
    logs.pop_if(|whole_rows| *whole_rows == 0.0);
    logs
}

/// Outputs hang together, so their ratios may not be multiplied.
fn log_of_mean(logs: &[f64]) -> f64 {
    let largest = logs.iter().copied().fold(f64::MIN, f64::max);
    largest + (logs.iter().map(|log| (log - largest).exp()).sum::<f64>() / logs.len() as f64).ln()
}

/// One more trial in a simulated divisor keeps the ratio's mean from passing 1.
fn ratio([given, other]: [Chance; 2]) -> f64 {
    match given.value + given.grain {
        divisor if given.is_impossible || divisor == 0.0 => {
            (other.value / CHANCE_OF_A_SLIP).max(1.0)
        }
        divisor => (1.0 - SLIPS) * other.value / divisor + SLIPS,
    }
}
