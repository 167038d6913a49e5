//! Why the solver gave up, or must start again.

use oddsmith_model::Error;

use crate::plan::Reg;

#[derive(Debug)]
pub enum Stop {
    /// Some trial, however rare, goes wrong.
    Fault(Error),
    OverBudget(Box<Overrun>),
    /// What was tried for the sake of a fraction gives none, or costs too much.
    NoFraction,
    /// Floats have too little range for a loop.
    Underflow,
    /// A shuffle is not read as the plan guessed.
    OutOfTurn,
    /// A loop runs longer than the plan guessed. `overrun` is for the case that it can guess no longer.
    LongLoop {
        mark: u64,
        overrun: Box<Overrun>,
    },
}

/// What is known of where the budget went.
#[derive(Debug, Default)]
pub struct Overrun {
    pub remark: Option<String>,
    /// A result of the step that was being taken.
    pub at: Option<Reg>,
    /// The registers that were being followed together, each with its number of values.
    pub crowd: Vec<(Reg, usize)>,
    /// A loop's counter has too many values to list them all.
    pub has_long_tail: bool,
    pub may_never_end: bool,
    /// No other way of going about it would help.
    pub is_hopeless: bool,
}

impl Stop {
    pub fn over_budget() -> Self {
        Self::OverBudget(Box::default())
    }

    pub fn because(remark: String) -> Self {
        Self::OverBudget(Overrun { remark: Some(remark), ..Overrun::default() }.into())
    }

    pub fn is_at_any_depth(&self) -> bool {
        matches!(self, Self::OverBudget(overrun) if overrun.has_long_tail || overrun.is_hopeless)
    }

    /// Adds to what is known of an overrun.
    pub fn noting(mut self, note: impl FnOnce(&mut Overrun)) -> Self {
        if let Self::OverBudget(overrun) | Self::LongLoop { overrun, .. } = &mut self {
            note(overrun);
        }
        self
    }

    /// Blames these columns, unless others are blamed already.
    pub fn among<'c>(self, columns: impl IntoIterator<Item = &'c (Reg, Vec<i64>)>) -> Self {
        let counted = |(reg, column): &(Reg, Vec<i64>)| {
            (*reg, column.iter().collect::<rustc_hash::FxHashSet<_>>().len())
        };
        self.noting(|overrun| {
            if overrun.crowd.is_empty() {
                overrun.crowd.extend(columns.into_iter().map(counted));
            }
        })
    }
}
