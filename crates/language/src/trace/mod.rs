//! The plain interpreter: one trial at a time, on exact numbers, with no cleverness.
//!
//! It reads the checked rule, not the plan, so that testing the fast engines against it tests the
//! planner too. It also decides `require`, and keeps the journal that `explain` prints.

mod building;
mod choices;
mod dice;
mod expression;
mod journal;
mod lists;
pub mod partial;
mod places;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::rule::code::{Expr, SPARE_SLOTS, Slot, Statement, StatementKind, StreamKey};
use crate::rule::{Fault, Output, Requirement, Rule};
pub use expression::essence;
pub use journal::{Entry, told};
use journal::{Journal, is_worth_telling, yes_or_no};
use oddsmith_model::{Number, Result, Span, Value, limits};

/// Where a trial's luck comes from.
pub trait Chance {
    /// A number from 1 to `sides`, each equally likely.
    fn face(&mut self, sides: u64) -> u64;

    fn happens(&mut self, hits: u64, of: u64) -> bool {
        self.face(of) <= hits
    }
}

/// The dice of one numbered trial.
pub struct SeededDice(Xoshiro256PlusPlus);

impl SeededDice {
    pub fn new(seed: u64, trial: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(StreamKey(seed).numbered(trial).0))
    }
}

impl Chance for SeededDice {
    fn face(&mut self, sides: u64) -> u64 {
        // Rejection sampling: words past the last whole multiple of `sides` would favour low faces.
        let fair_below = u64::MAX - u64::MAX % sides;
        loop {
            let word = self.0.next_u64();
            if word < fair_below {
                return word % sides + 1;
            }
        }
    }
}

pub struct Trial<'a> {
    rule: &'a Rule,
    cell: &'a [Value],
    chance: &'a mut dyn Chance,
    slots: Vec<Option<Value>>,
    passes: u64,
    missed_an_output: bool,
    /// The parameters of the tables' cells that it has looked up.
    cells_read: Vec<usize>,
    journal: Option<Journal>,
}

/// The first requirement that a cell breaks.
pub fn unmet_requirement<'a>(rule: &'a Rule, cell: &[Value]) -> Result<Option<&'a Requirement>> {
    if rule.requirements.is_empty() {
        return Ok(None);
    }
    let mut unused = SeededDice::new(0, 0);
    let mut trial = Trial::new(rule, cell, &mut unused);
    for requirement in &rule.requirements {
        if !trial.holds(&requirement.condition)? {
            return Ok(Some(requirement));
        }
    }
    Ok(None)
}

/// The parameters of the tables' cells that the requirements look up, until one is not met.
pub fn cells_required(rule: &Rule, cell: &[Value]) -> Vec<usize> {
    let mut unused = SeededDice::new(0, 0);
    let mut trial = Trial::new(rule, cell, &mut unused);
    _ = rule.requirements.iter().all(|it| trial.holds(&it.condition).unwrap_or(false));
    trial.cells_read
}

impl<'a> Trial<'a> {
    pub fn new(rule: &'a Rule, cell: &'a [Value], chance: &'a mut dyn Chance) -> Self {
        Self {
            rule,
            cell,
            chance,
            slots: vec![None; rule.slots],
            passes: 0,
            missed_an_output: false,
            cells_read: Vec::new(),
            journal: None,
        }
    }

    pub fn with_journal(self) -> Self {
        Self { journal: Some(Journal::default()), ..self }
    }

    pub fn run(&mut self) -> Result<()> {
        self.statements(&self.rule.body)
    }

    /// What the finished trial recorded for an output, if anything.
    pub fn output(&self, output: &Output) -> Option<Value> {
        self.slots[output.slot.0].clone().map(|value| match value {
            Value::List(items) => Value::Outcome { items },
            other => other,
        })
    }

    /// Whether an output was read that the trial did not record.
    pub fn missed_an_output(&self) -> bool {
        self.missed_an_output
    }

    pub fn passes(&self) -> u64 {
        self.passes
    }

    /// For a caller that takes the trial up halfway, as the search for best play does.
    pub fn slots_mut(&mut self) -> &mut Vec<Option<Value>> {
        &mut self.slots
    }

    pub fn forget_passes(&mut self) {
        self.passes = 0;
    }

    pub fn take_journal(&mut self) -> Vec<Entry> {
        self.journal.take().map(|journal| journal.entries).unwrap_or_default()
    }

    /// Whether a condition on the finished trial holds.
    pub fn meets(&mut self, condition: &Expr) -> Result<bool> {
        self.slots.resize(self.rule.slots + SPARE_SLOTS, None);
        self.holds(condition)
    }

    pub fn holds(&mut self, condition: &Expr) -> Result<bool> {
        Ok(self.value(condition)? == Value::Truth(true))
    }

    fn note(&mut self, span: &Span, text: impl FnOnce() -> String) {
        if let Some(journal) = &mut self.journal {
            journal.add(span, text());
        }
    }

