//! A side's share of a game, with how far it may be off, and means of independent ones.

use oddsmith_model::Estimate;

/// Exact shares that differ by less are equal.
pub const ROUNDING: f64 = 1e-9;

#[derive(Debug, Clone, Copy, Default)]
pub struct Share {
    pub value: f64,
    /// How far down and up its 95% interval reaches.
    usual: [f64; 2],
    /// The same for the bounds that verdicts rest on.
    sure: [f64; 2],
    /// What the solver could not prove. Unlike noise, it does not average out.
    unproved: f64,
    pub is_rolled: bool,
}

/// One part of a mean: a cell's share, or what that leaves for the second side.
#[derive(Debug, Clone, Copy)]
pub struct Part {
    /// The cell's place in the matrix, row by row.
    pub seat: usize,
    pub weight: f64,
    pub is_first: bool,
}

impl Part {
    pub fn of(self, share: f64) -> f64 {
        self.weight * if self.is_first { share } else { 1.0 - share }
    }
}

impl Share {
    /// `sure` are the simulation's bounds, if it has any.
    pub fn of(estimate: &Estimate, sure: Option<(f64, f64)>) -> Option<Self> {
        let value = estimate.best()?.clamp(0.0, 1.0);
        let margins = |ends: Option<(f64, f64)>| {
            let (low, high) = ends.unwrap_or((0.0, 1.0));
            [(value - low).clamp(0.0, value), (high - value).clamp(0.0, 1.0 - value)]
        };
        Some(match estimate.solved_ends() {
            Some(ends) if estimate.exact.is_some() || estimate.interval.is_none() => {
                let [down, up] = margins(Some(ends));
                Self { value, unproved: down.max(up), ..Self::default() }
            }
            _ => {
                let (usual, sure) = (margins(estimate.interval), margins(sure));
                Self { value, usual, sure, unproved: 0.0, is_rolled: true }
            }
        })
    }

    pub fn even() -> Self {
        Self { value: 0.5, ..Self::default() }
    }

    /// What it leaves for the other side.
    pub fn rest(self) -> Self {
        let swapped = |[down, up]: [f64; 2]| [up, down];
        let (usual, sure) = (swapped(self.usual), swapped(self.sure));
        Self { value: 1.0 - self.value, usual, sure, ..self }
    }

    /// The cells have dice of their own, so their margins add in squares.
    pub fn mean(parts: &[Part], shares: &[Option<Self>]) -> Option<Self> {
        let terms = parts.iter().map(|part| {
            shares[part.seat].map(|it| (part.weight, if part.is_first { it } else { it.rest() }))
        });
        let terms: Vec<_> = terms.collect::<Option<_>>().filter(|_| !parts.is_empty())?;
        Some(terms.into_iter().fold(Self::default(), |sum, (weight, it)| sum.plus(weight, it)))
    }

    /// By how much it exceeds another, at least and at most.
    pub fn lead_over(self, other: Self) -> (f64, f64) {
        let (low, high) = self.plus(1.0, other.rest()).unclamped_bounds();
        (low - 1.0, high - 1.0)
    }

    fn plus(self, weight: f64, other: Self) -> Self {
        let joined = |own: [f64; 2], others: [f64; 2]| {
            [0, 1].map(|end| (own[end].powi(2) + (weight * others[end]).powi(2)).sqrt())
        };
        Self {
            value: self.value + weight * other.value,
            usual: joined(self.usual, other.usual),
            sure: joined(self.sure, other.sure),
            unproved: self.unproved + weight * other.unproved,
            is_rolled: self.is_rolled || other.is_rolled,
        }
    }

    fn unclamped_bounds(self) -> (f64, f64) {
        (self.value - self.sure[0] - self.unproved, self.value + self.sure[1] + self.unproved)
    }

    pub fn bounds(self) -> (f64, f64) {
        let (low, high) = self.unclamped_bounds();
        (low.max(0.0), high.min(1.0))
    }

    pub fn is_surely_above(self, bar: f64) -> bool {
        self.bounds().0 > bar + ROUNDING
    }

    /// Whether the noise hides who wins. A pairing that is known to be even is not too close.
    pub fn is_too_close(self) -> bool {
        let (low, high) = self.bounds();
        high - low > ROUNDING && !self.is_surely_above(0.5) && !self.rest().is_surely_above(0.5)
    }

    pub fn estimate(self) -> Estimate {
        // Sums of weights such as thirds leave crumbs that would show as 49.999999999999%.
        let value = (self.value * 1e14).round() / 1e14;
        let [down, up] = self.usual.map(|margin| margin + self.unproved);
        let ends = ((value - down).max(0.0), (value + up).min(1.0));
        match self.is_rolled {
            true => Estimate::simulated(Some(value), Some(ends)),
            false => Estimate::proved(value, ends, 1.0),
        }
    }
}
