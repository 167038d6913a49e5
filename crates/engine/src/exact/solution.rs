//! What the solver answers with.

use dashu_int::UBig;
use dashu_ratio::RBig;
use oddsmith_model::{Error, Tail};

use super::weights::{Extended, Weights};

/// Below this a float may have been rounded up to stay possible, or lost digits by underflow.
const LEAST_TRUSTED: f64 = 1e-280;

/// The exact distribution of one record, given that it is recorded.
#[derive(Debug, Clone, Default)]
pub struct Solution {
    /// Each possible value with its chance, in rising order.
    pub chances: Vec<(i64, f64)>,
    /// The same as whole numbers, for the values whose chances are final.
    pub ways: Option<Ways>,
    /// The chance that it is recorded at all.
    pub recorded: f64,
    /// At least the chance of the trials that a loop was not followed to the end of.
    pub unsolved: f64,
    /// If some are unsolved: which of the `chances` are final all the same, and what lies beyond.
    pub finals: Option<(std::ops::Range<usize>, Tail)>,
    /// If some are unsolved: what is known all the same.
    pub moments: Option<Box<Moments>>,
    /// One of the `chances` that is under this is only known to be above 0.
    pub floor: f64,
    /// A larger budget would have followed the loops further.
    pub is_cut_short: bool,
    /// The record's range holds only while a list of exploding dice stays within its room.
    pub may_leave_range: bool,
    pub fractions: FractionsGiven,
    /// If its values only stand in for those of counters: whether they have their variance too.
    pub(super) has_true_deviation: bool,
}

#[derive(Debug, Clone)]
pub struct Ways {
    pub rows: Vec<UBig>,
    pub of: UBig,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum FractionsGiven {
    /// All that could be found.
    #[default]
    All,
    /// The budget for them ran out.
    Affordable,
    /// None is wanted.
    None,
}

/// In the rule's own units.
#[derive(Debug, Clone)]
pub struct Moments {
    pub mean: RBig,
    pub variance: Option<RBig>,
}

impl Solution {
    pub(super) fn of(values: Vec<i64>, weights: Weights, unsolved: f64) -> Self {
        let possible = |chance: f64| chance.max(f64::MIN_POSITIVE);
        let recorded = if weights.len() == 0 { 0.0 } else { possible(weights.total()) };
        let ways = weights.ways().map(|rows| Ways { of: rows.iter().sum(), rows });
        let (chances, floor): (Vec<f64>, _) = match (&weights, &ways) {
            _ if weights.len() == 0 => (Vec::new(), 0.0),
            (Weights::Ways { ways, .. }, _) => {
                let of = ways.iter().sum::<u128>() as f64;
                (ways.iter().map(|ways| *ways as f64 / of).collect(), 0.0)
            }
            (_, Some(Ways { rows, of })) => {
                let of = Extended::from(of);
                (rows.iter().map(|ways| Extended::from(ways).over(of)).collect(), LEAST_TRUSTED)
            }
            (Weights::Chances(chances), _) => (
                chances.iter().map(|chance| chance / recorded).collect(),
                (LEAST_TRUSTED / recorded).min(2.0),
            ),
            _ => {
                let chances = weights.extended();
                let total = Extended::sum(&chances);
                (chances.iter().map(|chance| chance.over(total)).collect(), LEAST_TRUSTED)
            }
        };
        let chances = values.into_iter().zip(chances.into_iter().map(possible)).collect();
        let ways = ways.filter(|ways| unsolved == 0.0 && !ways.of.is_zero());
        Self { chances, ways, recorded, unsolved, floor, ..Self::default() }
    }

    /// At least the share of the recorded trials whose value is not known.
    pub fn missing(&self) -> f64 {
        let lost = self.chances.iter().filter(|(_, chance)| *chance < self.floor).count();
        let unsolved = if self.unsolved > 0.0 { self.unsolved / self.recorded } else { 0.0 };
        (unsolved + lost as f64 * self.floor).min(1.0)
    }

    /// Those of all its values.
    pub fn all_ways(&self) -> Option<&Ways> {
        self.ways.as_ref().filter(|_| self.unsolved == 0.0)
    }

    /// The mean of its values or their squares, which are in units of `1 / scale`.
    pub fn moment(&self, power: usize, scale: i64) -> Option<RBig> {
        let Ways { rows, of } = self.all_ways()?;
        let terms = self
            .chances
            .iter()
            .zip(rows)
            .map(|((value, _), ways)| i128::from(*value).pow(power as u32) * ways.as_ibig());
        Some(RBig::from_parts(terms.sum(), of * UBig::from(scale.unsigned_abs()).pow(power)))
    }

    /// In units of `1 / scale`.
    pub fn exact_mean(&self, scale: i64) -> Option<RBig> {
        self.moments.as_ref().map(|moments| moments.mean.clone()).or_else(|| self.moment(1, scale))
    }
}

#[derive(Debug)]
pub enum Failure {
    /// Some trial, however rare, goes wrong.
    Fault(Error),
    OverBudget(Error),
}

impl Failure {
    pub fn into_error(self) -> Error {
        let (Self::Fault(error) | Self::OverBudget(error)) = self;
        error
    }
}
