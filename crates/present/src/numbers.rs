//! Numbers to the digits that their intervals support.

use std::fmt;

use oddsmith_model::{Design, Estimate, Fraction, MeasureInfo, Subject, Unit, words};

pub const PER_CENT: NumberStyle = NumberStyle::of(Unit::Chance);
pub const PLAIN: NumberStyle = NumberStyle::of(Unit::Number);

#[derive(Clone, Copy)]
pub struct NumberStyle {
    unit: Unit,
    is_difference: bool,
}

/// A value in digits, or a bound where no more than that is known.
pub enum Shown {
    Value(String),
    Under(String),
    Over(String),
}

/// `under 0.1%`, or with `{:#}`, where room is short, `<0.1%`.
impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (relation, digits) = match self {
            Self::Value(digits) => (["", ""], digits),
            Self::Under(digits) => (["under ", "<"], digits),
            Self::Over(digits) => (["over ", ">"], digits),
        };
        write!(f, "{}{digits}", relation[usize::from(f.alternate())])
    }
}

impl NumberStyle {
    pub const fn of(unit: Unit) -> Self {
        Self { unit, is_difference: false }
    }

    pub fn of_difference(unit: Unit) -> Self {
        Self { unit, is_difference: true }
    }

    /// A value with so many decimals, where a very small one keeps its first digits.
    fn with_decimals(self, value: f64, decimals: usize) -> String {
        let (value, sign) = (value * self.unit.scale(), self.unit.suffix(self.is_difference));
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
        (-(size * self.unit.scale()).log10()).ceil().clamp(0.0, 15.0) as usize
    }

