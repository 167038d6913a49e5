//! A plan as the kernel runs it: instructions on columns.

use std::sync::Arc;

use super::column::Width;
use super::dice::Scheme;
use super::lookup::ByteTable;
use crate::base::Span;
use crate::plan::{Binary, Check, Operand, Range};
use crate::rule::code::Place;

/// How dice are dealt to trials.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// Each die's stream runs on through a chunk. This is the fastest.
    Independent,
    /// A draw depends only on seed, trial, die and pass, so that two cells or rules can be compared
    /// trial by trial, however long their loops run.
    Paired,
}

pub struct Program {
    pub(super) pairing: Pairing,
    pub(super) code: Vec<Instruction>,
    /// Which trials of the batch exist.
    pub(super) present: Name,
    /// For each name, the column that holds it.
    pub(super) homes: Vec<usize>,
    pub(super) columns: Vec<Width>,
    pub(super) streams: usize,
    pub(super) records: Vec<RecordCode>,
    /// For each pair, its two values and then its two conditions.
    pub(super) pairs: Vec<[Name; 4]>,
    pub(super) labels: Vec<Arc<str>>,
}

/// A value in a column. Names that are not needed at the same time share one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Name {
    pub index: u32,
    pub width: Width,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Column(Name),
    Const(i64),
}

pub enum Instruction {
    Fill {
        to: Name,
        value: i64,
    },
    /// Copies, cutting or extending to the other width.
    Convert {
        to: Name,
        from: Name,
    },
    /// With `mirrored`, `b` is the left side. Comparisons give bytes; all else is of one width.
    Binary {
        to: Name,
        binary: Binary,
        a: Name,
        b: Input,
        mirrored: bool,
    },
    Select {
        to: Name,
        mask: Name,
        then: Input,
        otherwise: Input,
    },
    Shuffle {
        to: Name,
        index: Name,
        table: Box<ByteTable>,
    },
    Gather {
        to: Name,
        index: Name,
        first: i64,
        values: Arc<[i64]>,
    },
    Roll {
        to: Name,
        die: Die,
        sides: Input,
        lowest: i64,
    },
    Check(Box<CheckCode>),
    Loop(Box<LoopCode>),
    /// Overwrites the lanes of the mask.
    Blend {
        to: Name,
        mask: Name,
        from: Name,
    },
    /// Adds to the lanes of the mask. `from` is of the same width, or bytes.
    Accumulate {
        to: Name,
        mask: Name,
        from: Input,
    },
    /// Exchanges two columns, which moves a value without copying it.
    Swap(Name, Name),
}

#[derive(Clone, Copy)]
pub struct Die {
    pub place: Place,
    pub scheme: Scheme,
    pub stream: usize,
}

pub struct CheckCode {
    pub check: Check,
    pub active: Name,
    /// Where each of the check's operands is.
    pub inputs: Vec<(Operand, Input)>,
}

pub struct LoopCode {
    /// The trials that are still in the loop.
    pub active: Name,
    pub passes: Option<u64>,
    pub head: Vec<Instruction>,
    pub condition: Input,
    pub body: Vec<Instruction>,
    pub stride: u64,
    pub weight: u64,
    pub span: Span,
}

pub struct RecordCode {
    pub value: Input,
    pub range: Range,
    pub when: Input,
}
