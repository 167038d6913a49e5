//! An output's distribution in one cell, from either engine or both.

use std::borrow::Cow;

use dashu_int::UBig;
use serde::{Deserialize, Serialize};

use crate::estimate::{EXACT_WITHIN, Estimate, FLOAT_ROUNDING};
use crate::fraction::Fraction;
use crate::value::Value;

/// What the chance given for a number is the chance of. Labels and truths are always `Exactly`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum View {
    /// That value
    #[default]
    Exactly,
    /// That value or a higher one
    AtLeast,
    /// That value or a lower one
    AtMost,
}

/// Each value's own chance. It is never stored cumulated.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    /// Numbers and lists rise; labels and truths are all there, in their order.
    pub outcomes: Vec<Outcome>,
    /// The simulated trials that recorded it.
    pub trials: Option<u64>,
    pub solved: Option<Solved>,
    /// Only numbers have one.
    pub summary: Option<Box<Summary>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Solved {
    /// The chance that the output is recorded.
    pub recorded: f64,
    /// At least the chance of the trials that the solver did not follow to their end.
    pub unsolved: f64,
    /// An outcome's chance under this has lost its digits, and is only known to be above 0.
    pub floor: f64,
    /// What the outcomes' ways are out of, if any are known.
    #[serde(with = "crate::as_text::optional")]
    pub ways: Option<UBig>,
    pub tail: Option<Tail>,
}

/// Of numbers without an end, all that lie beyond the outcomes whose chances are final.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tail {
    pub is_high: bool,
    pub chance: f64,
    #[serde(with = "crate::as_text::optional")]
    pub ways: Option<UBig>,
    /// It is too long to follow, and is all that is unsolved.
    pub is_cut_off: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub value: Value,
    pub count: u64,
    pub exact: f64,
    #[serde(with = "crate::as_text::optional")]
    pub ways: Option<UBig>,
    /// No trial that is unsolved can add to its chance.
    pub is_final: bool,
    /// The rule's steps cannot give it, however long its loops run.
    pub ruled_out: bool,
}

/// Of the simulated trials if there are any, or else exact.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub mean: Estimate,
    /// The exact mean.
    pub fraction: Option<Fraction>,
    pub deviation: Option<f64>,
    /// `min`, the five quantiles, and `max`. A quantile is the lowest value that reaches its share.
    pub spread: [Option<f64>; 7],
}

impl Solved {
    /// How much any outcome's chance may yet change.
    fn missing(&self) -> f64 {
        (self.unsolved / self.recorded).min(1.0)
    }

    /// The least chance that what is missing cannot spoil.
    fn least_exact(&self) -> f64 {
        if self.is_cut_off() { 0.0 } else { (self.missing() / EXACT_WITHIN).min(1.0) }
    }

    fn is_cut_off(&self) -> bool {
        self.tail.as_ref().is_some_and(|tail| tail.is_cut_off)
    }

    /// Turns the chances of single numbers, from one end, into those of all up to each.
    fn accumulate<'a>(&self, outcomes: impl Iterator<Item = &'a mut Outcome>, from_high: bool) {
        let mut tail = self.tail.as_ref().filter(|tail| tail.is_high == from_high);
        let (mut exact, mut ways) = (0.0, UBig::ZERO);
        for outcome in outcomes {
            if let Some(tail) = tail.take_if(|_| outcome.is_final) {
                (exact, ways) = (tail.chance, tail.ways.clone().unwrap_or_default());
            }
            exact += outcome.exact;
            if let Some(own) = &mut outcome.ways {
                ways += &*own;
                own.clone_from(&ways);
            }
            outcome.exact = exact.min(1.0);
        }
    }
}

impl Outcome {
    /// One that neither engine has met.
    pub fn blank(value: Value) -> Self {
        Self { value, count: 0, exact: 0.0, ways: None, is_final: false, ruled_out: false }
    }
}

