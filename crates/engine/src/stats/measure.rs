//! A measure's value and interval, from those of its terms.
//!
//! Each term is moved to the ends of its own interval, and the changes in the measure are added as
//! correlated errors: the method of variance estimates recovery (MOVER). A difference of chances
//! gets Newcombe's interval, and with many trials it is the delta method.
//!
//! Terms that seldom or never parted look perfectly correlated, and their errors cancel. Yet they
//! may part in the few trials that a sample of this size misses, so those are one more error.

use dashu_ratio::RBig;
use oddsmith_language::rule::Formula;
use oddsmith_language::syntax::tree::Arithmetic;
use oddsmith_model::Estimate;
use oddsmith_model::estimate::Z;
use twofloat::TwoFloat;

use super::ball::Ball;
use super::confidence_bounds::confidence_bounds;
use super::evidence::{Evidence, simulated};
use crate::kernel::Joint;

/// A term with more values within reach than this is taken to swing as far as it was seen to.
const FEW_VALUES: u64 = 1_000;

/// The formula's parameters are substituted. `joint` gives two terms' sums, the earlier one first.
pub fn estimate_measure(
    formula: &Formula,
    terms: &[Evidence<'_>],
    joint: impl Fn(usize, usize) -> Option<Joint>,
) -> Estimate {
    if let Formula::Term(term) = formula {
        return terms[*term].mean();
    }
    let solved: Option<Vec<Ball>> = terms.iter().map(Evidence::solved_mean).collect();
    let solved = solved.and_then(|means| Ball::of_formula(formula, &means));
    let proved = solved.map(|ball| ball.proved((f64::MIN, f64::MAX))).unwrap_or_default();
    if terms.iter().all(|term| term.sample.is_none()) {
        return proved;
    }
    let rolled = || {
        let means: Vec<Ball> = terms.iter().map(Evidence::simulated_mean).collect::<Option<_>>()?;
        let value = Ball::of_formula(formula, &means)?;
        if terms.iter().any(|term| term.record.quantile.is_some()) {
            // A quantile moves in jumps, so its error cannot be added to others.
            let interval = confidence_bounds(formula, terms, 0.05);
            return Some(Estimate::simulated(Some(value.figure()), interval));
        }
        let errors = Errors::of(terms, means, &joint);
        let interval = errors.as_ref().and_then(|errors| errors.interval(formula));
        let rare = errors.and_then(|errors| errors.rare_effect(formula));
        Some(simulated(value, interval, rare.unwrap_or(0.0)))
    };
    rolled().unwrap_or_default().beside(proved)
}

/// The same where each term's mean is a fraction. There is none if it divides by 0.
pub fn exact_measure(formula: &Formula, means: &[RBig]) -> Option<RBig> {
    match formula {
        Formula::Term(term) => Some(means[*term].clone()),
        Formula::Constant(number) => {
            Some(RBig::from_parts_signed(number.numerator().into(), number.denominator().into()))
        }
        Formula::Param(_) => None,
        Formula::Arithmetic(operator, a, b) => {
            let (a, b) = (exact_measure(a, means)?, exact_measure(b, means)?);
            match operator {
                Arithmetic::Add => Some(a + b),
                Arithmetic::Subtract => Some(a - b),
                Arithmetic::Multiply => Some(a * b),
                Arithmetic::Divide => (!b.is_zero()).then(|| a / b),
            }
        }
    }
}

/// The terms' means, and how they err together.
struct Errors<'a> {
    terms: &'a [Evidence<'a>],
    means: Vec<Ball>,
    intervals: Vec<[TwoFloat; 2]>,
    /// For each term and each up to itself, the sum of the products of their distances from the mean.
    products: Vec<Vec<TwoFloat>>,
}

