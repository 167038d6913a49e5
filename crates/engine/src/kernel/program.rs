//! A plan as the kernel runs it: instructions on columns.

use std::sync::Arc;

use super::allocate::{Layout, VReg};
use super::dice::{Pairing, Scheme};
use super::lookup::ByteTable;
use crate::plan::{Binary, ByteTest, Cost, Operand, Range, RuntimeCheck};
use oddsmith_language::rule::code::StreamKey;
use oddsmith_model::Span;

pub struct Program {
    pub(super) pairing: Pairing,
    pub(super) code: Vec<Instruction>,
    /// Which trials of the batch exist.
    pub(super) present: VReg,
    /// Each trial's passes so far, once they have to be counted.
    pub(super) passes: VReg,
    pub(super) layout: Layout,
    /// The trials that are run together, which is the length of a long column.
    pub(super) batch: usize,
    pub(super) streams: usize,
    pub(super) records: Vec<RecordCode>,
    /// For each pair, its two values and then its two conditions.
    pub(super) pairs: Vec<[VReg; 4]>,
    pub(super) labels: Vec<Arc<str>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Column(VReg),
    Const(i64),
}

pub enum Instruction {
    Fill {
        to: VReg,
        value: i64,
    },
    /// Copies, cutting or extending to the other width.
    Convert {
        to: VReg,
        from: VReg,
    },
    /// With `mirrored`, `b` is the left side. Comparisons give bytes; all else is of one width.
    Binary {
        to: VReg,
        binary: Binary,
        a: VReg,
        b: Input,
        mirrored: bool,
    },
    /// Adds 1 to a byte where the tests hold.
    Count {
        to: VReg,
        base: Input,
        tests: Tests,
    },
    Select {
        to: VReg,
        mask: VReg,
        then: Input,
        otherwise: Input,
    },
    Shuffle {
        to: VReg,
        index: VReg,
        table: Box<ByteTable>,
    },
    /// Numbers the pairs of two bytes. One that is outside its range counts as its highest value.
    Index {
        to: VReg,
        parts: [(VReg, Range); 2],
    },
    Gather {
        to: VReg,
        index: VReg,
        first: i64,
        values: Arc<[i64]>,
    },
    Roll(RollCode),
    Check(Box<CheckCode>),
    Loop(Box<LoopCode>),
    Branch(Box<BranchCode>),
    /// Runs all of these on the first strip of lanes, then on the next, and so on.
    Strips(Vec<Instruction>),
    /// Keeps the lanes of a mask where the tests hold, and counts them for the loop.
    Narrow {
        mask: VReg,
        tests: Tests,
    },
    /// Counts the records.
    Tally,
    /// Overwrites the lanes of the mask.
    Blend {
        to: VReg,
        mask: VReg,
        from: VReg,
    },
    /// Adds to the lanes of the mask. `from` is of the same width, or bytes.
    Accumulate {
        to: VReg,
        mask: VReg,
        from: Input,
    },
    /// Adds bytes to a wider column, and sets them to 0.
    Drain {
        to: VReg,
        from: VReg,
    },
    /// Exchanges two short columns, which moves a value without copying it.
    Swap(VReg, VReg),
}

/// Up to two, which must all hold.
pub type Tests = [Option<ByteTest<VReg>>; 2];

pub struct RollCode {
    pub to: VReg,
    pub sides: Input,
    pub lowest: i64,
    pub key: StreamKey,
    pub scheme: Scheme,
    pub stream: usize,
}

pub struct CheckCode {
    pub check: RuntimeCheck,
    pub active: VReg,
    /// Where each of the check's operands is.
    pub inputs: Vec<(Operand, Input)>,
}

pub struct LoopCode {
    /// The trials that are still in the loop.
    pub active: VReg,
    pub passes: Option<u64>,
    /// It ends in a `Narrow`.
    pub head: Vec<Instruction>,
    pub body: Vec<Instruction>,
    /// Adds the sums that passes keep in bytes to their variables, at least every so many passes.
    pub flush: Option<(Vec<Instruction>, u64)>,
    pub stride: u64,
    pub weight: u64,
    pub span: Span,
    /// Without this it runs within a strip, and its lanes stay where they are.
    pub packing: Option<Packing>,
}

pub struct BranchCode {
    /// The trials that take it are those in both.
    pub masks: [VReg; 2],
    pub body: Vec<Instruction>,
    pub packing: Packing,
}

/// What it takes to move the active lanes of a loop or a branch together, and back.
pub struct Packing {
    pub cost: Cost,
    /// The mask of the trials inside.
    pub active: VReg,
    /// The columns that go along with a lane.
    pub inputs: Vec<VReg>,
    /// Those that come back with it. One that is no input is 0 in the other lanes.
    pub outputs: Vec<VReg>,
}

pub struct RecordCode {
    pub value: Input,
    pub range: Range,
    pub when: Input,
}
