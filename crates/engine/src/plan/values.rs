//! The values of a rule while it is planned: exact numbers, records and lists.

use std::rc::Rc;
use std::sync::Arc;

use super::builder::Int;
use super::steps::{Operand, Shown};
use oddsmith_model::{Number, Value};

/// `int / scale`. Truths and labels have a `scale` of 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scaled {
    pub int: Int,
    pub scale: i64,
}

/// `top / bottom`, where the bottom may vary and is above 0.
#[derive(Clone, Copy)]
pub struct Fraction {
    pub top: Int,
    pub bottom: Int,
}

impl Scaled {
    pub const ZERO: Self = Self::whole(Int::ZERO);

    pub const fn whole(int: Int) -> Self {
        Self { int, scale: 1 }
    }

    pub fn constant(number: Number) -> Self {
        Self { int: Int::constant(number.numerator()), scale: number.denominator() }
    }

    pub fn fixed(self) -> Option<Number> {
        Number::ratio(self.int.fixed()?.into(), self.scale.into())
    }

    pub fn lowest(self) -> Self {
        Self { int: Int::constant(self.int.range.low), ..self }
    }

    pub fn highest(self) -> Self {
        Self { int: Int::constant(self.int.range.high), ..self }
    }

    pub fn shown(self) -> Shown {
        Shown::Ratio(self.int.operand, Operand::Const(self.scale))
    }

    pub fn as_fraction(self) -> Fraction {
        Fraction { top: self.int, bottom: Int::constant(self.scale) }
    }
}

/// A value of the rule while it is planned, in terms of registers and constants. The number 0 also
/// serves as an empty list or record, which is what a field is where a record lacks it.
#[derive(Debug, Clone)]
pub enum Symbolic {
    Scalar(Scaled),
    Record(Rc<Fields>),
    List(Rc<List>),
    Runs(Rc<Runs>),
}

#[derive(Debug, Clone)]
pub struct Fields {
    pub fields: Vec<(Arc<str>, Symbolic)>,
    /// The constant records that it is one of, as a dealt card is.
    pub among: Option<Rc<[Symbolic]>>,
}

/// A list item by item. Those at and past `len` are junk.
#[derive(Debug, Clone)]
pub struct List {
    pub len: Int,
    pub items: Vec<Symbolic>,
    pub sorted: Option<Sorted>,
}

/// What the solver's plans know of a list that is sorted, highest first.
#[derive(Debug, Clone)]
pub struct Sorted {
    /// The same items in a form that is cheaper to read in no order.
    pub unordered: Option<Symbolic>,
}

/// A list in run-length encoding, in which a deck is a count for each kind of card.
#[derive(Debug, Clone)]
pub struct Runs {
    pub len: Int,
    pub runs: Vec<Run>,
}

/// The item is junk where the count is 0.
#[derive(Debug, Clone)]
pub struct Run {
    pub item: Symbolic,
    pub count: Int,
}

impl Symbolic {
    pub const NOTHING: Self = Self::Scalar(Scaled::ZERO);

    pub fn whole(int: Int) -> Self {
        Self::Scalar(Scaled::whole(int))
    }

    pub fn record(fields: Vec<(Arc<str>, Symbolic)>) -> Self {
        Self::Record(Fields { fields, among: None }.into())
    }

    pub fn list_of(len: Int, items: Vec<Symbolic>) -> Self {
        Self::List(List { len, items, sorted: None }.into())
    }

    pub fn sorted_of(len: Int, items: Vec<Scaled>, unordered: Option<Self>) -> Self {
        let items = items.into_iter().map(Self::Scalar).collect();
        Self::List(List { len, items, sorted: Some(Sorted { unordered }) }.into())
    }

    pub fn as_sorted(&self) -> Option<&Sorted> {
        if let Self::List(list) = self { list.sorted.as_ref() } else { None }
    }

    /// For a reader that has no use for the order.
    pub fn unordered(&self) -> Self {
        self.as_sorted().and_then(|sorted| sorted.unordered.as_ref()).unwrap_or(self).clone()
    }

    pub fn numbers_of(len: Int, items: impl IntoIterator<Item = Scaled>) -> Self {
        Self::list_of(len, items.into_iter().map(Self::Scalar).collect())
    }

    /// A list that has all of these items in every trial.
    pub fn full_list(items: Vec<Symbolic>) -> Self {
        Self::list_of(Int::constant(items.len() as i64), items)
    }