impl<'a> Errors<'a> {
    fn of(
        terms: &'a [Evidence<'a>],
        means: Vec<Ball>,
        joint: &impl Fn(usize, usize) -> Option<Joint>,
    ) -> Option<Self> {
        let products = |(second, later): (usize, &Evidence<'_>)| {
            let (later, earlier) = (later.rolled()?, terms[..second].iter().enumerate());
            let products = earlier
                .map(|(first, it)| Some(it.rolled()?.products(later, joint(first, second)?)));
            products.chain([Some(later.squares())]).collect()
        };
        let products = terms.iter().enumerate().map(products).collect::<Option<_>>()?;
        let intervals = terms.iter().map(Evidence::interval).collect::<Option<_>>()?;
        Some(Self { terms, means, intervals, products })
    }

    /// How much a formula changes when one term's mean is another.
    fn change(&self, formula: &Formula, term: usize, mean: TwoFloat) -> Option<f64> {
        let mut moved = self.means.clone();
        moved[term] = Ball::point(mean);
        let [from, to] = [&self.means, &moved].map(|means| Ball::of_formula(formula, means));
        Some((to?.centre - from?.centre).hi())
    }

    fn interval(&self, formula: &Formula) -> Option<[TwoFloat; 2]> {
        let centre = |formula| Some(Ball::of_formula(formula, &self.means)?.centre);
        // A divisor that might be 0 leaves the measure without bounds.
        for divisor in formula.divisors() {
            let (centre, [down, up]) = (centre(divisor)?.hi(), self.margins(divisor)?);
            if centre - down <= 0.0 && centre + up >= 0.0 {
                return None;
            }
        }
        let (centre, [down, up]) = (centre(formula)?, self.margins(formula)?);
        let unseen = self.unseen_error(formula, down.max(up))?;
        Some([centre - down.hypot(unseen), centre + up.hypot(unseen)])
    }

    /// How far the formula may fall and rise, going by the spread that was seen.
    fn margins(&self, formula: &Formula) -> Option<[f64; 2]> {
        // Each term's part is signed by the way that it moves the measure.
        let (mut falls, mut rises) = (Vec::new(), Vec::new());
        for (term, &[low, high]) in self.intervals.iter().enumerate() {
            let (at_low, at_high) =
                (self.change(formula, term, low)?, self.change(formula, term, high)?);
            let way = (at_high - at_low).signum();
            falls.push(way * at_low.min(at_high).abs());
            rises.push(way * at_low.max(at_high).abs());
        }
        Some([falls, rises].map(|errors| self.combined(&errors)))
    }

    /// Correlations are never formed, as one that rounds to 1 would cancel too much.
    fn combined(&self, errors: &[f64]) -> f64 {
        let (mut weights, mut square) = (Vec::new(), TwoFloat::from(0.0));
        for (term, (error, products)) in errors.iter().zip(&self.products).enumerate() {
            let spread = products[term].hi().sqrt();
            let weight = if spread > 0.0 { error / spread } else { 0.0 };
            square += if spread > 0.0 {
                products[term] * weight * weight
            } else {
                (error * error).into()
            };
            for (earlier, product) in weights.iter().zip(products) {
                square += *product * weight * *earlier * 2.0;
            }
            weights.push(weight);
        }
        square.hi().max(0.0).sqrt()
    }

    /// What the trials that were missed could add. One trial seldom moves all terms the same way.
    fn unseen_error(&self, formula: &Formula, margin: f64) -> Option<f64> {
        let (mut sum, mut largest) = (0.0, 0.0_f64);
        for (index, term) in self.terms.iter().enumerate().filter(|_| self.terms.len() > 1) {
            let (sample, reach) = (term.rolled()?, term.reach()?);
            let is_few = reach.size() <= FEW_VALUES;
            let swing = if is_few { reach.size() - 1 } else { (sample.seen()?.size() - 1).max(1) };
            let shift = term.in_units(swing as f64) * sample.unseen_share();
            let effect = self.change(formula, index, self.means[index].centre + shift)?.abs();
            // The whole measure was not seen to swing further than its own spread allows.
            let is_spread_seen = margin > 1e-12 * effect;
            let effect = if !is_few && is_spread_seen { effect.min(Z * margin) } else { effect };
            (sum, largest) = (sum + effect, largest.max(effect));
        }
        Some(largest.max(sum / 2.0))
    }

    /// How far one term's rare values could move the formula, beyond what the interval allows for.
    fn rare_effect(&self, formula: &Formula) -> Option<f64> {
        let mut largest = 0.0_f64;
        for (index, term) in self.terms.iter().enumerate() {
            let is_allowed_for =
                term.reach()?.size() <= if self.terms.len() > 1 { FEW_VALUES } else { 2 };
            for mean in term.with_rare_values()?.into_iter().filter(|_| !is_allowed_for) {
                largest = largest.max(self.change(formula, index, mean).map_or(f64::MAX, f64::abs));
            }
        }
        Some(largest)
    }
}
