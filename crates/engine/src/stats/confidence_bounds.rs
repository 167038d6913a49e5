//! Bounds on a measure that hold however rare an outcome is, for verdicts that must not be wrong.
//!
//! The usual intervals are approximations, which fail in just the far tails that a verdict over
//! many cells and looks relies on. Chances get Chernoff's bound here, means the empirical
//! Bernstein bound of Maurer and Pontil, and a formula the worst case of its terms.

use super::ball::Ball;
use super::chernoff::furthest_chance;
use super::evidence::Evidence;
use oddsmith_language::rule::Formula;
use oddsmith_language::syntax::tree::Arithmetic;
use twofloat::TwoFloat;

type Interval = [TwoFloat; 2];

/// The true value lies outside with a chance of at most `risk`. The parameters are substituted.
pub fn confidence_bounds(
    formula: &Formula,
    terms: &[Evidence<'_>],
    risk: f64,
) -> Option<(f64, f64)> {
    let each_side = risk / (2 * terms.len()) as f64;
    let terms: Vec<Interval> =
        terms.iter().map(|term| of_term(term, each_side)).collect::<Option<_>>()?;
    of_formula(formula, &terms).map(|[low, high]| (low.hi(), high.hi()))
}

fn of_term(term: &Evidence<'_>, risk: f64) -> Option<Interval> {
    if let Some(share) = term.record.quantile {
        return Some(
            term.quantile_bounds(share, risk)?.map(|end| term.precisely_in_units(end.into())),
        );
    }
    let (sample, possible) = (term.rolled()?, term.record.range);
    let (mean, trials) = (sample.mean(), sample.trials as f64);
    let [low, high] = [possible.low, possible.high].map(TwoFloat::from);
    let ends = match possible.size() {
        1 => [low, high],
        2 => {
            [0.0, 1.0].map(|end| low + furthest_chance((mean - low).hi(), end, -risk.ln() / trials))
        }
        _ => {
            let (seen, reach) = (sample.seen()?, Some(term.reach()?).filter(|it| it.size() > 1)?);
            let surprise = (2.0 / risk).ln();
            let by_spread = sample.deviation()? * (2.0 * surprise / trials).sqrt();
            // Values that were never seen can only move the mean towards their own side.
            let margin =
                |range: u64| by_spread + 7.0 * range as f64 * surprise / (3.0 * (trials - 1.0));
            let (down, up) = (seen.high.abs_diff(reach.low), reach.high.abs_diff(seen.low));
            [(mean - margin(down)).max(low), (mean + margin(up)).min(high)]
        }
    };
    Some(ends.map(|end| term.precisely_in_units(end)))
}

fn of_formula(formula: &Formula, terms: &[Interval]) -> Option<Interval> {
    match formula {
        Formula::Term(term) => Some(terms[*term]),
        Formula::Arithmetic(operator, a, b) => {
            let (a, b) = (of_formula(a, terms)?, of_formula(b, terms)?);
            if *operator == Arithmetic::Divide && b[0] <= 0.0 && b[1] >= 0.0 {
                return None;
            }
            let corner = |a, b| Some(Ball::point(a).combined(*operator, Ball::point(b))?.centre);
            let rest = [corner(a[0], b[1])?, corner(a[1], b[0])?, corner(a[1], b[1])?];
            let first = [corner(a[0], b[0])?; 2];
            Some(rest.into_iter().fold(first, |[low, high], it| [low.min(it), high.max(it)]))
        }
        constant => Ball::of_formula(constant, &[]).map(|ball| [ball.centre; 2]),
    }
}
