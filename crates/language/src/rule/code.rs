//! The checked program that the engines run.

use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::fault::Fault;
use crate::syntax::tree::Table;
pub use crate::syntax::tree::{Comparison, Explosion, Reroll, Selection};
use oddsmith_model::{Chooser, Number, Result, Rounding, Span, Value};

/// Where a named or temporary value lives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot(pub usize);

/// Slots beyond a rule's own, for the names within one term of a measure.
pub const SPARE_SLOTS: usize = 32;

/// Tells apart the expressions that build lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ListId(pub usize);

/// What keys a die's random stream: a hash of its call path, the name it feeds and its rank
/// there. Lines play no part, so editing one die leaves the others' rolls as they were.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct StreamKey(pub u64);

impl StreamKey {
    pub fn named(self, name: &str) -> Self {
        Self(xxh3_64_with_seed(name.as_bytes(), self.0))
    }

    pub fn numbered(self, number: u64) -> Self {
        Self(xxh3_64_with_seed(&number.to_le_bytes(), !self.0))
    }
}

#[derive(Debug, Clone)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum StatementKind {
    /// A temporary has no name. With `when`, the slot is filled only where that slot is true.
    Declare {
        slot: Slot,
        name: Option<Span>,
        value: Expr,
        when: Option<Slot>,
    },
    Assign {
        place: Place,
        value: Expr,
    },
    If {
        condition: Expr,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    While {
        condition: Expr,
        body: Vec<Statement>,
    },
    /// Both ends are whole numbers. A `repeat` has no counter.
    For {
        counter: Option<Slot>,
        name: Option<Span>,
        first: Expr,
        last: Expr,
        /// It ends early once this flag is set.
        until: Option<Slot>,
        body: Vec<Statement>,
    },
    /// `break` or `return`: sets the flag of each loop and function that it leaves.
    Leave(Vec<Slot>),
    /// What follows a `Leave` that may have happened.
    Unless {
        left: Slot,
        body: Vec<Statement>,
    },
    Ensure {
        condition: Expr,
        fault: Fault,
        shown: Vec<Expr>,
    },
}

/// A `var`, or a part of one.
#[derive(Debug, Clone)]
pub struct Place {
    pub slot: Slot,
    /// The checker's own variables have none.
    pub name: Option<Span>,
    pub path: Vec<Access>,
}

#[derive(Debug, Clone)]
pub enum Access {
    /// The index has no dice in it, so it may be worked out twice.
    Item(Expr),
    Field(Arc<str>),
}

