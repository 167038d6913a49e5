//! Fractions of any size, as results hold them.

use std::fmt;

use dashu_int::UBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

/// In lowest terms. It is written as `83/720`, or as `2` if it is whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fraction(#[serde(with = "crate::as_text")] pub RBig);

impl Fraction {
    /// `of` is above 0.
    pub fn of_ways(ways: &UBig, of: &UBig) -> Self {
        Self(RBig::from_parts(ways.clone().into(), of.clone()))
    }

    /// How many that is out of `of`, if it is a whole number.
    pub fn out_of(&self, of: u64) -> Option<u64> {
        let ways = &self.0 * RBig::from(of);
        ways.is_int().then(|| ways.numerator().try_into().ok()).flatten()
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
