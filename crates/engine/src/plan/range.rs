//! Interval arithmetic on whole numbers.

use super::binary::Binary;

/// Both ends are included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    /// Every number. `i64::MIN` is left out, so that each can be negated.
    pub const ALL: Self = Self { low: -i64::MAX, high: i64::MAX };
    pub const TRUTH: Self = Self { low: 0, high: 1 };

    pub const fn exactly(value: i64) -> Self {
        Self { low: value, high: value }
    }

    pub fn at_least(low: i64) -> Self {
        Self { low, ..Self::ALL }
    }

    pub fn at_most(high: i64) -> Self {
        Self { high, ..Self::ALL }
    }

    /// The narrowest range that holds all the values. Of none, its low end is above its high end.
    pub fn spanning(values: &[i64]) -> Self {
        let none = Self { low: i64::MAX, high: i64::MIN };
        values.iter().fold(none, |range, value| range.join(Self::exactly(*value)))
    }

    pub fn as_constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// How many values it holds.
    pub fn size(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    /// The size of the narrowest integers that hold it.
    pub fn bytes(self) -> u64 {
        match self.high.max(!self.low) {
            ..=0x7f => 1,
            0x80..=0x7fff => 2,
            0x8000..=0x7fff_ffff => 4,
            _ => 8,
        }
    }

    pub fn covers(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The part within `other`. Where there is none, no trial gets here, and any range will do.
    pub fn within(self, other: Self) -> Self {
        let common = Self { low: self.low.max(other.low), high: self.high.min(other.high) };
        if common.low <= common.high { common } else { self }
    }

    /// The range of an operation's results, cut to what fits.
    pub fn of(binary: Binary, a: Self, b: Self) -> Self {
        let (low, high) = Self::unbounded(binary, a, b);
        let fit = |end: i128| end.clamp(Self::ALL.low.into(), Self::ALL.high.into()) as i64;
        Self { low: fit(low), high: fit(high) }
    }

    pub fn always_fits(binary: Binary, a: Self, b: Self) -> bool {
        let (low, high) = Self::unbounded(binary, a, b);
        low >= i128::from(Self::ALL.low) && high <= i128::from(Self::ALL.high)
    }

    fn unbounded(binary: Binary, a: Self, b: Self) -> (i128, i128) {
        let [a_low, a_high, b_low, b_high] = [a.low, a.high, b.low, b.high].map(i128::from);
        let extremes = |corners: [i128; 4]| {
            corners
                .into_iter()
                .fold((i128::MAX, i128::MIN), |(low, high), x| (low.min(x), high.max(x)))
        };
        let truth = |always: bool, ever: bool| (always.into(), ever.into());
        let (same, overlap) = (a == b && a.low == a.high, a.low <= b.high && b.low <= a.high);
        match binary {
            Binary::Add => (a_low + b_low, a_high + b_high),
            Binary::Subtract => (a_low - b_high, a_high - b_low),
            Binary::Multiply => {
                extremes([a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high])
            }
            Binary::Divide => extremes(
                [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
                    .map(|(a, b)| binary.apply(a, b).into()),
            ),
            Binary::Min => (a_low.min(b_low), a_high.min(b_high)),
            Binary::Max => (a_low.max(b_low), a_high.max(b_high)),
            Binary::Less => truth(a.high < b.low, a.low < b.high),
            Binary::AtMost => truth(a.high <= b.low, a.low <= b.high),
            Binary::Equal => truth(same, overlap),
            Binary::NotEqual => truth(!overlap, !same),
            Binary::SumFits | Binary::DifferenceFits | Binary::ProductFits => (0, 1),
        }
    }
}