#[derive(Debug, Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum ExprKind {
    Constant(Value),
    Param(usize),
    Read(Slot),
    /// Reads an output that only the trials with `when` have.
    Recorded {
        slot: Slot,
        when: Slot,
    },
    /// An inlined call. A `fixed` one depends on parameters alone, and has one value in a cell.
    Call {
        body: Box<Expr>,
        fixed: bool,
    },
    Block(Vec<Statement>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Arithmetic(Operator, Box<Expr>, Box<Expr>),
    Abs(Box<Expr>),
    Clamp(Box<[Expr; 3]>),
    Round(Rounding, Box<Quotient>),
    /// The number itself, which must be whole and within the bounds.
    Whole(Box<Expr>, Box<WholeBounds>),
    Happens(Box<Quotient>, StreamKey),
    Dice(Box<Dice>),
    Lookup(Box<Lookup>),
    List(Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    /// A function of the list that is its first part.
    OfList(Box<Expr>, ListFunction),
    Build(Box<Build>, ListId),
    Record(Vec<(Arc<str>, Expr)>),
    /// The value stands in where a record lacks the field.
    Field(Box<Expr>, Arc<str>, Value),
    Choose(Box<Choice>),
    /// The number at an index from 0, or at the nearest end. Policies are made of these.
    Listed(Arc<[i64]>, Box<Expr>),
}

#[derive(Debug, Clone)]
pub struct Choice {
    pub options: Expr,
    pub by: Chooser,
    /// It also tells the choices of a rule apart.
    pub key: StreamKey,
    pub decision: Decision,
}

/// How a choice is made. The checker leaves it open, and no engine runs it until it is decided.
#[derive(Debug, Clone)]
pub enum Decision {
    Open {
        habit: Option<Expr>,
    },
    /// The habit, which must be among the options.
    Item(Expr),
    Random,
    /// The best option's position, from 1.
    Position(Expr),
}

/// The lists that are much cheaper to build if their order is never used.
#[derive(Debug, Clone)]
pub enum Build {
    /// Both ends are whole numbers.
    Range(Expr, Expr),
    Join(Expr, Expr),
    Repeat {
        list: Expr,
        times: Expr,
    },
    /// Joins the lists that `items` gives, with each item of `source` in the slot.
    Each {
        slot: Slot,
        source: Expr,
        items: Expr,
        has_dice: bool,
        /// Each item's deals change what the later ones find.
        has_deals: bool,
        /// `items` may divide by the item or make a die of it, so each must be planned by itself.
        reads_fixed_item: bool,
    },
    Distinct(Expr),
    Without(Expr, Expr),
    Roll {
        count: Expr,
        faces: Expr,
        key: StreamKey,
    },
    /// Without a count, it draws all items, which shuffles the list.
    Draw {
        cup: Expr,
        count: Option<Expr>,
        key: StreamKey,
    },
    Deal {
        count: Expr,
        deck: Place,
        key: StreamKey,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// The divisor is fixed within a cell.
    Divide,
    Modulo,
    Min,
    Max,
}

#[derive(Debug, Clone)]
pub struct WholeBounds {
    pub low: i64,
    pub high: i64,
    pub fault: Fault,
}

/// A number where a division by a varying value is allowed.
#[derive(Debug, Clone)]
pub struct Quotient {
    pub top: Expr,
    pub bottom: Option<Expr>,
}

#[derive(Debug, Clone)]
pub enum ListFunction {
    Len,
    /// The operator is `Add`, `Min` or `Max`.
    Fold(Operator),
    Sorted,
    Count(Comparison, Box<Expr>),
    Position(Box<Expr>),
    Pick(StreamKey),
    Slice(Box<[Expr; 2]>),
    /// So many of the highest items or of the lowest.
    Extremes {
        count: Box<Expr>,
        highest: bool,
    },
    Sets,
    Straight,
    /// A record of the totals of these fields.
    FieldTotals(Vec<Arc<str>>),
}

#[derive(Debug, Clone)]
pub struct Dice {
    pub count: Expr,
    pub faces: Faces,
    pub reroll: Option<Reroll<Expr>>,
    pub explosion: Option<Explosion<Expr>>,
    /// What each die counts as at least, and at most.
    pub bounds: [Option<Expr>; 2],
    pub selection: Option<Selection<Expr>>,
    pub aggregate: Aggregate,
    pub key: StreamKey,
    /// That of its dice, if they are read as a list.
    pub list: ListId,
}

#[derive(Debug, Clone)]
pub enum Faces {
    Sides(Expr),
    /// Numbers, and lists of them, which are fixed within a cell.
    Listed(Vec<Expr>),
}

/// What is made of the dice that are kept.
#[derive(Debug, Clone, Copy)]
pub enum Aggregate<E = Expr> {
    Total,
    Sorted,
    Count(Comparison, E),
}

#[derive(Debug, Clone)]
pub struct Lookup {
    pub table: Arc<Table>,
    pub row: Quotient,
    pub column: Option<Quotient>,
    pub shift: Option<Expr>,
    /// The rows and the columns that its keys can select.
    pub reach: [Range<usize>; 2],
    /// The cells that are rolled, by their index in the table.
    pub dice: Vec<(usize, Expr)>,
}

impl Lookup {
    pub(crate) fn reaches(&self, index: usize) -> bool {
        let ([rows, columns], width) = (&self.reach, self.table.width());
        rows.contains(&(index / width)) && columns.contains(&(index % width))
    }
}

impl Operator {
    pub(crate) fn apply(self, a: Number, b: Number, span: &Span) -> Result<Number> {
        let result = match self {
            Self::Divide | Self::Modulo if b == Number::ZERO => {
                return Err(Fault::DivisionByZero.error(span, &[]));
            }
            Self::Add => a.plus(b),
            Self::Subtract => a.minus(b),
            Self::Multiply => a.times(b),
            Self::Divide => a.over(b),
            Self::Modulo => a.modulo(b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
        };
        result.ok_or_else(|| Fault::Overflow.error(span, &[]))
    }
}

impl WholeBounds {
    pub(crate) fn admit(&self, number: Number, span: &Span) -> Result<i64> {
        let whole = number.to_whole().filter(|whole| (self.low..=self.high).contains(whole));
        whole.ok_or_else(|| self.fault.error(span, &[Value::Number(number)]))
    }
}

impl ExprKind {
    pub fn at(self, span: &Span) -> Expr {
        Expr { kind: self, span: span.clone() }
    }
}

impl StatementKind {
    pub fn at(self, span: &Span) -> Statement {
        Statement { kind: self, span: span.clone() }
    }
}

impl Place {
    /// A variable of the checker's own.
    pub fn hidden(slot: Slot) -> Self {
        Self { slot, name: None, path: Vec::new() }
    }
}