impl Distribution {
    /// For showing: with the chances of single numbers turned into those of the view, and without
    /// the numbers at the far end of a loop, whose chances the solver had only begun to add up.
    pub fn viewed(&self, view: View) -> Cow<'_, Self> {
        let mut viewed = Cow::Borrowed(self);
        match (self.summary.is_some(), view) {
            (false, _) => return viewed,
            (true, View::AtLeast) => {
                self.accumulate(viewed.to_mut().outcomes.iter_mut().rev().collect(), true)
            }
            (true, View::AtMost) => {
                self.accumulate(viewed.to_mut().outcomes.iter_mut().collect(), false)
            }
            (true, View::Exactly) => {}
        }
        if let Some(solved) = self.solution().filter(|solved| solved.unsolved > 0.0) {
            let is_listed = |it: &Outcome| it.count > 0 || it.exact >= solved.least_exact();
            viewed.to_mut().outcomes.retain(is_listed);
        }
        viewed
    }

    fn accumulate(&self, mut outcomes: Vec<&mut Outcome>, from_high: bool) {
        let mut count = 0;
        for outcome in &mut outcomes {
            count += outcome.count;
            outcome.count = count;
        }
        if let Some(solved) = &self.solved {
            solved.accumulate(outcomes.into_iter(), from_high);
        }
    }

    /// The values that have no rows, though they are likely.
    pub fn cut_off_tail(&self) -> Option<&Tail> {
        self.solved.as_ref()?.tail.as_ref().filter(|tail| tail.is_cut_off)
    }

    /// Unless no trial was found that records it.
    fn solution(&self) -> Option<&Solved> {
        self.solved.as_ref().filter(|solved| solved.recorded > 0.0)
    }

    pub fn chance(&self, outcome: &Outcome) -> Estimate {
        let solved = self.solution().map(|solved| self.solved_chance(solved, outcome));
        match (self.trials, solved.unwrap_or_default()) {
            (Some(trials), solved) => Estimate::share(outcome.count, trials).beside(solved),
            (None, solved) => solved,
        }
    }

    fn solved_chance(&self, solved: &Solved, outcome: &Outcome) -> Estimate {
        let missing = if outcome.is_final { 0.0 } else { solved.missing() };
        let is_number = self.summary.is_some();
        let (figure, most) = match outcome.exact {
            _ if outcome.ruled_out => (0.0, 0.0),
            0.0 if is_number => (0.0, solved.least_exact() + missing),
            chance if chance > 0.0 && chance < solved.floor => (0.0, solved.floor + missing),
            chance => (chance, chance + missing),
        };
        let bounds = (figure * (1.0 - missing - FLOAT_ROUNDING), most * (1.0 + FLOAT_ROUNDING));
        let mut chance = Estimate::proved(figure, (bounds.0, bounds.1.min(1.0)), 0.0);
        // However few digits a rare chance has, it is good for adding up and for drawing.
        chance.value = chance.value.or((most - figure <= 1e-8).then_some(figure));
        let is_rival = |other: &Outcome| {
            other.value != outcome.value && !other.ruled_out && other.exact + missing > 0.0
        };
        let has_rival = figure == 1.0 && !is_number && self.outcomes.iter().any(is_rival);
        if has_rival { chance.short_of_certain() } else { chance }
    }

    /// Of a solved chance under this, nothing more is known. It is 0 if all are known.
    pub fn least_known(&self) -> f64 {
        let Some(solved) = self.solution() else { return 0.0 };
        let is_lost = |outcome: &Outcome| outcome.exact > 0.0 && outcome.exact < solved.floor;
        let unlisted = if solved.is_cut_off() { solved.missing() } else { solved.least_exact() };
        unlisted + if self.outcomes.iter().any(is_lost) { solved.floor } else { 0.0 }
    }

    /// The outcome for any value, also a number that has no row. The distribution is already `viewed`.
    pub fn outcome(&self, value: &Value, viewed: View) -> Outcome {
        let found = match (
            value,
            self.outcomes.binary_search_by(|outcome| outcome.value.cmp(value)),
            viewed,
        ) {
            (Value::Number(_) | Value::Outcome { .. }, Ok(position), _)
            | (Value::Number(_), Err(position), View::AtLeast) => self.outcomes.get(position),
            (Value::Number(_), Err(position), View::AtMost) => {
                position.checked_sub(1).map(|below| &self.outcomes[below])
            }
            (Value::Number(_) | Value::Outcome { .. }, ..) => None,
            _ => self.outcomes.iter().find(|outcome| outcome.value == *value),
        };
        let found = found.cloned().unwrap_or_else(|| Outcome::blank(value.clone()));
        let Some(tail) = self.solved.as_ref().and_then(|solved| solved.tail.as_ref()) else {
            return found;
        };
        let is_listed = match tail.is_high {
            true => self
                .outcomes
                .iter()
                .rfind(|it| it.is_final)
                .is_some_and(|last| *value <= last.value),
            false => self
                .outcomes
                .iter()
                .find(|it| it.is_final)
                .is_some_and(|first| *value >= first.value),
        };
        match is_listed {
            true => Outcome { is_final: found.is_final || tail.is_cut_off, ..found },
            // The row before the tail lacks the part of it up to this value.
            false => Outcome { is_final: false, ways: None, ..found },
        }
    }

    /// The exact chance.
    pub fn fraction(&self, outcome: &Outcome) -> Option<Fraction> {
        let solved = self.solved.as_ref()?;
        let impossible = (solved.unsolved == 0.0).then_some(UBig::ZERO);
        Some(Fraction::of_ways(
            outcome.ways.as_ref().or(impossible.as_ref())?,
            solved.ways.as_ref()?,
        ))
    }
}
