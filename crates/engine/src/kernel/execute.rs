//! Runs the instructions that compute one column from others.

use super::allocate::{Layout, Place, VReg};
use super::column::{Column, Lane, Lanes, Splat, Width, with_lane};
use super::isa::InstructionSet;
use super::program::{Input, Instruction, Tests};
use super::{lookup, ops};
use crate::plan::{Binary, ByteTest};

/// The columns of one batch, and the lanes of them that are being worked on.
pub struct Columns<'p> {
    pub set: InstructionSet,
    pub layout: &'p Layout,
    pub columns: Vec<Column>,
    /// Where the lanes start in the long columns. In the others they start at 0.
    pub start: usize,
    /// With padding.
    pub len: usize,
}

/// Runs `$body` with `$lanes` as a column or a constant of type `$lane`.
macro_rules! with_input {
    ($columns:expr, $input:expr, $lane:ty, $lanes:ident => $body:expr) => {
        match $input {
            Input::Column(vreg) => {
                let $lanes = $columns.lanes::<$lane>(vreg);
                $body
            }
            Input::Const(value) => {
                let $lanes = Splat(<$lane as Lane>::wrap(value));
                $body
            }
        }
    };
}
pub(super) use with_input;

/// Runs `$body` with `$a` and `$b` as the truths of two tests.
macro_rules! with_tests {
    ($columns:expr, $tests:expr, ($a:ident, $b:ident) => $body:expr) => {{
        let tested = |test: ByteTest<VReg>| ops::Tested::new($columns.lanes(test.reg), test);
        match $tests {
            [Some(a), Some(b)] => {
                let ($a, $b) = (tested(a), tested(b));
                $body
            }
            [Some(a), None] | [None, Some(a)] => {
                let ($a, $b) = (tested(a), ops::Always);
                $body
            }
            [None, None] => {
                let ($a, $b) = (ops::Always, ops::Always);
                $body
            }
        }
    }};
}

impl Columns<'_> {
    /// A register's column, and where the lanes start in it.
    #[inline(always)]
    fn place(&self, vreg: VReg) -> (usize, usize) {
        let Place { column, is_long } = self.layout.places[vreg.index as usize];
        (column as usize, ops::choose(is_long, self.start, 0))
    }

    pub fn column(&mut self, vreg: VReg) -> &mut Column {
        &mut self.columns[self.layout.places[vreg.index as usize].column as usize]
    }

    #[inline(always)]
    pub fn lanes<T: Lane>(&self, vreg: VReg) -> &[T] {
        let (index, start) = self.place(vreg);
        &self.columns[index].lanes()[start..start + self.len]
    }

    pub fn value(&self, input: Input, lane: usize) -> i64 {
        match input {
            Input::Column(vreg) => with_lane!(vreg.width, T => self.lanes::<T>(vreg)[lane].wide()),
            Input::Const(value) => value,
        }
    }

    /// Lends out one column for writing, while the others can be read.
    #[inline(always)]
    pub fn write<T: Lane, R>(&mut self, vreg: VReg, write: impl FnOnce(&Self, &mut [T]) -> R) -> R {
        let (index, start) = self.place(vreg);
        let mut column = std::mem::take(&mut self.columns[index]);
        let result = write(self, &mut column.lanes_mut()[start..start + self.len]);
        // The stand-in holds no memory.
        std::mem::forget(std::mem::replace(&mut self.columns[index], column));
        result
    }

    /// Keeps the lanes of a mask where the tests hold, and says how many are left.
    pub fn narrow(&mut self, mask: VReg, tests: Tests) -> usize {
        self.write(mask, |columns, mask| with_tests!(columns, tests, (a, b) => ops::narrow(columns.set, mask, a, b)))
    }

    #[inline(always)]
    pub fn compute(&mut self, instruction: &Instruction) {
        let set = self.set;
        match *instruction {
            Instruction::Fill { to, value } => {
                with_lane!(to.width, T => self.write(to, |_, out| out.fill(T::wrap(value))))
            }
            Instruction::Convert { to, from } => {
                with_lane!(to.width, T => with_lane!(from.width, F => {
                    self.write(to, |columns, out| ops::map(set, out, columns.lanes::<F>(from), |value| T::wrap(value.wide())));
                }))
            }
            Instruction::Binary { to, binary, a, b, mirrored } => {
                with_lane!(a.width, T => self.binary::<T>(to, binary, a, b, mirrored))
            }
            Instruction::Count { to, base, tests } => self.write(to, |columns, out| {
                with_input!(columns, base, i8, base => with_tests!(columns, tests, (a, b) => ops::count(set, out, base, a, b)))
            }),
            Instruction::Select { to, mask, then, otherwise } => {
                with_lane!(to.width, T => self.write(to, |columns, out| {
                    with_input!(columns, then, T, then => with_input!(columns, otherwise, T, otherwise => {
                        ops::select(set, out, columns.lanes(mask), then, otherwise);
                    }));
                }))
            }
            Instruction::Blend { to, mask, from } => {
                with_lane!(to.width, T => self.write(to, |columns, out| {
                    ops::blend::<T>(set, out, columns.lanes(mask), columns.lanes(from));
                }))
            }
            Instruction::Accumulate { to, mask, from } => {
                with_lane!(to.width, T => self.write(to, |columns, out: &mut [T]| match from {
                    Input::Column(from) if from.width == Width::I8 => ops::accumulate(set, out, columns.lanes::<i8>(mask), columns.lanes::<i8>(from)),
                    _ => with_input!(columns, from, T, from => ops::accumulate(set, out, columns.lanes::<i8>(mask), from)),
                }))
            }
            Instruction::Drain { to, from } => {
                with_lane!(to.width, T => self.write(to, |columns, out: &mut [T]| {
                    ops::accumulate(set, out, Splat(1), columns.lanes::<i8>(from))
                }));
                self.write(from, |_, bytes: &mut [i8]| bytes.fill(0))
            }
            Instruction::Shuffle { to, index, ref table } => {
                self.write(to, |columns, out| lookup::shuffle(set, table, out, columns.lanes(index)))
            }
            Instruction::Index { to, parts: [(a, of_a), (b, of_b)] } => self.write(to, |columns, out| {
                lookup::index(set, out, columns.lanes(a), of_a, columns.lanes(b), of_b)
            }),
            Instruction::Gather { to, index, first, ref values } => with_lane!(to.width, T => {
                self.write(to, |columns, out| lookup::gather::<T>(out, columns.lanes(index), first, values));
            }),
            Instruction::Swap(a, b) => {
                let (a, b) = (self.place(a).0, self.place(b).0);
                self.columns.swap(a, b)
            }
            _ => unreachable!("the machine runs those that steer"),
        }
    }

    #[inline(always)]
    fn binary<T: Lane>(&mut self, to: VReg, binary: Binary, a: VReg, b: Input, mirrored: bool) {
        let set = self.set;
        match binary {
            Binary::Less | Binary::AtMost | Binary::Equal | Binary::NotEqual => self.write(to, |columns, out| {
                with_input!(columns, b, T, b => compare(set, out, binary, columns.lanes(a), b, mirrored));
            }),
            Binary::SumFits | Binary::DifferenceFits | Binary::ProductFits => self.write(to, |columns, out| {
                with_input!(columns, b, i64, b => fits(set, out, binary, columns.lanes(a), b));
            }),
            _ => self.write(to, |columns, out| with_input!(columns, b, T, b => arithmetic(set, out, binary, columns.lanes(a), b, mirrored))),
        }
    }
}

