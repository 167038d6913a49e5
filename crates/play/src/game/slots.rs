//! The slots of the trial that is being followed.
//!
//! They are held as codes, so that a state is quick to take up and to put away. Plain arithmetic on
//! small whole numbers is done on the codes. For all else the tracer is given the values that it reads.

use oddsmith_language::rule::code::{Expr, ExprKind, Operator, Slot};
use oddsmith_language::trace::Trial;
use oddsmith_model::Value;

use super::states::{Code, States, UNCODED, small, small_code, truth_code, whole_code};

pub struct Slots<'a> {
    /// The value of a slot that is `UNCODED` is in the trial.
    pub codes: Vec<Code>,
    trial: Trial<'a>,
}

impl<'a> Slots<'a> {
    pub fn new(mut trial: Trial<'a>, count: usize) -> Self {
        trial.slots_mut().resize(count, None);
        Self { codes: vec![UNCODED; count], trial }
    }

    /// The tracer, which may then read or change these slots.
    pub fn tracer(&mut self, slots: &[Slot], states: &States) -> &mut Trial<'a> {
        for slot in slots.iter().filter(|slot| self.codes[slot.0] != UNCODED) {
            self.trial.slots_mut()[slot.0] = states.value(self.codes[slot.0]);
        }
        &mut self.trial
    }

    pub fn set(&mut self, slot: Slot, value: &Value) {
        self.codes[slot.0] = small_code(value).unwrap_or_else(|| {
            self.trial.slots_mut()[slot.0] = Some(value.clone());
            UNCODED
        });
    }

    pub fn code(
        &mut self,
        slot: Slot,
        is_unordered: impl FnOnce() -> bool,
        states: &mut States,
    ) -> Code {
        match self.codes[slot.0] {
            UNCODED => states.code(self.trial.slots_mut()[slot.0].as_ref(), is_unordered()),
            code => code,
        }
    }

    pub fn number(&mut self, slot: Slot, states: &States) -> f64 {
        small(self.codes[slot.0]).map(|whole| whole as f64).unwrap_or_else(|| {
            let value = self.tracer(&[slot], states).slots_mut()[slot.0].as_ref();
            value.and_then(Value::as_number).map_or(0.0, |number| number.to_f64())
        })
    }

    /// Nothing, unless every value on the way is a truth or a small whole number.
    pub fn quickly(&self, expr: &Expr) -> Option<Code> {
        let whole = |expr: &Expr| match &expr.kind {
            ExprKind::Read(slot) => small(self.codes[slot.0]),
            _ => small(self.quickly(expr)?),
        };
        match &expr.kind {
            ExprKind::Constant(value) => small_code(value),
            ExprKind::Read(slot) => Some(self.codes[slot.0]).filter(|code| small(*code).is_some()),
            ExprKind::Not(x) => Some(truth_code(whole(x)? == 0)),
            ExprKind::And(a, b) => Some(truth_code(whole(a)? != 0 && whole(b)? != 0)),
            ExprKind::Or(a, b) => Some(truth_code(whole(a)? != 0 || whole(b)? != 0)),
            ExprKind::If(test, then, otherwise) => {
                self.quickly(if whole(test)? != 0 { then } else { otherwise })
            }
            ExprKind::Compare(comparison, a, b) => {
                Some(truth_code(comparison.holds(whole(a)?.cmp(&whole(b)?))))
            }
            ExprKind::Arithmetic(operator, a, b) => {
                whole_code(match (operator, whole(a)?, whole(b)?) {
                    (Operator::Add, a, b) => a + b,
                    (Operator::Subtract, a, b) => a - b,
                    (Operator::Multiply, a, b) => a * b,
                    _ => return None,
                })
            }
            _ => None,
        }
    }
}
