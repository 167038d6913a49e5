//! One record's histogram, and the quickest way to add a strip of values to it.

use rustc_hash::FxHashMap;

use super::column::{GRANULE, Lane, Lanes, STRIP, Splat, granular};
use super::isa::{InstructionSet, SimdLevel};
use super::lanes::LaneSet;
use super::ops::{self, choose};
use crate::plan::Range;

/// Values this close together are counted in an array.
const DENSE_SPAN: u64 = 1 << 16;
/// For so few possible values it does not pay to find out which of them a strip holds.
const FEW_VALUES: u64 = 8;
/// If a strip starts with so many equal values, most of it may have that value.
const LIKENESS_SAMPLE: usize = 32;

#[derive(Debug, Clone, Default)]
pub struct Counts {
    first: i64,
    dense: Vec<u64>,
    sparse: FxHashMap<i64, u64>,
    /// A value that nearly all of the latest strip had, as after a rare branch.
    usual: Option<i64>,
}

impl Counts {
    /// Each value that was seen with its count, in rising order.
    pub fn sorted(&self) -> Vec<(i64, u64)> {
        let dense = self
            .dense
            .iter()
            .zip(0..)
            .filter(|(count, _)| **count > 0)
            .map(|(count, offset)| (self.first + offset, *count));
        let mut all: Vec<(i64, u64)> =
            dense.chain(self.sparse.iter().map(|(value, count)| (*value, *count))).collect();
        all.sort_unstable();
        all.dedup_by(|later, earlier| {
            earlier.1 += if later.0 == earlier.0 { later.1 } else { 0 };
            later.0 == earlier.0
        });
        all
    }

    /// A lower bound on the number of distinct values, which is cheap to find.
    pub fn scattered_values(&self) -> usize {
        self.sparse.len()
    }

    /// The counts of a range, if the array can be made to cover it.
    fn window(&mut self, range: Range) -> Option<&mut [u64]> {
        if self.dense.is_empty() {
            self.first = range.low;
        }
        let all = range.join(Range {
            low: self.first,
            high: self.first + (self.dense.len().max(1) - 1) as i64,
        });
        if all.size() > DENSE_SPAN {
            return None;
        }
        if all.size() > self.dense.len() as u64 {
            self.dense.splice(..0, std::iter::repeat_n(0, (self.first - all.low) as usize));
            self.dense.resize(all.size() as usize, 0);
            self.first = all.low;
        }
        Some(&mut self.dense[(range.low - self.first) as usize..][..range.size() as usize])
    }

    pub(super) fn add(&mut self, value: i64, count: u64) {
        let offset =
            usize::try_from(value.wrapping_sub(self.first)).ok().filter(|_| value >= self.first);
        if let Some(known) = offset.and_then(|offset| self.dense.get_mut(offset)) {
            return *known += count;
        }
        match self.window(Range::exactly(value)) {
            Some(window) => window[0] += count,
            None => *self.sparse.entry(value).or_default() += count,
        }
    }

    /// Counts a strip by the few lanes that lack the usual value, and says whether there were few.
    fn add_exceptions<T: Lane>(
        &mut self,
        set: InstructionSet,
        values: &[T],
        mask: Option<&[i8]>,
        bytes: &mut [i8],
    ) -> bool {
        let is_alike = values[..LIKENESS_SAMPLE].iter().all(|value| *value == values[0]);
        let Some(usual) = self
            .usual
            .take()
            .map(T::wrap)
            .or(is_alike.then_some(values[0]))
            .filter(|_| mask.is_none())
        else {
            return false;
        };
        let bytes = &mut bytes[..values.len()];
        ops::zip(set, bytes, values, Splat(usual), |value, usual| (value != usual).into());
        let exceptions = LaneSet::of(set, [bytes; 2]);
        if !exceptions.is_sparse() {
            return false;
        }
        self.usual = Some(usual.wide());
        self.add(usual.wide(), (values.len() - exceptions.count()) as u64);
        exceptions.indices().for_each(|lane| self.add(values[lane].wide(), 1));
        true
    }

