//! The syntax tree: a rule as it was written.

use std::cmp::Ordering;
use std::ops::Bound;
use std::sync::Arc;

use oddsmith_model::{Error, Number, Remark, Result, Role, Span, Value};

#[derive(Debug, Default)]
pub struct File {
    pub doc: String,
    /// Those that hold no mistake of syntax.
    pub items: Vec<Item>,
    pub mistakes: Vec<Error>,
    /// What the other items may have declared.
    pub lost_names: Vec<String>,
}

#[derive(Debug)]
pub enum Item {
    Param(Param),
    Require {
        condition: Expr,
        reason: Arc<str>,
    },
    Function(Function),
    Use {
        path: Arc<str>,
        span: Span,
    },
    Table(Arc<Table>),
    /// A table in a spreadsheet. Loading the rule turns it into a `Table`.
    TableFile {
        name: Span,
        path: Arc<str>,
        span: Span,
    },
    Output(Output),
    Aim(Aim),
    Statement(Statement),
}

/// `maximise score` or `minimise cost`.
#[derive(Debug)]
pub struct Aim {
    pub maximises: bool,
    pub output: Span,
    pub span: Span,
}

#[derive(Debug)]
pub struct Param {
    pub role: Role,
    pub name: Span,
    pub doc: String,
    pub default: Expr,
    pub domain: Option<Domain>,
}

#[derive(Debug)]
pub enum Domain {
    Range { low: Expr, high: Expr, step: Option<Expr> },
    List(Expr),
}

#[derive(Debug)]
pub struct Function {
    pub name: Span,
    pub arguments: Vec<Span>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub struct Output {
    pub name: Span,
    pub doc: String,
    pub order: Option<Expr>,
    pub value: Option<Expr>,
    pub when: Option<Expr>,
}

#[derive(Debug)]
pub struct Table {
    pub name: Span,
    /// The top left cell.
    pub caption: String,
    pub rows: Vec<Key>,
    /// Empty for a table with one column of values under a heading that is no key.
    pub columns: Vec<Key>,
    /// The cells in row-major order.
    pub cells: Vec<TableCell>,
    pub remarks: Vec<Remark>,
}

#[derive(Debug)]
pub struct Key {
    pub kind: KeyKind,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum KeyKind {
    Numbers(Bound<Number>, Bound<Number>),
    Odds(Number),
    Label(Arc<str>),
}

#[derive(Debug)]
pub enum TableCell {
    Value(Value, Span),
    Dice(Expr),
    /// A sheet's cell that is wrong only if a look-up can reach it.
    Unreadable(Error),
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// The statement, or just its heading if it has a block.
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Declare { name: Span, changes: bool, value: Expr },
    Assign { name: Span, target: Expr, operator: Option<Arithmetic>, value: Expr },
    Discard(Expr),
    If { condition: Expr, then: Vec<Statement>, otherwise: Vec<Statement> },
    While { condition: Expr, body: Vec<Statement> },
    Repeat { count: Expr, body: Vec<Statement> },
    ForRange { name: Span, first: Expr, last: Expr, body: Vec<Statement> },
    ForEach { name: Span, list: Expr, body: Vec<Statement> },
    Return(Expr),
    Break,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Value),
    Name,
    List(Vec<Expr>),
    Range(Box<Expr>, Box<Expr>),
    /// `[item for x in list if condition]`.
    Comprehension(Box<Expr>, Vec<Clause>),
    Record(Vec<(Span, Expr)>),
    Dice(Box<Dice>),
    /// `-x` is `Sign(Subtract, x)`.
    Sign(Arithmetic, Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    In(Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Call(Span, Vec<Argument>),
    Index(Box<Expr>, Vec<Argument>),
    Field(Box<Expr>, Span),
}

#[derive(Debug)]
pub enum Clause {
    For(Span, Expr),
    If(Expr),
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Span>,
    pub value: Expr,
    /// Only the terms of a measure may have one.
    pub when: Option<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal => ordering.is_eq(),
            Self::NotEqual => ordering.is_ne(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    /// The same comparison with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::NotEqual => self,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }
}

#[derive(Debug)]
pub struct Dice {
    pub count: Option<Expr>,
    pub faces: Faces,
    pub reroll: Option<Reroll<Expr>>,
    pub explosion: Option<Explosion<Expr>>,
    /// `min2` and `max5`.
    pub least: Option<Expr>,
    pub most: Option<Expr>,
    pub selection: Option<Selection<Expr>>,
}

#[derive(Debug)]
pub enum Faces {
    Sides(Expr),
    Fudge,
    Listed(Vec<Expr>),
}

#[derive(Debug, Clone)]
pub struct Reroll<E> {
    pub until_clear: bool,
    pub comparison: Comparison,
    pub threshold: E,
}

impl<E> Reroll<E> {
    pub fn try_map<'a, T>(&'a self, map: impl FnOnce(&'a E) -> Result<T>) -> Result<Reroll<T>> {
        let Self { until_clear, comparison, .. } = *self;
        Ok(Reroll { until_clear, comparison, threshold: map(&self.threshold)? })
    }
}

#[derive(Debug, Clone)]
pub struct Explosion<E> {
    /// With `!!` extra rolls add to the die that exploded. With `!` each is a die of its own.
    pub compounds: bool,
    /// The faces that explode, unless it is the top one.
    pub faces: Option<(Comparison, E)>,
    /// How often each die may explode.
    pub limit: Option<E>,
}

impl<E> Explosion<E> {
    /// `map` is told whether it is given the limit.
    pub fn try_map<'a, T>(
        &'a self,
        mut map: impl FnMut(&'a E, bool) -> Result<T>,
    ) -> Result<Explosion<T>> {
        let faces = self.faces.as_ref().map(|(test, face)| map(face, false).map(|it| (*test, it)));
        let faces = faces.transpose()?;
        let limit = self.limit.as_ref().map(|limit| map(limit, true)).transpose()?;
        Ok(Explosion { compounds: self.compounds, faces, limit })
    }

    /// Whether a pool can end with more dice than it began with.
    pub fn adds_dice(explosion: &Option<Self>) -> bool {
        explosion.as_ref().is_some_and(|explosion| !explosion.compounds)
    }
}

/// Keep or drop some of the highest or lowest dice.
#[derive(Debug, Clone)]
pub struct Selection<E> {
    pub keep: bool,
    pub highest: bool,
    pub count: E,
}

impl<E> Selection<E> {
    pub fn try_map<'a, T>(&'a self, map: impl FnOnce(&'a E) -> Result<T>) -> Result<Selection<T>> {
        Ok(Selection { keep: self.keep, highest: self.highest, count: map(&self.count)? })
    }
}
