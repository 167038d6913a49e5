//! The ranges and denominators that a loop's variables keep through all its passes.
//!
//! They are found by guessing: plan a pass on the guess, see whether its results stay within it,
//! and widen the guess until they do. A guess that holds can then be tightened to those results.

use num_integer::Integer;

use super::facts::moved;
use super::numbers::Scaled;
use super::{Binary, Range};

/// A denominator that has grown this often is taken to grow for ever.
const RESCALINGS: u8 = 6;
/// Small state machines fit in a byte, so that is tried before giving up on a bound.
const BYTE: Range = Range { low: -127, high: 127 };

/// The guess for one number that a loop carries.
#[derive(Debug, Clone, Copy)]
pub struct Guess {
    pub range: Range,
    pub per: i64,
    widenings: u8,
    rescalings: u8,
}

/// What one pass did to such a number.
pub struct Outcome {
    pub first: Scaled,
    pub next: Scaled,
    /// How far all passes together can move it.
    pub drift: Range,
    /// Whether it moves one way in every pass, within a range that it must then soon leave.
    pub counts_down: bool,
}

#[derive(PartialEq)]
pub enum Verdict {
    /// With the tightest range that is known to hold.
    Holds(Range),
    Widened,
    EverFiner,
}

impl Guess {
    pub fn of(first: Scaled) -> Self {
        Self { range: first.int.range, per: first.per, widenings: 0, rescalings: 0 }
    }

    /// Tests the guess against a pass, and widens it if it fails. In a `hurry` it widens at once.
    pub fn revise(&mut self, Outcome { first, next, drift, .. }: &Outcome, hurry: bool) -> Verdict {
        if self.per % next.per != 0 {
            let per = self
                .per
                .checked_mul(next.per / self.per.gcd(&next.per))
                .filter(|_| self.rescalings < RESCALINGS);
            let Some(per) = per else { return Verdict::EverFiner };
            let range =
                rescaled(self.range, per / self.per).join(rescaled(next.int.range, per / next.per));
            *self = Self { range, per, rescalings: self.rescalings + 1, ..*self };
            return Verdict::Widened;
        }
        let start = rescaled(first.int.range, self.per / first.per);
        let reach = moved(start, *drift);
        let needed = start.join(rescaled(next.int.range, self.per / next.per)).within(reach);
        if self.range.covers(needed) {
            return Verdict::Holds(needed);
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
        Verdict::Widened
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