    pub fn runs_of(len: Int, mut runs: Vec<Run>) -> Self {
        runs.retain(|run| run.count.range.high > 0);
        match runs.iter().all(|run| run.count == Int::ONE) {
            true => Self::full_list(runs.into_iter().map(|run| run.item).collect()),
            false => Self::Runs(Runs { len, runs }.into()),
        }
    }

    /// The number that it is. Anything else gives 0, as it does in the interpreter.
    pub fn scalar(&self) -> Scaled {
        if let Self::Scalar(scalar) = self { *scalar } else { Scaled::ZERO }
    }

    pub fn len(&self) -> Int {
        match self {
            Self::List(list) => list.len,
            Self::Runs(runs) => runs.len,
            _ => Int::ZERO,
        }
    }

    pub fn is_runs(&self) -> bool {
        matches!(self, Self::Runs(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_) | Self::Runs(_))
    }

    /// Those of a list that is held item by item.
    pub fn items(&self) -> &[Symbolic] {
        if let Self::List(list) = self { &list.items } else { &[] }
    }

    pub fn numbers(&self) -> Vec<Scaled> {
        self.items().iter().map(Self::scalar).collect()
    }

    pub fn fields(&self) -> &[(Arc<str>, Symbolic)] {
        if let Self::Record(record) = self { &record.fields } else { &[] }
    }

    pub fn field(&self, name: &str) -> Self {
        self.fields()
            .iter()
            .find(|(own, _)| **own == *name)
            .map_or(Self::NOTHING, |it| it.1.clone())
    }

    /// If it is a constant: what it has in common with all that are equal to it, and no others.
    pub fn kind(&self) -> Option<Value> {
        let nothing = Value::whole(0);
        Some(match self {
            Self::Scalar(scalar) => Value::Number(scalar.fixed()?),
            Self::Record(record) => {
                let kind = |(name, field): &(Arc<str>, Self)| Some((name.clone(), field.kind()?));
                let mut fields: Vec<_> = record.fields.iter().map(kind).collect::<Option<_>>()?;
                fields.retain(|(_, kind)| *kind != nothing);
                fields.sort();
                if fields.is_empty() { nothing } else { Value::Record(fields.into()) }
            }
            _ if self.len() == Int::ZERO => nothing,
            Self::List(list) => {
                let items = list.items.iter().take(list.len.fixed()? as usize);
                Value::List(items.map(Self::kind).collect::<Option<_>>()?)
            }
            Self::Runs(_) => return None,
        })
    }

    /// A value of the same shape, with each of its numbers, lengths and counts exchanged.
    pub fn map_numbers(&self, map: &mut impl FnMut(Scaled) -> Scaled) -> Self {
        match self {
            Self::Scalar(scalar) => Self::Scalar(map(*scalar)),
            Self::Record(record) => {
                let fields =
                    record.fields.iter().map(|(name, it)| (name.clone(), it.map_numbers(map)));
                Self::Record(
                    Fields { fields: fields.collect(), among: record.among.clone() }.into(),
                )
            }
            Self::List(list) => {
                let len = map(Scaled::whole(list.len)).int;
                let items = list.items.iter().map(|item| item.map_numbers(map)).collect();
                let sorted = list.sorted.as_ref().map(|sorted| Sorted {
                    unordered: sorted.unordered.as_ref().map(|it| it.map_numbers(map)),
                });
                Self::List(List { len, items, sorted }.into())
            }
            Self::Runs(all) => {
                let len = map(Scaled::whole(all.len)).int;
                let run = |run: &Run| Run {
                    item: run.item.map_numbers(map),
                    count: map(Scaled::whole(run.count)).int,
                };
                Self::Runs(Runs { len, runs: all.runs.iter().map(run).collect() }.into())
            }
        }
    }

    /// How many items and fields it holds at all depths. The count stops soon after `most`.
    pub fn parts_up_to(&self, most: usize) -> usize {
        let add = |total: usize, (part, copies): (&Self, i64)| match most.checked_sub(total) {
            Some(left) => {
                total.saturating_add((1 + part.parts_up_to(left)).saturating_mul(copies as usize))
            }
            None => total,
        };
        match self {
            Self::Scalar(_) => 0,
            Self::Record(record) => record.fields.iter().map(|(_, field)| (field, 1)).fold(0, add),
            Self::List(list) => list.items.iter().map(|item| (item, 1)).fold(0, add),
            Self::Runs(all) => {
                all.runs.iter().map(|run| (&run.item, run.count.range.low.max(1))).fold(0, add)
            }
        }
    }

    pub fn all_numbers(&self) -> Vec<Scaled> {
        let mut numbers = Vec::new();
        self.map_numbers(&mut |number| {
            numbers.push(number);
            number
        });
        numbers
    }
}
