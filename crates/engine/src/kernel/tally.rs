//! Counts the records of a run. All counts are integers, so any order of merging gives the same.

use super::column::{Column, Lane, Width, with_lane};
use super::counts::{Counts, count_equal};
use super::execute::Columns;
use super::ops;
use super::program::{Input, Program, RecordCode};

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

impl Tallies {
    pub fn new(records: usize, pairs: usize) -> Self {
        Self {
            trials: 0,
            counts: vec![Counts::default(); records],
            joints: vec![Some(Joint::default()); pairs],
            work: 0,
        }
    }

    /// From each record's values with their counts.
    pub fn of(trials: u64, counts: &[Vec<(i64, u64)>], joints: Vec<Option<Joint>>) -> Self {
        let mut tallies = Self { trials, joints, ..Self::new(counts.len(), 0) };
        for (own, given) in tallies.counts.iter_mut().zip(counts) {
            given.iter().for_each(|(value, count)| own.add(*value, *count));
        }
        tallies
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
