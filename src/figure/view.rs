//! Undoes a sweep's view, so that a chart or a page can show another.

use crate::stats::{Distribution, View};

/// The distribution with each value's own count and chance.
pub fn unviewed(distribution: &Distribution, view: View) -> Distribution {
    let mut single = distribution.clone();
    for (index, outcome) in single.outcomes.iter_mut().enumerate() {
        let further = match view {
            _ if distribution.summary.is_none() => None,
            View::AtLeast => Some(index + 1),
            View::AtMost => index.checked_sub(1),
            View::Exactly => None,
        };
        if let Some(further) = further.and_then(|further| distribution.outcomes.get(further)) {
            outcome.count -= further.count;
            outcome.exact -= further.exact;
            outcome.ways -= further.ways;
            // A chance too small to have changed the sum is not thereby impossible.
            if let Some(solved) = single.solved.as_mut().filter(|_| outcome.exact <= 0.0) {
                solved.unsolved = solved.unsolved.max(f64::EPSILON);
            }
        }
    }
    single
}
