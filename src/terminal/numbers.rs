//! Numbers to the digits that their intervals support.

use crate::stats::Estimate;

pub const NEARLY_CERTAIN: &str = "over 99.9999999999%";

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    PerCent,
    Plain,
}

impl Unit {
    fn scale(self) -> (f64, &'static str) {
        match self {
            Self::PerCent => (100.0, "%"),
            Self::Plain => (1.0, ""),
        }
    }

    /// A value with so many decimals, where a very small one keeps its first digits.
    fn with_decimals(self, value: f64, decimals: usize) -> String {
        let (scale, sign) = self.scale();
        let value = value * scale;
        match value.abs() {
            size if decimals > 8 && size < 1e-3 && size > 0.0 => format!("{value:.1e}{sign}"),
            size if size < 0.5 / 10_f64.powi(decimals as i32) => {
                format!("{:.decimals$}{sign}", 0.0)
            }
            _ => format!("{value:.decimals$}{sign}"),
        }
    }

    /// The decimals that it takes to show the first digit of `size`.
    fn decimals_for(self, size: f64) -> usize {
        (-(size * self.scale().0).log10()).ceil().clamp(0.0, 15.0) as usize
    }

    /// A value without error. Only what is exactly 0 or 100% looks it.
    pub fn exact(self, value: f64) -> String {
        let scaled = value * self.scale().0;
        let from_certain = if self == Self::PerCent && value < 1.0 {
            value.abs().min(1.0 - value)
        } else {
            value.abs()
        };
        let is_round = (scaled - scaled.round()).abs() < 1e-11 && scaled.abs() >= 0.5;
        match self {
            _ if value == 0.0
                || (is_round && (self == Self::Plain || from_certain < 1e-13 || value == 1.0)) =>
            {
                self.with_decimals(value, 0)
            }
            Self::PerCent => {
                self.with_decimals(value, (self.decimals_for(from_certain) + 1).max(2))
            }
            Self::Plain => {
                let text = self.with_decimals(value, (self.decimals_for(from_certain) + 3).max(2));
                if text.contains('e') {
                    text
                } else {
                    text.trim_end_matches('0').trim_end_matches('.').to_owned()
                }
            }
        }
    }

    /// The value alone, ending with the first digit that its interval leaves in doubt.
    pub fn value(self, estimate: &Estimate) -> String {
        match (estimate.value, estimate.margin()) {
            (None, _) => "-".into(),
            (Some(value), Some(margin)) if margin > 0.0 => {
                self.with_decimals(value, self.decimals_for(margin))
            }
            (Some(value), _) => self.exact(value),
        }
    }

    /// `±0.08%`, or nothing.
    pub fn margin(self, estimate: &Estimate) -> String {
        estimate
            .margin()
            .filter(|margin| *margin > 0.0)
            .map_or(String::new(), |margin| format!("±{}", self.rounded_up(margin)))
    }

    /// A bound, to one digit.
    pub fn rounded_up(self, bound: f64) -> String {
        let exponent = (bound * self.scale().0).log10().floor().min(0.0);
        let step = 10_f64.powf(exponent) / self.scale().0;
        self.with_decimals((bound / step).ceil() * step, -exponent as usize)
    }
}

/// A chance. What was never seen, or always, is given as a bound unless it is known to be so.
pub fn chance(estimate: &Estimate) -> String {
    match (estimate.value, estimate.interval) {
        (value, _) if value == estimate.exact && matches!(value, Some(0.0 | 1.0)) => {
            Unit::PerCent.exact(value.unwrap_or(0.0))
        }
        (Some(0.0), Some((_, high))) if high > 0.0 => {
            format!("under {}", Unit::PerCent.rounded_up(high))
        }
        (Some(1.0), Some((low, _))) if low < 1.0 => {
            let decimals = Unit::PerCent.decimals_for(1.0 - low);
            let step = 10_f64.powi(-(decimals as i32)) / 100.0;
            format!("over {:.decimals$}%", (low / step).floor() * step * 100.0)
        }
        _ => Unit::PerCent.value(estimate),
    }
}

/// A chance as wargamers write it: `9/36`, or `≈3.67/36` where that is not whole.
pub fn out_of(chance: f64, fraction: Option<(u128, u128)>, of: u64) -> String {
    let ways = chance * of as f64;
    match fraction.filter(|(_, bottom)| u128::from(of) % bottom == 0) {
        Some((top, bottom)) => format!("{}/{of}", top * (u128::from(of) / bottom)),
        None if fraction.is_none() && ways >= 0.5 && (ways - ways.round()).abs() < 1e-12 => {
            format!("{ways:.0}/{of}")
        }
        None => format!("≈{ways:.2}/{of}"),
    }
}

/// `3.5 billion`.
pub fn roughly(number: f64) -> String {
    let names = [(1e12, " trillion"), (1e9, " billion"), (1e6, " million")];
    match names.into_iter().find(|(size, _)| number >= *size * 0.9995) {
        Some((size, name)) => {
            format!("{}{name}", format!("{:.1}", number / size).trim_end_matches(".0"))
        }
        None => crate::base::words::thousands(number as u64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_shows_the_digits_that_its_interval_supports() {
        assert_eq!(chance(&Estimate::share(25, 100)), "25%");
        assert_eq!(chance(&Estimate::share(2_503, 10_000)), "25.0%");
        assert_eq!(chance(&Estimate::share(250_312, 1_000_000)), "25.03%");
        assert_eq!(Unit::PerCent.margin(&Estimate::share(250_312, 1_000_000)), "±0.09%");
    }

    #[test]
    fn what_was_never_seen_is_not_called_impossible() {
        assert_eq!(chance(&Estimate::share(0, 1_000_000)), "under 0.0004%");
        assert_eq!(chance(&Estimate::share(1_000_000, 1_000_000)), "over 99.9996%");
        assert_eq!(chance(&Estimate { exact: Some(0.0), ..Estimate::share(0, 100) }), "0%");
    }

    #[test]
    fn an_exact_chance_near_an_end_does_not_round_to_it() {
        assert_eq!(Unit::PerCent.exact(1.0 / 46_656.0), "0.0021%");
        assert_eq!(Unit::PerCent.exact(1.0 - 1.0 / 46_656.0), "99.9979%");
        assert_eq!(Unit::PerCent.exact(1e-20), "1.0e-18%");
        assert_eq!(Unit::Plain.exact(3.5), "3.5");
    }
}
