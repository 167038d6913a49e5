//! The settings that come nearest to a target.

use super::aim::{Aim, parse_number};

use super::race::{Entry, Goal, Race, doubt};
use super::setup::{self, find_measure, measuring};
use crate::base::{Error, Result, limits, words};
use crate::rule::Measure;
use crate::stats::Estimate;
use crate::sweep::engines::Run;
use crate::sweep::{Method, Options, Sweep};

/// The settings that are listed, unless told otherwise.
pub(super) const LISTED: usize = 10;

/// A search among a sweep's cells for those nearest to one or more targets.
///
/// ```
/// use oddsmith::study::{Reach, Tune};
/// use oddsmith::{Method, Options, Rule, Sweep};
///
/// let rule = Rule::parse("attack", "param bonus = 0  output hit = d20 + bonus >= 15")?;
/// let mut options = Options::default();
/// options.method = Method::Auto;
/// let tune = Tune::new(Sweep::new(rule).vary("bonus=0..10")?).target("chance(hit)", "50%")?;
/// let tuning = tune.run(&options)?;
/// assert_eq!(tuning.best[0].settings, "bonus=4");
/// assert_eq!(tuning.reach, Reach::Met);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Tune {
    given: Sweep,
    /// With a measure for each aim.
    pub(crate) sweep: Sweep,
    pub(crate) aims: Vec<Aim>,
    /// As typed, and as a number.
    pub(crate) within: Option<(String, f64)>,
    pub(super) top: Option<usize>,
    pub(super) max_cells: usize,
}

/// What a [`Tune`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The nearest settings, best first. There is at least one.
    pub best: Vec<Setting>,
    /// Whether the first of them meets the targets.
    pub reach: Reach,
    /// The cells that were looked at.
    pub tried: usize,
    /// The cells there are. The search was complete if it tried them all.
    pub cells: usize,
    /// The trials rolled in all.
    pub trials: u128,
    /// Of the cells tried, those that the rule does not allow or that have no value.
    pub(crate) skipped: usize,
}

/// One cell that a search chose.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Setting {
    /// As in `roman_lh=3 territory=border`.
    pub settings: String,
    /// Each target's measure: exact, or rolled on dice that had no part in choosing the cell.
    pub estimates: Vec<Estimate>,
    pub(crate) cell: usize,
}

/// Whether a search reached its targets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// The best setting meets them. Any setting meets `max` and `min`.
    Met,
    /// The dice cannot tell whether a setting meets them.
    TooClose,
    /// Every cell was tried. None hits the number, but some lie on each side of it.
    Straddled,
    /// Every cell was tried, and none meets them.
    Unreachable,
    /// None of the cells tried meets them, but others might.
    NotFound,
}

impl Tune {
    /// A search among the sweep's cells, of which there may be far more than could be listed.
    pub fn new(sweep: Sweep) -> Self {
        let measured = measuring(&sweep.grid, Vec::new());
        Self {
            given: sweep,
            sweep: measured,
            aims: Vec::new(),
            within: None,
            top: None,
            max_cells: 20_000,
        }
    }

    /// Adds a target for a measure: `0.5`, `45%..55%`, `3..`, `max` or `min`.
    ///
    /// # Errors
    /// If either is not valid, or an earlier target contradicts this one.
    pub fn target(mut self, measure: &str, target: &str) -> Result<Self> {
        let (measure, aim) = (find_measure(&self.given, measure)?, Aim::parse(target)?);
        let text = |measure: &Measure| measure.span.text().replace(' ', "");
        for (known, earlier) in self.sweep.measures.iter().zip(&self.aims) {
            if text(known) == text(&measure) && aim.excludes(*earlier) {
                return Err(aim.contradiction(*earlier, &measure));
            }
        }
        self.sweep.measures.push(measure);
        self.aims.push(aim);
        Ok(self)
    }

    /// Lists every setting this near: `0.02`, or `2%`, which for a mean is a share of the target.
    ///
    /// # Errors
    /// If it is no number, or is negative.
    pub fn within(mut self, distance: &str) -> Result<Self> {
        let number = parse_number(distance).filter(|number| *number >= 0.0).ok_or_else(|| {
            Error::input(format!("`{distance}` is no distance from a target"))
                .help("write a number that is 0 or more, such as `0.5` or `2%`")
        })?;
        self.within = Some((distance.trim().to_owned(), number));
        Ok(self)
    }

    /// Lists at most so many settings, and at least one. By default 10, or all that are `within`.
    #[must_use]
    pub fn top(mut self, settings: usize) -> Self {
        self.top = Some(settings.max(1));
        self
    }

    /// Tries every cell if there are at most so many, and else about so many. By default 20,000.
    #[must_use]
    pub fn max_cells(mut self, cells: usize) -> Self {
        self.max_cells = cells.clamp(1, limits::CELLS);
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (message, help) = match self.sweep.grid.len() {
            _ if self.aims.is_empty() => ("there is no target", "give a measure and its target"),
            _ if self.sweep.grid.dimensions.is_empty() => {
                ("there is nothing to tune", "give a parameter values to try, as in `bonus=0..8`")
            }
            usize::MAX => ("there are too many cells to number", "tune fewer parameters at once"),
            _ => return Ok(()),
        };
        Err(Error::input(message).help(help))
    }

