//! What the engines found for one recorded value, and what that says of its mean.

use dashu_ratio::RBig;
use oddsmith_model::estimate::{EXACT_WITHIN, FLOAT_ROUNDING};
use oddsmith_model::{Estimate, Fraction};
use twofloat::TwoFloat;

use super::ball::{Ball, quotient};
use super::sample::Sample;
use crate::exact::{FractionsGiven, Solution};
use crate::plan::{Range, Record};

/// Values are in units of `1 / record.scale`. The record of a quantile has that in place of its mean.
pub struct Evidence<'a> {
    pub record: &'a Record,
    pub sample: Option<Sample>,
    pub solution: Option<&'a Solution>,
}

impl Evidence<'_> {
    pub fn in_units(&self, scaled: f64) -> f64 {
        scaled / self.record.scale as f64
    }

    pub(super) fn precisely_in_units(&self, scaled: TwoFloat) -> TwoFloat {
        if self.record.scale == 1 { scaled } else { quotient(scaled, self.record.scale.into()) }
    }

    /// Unless no trial recorded it.
    pub(super) fn rolled(&self) -> Option<&Sample> {
        self.sample.as_ref().filter(|sample| sample.trials > 0)
    }

    /// The values that more trials might well show. Without an end, it goes as far as was seen.
    pub(super) fn reach(&self) -> Option<Range> {
        let (seen, reach) = (self.rolled()?.seen()?, self.record.reach);
        let end = |end: i64, seen| if end.abs() == Range::ALL.high { seen } else { end };
        Some(Range { low: end(reach.low, seen.low), high: end(reach.high, seen.high) }.join(seen))
    }

    pub(super) fn interval(&self) -> Option<[TwoFloat; 2]> {
        let ends = self.rolled()?.interval(self.record.range, self.record.reach)?;
        Some(ends.map(|end| self.precisely_in_units(end)))
    }

    /// The means that it would have if the trials that the sample missed were all at either end.
    pub(super) fn with_rare_values(&self) -> Option<[TwoFloat; 2]> {
        let (sample, reach) = (self.rolled()?, self.reach()?);
        let mean = sample.mean();
        let moved = |end: i64| mean + (TwoFloat::from(end) - mean) * sample.unseen_share();
        Some([reach.low, reach.high].map(|end| self.precisely_in_units(moved(end))))
    }

    pub(super) fn simulated_mean(&self) -> Option<Ball> {
        let scaled = match self.record.quantile {
            Some(share) => self.simulated_quantile(share)?.into(),
            None => self.rolled()?.mean(),
        };
        Some(Ball::point(self.precisely_in_units(scaled)))
    }

    /// The likeliest value, and each value's distance from it with its chance.
    fn distances(&self) -> Option<(i64, impl Iterator<Item = (i128, f64)> + Clone)> {
        let chances = &self.solution?.chances;
        let likeliest = chances.iter().max_by(|a, b| a.1.total_cmp(&b.1))?.0;
        let distance = move |(value, chance): &(i64, f64)| {
            (i128::from(*value) - i128::from(likeliest), *chance)
        };
        Some((likeliest, chances.iter().map(distance)))
    }

    /// Its error allows for all that the solver left over having the furthest value possible.
    pub(super) fn solved_mean(&self) -> Option<Ball> {
        let solution = self.solution?;
        if let Some(share) = self.record.quantile {
            let [low, high] = self.solved_quantile(share)?;
            let (centre, error) = (self.precisely_in_units(high.into()), high.abs_diff(low) as f64);
            return Some(Ball::new(centre, self.in_units(error), centre.hi().abs()));
        }
        if let Some(moments) = &solution.moments {
            return Some(Ball::of_fraction(&moments.mean));
        }
        let (likeliest, distances) = self.distances()?;
        let spread: f64 = distances.clone().map(|(far, chance)| far.abs() as f64 * chance).sum();
        let (mean, rounding) = match solution.moment(1, self.record.scale) {
            Some(mean) => (Ball::of_fraction(&mean).centre, 0.0),
            None => {
                let terms = distances.map(|(distance, chance)| TwoFloat::from(distance) * chance);
                let mean = terms.fold(TwoFloat::from(0.0), |sum, term| sum + term)
                    + TwoFloat::from(likeliest);
                (self.precisely_in_units(mean), FLOAT_ROUNDING * spread)
            }
        };
        let error = rounding + solution.missing() * (self.record.range.size() - 1) as f64;
        let magnitude = self.in_units((likeliest as f64).abs() + spread);
        Some(Ball::new(mean, self.in_units(error), magnitude))
    }

    /// Unless what the solver left over could change it.
    pub fn exact_deviation(&self) -> Option<f64> {
        if let Some(variance) = self.solution?.moments.as_ref().and_then(|it| it.variance.as_ref())
        {
            return Some(variance.to_f64().value().sqrt() * self.record.scale as f64);
        }
        let distances = self.distances()?.1.map(|(distance, chance)| (distance as f64, chance));
        let mean: f64 = distances.clone().map(|(distance, chance)| distance * chance).sum();
        let variance: f64 = distances.map(|(far, chance)| (far - mean).powi(2) * chance).sum();
        let error = self.solution?.missing() * ((self.record.range.size() - 1) as f64).powi(2);
        (error <= EXACT_WITHIN * variance).then(|| variance.sqrt())
    }

    pub(crate) fn mean_fraction(&self) -> Option<Fraction> {
        let solution = self.solution.filter(|it| it.fractions != FractionsGiven::None)?;
        if let Some(share) = self.record.quantile {
            let [low, _] = self.solved_quantile(share).filter(|[low, high]| low == high)?;
            return Some(Fraction(RBig::from_parts_signed(low.into(), self.record.scale.into())));
        }
        solution.exact_mean(self.record.scale).map(Fraction)
    }

    fn proved_mean(&self) -> Option<Estimate> {
        let (mean, possible) = (self.solved_mean()?, self.record.range);
        let [least, most] = [possible.low, possible.high].map(|end| self.in_units(end as f64));
        let proved = mean.proved((least, most));
        let solution = self.solution?;
        let is_certain = solution.chances.len() == 1 && solution.unsolved == 0.0;
        Some(if self.record.is_chance_term && !is_certain {
            proved.short_of_certain()
        } else {
            proved
        })
    }

    pub fn mean(&self) -> Estimate {
        if let Some(share) = self.record.quantile {
            return self.quantile_estimate(share);
        }
        let proved = self.proved_mean().unwrap_or_default();
        if self.sample.is_none() {
            return proved;
        }
        let simulated = self.simulated_mean().map(|mean| {
            let rare = self.with_rare_values().into_iter().flatten();
            let rare = rare.map(|moved| (moved - mean.centre).hi().abs()).fold(0.0, f64::max);
            simulated(mean, self.interval(), rare)
        });
        simulated.unwrap_or_default().beside(proved)
    }

    /// Whether it was solved and has values, but no mean that can be trusted.
    pub fn has_unsettled_mean(&self) -> bool {
        self.solution.is_some_and(|solution| solution.unsolved > 0.0)
            && self.record.list.is_none()
            && self.proved_mean().is_some_and(|mean| mean.value.is_none())
    }
}

/// A simulated figure with its interval. `rare` is how far values that were not seen could move it.
pub(super) fn simulated(value: Ball, interval: Option<[TwoFloat; 2]>, rare: f64) -> Estimate {
    let ends = interval.map(|[low, high]| match (low.hi(), high.hi()) {
        // A figure too large for its margin to show in a float is no surer for that.
        (least, most) if least == most && low < high => (least.next_down(), most.next_up()),
        ends => ends,
    });
    let margin = |[low, high]: [TwoFloat; 2]| (value.centre - low).max(high - value.centre).hi();
    let mut estimate = Estimate::simulated(Some(value.figure()), ends);
    estimate.hangs_on_rare_values = interval.is_some_and(|ends| rare > 1.001 * margin(ends));
    estimate
}
