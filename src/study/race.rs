//! The cells that a search has tried, ranked, and which of them deserve more trials.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::aim::Aim;
use super::setup;
use crate::base::{Result, Value};
use crate::stats::Estimate;
use crate::sweep::Sweep;
use crate::sweep::engines::Run;

/// A cell is ruled out only by so many times its 95% margin: about five standard errors.
const DOUBT: f64 = 2.5;

/// What one measure should be.
#[derive(Debug, Clone, Copy)]
pub struct Goal {
    pub aim: Aim,
    /// A miss no larger than this counts as a hit.
    pub tolerance: f64,
    /// What a miss is divided by, so that those of different measures can be added.
    pub scale: f64,
}

/// Lower is better: the misses beyond the tolerances, then `max` and `min`, then the whole misses.
type Score = [f64; 3];

#[derive(Debug, Clone)]
pub struct Entry {
    pub cell: usize,
    pub estimates: Vec<Estimate>,
    /// 0 if it is solved.
    pub trials: u64,
    score: Score,
    /// The best and the worst that the true score may be.
    hope: Score,
    fear: Score,
    /// The steps from the rule's defaults.
    change: f64,
}

impl Entry {
    pub fn rank(&self, other: &Self) -> Ordering {
        order(&self.score, &other.score)
            .then(self.change.total_cmp(&other.change))
            .then(self.cell.cmp(&other.cell))
    }

    pub fn has_value(&self) -> bool {
        self.score[0].is_finite()
    }

    pub fn hits(&self) -> bool {
        self.score[0] == 0.0
    }

    pub fn may_hit(&self) -> bool {
        self.hope[0] == 0.0
    }
}

fn order(a: &Score, b: &Score) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Equal)
}

/// The values that a measure may truly have.
pub fn doubt(estimate: &Estimate) -> (f64, f64) {
    match (estimate.exact, estimate.value.zip(estimate.margin())) {
        (Some(exact), _) => (exact, exact),
        (None, Some((value, margin))) => (value - DOUBT * margin, value + DOUBT * margin),
        (None, None) => (f64::MIN / 1e3, f64::MAX / 1e3),
    }
}

pub struct Race<'a> {
    pub sweep: &'a Sweep,
    goals: &'a [Goal],
    /// Each cell's latest look. `None` where the rule does not allow it.
    pub tried: FxHashMap<usize, Option<Entry>>,
    pub trials: u128,
}

impl<'a> Race<'a> {
    pub fn new(sweep: &'a Sweep, goals: &'a [Goal]) -> Self {
        Self { sweep, goals, tried: FxHashMap::default(), trials: 0 }
    }

    /// Measures those of the cells that are not yet known this well, and returns how many that were.
    pub fn enter(&mut self, cells: &[usize], run: &Run<'_>) -> Result<usize> {
        let trials = setup::trials_of(run.options.effort);
        let is_known = |entry: &Option<Entry>| {
            entry.as_ref().is_none_or(|entry| entry.trials == 0 || entry.trials >= trials)
        };
        let mut open = cells.to_vec();
        open.retain(|cell| !self.tried.get(cell).is_some_and(is_known));
        open.sort_unstable();
        open.dedup();
        let entries = self.measure(&open, run)?;
        self.tried.extend(open.iter().copied().zip(entries));
        Ok(open.len())
    }

    pub fn measure(&mut self, cells: &[usize], run: &Run<'_>) -> Result<Vec<Option<Entry>>> {
        let grid = &self.sweep.grid;
        let entries = run.each(cells, |cell| {
            self.entry(*cell, run).map_err(|error| error.note(grid.cell_phrase(*cell)))
        })?;
        self.trials += entries.iter().flatten().map(|entry| u128::from(entry.trials)).sum::<u128>();
        Ok(entries)
    }

    fn entry(&self, cell: usize, run: &Run<'_>) -> Result<Option<Entry>> {
        let values = self.sweep.grid.values(cell)?;
        if setup::objection(self.sweep.rule(), &values)?.is_some() {
            return Ok(None);
        }
        let (estimates, trials) = setup::measure(self.sweep, &values, run)?;
        let [mut score, mut hope, mut fear] = [[0.0; 3]; 3];
        for (goal, estimate) in self.goals.iter().zip(&estimates) {
            let Some(value) = estimate.best() else {
                // More trials may yet find one that counts.
                (score[0], fear[0]) = (f64::INFINITY, f64::INFINITY);
                hope[0] += if trials == 0 { f64::INFINITY } else { 0.0 };
                continue;
            };
            let (low, high) = doubt(estimate);
            let (worse, better) = if goal.aim == Aim::Min { (high, low) } else { (low, high) };
            goal.add(&mut score, goal.aim.miss(value), value);
            goal.add(&mut hope, goal.aim.least_miss((low, high)), better);
            goal.add(&mut fear, goal.aim.miss(low).max(goal.aim.miss(high)), worse);
        }
        let [score, hope, fear] =
            [score, hope, fear].map(|score| score.map(without_rounding_error));
        Ok(Some(Entry { cell, estimates, trials, score, hope, fear, change: self.change(&values) }))
    }

    fn change(&self, values: &[Value]) -> f64 {
        let steps = self.sweep.rule().params.iter().zip(values).map(|(param, value)| {
            match param.default.as_number().zip(value.as_number()) {
                Some((from, to)) => (to.to_f64() - from.to_f64()).abs() / param.step().to_f64(),
                None => f64::from(param.default != *value),
            }
        });
        without_rounding_error(steps.sum())
    }

    pub fn get(&self, cell: usize) -> Option<&Entry> {
        self.tried.get(&cell)?.as_ref()
    }

    /// The cells that are solved or have had so many trials, best first.
    pub fn ranking(&self, trials: u64) -> Vec<&Entry> {
        let entries = self.tried.values().flatten();
        let mut ranking: Vec<&Entry> =
            entries.filter(|entry| entry.trials == 0 || entry.trials >= trials).collect();
        ranking.sort_by(|a, b| a.rank(b));
        ranking
    }
}

/// Those of a ranking that may truly be among its first `places`, best first.
pub fn contenders<'e>(ranking: &[&'e Entry], places: usize) -> impl Iterator<Item = &'e Entry> {
    let mut fears: Vec<Score> = ranking.iter().map(|entry| entry.fear).collect();
    fears.sort_by(order);
    let bar = fears.get(places - 1).copied();
    ranking
        .iter()
        .copied()
        .filter(move |entry| bar.is_none_or(|bar| order(&entry.hope, &bar).is_le()))
}

impl Goal {
    pub fn is_beyond(&self, miss: f64) -> bool {
        miss > self.tolerance + setup::rounding(self.tolerance)
    }

    fn add(&self, score: &mut Score, miss: f64, value: f64) {
        score[0] += if self.is_beyond(miss) { (miss - self.tolerance) / self.scale } else { 0.0 };
        score[1] += match self.aim {
            Aim::Max => -value,
            Aim::Min => value,
            Aim::Between(..) => 0.0,
        };
        score[2] += miss / self.scale;
    }
}

/// To ten digits, so that exact values which differ only by rounding are a tie.
fn without_rounding_error(number: f64) -> f64 {
    format!("{number:.9e}").parse().unwrap_or(number)
}