    /// A value without error. Only what is exactly 0 or 100% looks it.
    pub fn exact(self, value: f64) -> String {
        let scaled = value * self.unit.scale();
        let is_chance = self.unit == Unit::Chance;
        let from_certain =
            if is_chance && value < 1.0 { value.abs().min(1.0 - value) } else { value.abs() };
        let is_round = (scaled - scaled.round()).abs() < 1e-11 && scaled.abs() >= 0.5;
        if value == 0.0 || is_round && (!is_chance || from_certain < 1e-13 || value == 1.0) {
            return self.with_decimals(value, 0);
        }
        let decimals = self.decimals_for(from_certain) + if is_chance { 1 } else { 3 };
        let text = self.with_decimals(value, decimals.max(2));
        if is_chance || text.contains('e') {
            return text;
        }
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    /// The value alone, ending with the first digit that its interval leaves in doubt.
    pub fn value(self, estimate: &Estimate) -> String {
        match (estimate.value, estimate.margin()) {
            (None, _) => "-".into(),
            (Some(value), Some(margin)) if margin > 0.0 => {
                let (low, high) = estimate.ends().unwrap_or((value, value));
                // Beside a lopsided interval, as that of a rare outcome is, rounding could leave it.
                let stays_inside = |&decimals: &usize| {
                    let rounded =
                        format!("{:.decimals$}", value * self.unit.scale()).parse::<f64>();
                    rounded.is_ok_and(|it| (low..=high).contains(&(it / self.unit.scale())))
                };
                let least = self.decimals_for(margin);
                self.with_decimals(value, (least..least + 4).find(stays_inside).unwrap_or(least))
            }
            (Some(value), _) => self.exact(value),
        }
    }

    /// `±0.08%`, or nothing.
    pub fn margin(self, estimate: &Estimate) -> String {
        let margin = estimate.margin().filter(|margin| *margin > 0.0);
        margin.map_or(String::new(), |margin| format!("±{}", self.rounded_up(margin)))
    }

    /// A bound, to one digit.
    pub fn rounded_up(self, bound: f64) -> String {
        let exponent = (bound * self.unit.scale()).log10().floor().min(0.0);
        let step = 10_f64.powf(exponent) / self.unit.scale();
        self.with_decimals((bound / step).ceil() * step, -exponent as usize)
    }
}

/// A chance. What was never seen, or always, is given as a bound unless it is known to be so.
pub fn chance(estimate: &Estimate) -> Shown {
    match (estimate.value, estimate.ends()) {
        (value, _)
            if value == estimate.exact
                && estimate.bounds.is_none()
                && matches!(value, Some(0.0 | 1.0)) =>
        {
            Shown::Value(PER_CENT.exact(value.unwrap_or(0.0)))
        }
        (Some(0.0), Some((_, high))) if high > 0.0 => Shown::Under(PER_CENT.rounded_up(high)),
        (Some(1.0), Some((low, _))) if low < 1.0 => {
            let decimals = PER_CENT.decimals_for(1.0 - low);
            let step = 10_f64.powi(-(decimals as i32)) / 100.0;
            Shown::Over(format!("{:.decimals$}%", (low / step).floor() * step * 100.0))
        }
        _ => Shown::Value(PER_CENT.value(estimate)),
    }
}

pub fn nearly_certain() -> Shown {
    Shown::Over("99.9999999999%".into())
}

/// A chance that is no sum of others, and so is short of 1 only if something else can happen.
fn lone_chance(estimate: &Estimate) -> Shown {
    let is_near = |exact: f64| exact > 1.0 - 1e-12 && (exact < 1.0 || estimate.bounds.is_some());
    if estimate.interval.is_none() && estimate.exact.is_some_and(is_near) {
        return nearly_certain();
    }
    chance(estimate)
}

/// A measure's value. Only a lone chance is given as a bound.
pub fn measure(measure: &MeasureInfo, estimate: &Estimate) -> Shown {
    if measure.is_one_chance {
        lone_chance(estimate)
    } else {
        Shown::Value(NumberStyle::of(measure.unit).value(estimate))
    }
}

/// A measure's value, and the margin to stand beside it. A bound has none.
pub fn measure_and_margin(info: &MeasureInfo, estimate: &Estimate) -> [String; 2] {
    match measure(info, estimate) {
        Shown::Value(digits) => [digits, NumberStyle::of(info.unit).margin(estimate)],
        bound => [bound.to_string(), String::new()],
    }
}

pub fn subject(design: &Design, subject: Subject, estimate: &Estimate) -> Shown {
    match subject {
        Subject::Measure(position) => measure(&design.measures[position], estimate),
        Subject::Output(_) if subject.unit(design) == Unit::Chance => lone_chance(estimate),
        Subject::Output(_) => Shown::Value(PLAIN.value(estimate)),
    }
}

/// The exact value alone if there is one, and else the simulated one.
pub fn best(estimate: &Estimate) -> Estimate {
    if estimate.exact.is_some() {
        Estimate::solved(estimate.exact).beside(*estimate)
    } else {
        *estimate
    }
}

/// A chance as wargamers write it: `9/36`, or `≈3.67/36` where that is not whole.
pub fn out_of(chance: f64, fraction: Option<Fraction>, of: u64) -> String {
    let ways = chance * of as f64;
    match fraction.as_ref().and_then(|fraction| fraction.out_of(of)) {
        Some(ways) => format!("{ways}/{of}"),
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
        None => words::thousands(number as u64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chance(estimate: &Estimate) -> String {
        super::chance(estimate).to_string()
    }

    #[test]
    fn a_chance_shows_the_digits_that_its_interval_supports() {
        assert_eq!(chance(&Estimate::share(25, 100)), "25%");
        assert_eq!(chance(&Estimate::share(2_503, 10_000)), "25.0%");
        assert_eq!(chance(&Estimate::share(250_312, 1_000_000)), "25.03%");
        assert_eq!(PER_CENT.margin(&Estimate::share(250_312, 1_000_000)), "±0.09%");
    }

    #[test]
    fn a_rare_outcome_is_shown_inside_its_interval() {
        for trials in [1_000, 1_000_000, 2_000_000, 3_000_000] {
            for count in (1..5).chain(trials - 4..trials) {
                let share = Estimate::share(count, trials);
                let shown = chance(&share).trim_end_matches('%').parse::<f64>().unwrap() / 100.0;
                let (low, high) = share.interval.unwrap();
                assert!((low..=high).contains(&shown), "{count} of {trials}: {shown}");
            }
        }
    }

    #[test]
    fn what_was_never_seen_is_not_called_impossible() {
        assert_eq!(chance(&Estimate::share(0, 1_000_000)), "under 0.0004%");
        assert_eq!(chance(&Estimate::share(1_000_000, 1_000_000)), "over 99.9996%");
        assert_eq!(chance(&Estimate::share(0, 100).with_exact(Some(0.0))), "0%");
    }

    #[test]
    fn an_exact_chance_near_an_end_does_not_round_to_it() {
        assert_eq!(PER_CENT.exact(1.0 / 46_656.0), "0.0021%");
        assert_eq!(PER_CENT.exact(1.0 - 1.0 / 46_656.0), "99.9979%");
        assert_eq!(PER_CENT.exact(1e-20), "1.0e-18%");
        assert_eq!(PLAIN.exact(3.5), "3.5");
    }
}