#[inline(always)]
fn arithmetic<T: Lane>(
    set: InstructionSet,
    out: &mut [T],
    binary: Binary,
    a: &[T],
    b: impl Lanes<T>,
    mirrored: bool,
) {
    match binary {
        Binary::Add => ops::zip(set, out, a, b, T::plus),
        Binary::Subtract if mirrored => ops::zip(set, out, a, b, |a, b| b.minus(a)),
        Binary::Subtract => ops::zip(set, out, a, b, T::minus),
        Binary::Multiply => ops::zip(set, out, a, b, T::times),
        Binary::Min => ops::zip(set, out, a, b, T::min),
        Binary::Max => ops::zip(set, out, a, b, T::max),
        _ => ops::zip(set, out, a, b, ops::divide),
    }
}

#[inline(always)]
fn compare<T: Lane>(
    set: InstructionSet,
    out: &mut [i8],
    binary: Binary,
    a: &[T],
    b: impl Lanes<T>,
    mirrored: bool,
) {
    match (binary, mirrored) {
        (Binary::Less, false) => ops::zip(set, out, a, b, |a, b| (a < b).into()),
        (Binary::Less, true) => ops::zip(set, out, a, b, |a, b| (a > b).into()),
        (Binary::AtMost, false) => ops::zip(set, out, a, b, |a, b| (a <= b).into()),
        (Binary::AtMost, true) => ops::zip(set, out, a, b, |a, b| (a >= b).into()),
        (Binary::Equal, _) => ops::zip(set, out, a, b, |a, b| (a == b).into()),
        _ => ops::zip(set, out, a, b, |a, b| (a != b).into()),
    }
}

fn fits(set: InstructionSet, out: &mut [i8], binary: Binary, a: &[i64], b: impl Lanes<i64>) {
    match binary {
        Binary::SumFits => ops::zip(set, out, a, b, |a, b| Binary::SumFits.apply(a, b) as i8),
        Binary::DifferenceFits => {
            ops::zip(set, out, a, b, |a, b| Binary::DifferenceFits.apply(a, b) as i8)
        }
        _ => ops::zip(set, out, a, b, |a, b| Binary::ProductFits.apply(a, b) as i8),
    }
}
