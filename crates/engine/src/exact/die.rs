//! One die of a pool, once its own steps are solved.

use dashu_int::UBig;

use super::weights::{Extended, LEAST_CHANCE, Weights};

pub struct Die {
    /// In rising order.
    pub faces: Vec<i64>,
    /// Without a common factor.
    pub ways: Option<Vec<UBig>>,
    pub chances: Vec<Extended>,
    pub unsolved: f64,
    /// Whether what is made of it needs floats with a wider exponent.
    pub is_extended: bool,
}

impl Die {
    pub fn new(faces: Vec<i64>, mut weights: Weights, unsolved: f64, is_extended: bool) -> Self {
        weights.reduce();
        let chances = weights.extended();
        let total = Extended::sum(&chances);
        let share = |chance: &Extended| match *chance == Extended::default() {
            true => LEAST_CHANCE.into(),
            false => *chance / total,
        };
        let ways = weights.ways().filter(|_| unsolved == 0.0);
        Self { faces, ways, chances: chances.iter().map(share).collect(), unsolved, is_extended }
    }
}
