//! A plan's steps, in static single assignment form. Truths are 0 and 1, even as junk.

use std::sync::Arc;

use super::binary::Binary;
use super::list_code::ListCode;
use super::origins::Origins;
use super::range::Range;
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::StreamKey;
use oddsmith_model::{Error, Number, Span, Value};

#[derive(Debug, Clone)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// The range of each register.
    pub ranges: Vec<Range>,
    pub records: Vec<Record>,
    pub pairs: Vec<RecordPair>,
    /// A label is held as its index here.
    pub labels: Vec<Arc<str>>,
    /// A loop carries a list for whose length only the limit is known.
    pub has_open_list: bool,
    /// The size of all the registers of the rule's own steps, whatever is recorded.
    pub trial_bytes: u64,
    /// Where the registers come from. Only the solver's plans have them.
    pub origins: Origins,
    /// The parameters of the tables' cells that were looked up. No other such cell bears on it.
    pub cells_read: Vec<usize>,
}

/// A value to be counted, in units of `1 / scale`, in the trials where `when` holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Record {
    pub value: Operand,
    pub range: Range,
    /// The part of that range which does not take a long run of passes through a loop.
    pub reach: Range,
    pub scale: i64,
    pub when: Operand,
    /// It is a measure's term, of which only the mean is wanted.
    pub is_term: bool,
    /// It is a measure's term, which stands for this quantile and not for the mean.
    pub quantile: Option<f64>,
    /// It is a chance that a measure may divide by, so its digits matter however small it is.
    pub is_chance_term: bool,
    /// How it spells a list, if it does.
    pub list: Option<ListCode>,
}

/// Two records whose products are summed. Each value is 0 where it is not recorded.
#[derive(Debug, Clone, Copy)]
pub struct RecordPair {
    pub records: [usize; 2],
    pub values: [Operand; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    Const(i64),
}

#[derive(Debug, Clone)]
pub enum Step {
    Set(Reg, Op),
    Check(Box<RuntimeCheck>),
    Loop(Box<Loop>),
    Branch(Box<Branch>),
    Pool(Box<Pool>),
    Deal(Box<Deal>),
    Sort(Box<Sort>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(Binary, Operand, Operand),
    /// The second where the first is true, else the third.
    Select(Operand, Operand, Operand),
    /// `values[index - first]`.
    Lookup {
        index: Operand,
        first: i64,
        values: Arc<[i64]>,
    },
    /// Numbers the pairs of values of two registers from 0, each within its range. It is only made
    /// for the kernel's tables.
    Index([Reg; 2]),
    /// `base`, and 1 more if the tests hold, in a byte. It too is only made for the kernel.
    Count {
        base: Operand,
        tests: [Option<ByteTest>; 2],
    },
    /// From 1 to `sides`.
    Roll {
        sides: Operand,
        key: StreamKey,
    },
    /// True in `hits` cases of `of`.
    Happens {
        hits: Operand,
        of: Operand,
        key: StreamKey,
    },
}

/// Whether a byte is `first` or one of so many `more` after it, going round from 127 to -128.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ByteTest<Byte = Reg> {
    pub reg: Byte,
    pub first: i8,
    pub more: u8,
}

/// A fault in any trial that is still in the innermost loop, has `live` and lacks `ok`.
#[derive(Debug, Clone)]
pub struct RuntimeCheck {
    pub ok: Operand,
    pub live: Operand,
    pub fault: Fault,
    pub span: Span,
    pub shown: Vec<Shown>,
}

/// A value that a fault's message quotes.
#[derive(Debug, Clone, Copy)]
pub enum Shown {
    Ratio(Operand, Operand),
    Label(Operand),
}

/// For the trials with `live`: run `head`, leave unless `condition`, run `body`, carry, and again.
#[derive(Debug, Clone)]
pub struct Loop {
    pub live: Operand,
    /// It also ends after so many passes.
    pub passes: Option<u64>,
    /// Whether it is known to end in every trial.
    pub bounded: bool,
    /// The most passes that the solver plans its counters for, even those that are then left out.
    pub sure_passes: u64,
    pub head: Vec<Step>,
    pub condition: Operand,
    pub body: Vec<Step>,
    pub carried: Vec<Carried>,
    /// What each pass adds to the stream keys of the dice inside, in paired mode.
    pub stride: u64,
    /// What each pass counts towards the limit on passes.
    pub weight: u64,
    /// That of a pass, in the kernel's plans, unless all trials keep in step throughout.
    pub cost: Option<Cost>,
    pub span: Span,
}

/// Steps that only the trials with `live` need. For the others, its registers hold junk after it.
/// Only the kernel's plans have these.
#[derive(Debug, Clone)]
pub struct Branch {
    pub live: Operand,
    pub steps: Vec<Step>,
    pub cost: Cost,
}

/// What some steps take of the kernel, for each trial.
#[derive(Debug, Clone, Copy)]
pub struct Cost {
    /// In additions of bytes.
    pub work: u64,
    /// The values that they share with the steps around them.
    pub columns: u64,
}

impl Cost {
    pub const MOST_WORK: u64 = 1 << 24;
}

/// A register that changes from pass to pass, and keeps its last value after the loop.
#[derive(Debug, Clone, Copy)]
pub struct Carried {
    pub reg: Reg,
    pub first: Operand,
    pub next: Operand,
}

/// `count` dice, each the `face` that the steps of `die` give.
#[derive(Debug, Clone)]
pub struct Pool {
    pub count: Operand,
    pub die: Vec<Step>,
    pub face: Operand,
    /// How many dice are kept, and whether they are the highest.
    pub kept: Operand,
    pub highest: bool,
    pub result: PoolResult,
}

#[derive(Debug, Clone)]
pub enum PoolResult {
    Total(Reg),
    Sorted(Ranking),
    /// How many show one of `faces`, given that none shows one of `earlier`.
    Showing {
        faces: Vec<i64>,
        earlier: Vec<i64>,
        reg: Reg,
    },
    /// The best of the dice and how many more show its face, given the same of the one before.
    Next {
        before: [Operand; 2],
        regs: [Reg; 2],
    },
}

/// What is read of some numbers in no order.
#[derive(Debug, Clone, Default)]
pub struct Ranking {
    /// Some of them, each with its rank, 0 being the highest.
    pub ranks: Vec<(usize, Reg)>,
    /// For some values, how many have it.
    pub counts: Vec<(i64, Reg)>,
}

/// `count` items are taken from a bag that holds `sizes` of each kind.
#[derive(Debug, Clone)]
pub struct Deal {
    pub count: Operand,
    pub sizes: Vec<Operand>,
    /// The sum of the sizes, if more than one item may be taken.
    pub of: Option<Operand>,
    /// For some kinds, how many are taken.
    pub taken: Vec<(usize, Reg)>,
    /// If at most one item is taken: its kind, from 1.
    pub kind: Option<Reg>,
}

/// Numbers that may turn out to be a pool: rolled alike, and read nowhere else.
#[derive(Debug, Clone)]
pub struct Sort {
    pub items: Vec<Operand>,
    pub ranking: Ranking,
}

impl Reg {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Operand {
    pub(crate) fn range(self, ranges: &[Range]) -> Range {
        match self {
            Self::Reg(reg) => ranges[reg.index()],
            Self::Const(value) => Range::exactly(value),
        }
    }

