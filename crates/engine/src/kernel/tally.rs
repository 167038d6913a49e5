//! Counts the values of a batch. All counts are integers, so any order of merging gives the same.

use rustc_hash::FxHashMap;

use super::column::{Column, GRANULE, Lane, Lanes, STRIP, Splat, Width, granular, with_lane};
use super::execute::Columns;
use super::isa::{InstructionSet, SimdLevel};
use super::lanes::LaneSet;
use super::ops::{self, choose};
use super::program::{Input, Program, RecordCode};
use crate::plan::Range;

/// Values this close together are counted in an array.
const DENSE_SPAN: u64 = 1 << 16;
/// For so few possible values it does not pay to find out which of them a batch holds.
const FEW_VALUES: u64 = 8;
/// If a strip starts with so many equal values, most of it may have that value.
const LIKENESS_SAMPLE: usize = 32;

#[derive(Debug, Clone)]
pub struct Tallies {
    pub trials: u64,
    /// One histogram for each record of the plan.
    pub counts: Vec<Counts>,
    /// The sums for each pair of records, or `None` where they have overflowed.
    pub joints: Vec<Option<Joint>>,
    /// Instructions times trials: the cost of the run, whatever the machine.
    pub work: u64,
}

/// Sums over the trials that have both records of a pair.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Joint {
    pub products: i128,
    pub firsts: i128,
    pub seconds: i128,
    pub trials: i128,
}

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

    fn add(&mut self, value: i64, count: u64) {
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
        if exceptions.is_sparse() {
            self.usual = Some(usual.wide());
            self.add(usual.wide(), (values.len() - exceptions.count()) as u64);
            exceptions.indices().for_each(|lane| self.add(values[lane].wide(), 1));
        }
        self.usual.is_some()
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

impl Tallies {
    pub fn new(records: usize, pairs: usize) -> Self {
        Self {
            trials: 0,
            counts: vec![Counts::default(); records],
            joints: vec![Some(Joint::default()); pairs],
            work: 0,
        }
    }

    pub fn merge(&mut self, other: &Self) {
        (self.trials, self.work) =
            (self.trials + other.trials, self.work.saturating_add(other.work));
        for (counts, other) in self.counts.iter_mut().zip(&other.counts) {
            other.sorted().into_iter().for_each(|(value, count)| counts.add(value, count));
        }
        self.joints
            .iter_mut()
            .zip(&other.joints)
            .for_each(|(joint, other)| *joint = sum(*joint, *other));
    }

    pub(super) fn add_strip(
        &mut self,
        program: &Program,
        columns: &Columns<'_>,
        present: usize,
        scratch: &mut Column,
    ) {
        let (set, len) = (columns.set, columns.len);
        self.trials += present as u64;
        let (bytes, both) = scratch.lanes_mut::<i8>()[..2 * len].split_at_mut(len);
        let padding = (present < len).then(|| columns.lanes::<i8>(program.present));
        for (counts, RecordCode { value, range, when }) in
            self.counts.iter_mut().zip(&program.records)
        {
            let mask = match (*when, padding) {
                (Input::Const(0), _) => continue,
                (Input::Const(_), padding) => padding,
                (Input::Column(when), None) => Some(columns.lanes(when)),
                (Input::Column(when), Some(present)) => {
                    ops::zip(set, both, columns.lanes(when), present, i8::min);
                    Some(&*both)
                }
            };
            match *value {
                Input::Const(value) => counts.add(
                    value,
                    mask.map_or(present as u64, |mask| count_equal::<1>(set, mask, 1)[0].into()),
                ),
                Input::Column(vreg) => {
                    with_lane!(vreg.width, T => counts.add_column(set, columns.lanes::<T>(vreg), mask, *range, bytes))
                }
            }
        }
        for (joint, &[a, b, a_when, b_when]) in self.joints.iter_mut().zip(&program.pairs) {
            let dot = |x, y| with_lane!(a.width, T => dot(set, &columns.lanes::<T>(x)[..present], &columns.lanes::<T>(y)[..present]));
            let batch = || {
                Some(Joint {
                    products: dot(a, b)?,
                    firsts: dot(a, b_when)?,
                    seconds: dot(a_when, b)?,
                    trials: dot(a_when, b_when)?,
                })
            };
            *joint = sum(*joint, batch());
        }
    }
}

fn sum(a: Option<Joint>, b: Option<Joint>) -> Option<Joint> {
    let (a, b) = (a?, b?);
    Some(Joint {
        products: a.products.checked_add(b.products)?,
        firsts: a.firsts + b.firsts,
        seconds: a.seconds + b.seconds,
        trials: a.trials + b.trials,
    })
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
fn count_equal<const N: usize>(set: InstructionSet, bytes: &[i8], first: i8) -> [u16; N] {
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

vectorised! {
    fn dot[T: Lane](a: &[T], b: &[T]) -> Option<i128> {
        let products = a.iter().zip(b).map(|(a, b)| (a.wide(), b.wide()));
        // Not `sum`: left out of line, it would lack the vector instructions and call a closure for each row.
        macro_rules! total {
            ($sum:ty) => {{
                let mut total: $sum = 0;
                for (a, b) in products {
                    total += <$sum>::from(a as i32 * b as i32);
                }
                Some(total.into())
            }};
        }
        match size_of::<T>() {
            1 => total!(i32),
            2 => total!(i64),
            _ => products.map(|(a, b)| i128::from(a) * i128::from(b)).try_fold(0, i128::checked_add),
        }
    }
}
