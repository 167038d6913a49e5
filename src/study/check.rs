//! Balance targets, as a test suite for a game.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::aim::Aim;
use super::bounds::bounds;
use super::setup::{self, find_measure, measuring};
use crate::base::{Error, Result, Value};
use crate::kernel::Pairing;
use crate::stats::{Estimate, estimate_measure};
use crate::sweep::engines::Run;
use crate::sweep::{Method, Options, Sweep, for_each_cell};

/// The chance that any target is wrongly called missed, over all cells and looks together.
const FALSE_MISSES: f64 = 0.001;
/// A cell that is too close to call is rolled again, with so many times the trials.
const LOOKS: [u64; 4] = [1, 4, 16, 64];

/// Targets, each of which keeps a measure within bounds in every cell of a sweep.
///
/// ```
/// use oddsmith::study::{Check, Verdict};
/// use oddsmith::{Options, Rule, Sweep};
///
/// let rule = Rule::parse("attack", "param bonus = 0  output hit = d6 + bonus >= 5")?;
/// let sweep = Sweep::new(rule).vary("bonus=0..2")?;
/// let check = Check::default().target(&sweep, "chance(hit)", 0.3..=0.6)?;
/// let judged = check.run(&Options::default())?;
/// let missed: Vec<_> = judged.iter().filter(|cell| cell.verdict == Verdict::Missed).collect();
/// assert_eq!(missed.len(), 1);
/// assert_eq!(missed[0].settings, "bonus=2");
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Check {
    pub(crate) targets: Vec<Target>,
}

#[derive(Debug, Clone)]
pub(crate) struct Target {
    /// With the one measure.
    pub sweep: Sweep,
    pub aim: Aim,
}

/// Whether a target holds in a cell. Of several verdicts, the greatest is the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Verdict {
    /// The measure is within the bounds, or on one.
    Met,
    /// The dice could not tell, even with 64 times the trials.
    TooClose,
    /// The measure has no value there: no trial counts towards it, or it divides by zero.
    NoValue,
    /// The measure is outside the bounds.
    Missed,
}

/// One target in one cell.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Judgement {
    /// Which target, counted from 0 in the order they were added.
    pub target: usize,
    /// The cell, as in `roman_lh=3 territory=border`.
    pub settings: String,
    /// The measure there.
    pub estimate: Estimate,
    /// Whether the target holds there.
    pub verdict: Verdict,
    /// The trials that the verdict rests on, which is 0 if it is exact.
    pub trials: u64,
    pub(crate) cell: usize,
}

impl Check {
    /// Adds a target. Its bounds are inclusive, and either may be infinite.
    ///
    /// # Errors
    /// If the measure is not valid, the range is empty, or an earlier target contradicts this one.
    pub fn target(
        mut self,
        sweep: &Sweep,
        measure: &str,
        within: RangeInclusive<f64>,
    ) -> Result<Self> {
        sweep.grid.checked_len()?;
        let aim = Aim::between(*within.start(), *within.end())?;
        let measure = find_measure(sweep, measure)?;
        let above_one =
            [within.start(), within.end()].into_iter().find(|end| end.is_finite() && **end > 1.0);
        if let Some(end) = above_one.filter(|_| measure.is_chance() && measure.terms.len() == 1) {
            return Err(Error::input(format!("a chance cannot be {end}"))
                .help(format!("write `{}`, or \"{end}%\" in quotes", end / 100.0)));
        }
        let target = Target { sweep: measuring(&sweep.grid, vec![measure]), aim };
        for earlier in &self.targets {
            if let Some(cell) = target.clash(earlier) {
                return Err(aim
                    .contradiction(earlier.aim, &target.sweep.measures[0])
                    .note(format!("both hold {}", sweep.grid.cell_phrase(cell))));
            }
        }
        self.targets.push(target);
        Ok(self)
    }

    /// Judges each target in each cell that the rule allows. Simulation calls a target missed that
    /// is not with a chance under 0.1%, for all of them together.
    ///
    /// # Errors
    /// If the rule allows none of a target's cells, or a trial goes wrong.
    pub fn run(&self, options: &Options) -> Result<Vec<Judgement>> {
        self.run_among(self.cells(), options)
    }

    pub(crate) fn cells(&self) -> usize {
        self.targets.iter().map(|target| target.sweep.grid.len()).sum()
    }

