//! Numbers with a known error: ball arithmetic on double-doubles.
//!
//! Their 32 digits leave a dozen when two means of 19 digits cancel, where a float would leave none.

use dashu_ratio::RBig;
use oddsmith_language::rule::Formula;
use oddsmith_language::syntax::tree::Arithmetic;
use oddsmith_model::Estimate;
use twofloat::TwoFloat;

/// Far more than the share that a formula's own rounding comes to.
const ROUNDING: f64 = 1e-29;
/// A smaller product loses digits, or becomes 0.
const LEAST_PRODUCT: f64 = 1e-290;

#[derive(Debug, Clone, Copy)]
pub struct Ball {
    pub centre: TwoFloat,
    /// The true value lies no further from the centre.
    pub radius: f64,
    /// The size that it would have if nothing in it had cancelled.
    pub magnitude: f64,
}

/// The crate's own quotient of two double-doubles has only a float's digits.
pub fn quotient(top: TwoFloat, bottom: TwoFloat) -> TwoFloat {
    let rough = top / bottom.hi();
    rough + (top - rough * bottom) / bottom.hi()
}

impl Ball {
    pub fn new(centre: TwoFloat, error: f64, magnitude: f64) -> Self {
        Self { centre, radius: error + ROUNDING * magnitude, magnitude }
    }

    pub fn point(centre: TwoFloat) -> Self {
        Self::new(centre, 0.0, centre.hi().abs())
    }

    /// A fraction that is too small for a float is known only to be near 0.
    pub fn of_fraction(fraction: &RBig) -> Self {
        let rough = fraction.to_f64().value();
        let rest = RBig::try_from(rough).map_or(0.0, |rough| (fraction - rough).to_f64_fast());
        let error =
            if rough.abs() < LEAST_PRODUCT && !fraction.is_zero() { LEAST_PRODUCT } else { 0.0 };
        Self::new(TwoFloat::new_add(rough, rest), error, rough.abs())
    }

    /// A formula whose parameters are substituted. `None` where it may divide by zero.
    pub fn of_formula(formula: &Formula, terms: &[Self]) -> Option<Self> {
        match formula {
            Formula::Term(term) => Some(terms[*term]),
            Formula::Constant(number) => {
                Some(Self::point(quotient(number.numerator().into(), number.denominator().into())))
            }
            Formula::Arithmetic(operator, a, b) => {
                Self::of_formula(a, terms)?.combined(*operator, Self::of_formula(b, terms)?)
            }
            Formula::Param(_) => None,
        }
    }

    pub fn combined(self, operator: Arithmetic, other: Self) -> Option<Self> {
        let (a, b) = (self, other);
        let [a_size, b_size] = [a, b].map(|ball| ball.centre.hi().abs());
        let sum = |centre| (centre, a.radius + b.radius, a.magnitude + b.magnitude);
        let (centre, radius, magnitude) = match operator {
            Arithmetic::Add => sum(a.centre + b.centre),
            Arithmetic::Subtract => sum(a.centre - b.centre),
            Arithmetic::Multiply => {
                let radius = a_size * b.radius + b_size * a.radius + a.radius * b.radius;
                let underflows = a_size.min(b_size) > 0.0 && a_size * b_size < LEAST_PRODUCT;
                let radius = radius + if underflows { LEAST_PRODUCT } else { 0.0 };
                (a.centre * b.centre, radius, a.magnitude * b.magnitude)
            }
            Arithmetic::Divide if b_size <= b.radius => return None,
            Arithmetic::Divide => {
                let radius = (a.radius + a_size / b_size * b.radius) / (b_size - b.radius);
                (quotient(a.centre, b.centre), radius, a.magnitude / b_size)
            }
        };
        (centre.hi() + radius).is_finite().then_some(Self { centre, radius, magnitude })
    }

    /// What cannot be told from 0 has no digits to show.
    pub fn figure(self) -> f64 {
        if self.centre.hi().abs() <= self.radius { 0.0 } else { self.centre.hi() }
    }

    /// As a solved figure, of a value that cannot lie outside `possible`.
    pub fn proved(self, (least, most): (f64, f64)) -> Estimate {
        let [low, high] = [self.centre - self.radius, self.centre + self.radius];
        let bounds = (low.hi().max(least), high.hi().min(most));
        let mut estimate =
            Estimate::proved(self.figure().clamp(least, most), bounds, self.magnitude);
        // A figure that is only too small to show must not pass for a true 0.
        if self.figure() != self.centre.hi() {
            estimate.bounds = Some(bounds);
        }
        estimate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotient_has_thirty_digits() {
        let third = quotient(1_000_000_007_i64.into(), 3_000_000_021_i64.into());
        assert!((third * 3.0 - 1.0).hi().abs() < 1e-30);
    }
}