    /// Notes the text at `span`, followed by what came of it.
    fn quote(&mut self, span: &Span, outcome: impl FnOnce() -> String) {
        self.note(span, || span.one_line() + &outcome());
    }

    fn indented<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.journal.iter_mut().for_each(|journal| journal.depth += 1);
        let result = run(self);
        self.journal.iter_mut().for_each(|journal| journal.depth -= 1);
        result
    }

    pub fn count_pass(&mut self, span: &Span) -> Result<()> {
        self.passes += 1;
        if self.passes > limits::PASSES {
            Err(Fault::TooManyPasses.error(span, &[]))
        } else {
            Ok(())
        }
    }

    fn statements(&mut self, statements: &[Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) -> Result<()> {
        match kind {
            StatementKind::Declare { slot, name, value, when } => {
                let recorded = when.is_none_or(|when| self.is_set(when));
                let value = recorded.then(|| self.value(value)).transpose()?;
                if let (Some(name), Some(value)) =
                    (name, value.as_ref().filter(|it| is_worth_telling(it)))
                {
                    self.note(span, || format!("{} = {}", name.text(), told(value)));
                }
                self.slots[slot.0] = value;
            }
            StatementKind::Assign { place, value } => {
                let value = self.value(value)?;
                self.write(place, value, span)?;
                self.tell_change(place, span)?;
            }
            StatementKind::Leave(flags) => {
                flags.iter().for_each(|flag| self.slots[flag.0] = Some(Value::Truth(true)));
                self.quote(span, String::new);
            }
            StatementKind::Unless { left, body } => {
                if !self.is_set(*left) {
                    self.statements(body)?;
                }
            }
            StatementKind::If { condition, then, otherwise } => {
                let holds = self.holds(condition)?;
                self.quote(span, || format!(": {}", yes_or_no(holds)));
                self.indented(|trial| trial.statements(if holds { then } else { otherwise }))?;
            }
            StatementKind::While { condition, body } => {
                self.passes_of(span, body, |trial, _| trial.holds(condition))?
            }
            StatementKind::For { counter, name, first, last, until, body } => {
                let (first, last) = (self.whole(first)?, self.whole(last)?);
                self.passes_of(span, body, |trial, done| {
                    let is_left = until.is_some_and(|until| trial.is_set(until));
                    let Some(value) =
                        first.checked_add(done).filter(|value| *value <= last && !is_left)
                    else {
                        return Ok(false);
                    };
                    if let Some(counter) = counter {
                        trial.slots[counter.0] = Some(Value::whole(value));
                    }
                    if let Some(name) = name {
                        trial.note(span, || format!("{} = {value}", name.text()));
                    }
                    Ok(true)
                })?;
            }
            StatementKind::Ensure { condition, fault, shown } => {
                self.ensure(condition, fault, shown, span)?
            }
        }
        Ok(())
    }

    /// Fails with the fault, which shows these values, unless the condition holds.
    pub fn ensure(
        &mut self,
        condition: &Expr,
        fault: &Fault,
        shown: &[Expr],
        span: &Span,
    ) -> Result<()> {
        if self.holds(condition)? {
            return Ok(());
        }
        let shown: Vec<Value> = shown.iter().map(|expr| self.value(expr)).collect::<Result<_>>()?;
        Err(fault.error(span, &shown))
    }

    /// Runs a loop while `goes_on`, which is told how many passes are done.
    fn passes_of(
        &mut self,
        span: &Span,
        body: &[Statement],
        goes_on: impl Fn(&mut Self, i64) -> Result<bool>,
    ) -> Result<()> {
        let mut folding = journal::Folding::default();
        for done in 0.. {
            let start = self.journal.as_ref().map_or(0, |journal| journal.entries.len());
            if !self.indented(|trial| goes_on(trial, done))? {
                self.quote(span, || format!(": ends after {done} {}", journal::passes(done)));
                break;
            }
            self.count_pass(span)?;
            self.indented(|trial| trial.statements(body))?;
            if let Some(journal) = &mut self.journal {
                journal.close_pass(&mut folding, span, start, done + 1);
            }
        }
        Ok(())
    }

    fn is_set(&self, flag: Slot) -> bool {
        self.slots[flag.0] == Some(Value::Truth(true))
    }

    fn read(&mut self, slot: Slot) -> Result<Value> {
        match &self.slots[slot.0] {
            Some(value) => Ok(value.clone()),
            // Requirements are decided without a trial, so their constants are worked out on demand.
            None => {
                let value = self.value(&self.rule.constants[&slot])?;
                self.slots[slot.0] = Some(value.clone());
                Ok(value)
            }
        }
    }

    fn number(&mut self, expr: &Expr) -> Result<Number> {
        self.value(expr).map(|value| numeric(&value))
    }

    fn whole(&mut self, expr: &Expr) -> Result<i64> {
        self.number(expr).map(Number::numerator)
    }
}

/// The checker has made sure that only numbers and truths get here.
fn numeric(value: &Value) -> Number {
    value.as_number().unwrap_or(Number::ZERO)
}
