//! Numbers as text, to as many digits as tell them apart.

use oddsmith_model::words::thousands;
use oddsmith_model::{Estimate, Unit};

/// Larger values count as infinite, so that arithmetic on the rest cannot overflow.
const HUGE: f64 = 1e300;

/// The value, unless it counts as missing.
pub fn drawable(value: f64) -> Option<f64> {
    (value.abs() <= HUGE).then_some(value)
}

/// The interval with its ends in order, unless either is missing.
pub fn drawable_interval(interval: Option<(f64, f64)>) -> Option<(f64, f64)> {
    let (a, b) = (drawable(interval?.0)?, drawable(interval?.1)?);
    Some((a.min(b), a.max(b)))
}

/// The parts of an estimate that are drawn, unless it has no value. The exact value stands in for
/// a missing one, and is kept apart only as a check on an interval.
pub fn drawable_estimate(estimate: Estimate) -> Option<Estimate> {
    let exact = estimate.exact.and_then(drawable);
    let value = estimate.value.and_then(drawable).or(exact)?;
    let drawn = Estimate::simulated(Some(value), drawable_interval(estimate.interval));
    Some(drawn.with_exact(exact.filter(|_| estimate.interval.is_some())))
}

/// The least and the greatest of the drawable values.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let each = values.into_iter().filter_map(drawable).map(|value| (value, value));
    each.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Whether the ends of a range differ by no more than rounding errors.
pub fn is_flat(low: f64, high: f64) -> bool {
    high - low <= low.abs().max(high.abs()) * 1e-13
}

/// The power of ten of a value's first digit.
pub fn magnitude(value: f64) -> i32 {
    if value == 0.0 { 0 } else { (value.abs().log10() + 1e-12).floor() as i32 }
}

/// How a measure is written.
#[derive(Clone, Copy)]
pub struct Notation {
    pub unit: Unit,
    /// Differences carry a plus sign, and those between chances are in percentage points.
    pub difference: bool,
}

impl Notation {
    pub const fn plain(unit: Unit) -> Self {
        Self { unit, difference: false }
    }

    /// The label of a tick, on an axis whose ticks are `step` apart.
    pub fn tick(self, value: f64, step: f64) -> String {
        self.write(value, if value == 0.0 { 0 } else { magnitude(self.shown(step)) })
    }

    /// A format for these values, which gives them all the same decimal places.
    pub fn fitted_to(self, values: &[f64]) -> NumberFormat {
        let shown = || values.iter().filter_map(|&v| drawable(v)).map(|v| self.shown(v));
        let (low, high) = extent(shown()).unwrap_or_default();
        let three_digits = magnitude(low.abs().max(high.abs())) - 2;
        let place = if self.unit == Unit::Number && shown().all(|value| value.fract() == 0.0) {
            0
        } else if self.unit == Unit::Chance && three_digits >= -2 && high - low > 1.0 {
            -1
        } else if !is_flat(low, high) {
            three_digits.min(magnitude(high - low) - 1).min(0)
        } else {
            three_digits.min(0)
        };
        self.to_place(place)
    }

    /// A format that rounds to a power of ten: -1 gives 0.1, or 0.1% for a chance.
    pub fn to_place(self, place: i32) -> NumberFormat {
        NumberFormat { notation: self, place }
    }

    fn shown(self, value: f64) -> f64 {
        value * self.unit.scale()
    }

    fn write(self, value: f64, place: i32) -> String {
        self.with_unit(&digits(self.shown(value), place), value)
    }

    fn with_unit(self, digits: &str, value: f64) -> String {
        let sign = if self.difference && value > 0.0 { "+" } else { "" };
        format!("{sign}{digits}{}", self.unit.suffix(self.difference))
    }
}

/// Writes the values printed on cells and bars.
#[derive(Clone, Copy)]
pub struct NumberFormat {
    notation: Notation,
    place: i32,
}

impl NumberFormat {
    /// Only an impossible outcome is written as 0%, and only a certain one as 100%.
    pub fn write(self, value: f64) -> String {
        let Self { notation, place } = self;
        let (shown, grain) = (notation.shown(value), 10_f64.powi(place));
        let is_chance = notation.unit == Unit::Chance && !notation.difference;
        // Sums of chances miss 1 by rounding errors.
        let is_certain = is_chance && (value - 1.0).abs() < 1e-14;
        if value == 0.0 || is_certain {
            notation.write(value, 0)
        } else if is_chance && shown > 0.0 && shown <= grain / 2.0 {
            format!("<{}%", digits(grain, place))
        } else if is_chance && shown < 100.0 && shown >= 100.0 - grain / 2.0 {
            format!(">{}%", digits(100.0 - grain, place))
        } else if shown.abs() <= grain / 2.0 && notation.difference {
            notation.with_unit("≈0", 0.0)
        } else if shown.abs() <= grain / 2.0 {
            notation.write(value, magnitude(shown))
        } else if shown.abs() >= 1e9 {
            notation.write(value, magnitude(shown) - 2)
        } else {
            notation.write(value, place)
        }
    }
}

/// Labels for a parameter's values, without trailing zeros.
pub fn labels(values: &[f64], unit: Unit) -> Vec<String> {
    let values: Vec<f64> = values.iter().map(|value| value * unit.scale()).collect();
    let mut sorted: Vec<_> = values.iter().filter_map(|&value| drawable(value)).collect();
    sorted.sort_by(f64::total_cmp);
    let gaps = sorted.windows(2).map(|pair| pair[1] - pair[0]);
    let finest = gaps.filter(|&gap| gap > 0.0).map(magnitude).min().unwrap_or(0);
    let label = |&value: &f64| {
        let Some(value) = drawable(value) else {
            return "–".to_owned();
        };
        let text = digits(value, (finest.min(magnitude(value)) - 2).min(-3));
        let has_decimals = text.contains('.') && !text.contains('e');
        let text =
            if has_decimals { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
        format!("{text}{}", unit.suffix(false))
    };
    values.iter().map(label).collect()
}

/// A value rounded to a power of ten; with an exponent if it is extreme and that is shorter.
fn digits(value: f64, place: i32) -> String {
    let size = value.abs();
    let plain = format!("{size:.*}", (-place).max(0) as usize);
    let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
    let mut text = whole.parse::<u128>().map_or(whole.to_owned(), thousands) + fraction;
    if size != 0.0 && !(-4..9).contains(&magnitude(size)) {
        let decimals = (magnitude(size) - place).clamp(0, 14) as usize;
        let scientific = format!("{size:.decimals$e}");
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
        if mantissa.len() + exponent.len() + 1 < text.len() {
            text = format!("{mantissa}e{}", exponent.replace('-', "−"));
        }
    }
    if value < 0.0 { format!("−{text}") } else { text }
}
