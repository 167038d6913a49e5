//! Exact numbers: fractions whose parts fit 64 bits. An operation that leaves them gives `None`.

use std::cmp::Ordering;
use std::fmt;

use num_integer::Integer;
use serde::{Deserialize, Serialize};

/// A fraction in lowest terms, with a positive denominator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "StoredNumber", try_from = "StoredNumber")]
pub struct Number {
    numerator: i64,
    denominator: i64,
}

/// Many readers of JSON round what is not a small whole number, so that is stored as text.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredNumber {
    Small(i32),
    Other { number: String },
}

impl From<Number> for StoredNumber {
    fn from(number: Number) -> Self {
        let small = number.to_whole().and_then(|whole| whole.try_into().ok());
        small.map_or_else(|| Self::Other { number: number.to_string() }, Self::Small)
    }
}

impl TryFrom<StoredNumber> for Number {
    type Error = &'static str;

    fn try_from(stored: StoredNumber) -> Result<Self, Self::Error> {
        match stored {
            StoredNumber::Small(whole) => Ok(Self::whole(whole.into())),
            StoredNumber::Other { number } => Self::parse_fraction(&number).ok_or("not a number"),
        }
    }
}

/// A way to reach a whole number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
    /// Halves go away from zero.
    Nearest,
}

impl Number {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);

    pub const fn whole(numerator: i64) -> Self {
        Self { numerator, denominator: 1 }
    }

    /// `None` when the denominator is 0 or the reduced parts do not fit.
    pub fn ratio(numerator: i128, denominator: i128) -> Option<Self> {
        // Leaving out i64::MIN lets every number be negated.
        let fit = |part: i128| i64::try_from(part).ok().filter(|&part| part != i64::MIN);
        let common = match denominator {
            0 => return None,
            1 => return fit(numerator).map(Self::whole),
            _ => numerator.gcd(&denominator) * denominator.signum(),
        };
        Some(Self { numerator: fit(numerator / common)?, denominator: fit(denominator / common)? })
    }

    /// Reads `3`, `-0.1`, `+1`, `.5` or `25%`.
    pub fn parse(text: &str) -> Option<Self> {
        let (sign, text) = match text.strip_prefix(['-', '−', '–']) {
            Some(rest) => (-1, rest),
            None => (1, text.strip_prefix('+').unwrap_or(text)),
        };
        let (text, per_whole) = text.strip_suffix('%').map_or((text, 1), |rest| (rest, 100));
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let digits = [whole, decimals].concat();
        if text.ends_with('.') || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let scale = 10_i128.checked_pow(u32::try_from(decimals.len()).ok()?)?;
        Self::ratio(sign * digits.parse::<i128>().ok()?, scale.checked_mul(per_whole)?)
    }

    /// Reads what [`parse`](Self::parse) does, and also `1/3`.
    pub fn parse_fraction(text: &str) -> Option<Self> {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        Self::parse(top)?.over(Self::parse(bottom)?)
    }

    pub fn numerator(self) -> i64 {
        self.numerator
    }

    pub fn denominator(self) -> i64 {
        self.denominator
    }

    pub fn to_whole(self) -> Option<i64> {
        (self.denominator == 1).then_some(self.numerator)
    }

    pub fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    fn parts(self) -> (i128, i128) {
        (self.numerator.into(), self.denominator.into())
    }

    pub fn negated(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }

    pub fn abs(self) -> Self {
        Self { numerator: self.numerator.abs(), ..self }
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::ratio(a * d + c * b, b * d)
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        self.plus(other.negated())
    }

    pub fn times(self, other: Self) -> Option<Self> {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::ratio(a * c, b * d)
    }

    pub fn over(self, other: Self) -> Option<Self> {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        Self::ratio(a * d, b * c)
    }

    /// The remainder, with the sign of the divisor.
    pub fn modulo(self, other: Self) -> Option<Self> {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        (c != 0).then(|| Self::ratio((a * d).mod_floor(&(c * b)), b * d))?
    }

    pub fn rounded(self, rounding: Rounding) -> Self {
        let (top, bottom) = self.parts();
        let whole = match rounding {
            Rounding::Down => top.div_euclid(bottom),
            Rounding::Up => -(-top).div_euclid(bottom),
            Rounding::Nearest => top.signum() * ((2 * top.abs() + bottom) / (2 * bottom)),
        };
        Self::whole(whole as i64)
    }

    /// The decimal digits, unless they never end.
    fn decimal(self) -> Option<String> {
        let (top, bottom) = self.parts();
        let places = (1..=18).find(|&places| 10_i128.pow(places) % bottom == 0)?;
        let (sign, scale) = (if top < 0 { "-" } else { "" }, 10_i128.pow(places));
        let (whole, rest) = (top.abs() * (scale / bottom)).div_rem(&scale);
        Some(format!("{sign}{whole}.{rest:0width$}", width = places as usize))
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        (a * d).cmp(&(c * b))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `2`, `1.5` or `1/3`. With `{:#}` a third is `0.3333333333333333`, as a spreadsheet needs it.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(whole) = self.to_whole() {
            return write!(f, "{whole}");
        }
        match self.decimal() {
            Some(decimal) => f.write_str(&decimal),
            None if f.alternate() => write!(f, "{}", self.to_f64()),
            None => write!(f, "{}/{}", self.numerator, self.denominator),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn decimals_are_exact() {
        assert_eq!(number("0.1").plus(number("0.2")), Some(number("30%")));
        assert_eq!(number("-0.050").to_string(), "-0.05");
        assert_eq!(number("1").over(number("-3")).unwrap().to_string(), "-1/3");
    }

    #[test]
    fn what_is_no_number_is_refused() {
        for text in ["", "-", ".", "1.", "1.2.3", "1e3", "--1", "%", "9223372036854775808"] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
    }

    #[test]
    fn halves_round_away_from_zero_and_remainders_follow_the_divisor() {
        assert_eq!(number("-2.5").rounded(Rounding::Nearest), number("-3"));
        assert_eq!(number("-2.5").rounded(Rounding::Up), number("-2"));
        assert_eq!(number("-2.5").rounded(Rounding::Down), number("-3"));
        assert_eq!(number("7").modulo(number("-3")), Some(number("-2")));
        assert_eq!(number("-0.5").modulo(number("2")), Some(number("1.5")));
    }
}
