//! Floats with a wider exponent, for chances such as that of a thousand dice all showing 1.

use std::ops::{AddAssign, Div, Mul};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// 2²⁵⁶, so that the product of two mantissas is still a float.
const BASE: f64 = f64::from_bits((1023 + 256) << 52);

/// `mantissa × BASE^exponent`. The mantissa is 0, or from 1 up to `BASE`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Extended {
    mantissa: f64,
    exponent: i32,
}

impl Extended {
    pub const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    fn new(mut mantissa: f64, mut exponent: i32) -> Self {
        if mantissa == 0.0 {
            return Self::default();
        }
        while mantissa < 1.0 {
            (mantissa, exponent) = (mantissa * BASE, exponent - 1);
        }
        while mantissa >= BASE {
            (mantissa, exponent) = (mantissa / BASE, exponent + 1);
        }
        Self { mantissa, exponent }
    }

    /// The quotient as a float, which may underflow to 0.
    pub fn over(self, other: Self) -> f64 {
        let steps = (self.exponent - other.exponent).clamp(-6, 6);
        let factor = if steps < 0 { BASE.recip() } else { BASE };
        (0..steps.abs()).fold(self.mantissa / other.mantissa, |quotient, _| quotient * factor)
    }

    pub fn to_f64(self) -> f64 {
        self.over(Self::ONE)
    }

    pub fn power(self, exponent: usize) -> Self {
        let bits = (0..usize::BITS - exponent.leading_zeros()).rev();
        bits.fold(Self::ONE, |power, bit| {
            if exponent >> bit & 1 == 1 { power * power * self } else { power * power }
        })
    }

    pub fn sum(terms: &[Self]) -> Self {
        let mut sum = Self::default();
        terms.iter().for_each(|term| sum += *term);
        sum
    }
}

impl From<f64> for Extended {
    fn from(float: f64) -> Self {
        Self::new(float, 0)
    }
}

impl From<&UBig> for Extended {
    fn from(whole: &UBig) -> Self {
        // At least 64 bits are left, and too few to overflow.
        let exponent = whole.bit_len().saturating_sub(64) / 256;
        let top = if exponent == 0 { whole.to_f64() } else { (whole >> (256 * exponent)).to_f64() };
        Self::new(top.value(), exponent as i32)
    }
}

/// The divisor is above 0.
impl Div for Extended {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent.saturating_sub(other.exponent))
    }
}

impl Mul for Extended {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent.saturating_add(other.exponent))
    }
}

impl AddAssign for Extended {
    fn add_assign(&mut self, other: Self) {
        let rank = |number: &Self| (number.mantissa > 0.0, number.exponent);
        let (large, small) =
            if rank(self) < rank(&other) { (other, *self) } else { (*self, other) };
        let rest = match large.exponent.abs_diff(small.exponent) {
            0 => small.mantissa,
            1 => small.mantissa / BASE,
            _ => 0.0,
        };
        *self = Self::new(large.mantissa + rest, large.exponent);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_underflow_keeps_its_digits() {
        let half = Extended::from(0.5);
        let sum = Extended::sum(&[half.power(5_000), Extended::default(), half.power(4_999)]);
        assert_eq!(sum.over(half.power(5_001)), 6.0);
        assert_eq!((sum.to_f64(), half.power(1_000).to_f64()), (0.0, 0.5_f64.powi(1_000)));
    }
}