    pub fn reg(self) -> Option<Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            Self::Const(_) => None,
        }
    }
}

impl Op {
    pub fn operands(&self) -> impl Iterator<Item = Operand> + use<> {
        let (operands, count) = match *self {
            Self::Select(condition, a, b) => ([condition, a, b], 3),
            Self::Binary(_, a, b) | Self::Happens { hits: a, of: b, .. } => ([a, b, b], 2),
            Self::Count { base, tests } => {
                let [a, b] = tests.map(|test| test.map_or(base, |test| Operand::Reg(test.reg)));
                ([base, a, b], 1 + tests.iter().flatten().count())
            }
            Self::Index([a, b]) => ([a, b, b].map(Operand::Reg), 2),
            Self::Lookup { index: a, .. } | Self::Roll { sides: a, .. } => ([a; 3], 1),
        };
        operands.into_iter().take(count)
    }

    /// Unless it takes more than its operands.
    pub(crate) fn value(&self, read: impl Fn(Operand) -> i64) -> Option<i64> {
        match *self {
            Self::Binary(binary, a, b) => Some(binary.apply(read(a), read(b))),
            Self::Select(condition, a, b) => Some(read(if read(condition) != 0 { a } else { b })),
            Self::Lookup { index, first, ref values } => {
                let offset = usize::try_from(read(index).wrapping_sub(first)).ok();
                Some(offset.and_then(|offset| values.get(offset)).copied().unwrap_or(0))
            }
            Self::Index(_) | Self::Count { .. } | Self::Roll { .. } | Self::Happens { .. } => None,
        }
    }
}

impl RuntimeCheck {
    pub fn operands(&self) -> impl Iterator<Item = Operand> {
        let shown = self.shown.iter().flat_map(|shown| match *shown {
            Shown::Ratio(top, bottom) => [top, bottom],
            Shown::Label(label) => [label; 2],
        });
        [self.ok, self.live].into_iter().chain(shown)
    }

    /// The error for a trial whose values `read` gives.
    pub fn error(&self, labels: &[Arc<str>], read: impl Fn(Operand) -> i64) -> Error {
        let shown = self.shown.iter().filter_map(|shown| match *shown {
            Shown::Ratio(top, bottom) => {
                Number::ratio(read(top).into(), read(bottom).into()).map(Value::Number)
            }
            Shown::Label(label) => labels.get(read(label) as usize).cloned().map(Value::Label),
        });
        self.fault.error(&self.span, &shown.collect::<Vec<_>>())
    }
}