    /// Counts the values in the lanes of `mask`, or in all lanes if there is no mask.
    pub(super) fn add_column<T: Lane>(
        &mut self,
        set: InstructionSet,
        values: &[T],
        mask: Option<&[i8]>,
        possible: Range,
        bytes: &mut [i8],
    ) {
        let has_few_values = possible.size() <= FEW_VALUES;
        if !has_few_values && self.add_exceptions(set, values, mask, bytes) {
            return;
        }
        let range = match mask {
            _ if has_few_values => possible,
            Some(mask) => extremes(set, values, mask),
            None => extremes(set, values, Splat(1)),
        };
        if range.low > range.high {
            return;
        }
        let kept = values
            .iter()
            .enumerate()
            .filter(|(lane, _)| mask.is_none_or(|mask| mask[*lane] != 0))
            .map(|(_, value)| value.wide());
        let Some(window) = self.window(range) else {
            return kept.for_each(|value| *self.sparse.entry(value).or_default() += 1);
        };
        // Comparing a vector with each value beats scattered increments until the values are many.
        let compared_up_to = match set.level() {
            SimdLevel::Baseline => 16,
            SimdLevel::Avx2 => 40,
            SimdLevel::Avx512 => 80,
        };
        if range.size() > compared_up_to {
            return kept.for_each(|value| window[(value - range.low) as usize] += 1);
        }
        let (bytes, first): (&[i8], i8) = match mask {
            None if size_of::<T>() == 1 => (bytemuck::cast_slice(values), range.low as i8),
            None => (rebase(set, bytes, values, Splat(1), T::wrap(range.low)), 0),
            Some(mask) => (rebase(set, bytes, values, mask, T::wrap(range.low)), 0),
        };
        let mut left =
            mask.map_or(values.len() as u64, |mask| count_equal::<1>(set, mask, 1)[0].into());
        let (last, mut counted) = (window.len() - 1, 0);
        while counted < last && left > 0 {
            let first = first + counted as i8;
            let counts: &[u16] = match last - counted {
                1 => &count_equal::<1>(set, bytes, first),
                2 => &count_equal::<2>(set, bytes, first),
                _ => &count_equal::<4>(set, bytes, first),
            };
            for count in &counts[..counts.len().min(last - counted)] {
                window[counted] += u64::from(*count);
                (counted, left) = (counted + 1, left - u64::from(*count));
            }
        }
        window[last] += left;
    }
}

vectorised! {
    /// With no lane in the mask, the low end is above the high end.
    fn extremes[T: Lane](values: &[T], mask: impl Lanes<i8>) -> Range {
        let len = granular(values.len());
        let (mask, mut low, mut high) = (mask.cut(len), T::HIGHEST, T::LOWEST);
        for (lane, value) in values[..len].iter().enumerate() {
            low = low.min(choose(mask.at(lane) != 0, *value, T::HIGHEST));
            high = high.max(choose(mask.at(lane) != 0, *value, T::LOWEST));
        }
        Range { low: low.wide(), high: high.wide() }
    }
}

vectorised! {
    /// Each value less `low`, and -1 outside the mask.
    fn rebase['a, T: Lane](out: &'a mut [i8], values: &[T], mask: impl Lanes<i8>, low: T) -> &'a [i8] {
        let len = granular(values.len());
        let (out, values, mask) = (&mut out[..len], &values[..len], mask.cut(len));
        for lane in 0..len {
            out[lane] = choose(mask.at(lane) != 0, values[lane].minus(low).wide() as i8, -1);
        }
        out
    }
}

/// How often each of up to four values from `first` on stands in a strip.
pub(super) fn count_equal<const N: usize>(
    set: InstructionSet,
    bytes: &[i8],
    first: i8,
) -> [u16; N] {
    // A longer column would overflow the bytes that count its rows, and a tail would be left out.
    let (granules, tail) = bytes.as_chunks::<GRANULE>();
    assert!(
        tail.is_empty() && bytes.len() <= STRIP,
        "only whole granules of one strip are counted"
    );
    intrinsics_or!(set, count_equal_512, count_equal_256, (granules, first), {
        std::array::from_fn(|offset| {
            let (value, mut counts) = (first.wrapping_add(offset as i8), [0_u8; 64]);
            for row in granules.as_flattened().as_chunks::<64>().0 {
                counts
                    .iter_mut()
                    .zip(row)
                    .for_each(|(count, byte)| *count += u8::from(*byte == value));
            }
            counts.into_iter().map(u16::from).sum()
        })
    })
}