    /// Searches. Simulation starts with few trials a cell, and gives more to those still in the running.
    ///
    /// # Errors
    /// If there is no target, no cell tried has a value, or a trial goes wrong.
    pub fn run(&self, options: &Options) -> Result<Tuning> {
        self.check()?;
        Run::new(options)?;
        let goals = self.goals();
        let mut race = Race::new(&self.sweep, &goals);
        let trials = setup::trials_of(options.effort);
        self.search(&mut race, trials, options)?;
        let mut ranking = race.ranking(trials);
        ranking.retain(|entry| entry.has_value());
        let mut winners: Vec<Entry> = self.winners(&ranking).into_iter().cloned().collect();
        if winners.is_empty() {
            let tried = words::counted(race.tried.len(), "cell");
            return Err(Error::input(format!("no setting has a value, in {tried} tried"))
                .help("choose values that the rule allows, and in which the measure is defined"));
        }

        let fresh = setup::with_fresh_dice(options);
        let is_rolled = |entry: &&mut Entry| entry.trials > 0 || options.method == Method::Both;
        let mut rolled: Vec<&mut Entry> = winners.iter_mut().filter(is_rolled).collect();
        let cells: Vec<usize> = rolled.iter().map(|entry| entry.cell).collect();
        let again = race.measure(&cells, &Run::new(&fresh)?)?;
        rolled
            .iter_mut()
            .zip(again.into_iter().flatten())
            .for_each(|(entry, again)| **entry = again);

        let grid = &self.sweep.grid;
        let valued = race.tried.values().flatten().filter(|entry| entry.has_value()).count();
        Ok(Tuning {
            reach: self.reach(&race, &goals, &winners[0]),
            best: winners
                .into_iter()
                .map(|Entry { cell, estimates, .. }| Setting {
                    settings: grid.settings(cell),
                    estimates,
                    cell,
                })
                .collect(),
            tried: race.tried.len(),
            cells: grid.len(),
            trials: race.trials,
            skipped: race.tried.len() - valued,
        })
    }

    /// How near to `value` is near enough for one measure.
    fn tolerance(&self, measure: usize, value: f64) -> f64 {
        let is_chance = self.sweep.measures[measure].is_chance();
        self.within.as_ref().map_or(0.0, |(typed, number)| {
            if typed.ends_with('%') && !is_chance { number * value.abs() } else { *number }
        })
    }

    fn goals(&self) -> Vec<Goal> {
        let goals = self.aims.iter().enumerate().map(|(measure, &aim)| {
            let ends = if let Aim::Between(low, high) = aim { [low, high] } else { [0.0; 2] };
            let size = ends
                .into_iter()
                .filter(|end| end.is_finite())
                .fold(0.0, |size, end| end.abs().max(size));
            let is_absolute = size == 0.0 || self.sweep.measures[measure].is_chance();
            Goal {
                aim,
                tolerance: self.tolerance(measure, size),
                scale: if is_absolute { 1.0 } else { size },
            }
        });
        goals.collect()
    }

    /// Whether it is `within` each target, or for `max` and `min` as near to the best cell.
    pub(super) fn is_near(&self, entry: &Entry, best: &Entry, with_doubt: bool) -> bool {
        let rivals_best = |(measure, aim): (usize, &Aim)| {
            let (own, Some(record)) = (&entry.estimates[measure], best.estimates[measure].best())
            else {
                return false;
            };
            let value = own.best().unwrap_or(record);
            let bounds = if with_doubt { doubt(own) } else { (value, value) };
            let slack = self.tolerance(measure, record);
            matches!(aim, Aim::Between(..))
                || Aim::Between(record - slack, record + slack).least_miss(bounds) == 0.0
        };
        self.within.is_some()
            && (entry.hits() || (with_doubt && entry.may_hit()))
            && self.aims.iter().enumerate().all(rivals_best)
    }

    fn winners<'e>(&self, ranking: &[&'e Entry]) -> Vec<&'e Entry> {
        let near = ranking.iter().copied().filter(|entry| self.is_near(entry, ranking[0], false));
        let near: Vec<&Entry> = near.take(self.top.unwrap_or(usize::MAX)).collect();
        let nearest = if self.within.is_some() { 1 } else { self.top.unwrap_or(LISTED) };
        if near.is_empty() { ranking.iter().copied().take(nearest).collect() } else { near }
    }

    fn reach(&self, race: &Race<'_>, goals: &[Goal], best: &Entry) -> Reach {
        let tried = || race.tried.values().flatten();
        let is_sure = |(goal, estimate): (&Goal, &Estimate)| {
            let ends = estimate.exact.map(|exact| (exact, exact)).or(estimate.interval);
            !matches!(goal.aim, Aim::Between(..))
                || ends.is_some_and(|(low, high)| {
                    !goal.is_beyond(goal.aim.miss(low).max(goal.aim.miss(high)))
                })
        };
        let is_straddled = |(measure, goal): (usize, &Goal)| {
            let values = tried().filter_map(|entry| entry.estimates[measure].best());
            let span = values
                .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
            goal.aim.least_miss(span) == 0.0
        };
        // A cell without a value is given up only once it has had all its trials.
        let is_open = |entry: &Entry| {
            entry.cell != best.cell
                && entry.may_hit()
                && (entry.has_value() || entry.trials < best.trials)
        };
        let is_point = |goal: &Goal| {
            goal.tolerance == 0.0 && matches!(goal.aim, Aim::Between(low, high) if low == high)
        };
        if goals.iter().zip(&best.estimates).all(is_sure) {
            Reach::Met
        } else if best.may_hit() {
            Reach::TooClose
        } else if race.tried.len() < self.sweep.grid.len() {
            Reach::NotFound
        } else if tried().any(is_open) {
            Reach::TooClose
        } else if goals.iter().any(is_point) && goals.iter().enumerate().all(is_straddled) {
            Reach::Straddled
        } else {
            Reach::Unreachable
        }
    }
}
