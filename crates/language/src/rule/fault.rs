//! What can go wrong in a trial. Every engine reports it in these words.

use std::sync::Arc;

use oddsmith_model::words::thousands;
use oddsmith_model::{Error, ErrorCode, Span, Value, limits};

#[derive(Debug, Clone, PartialEq)]
pub enum Fault {
    Overflow,
    DivisionByZero,
    DiceCount,
    Sides,
    KeepCount,
    RepeatCount,
    NotWhole,
    Index,
    EmptyList,
    ListTooLong,
    TooManyItems,
    TooManyParts,
    /// No mistake: a shuffle that was planned to be read from top to bottom is not.
    ReadOutOfTurn,
    TooLongToRecord,
    Copies,
    TakeCount,
    Slice,
    EmptyDeck,
    NoFaces,
    ExplosionLimit,
    NotInList,
    DrawCount,
    Weights,
    Chance,
    ClampOrder,
    NoKey {
        table: Arc<str>,
        side: &'static str,
    },
    NotRecorded,
    OutsideDomain {
        param: Arc<str>,
        domain: Arc<str>,
        labels: bool,
    },
    Unmet {
        reason: Arc<str>,
    },
    TooManyPasses,
    StuckLoop,
    NoOptions,
    NoSuchOption,
    /// A mistake of the caller, who must have the choices decided first.
    Undecided,
}

impl Fault {
    /// Whether a list has outgrown the room that an engine has for it.
    pub fn is_about_room(&self) -> bool {
        matches!(self, Self::ListTooLong | Self::TooManyItems | Self::TooLongToRecord)
    }

    /// `shown` holds the values at fault, as many as the message quotes.
    pub fn error(&self, span: &Span, shown: &[Value]) -> Error {
        let [a, b, c] =
            [0, 1, 2].map(|index| shown.get(index).map(Value::to_string).unwrap_or_default());
        let whole_up_to =
            |low, high| format!("it must be a whole number from {low} to {}", thousands(high));
        let (message, help): (String, String) = match self {
            Self::Overflow => (
                "this number grew too large, or too finely divided, to hold exactly".into(),
                "numbers hold about 18 digits; cap it with `min`, or `round` it".into(),
            ),
            Self::DivisionByZero => ("this divides by zero".into(), "test the divisor with `if` first".into()),
            Self::DiceCount => (format!("cannot roll {a} dice"), whole_up_to(0, limits::DICE)),
            Self::Sides => (format!("a die cannot have {a} sides"), whole_up_to(1, limits::SIDES)),
            Self::KeepCount => (format!("cannot keep or drop {a} dice"), whole_up_to(0, limits::DICE)),
            Self::RepeatCount => (format!("cannot repeat {a} times"), "it must be a whole number, 0 or more".into()),
            Self::NotWhole => (format!("this must be a whole number, but is {a}"), "use `floor`, `ceil` or `round`".into()),
            Self::Index => (
                format!("there is no item {a} in a list of length {b}"),
                "items count from 1; compare with `len(...)` first".into(),
            ),
            Self::EmptyList => ("this list is empty".into(), "test `len(...) > 0` first".into()),
            Self::ListTooLong => (
                format!("this list would hold more than {} items", limits::LIST_LENGTH),
                "keep fewer, or use `count` or a total; a longer list needs few different items, and no use of their order".into(),
            ),
            Self::TooManyItems => (
                format!("this list would hold more than {} items", thousands(limits::LIST_ITEMS)),
                "stop it from growing, or keep a count or a total in its place".into(),
            ),
            Self::ReadOutOfTurn => ("this goes back to an earlier card".into(), "take cards with `deal`".into()),
            Self::TooManyParts => (
                format!("with all that is inside it, this would hold more than {} items and fields", thousands(limits::VALUE_PARTS)),
                "use shorter lists inside records, or keep counts in their place".into(),
            ),
            Self::TooLongToRecord => (
                "this list has too many or too large items to be an output".into(),
                "record a part of it, such as `highest(3, list)`, or its `sum` or `count`".into(),
            ),
            Self::Copies => (format!("cannot repeat a list {a} times"), whole_up_to(0, limits::LIST_ITEMS as i64)),
            Self::TakeCount => (format!("cannot take {a} items"), "it must be a whole number, 0 or more".into()),
            Self::Slice => (
                format!("there are no items {a} to {b} in a list of length {c}"),
                "items count from 1; cap the end with `min` and `len`".into(),
            ),
            Self::EmptyDeck => (
                format!("cannot deal {a} from a deck that has {b} left"),
                "test `len(...)` first and refill the deck, or cap the number with `min` and `len`".into(),
            ),
            Self::NoFaces => ("this die has no faces".into(), "give its list at least one item".into()),
            Self::ExplosionLimit => (format!("a die cannot explode {a} times"), whole_up_to(0, limits::DICE)),
            Self::NotInList => ("this value is not in the list".into(), "test `x in list` first".into()),
            Self::DrawCount => (format!("cannot draw {a} from a list of length {b}"), "cap the number with `min` and `len`".into()),
            Self::Weights => (
                "these weights give nothing to pick".into(),
                "none may be negative, and one must be above 0".into(),
            ),
            Self::Chance => (format!("{a} is not a chance"), "it must lie from 0 to 1, as `25%` does; `clamp` can hold it there".into()),
            Self::ClampOrder => (format!("the low end {a} is above the high end {b}"), "write `clamp(x, low, high)`".into()),
            Self::NoKey { table, side } => (
                format!("the table `{table}` has no {side} for `{a}`"),
                format!("add that {side}, or open the ends with keys such as `<=1` and `6+`"),
            ),
            Self::NotRecorded => (
                format!("`{}` is read in a trial that did not record it", span.one_line()),
                "test its `when` condition first, with `and` or `if`".into(),
            ),
            Self::OutsideDomain { param, domain, .. } => (format!("`{param}` cannot be {a}"), format!("it takes {domain}")),
            Self::Unmet { reason } => (
                format!("a call breaks this requirement: {reason}"),
                "give the call values that meet it".into(),
            ),
            Self::NoOptions => (
                "there is nothing to choose from, as this list is empty".into(),
                "test `len(...) > 0` first, or add an option that is always open, such as passing".into(),
            ),
            Self::NoSuchOption => (
                "this habit is not among the options".into(),
                "make it give one of the list's items in every situation".into(),
            ),
            Self::Undecided => ("a choice cannot be made here".into(), "make it in the rule, and record it with `output`".into()),
            Self::StuckLoop => (
                "this loop never ends, as nothing in it changes its condition".into(),
                "change a `var` of the condition inside the loop, or roll the dice in the condition itself".into(),
            ),
            Self::TooManyPasses => (
                format!("this loop had not ended after {} passes in one trial", thousands(limits::PASSES)),
                "make sure that it can end, or cap it with a counter; explosions and rerolls are loops too".into(),
            ),
        };
        let error = Error::at(span, message).help(help);
        match self {
            _ if *self == Self::Overflow || self.is_about_room() => {
                error.coded(ErrorCode::OverCapacity)
            }
            _ => error,
        }
    }
}