    /// As part of a larger check, which has so many cells to share the risk of a false miss.
    pub(crate) fn run_among(&self, all_cells: usize, options: &Options) -> Result<Vec<Judgement>> {
        Run::new(options)?;
        let risk = FALSE_MISSES / (all_cells * LOOKS.len()) as f64;
        let mut judgements = Vec::new();
        for (position, target) in self.targets.iter().enumerate() {
            let judged = target.judge(risk, options)?.into_iter();
            judgements.extend(judged.map(|(cell, look)| Judgement {
                target: position,
                settings: target.sweep.grid.settings(cell),
                estimate: look.estimate,
                verdict: look.verdict,
                trials: look.trials,
                cell,
            }));
        }
        Ok(judgements)
    }
}

struct Look {
    estimate: Estimate,
    verdict: Verdict,
    trials: u64,
}

impl Target {
    /// A cell in which the two cannot both be met.
    fn clash(&self, other: &Self) -> Option<usize> {
        let (grid, others) = (&self.sweep.grid, &other.sweep.grid);
        let [own, theirs] = [self, other].map(|target| target.sweep.measures[0].span.one_line());
        if own != theirs
            || !std::ptr::eq(&*grid.rule, &*others.rule)
            || !self.aim.excludes(other.aim)
        {
            return None;
        }
        let taken: FxHashSet<_> =
            (0..others.len()).filter_map(|cell| others.values(cell).ok()).collect();
        (0..grid.len()).find(|cell| grid.values(*cell).is_ok_and(|values| taken.contains(&values)))
    }

    fn judge(&self, risk: f64, options: &Options) -> Result<Vec<(usize, Look)>> {
        let (grid, trials) = (&self.sweep.grid, setup::trials_of(options.effort));
        let first = setup::with_trials(options, options.method, trials);
        let run = Run::new(&first)?;
        let cells = for_each_cell(grid, &run, |values| self.look(values, risk, &run))?;
        let found = cells.found.into_iter().enumerate();
        let mut looks: Vec<(usize, Look)> =
            found.filter_map(|(cell, look)| Some((cell, look?))).collect();
        for times in &LOOKS[1..] {
            let is_open = |look: &Look| {
                look.trials > 0 && matches!(look.verdict, Verdict::TooClose | Verdict::NoValue)
            };
            let mut open: Vec<_> = looks.iter_mut().filter(|(_, look)| is_open(look)).collect();
            if open.is_empty() {
                break;
            }
            let longer = setup::with_trials(options, options.method, trials * times);
            let run = Run::new(&longer)?;
            let again = run.each(&open, |(cell, _)| {
                let look = self.look(&grid.values(*cell)?, risk, &run);
                look.map_err(|error: Error| error.note(grid.cell_phrase(*cell)))
            })?;
            open.iter_mut().zip(again).for_each(|((_, look), later)| *look = later);
        }
        Ok(looks)
    }

    fn look(&self, values: &[Value], risk: f64, run: &Run<'_>) -> Result<Look> {
        let measure = &self.sweep.measures[0];
        let plan = |pools| self.sweep.plan_measures(values, pools);
        let findings = run.find(&plan, Pairing::Independent, &|_| 0.0)?;
        if run.options.method == Method::Both {
            setup::measure(&self.sweep, values, run)?;
        }
        let terms: Vec<_> = (0..measure.terms.len()).map(|term| findings.evidence(term)).collect();
        let estimate = estimate_measure(
            &measure.formula,
            values,
            &terms.iter().collect::<Vec<_>>(),
            |earlier, later| findings.joint(later * (later - 1) / 2 + earlier),
        );
        let known = estimate.exact.map(|exact| (exact, exact));
        let verdict = match known.or_else(|| bounds(measure, values, &terms, risk)) {
            _ if estimate.best().is_none() => Verdict::NoValue,
            Some((low, high)) if self.aim.miss(low) == 0.0 && self.aim.miss(high) == 0.0 => {
                Verdict::Met
            }
            Some(bounds) if self.aim.least_miss(bounds) > 0.0 => Verdict::Missed,
            _ => Verdict::TooClose,
        };
        Ok(Look { estimate, verdict, trials: if known.is_some() { 0 } else { findings.trials() } })
    }
}
