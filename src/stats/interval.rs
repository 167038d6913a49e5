//! Estimates, and the intervals of chances and means.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The normal quantile that leaves 2.5% in each tail.
pub const Z: f64 = 1.959_963_984_540_054;

/// A number as far as it is known. Any part may be missing, and none is ever NaN.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// What the simulation found or, without one, the exact value.
    pub value: Option<f64>,
    /// The ends of the simulation's 95% interval.
    pub interval: Option<(f64, f64)>,
    /// The exact value, if it was solved.
    pub exact: Option<f64>,
}

impl Estimate {
    /// The exact value if there is one, or else the simulated one.
    pub fn best(&self) -> Option<f64> {
        self.exact.or(self.value)
    }

    /// How far the interval reaches from the value, on its longer side.
    pub fn margin(&self) -> Option<f64> {
        let (value, (low, high)) = (self.value?, self.interval?);
        Some((value - low).max(high - value))
    }

    pub(crate) fn solved(exact: Option<f64>) -> Self {
        Self { value: exact, interval: None, exact }
    }

    pub(crate) fn share(count: u64, trials: u64) -> Self {
        let any = trials > 0;
        Self {
            value: any.then(|| count as f64 / trials as f64),
            interval: any.then(|| wilson(count, trials, Z)),
            exact: None,
        }
    }
}

/// Wilson's score interval, which stays honest for outcomes that were rarely or never seen.
pub fn wilson(count: u64, trials: u64, z: f64) -> (f64, f64) {
    let (hits, misses, n) = (count as f64, (trials - count) as f64, trials as f64);
    let reach = z * (hits * misses / n + z * z / 4.0).sqrt();
    let end = |reach: f64| (hits + z * z / 2.0 + reach) / (n + z * z);
    (if count == 0 { 0.0 } else { end(-reach) }, if count == trials { 1.0 } else { end(reach) })
}

/// Student's quantile for the mean of so many trials, at least two.
pub fn student(trials: u64) -> f64 {
    let freedom = (trials - 1) as f64;
    if trials > 1_000 {
        // The first term of its expansion, which is off by less than 3e-6 from here on.
        return Z + (Z.powi(3) + Z) / (4.0 * freedom);
    }
    StudentsT::new(0.0, 1.0, freedom).map_or(Z, |student| student.inverse_cdf(0.975))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Worked out from the roots of (p - count/n)² = z² p (1 - p) / n.
    #[test]
    fn wilson_intervals_are_the_roots_of_the_score_equation() {
        for (count, trials, low, high) in [
            (81, 263, 0.2553, 0.3662),
            (15, 148, 0.0624, 0.1605),
            (0, 20, 0.0, 0.1611),
            (1, 29, 0.0061, 0.1718),
        ] {
            let interval = wilson(count, trials, Z);
            assert!(
                (interval.0 - low).abs() < 5e-5 && (interval.1 - high).abs() < 5e-5,
                "{interval:?}"
            );
        }
    }

    #[test]
    fn student_quantiles_match_the_tables() {
        for (trials, quantile) in [(2, 12.706), (11, 2.228), (1_001, 1.962)] {
            assert!((student(trials) - quantile).abs() < 5e-4);
        }
    }
}
