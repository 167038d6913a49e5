//! One cell of a rule as steps and jumps, which can be taken up at any roll or choice.

mod constants;
mod lower;
mod needs;
mod slice;

use oddsmith_language::rule::code::{Expr, Place, Slot, StreamKey};
use oddsmith_language::rule::{Aim, Fault, Rule};
use oddsmith_language::trace::{SeededDice, Trial};
use oddsmith_model::{Chooser, Number, Span, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code;

pub struct Flow {
    pub steps: Vec<Step>,
    /// The open choices, in the order of the text.
    pub sites: Vec<Site>,
    pub slots: usize,
    pub aim: Aim,
    pub labels: FxHashMap<Slot, Label>,
    /// For each output that only some trials record, the slot of its condition.
    pub conditions: FxHashMap<Slot, Slot>,
    unordered: FxHashSet<Slot>,
}

pub struct Step {
    pub action: Action,
    pub span: Span,
    /// The branch that decides whether it is taken.
    within: Option<usize>,
    /// The slots that make up the state before it.
    pub needed: Vec<Slot>,
    /// The slots that only add to the aim from here on, each with what a unit is worth to the player.
    pub weighted: Vec<(Slot, f64)>,
    pub reads: Vec<Slot>,
    /// About the time that it takes, in expressions.
    pub cost: u64,
}

/// No expression in these has an effect, but for the roll itself.
pub enum Action {
    Skip,
    Set(Place, Expr),
    Unset(Slot),
    /// Finds the cell that a look-up selects.
    Locate(Slot, Expr),
    Roll {
        slot: Slot,
        source: Expr,
        is_unordered: bool,
    },
    Choose {
        slot: Slot,
        options: Expr,
        by: Chooser,
    },
    /// Goes on if the condition holds. Both ways meet again at `end`.
    Branch {
        condition: Expr,
        otherwise: usize,
        end: usize,
    },
    Jump(usize),
    Ensure {
        condition: Expr,
        fault: Fault,
        shown: Vec<Expr>,
    },
    End,
}

pub struct Site {
    pub step: usize,
    pub key: StreamKey,
    pub by: Chooser,
    pub span: Span,
    /// The name that is given to what is chosen.
    pub name: Option<String>,
    /// The calls that lead to it, the outermost first.
    pub calls: Vec<Span>,
}

/// What a slot is called in a message or a policy.
pub struct Label {
    pub text: String,
    /// Whether the rule itself calls it so.
    pub is_name: bool,
    pub line: usize,
}

impl Flow {
    /// `rule` has the aim as its one output.
    pub fn of(rule: &Rule, aim: &Aim, cell: &[Value]) -> Self {
        let mut unused = SeededDice::new(0, 0);
        let mut flow = lower::lower(rule, aim, Trial::new(rule, cell, &mut unused));
        let aimed = rule.outputs[0].slot;
        slice::keep_what_bears_on(&mut flow.steps, aimed);
        let sign = flow.sign();
        needs::find(&mut flow.steps, (aimed, sign));
        flow
    }

    /// What turns the aim into something that the player maximises, and back.
    pub fn sign(&self) -> Number {
        Number::whole(if self.aim.maximises { 1 } else { -1 })
    }

    pub fn is_unordered(&self, slot: Slot) -> bool {
        self.unordered.contains(&slot)
    }
}

impl Action {
    fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Set(place, value) => place.indices().chain([value]).collect(),
            Self::Locate(_, expr)
            | Self::Roll { source: expr, .. }
            | Self::Choose { options: expr, .. }
            | Self::Branch { condition: expr, .. } => vec![expr],
            Self::Ensure { condition, shown, .. } => shown.iter().chain([condition]).collect(),
            Self::Skip | Self::Unset(_) | Self::Jump(_) | Self::End => Vec::new(),
        }
    }

    fn reads(&self) -> Vec<Slot> {
        let changed = match self {
            Self::Set(place, _) if !place.path.is_empty() => Some(place.slot),
            _ => None,
        };
        self.exprs().into_iter().flat_map(code::reads).chain(changed).collect()
    }

    fn writes(&self) -> Vec<Slot> {
        match self {
            Self::Set(Place { slot, .. }, _)
            | Self::Unset(slot)
            | Self::Locate(slot, _)
            | Self::Choose { slot, .. } => vec![*slot],
            Self::Roll { slot, source, .. } => {
                code::deck(source).map(|deck| deck.slot).into_iter().chain([*slot]).collect()
            }
            _ => Vec::new(),
        }
    }
}
