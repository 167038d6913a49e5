//! The ranges and denominators that a loop's variables keep through all its passes.
//!
//! This is abstract interpretation on intervals: plan a pass on a candidate invariant, and widen
//! the candidate until the pass stays within it. That fixed point can then be narrowed.

use num_integer::Integer;

use super::binary::Binary;
use super::facts::moved;
use super::range::Range;
use super::values::Scaled;

/// A denominator that has grown this often is taken to grow for ever.
const RESCALINGS: u8 = 6;
/// Small state machines fit in a byte, so that is tried before giving up on a bound.
const BYTE: Range = Range { low: -127, high: 127 };

/// The candidate invariant for one number that a loop carries.
#[derive(Debug, Clone, Copy)]
pub struct Invariant {
    pub range: Range,
    pub scale: i64,
    widenings: u8,
    rescalings: u8,
}

/// What one pass did to such a number.
pub struct PassEffect {
    pub first: Scaled,
    pub next: Scaled,
    /// How far all passes together can move it.
    pub drift: Range,
    /// Whether it is there in every pass and moves one way, within a range that it must then soon leave.
    pub ends_loop: bool,
    /// See [`Loop::sure_passes`](super::steps::Loop).
    pub sure_passes: u64,
}

pub enum Revision {
    /// The candidate is a fixed point, and can be narrowed to this range.
    Holds(Range),
    Widened,
    ScaleDiverges,
}

impl Invariant {
    pub fn of(first: Scaled) -> Self {
        Self { range: first.int.range, scale: first.scale, widenings: 0, rescalings: 0 }
    }

    /// Widens the candidate unless the pass stays within it. In a `hurry` it skips the byte range.
    pub fn revise(
        &mut self,
        PassEffect { first, next, drift, .. }: &PassEffect,
        hurry: bool,
    ) -> Revision {
        let next = if self.scale % first.scale != 0 { first } else { next };
        if self.scale % next.scale != 0 {
            let scale = self
                .scale
                .checked_mul(next.scale / self.scale.gcd(&next.scale))
                .filter(|_| self.rescalings < RESCALINGS);
            let Some(scale) = scale else { return Revision::ScaleDiverges };
            let range = rescaled(self.range, scale / self.scale)
                .join(rescaled(next.int.range, scale / next.scale));
            *self = Self { range, scale, rescalings: self.rescalings + 1, ..*self };
            return Revision::Widened;
        }
        let start = rescaled(first.int.range, self.scale / first.scale);
        let reach = moved(start, *drift);
        let needed = start.join(rescaled(next.int.range, self.scale / next.scale)).within(reach);
        if self.range.covers(needed) {
            return Revision::Holds(needed);
        }
        let blind = match self.widenings {
            0 => needed,
            1 if !hurry && BYTE.covers(needed) => BYTE,
            _ => Range::ALL,
        };
        let end = |reach: i64, blind: i64| {
            if reach.abs() == Range::ALL.high || self.widenings > 3 { blind } else { reach }
        };
        let low =
            if needed.low < self.range.low { end(reach.low, blind.low) } else { self.range.low };
        let high = if needed.high > self.range.high {
            end(reach.high, blind.high)
        } else {
            self.range.high
        };
        (self.range, self.widenings) = (Range { low, high }, self.widenings + 1);
        Revision::Widened
    }
}

/// How far a number can move in up to `passes` passes, given how far it can in one.
pub fn total_drift(one_pass: Range, passes: u64) -> Range {
    let passes = Range::exactly(passes.min(i64::MAX as u64) as i64);
    Range::of(Binary::Multiply, one_pass.join(Range::exactly(0)), passes)
}

fn rescaled(range: Range, factor: i64) -> Range {
    Range::of(Binary::Multiply, range, Range::exactly(factor))
}
