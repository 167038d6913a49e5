//! Whether a requirement can still be met while some parameters are open: interval arithmetic.

use rustc_hash::FxHashMap;

use super::{SeededDice, Trial};
use crate::rule::Rule;
use crate::rule::code::{Comparison, Expr, ExprKind, Lookup, Operator, StatementKind};
use oddsmith_model::{Number, Value};

/// The least and the most that a number can be. A truth is 0 or 1.
pub type Ends = (Number, Number);

/// How much is known of a parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Made,
    Open(Option<Ends>),
}

/// `false` only if some requirement fails whatever the open parameters are.
pub fn may_be_allowed(rule: &Rule, cell: &[Value], choices: &[Choice]) -> bool {
    let mut unused = SeededDice::new(0, 0);
    let trial = Trial::new(rule, cell, &mut unused);
    let mut partial = Partial { trial, choices, slots: FxHashMap::default() };
    rule.requirements.iter().all(|requirement| partial.truth(&requirement.condition).1)
}

struct Partial<'a> {
    trial: Trial<'a>,
    choices: &'a [Choice],
    /// The rule's `let`s that have been read, and the arguments and `let`s of the calls around.
    slots: FxHashMap<usize, Option<Ends>>,
}

impl Partial<'_> {
    /// Whether it must hold, and whether it may.
    fn truth(&mut self, expr: &Expr) -> (bool, bool) {
        self.ends(expr)
            .map_or((false, true), |(low, high)| (low > Number::ZERO, high > Number::ZERO))
    }

    fn ends(&mut self, expr: &Expr) -> Option<Ends> {
        if self.is_settled(expr) {
            return self.trial.value(expr).ok()?.as_number().map(|number| (number, number));
        }
        let (must, may) = match &expr.kind {
            ExprKind::Not(x) => {
                let (must, may) = self.truth(x);
                (!may, !must)
            }
            ExprKind::And(a, b) => {
                let (a, b) = (self.truth(a), self.truth(b));
                (a.0 && b.0, a.1 && b.1)
            }
            ExprKind::Or(a, b) => {
                let (a, b) = (self.truth(a), self.truth(b));
                (a.0 || b.0, a.1 || b.1)
            }
            ExprKind::Compare(comparison, a, b) => {
                compared(*comparison, self.ends(a)?, self.ends(b)?)
            }
            _ => return self.number(expr),
        };
        Some((Number::whole(must.into()), Number::whole(may.into())))
    }

    fn number(&mut self, expr: &Expr) -> Option<Ends> {
        match &expr.kind {
            ExprKind::Param(index) if let Choice::Open(ends) = self.choices[*index] => ends,
            ExprKind::Lookup(lookup) => {
                let mut cells = self.trial.rule.cell_params.within(&lookup.table);
                let (_, param) = cells.find(|(index, _)| lookup.reaches(*index))?;
                let is_one_cell = lookup.reach.iter().all(|keys| keys.len() == 1);
                match self.choices[param] {
                    Choice::Open(ends) if is_one_cell => ends,
                    _ => None,
                }
            }
            ExprKind::Read(slot) if let Some(ends) = self.slots.get(&slot.0) => *ends,
            ExprKind::Read(slot) => {
                let ends = self.ends(self.trial.rule.constants.get(slot)?);
                self.slots.insert(slot.0, ends);
                ends
            }
            ExprKind::Call { body, .. } => self.ends(body),
            ExprKind::Block(statements, value) => {
                for statement in statements {
                    let StatementKind::Declare { slot, value, .. } = &statement.kind else {
                        // Any other statement may change what was declared.
                        self.slots.clear();
                        return None;
                    };
                    let ends = self.ends(value);
                    self.slots.insert(slot.0, ends);
                }
                self.ends(value)
            }
            ExprKind::If(condition, then, otherwise) => match self.truth(condition) {
                (true, _) => self.ends(then),
                (_, false) => self.ends(otherwise),
                _ => {
                    let (a, b) = (self.ends(then)?, self.ends(otherwise)?);
                    Some((a.0.min(b.0), a.1.max(b.1)))
                }
            },
            ExprKind::Arithmetic(operator, a, b) => {
                let (a, b) = (self.ends(a)?, self.ends(b)?);
                let has_extremes_at_corners = match operator {
                    Operator::Modulo => a.0 == a.1 && b.0 == b.1,
                    Operator::Divide => b.0 > Number::ZERO || b.1 < Number::ZERO,
                    _ => true,
                };
                let corner = |a, b| operator.apply(a, b, &expr.span).ok();
                let corners =
                    [corner(a.0, b.0)?, corner(a.0, b.1)?, corner(a.1, b.0)?, corner(a.1, b.1)?];
                corners
                    .into_iter()
                    .min()
                    .zip(corners.into_iter().max())
                    .filter(|_| has_extremes_at_corners)
            }
            _ => None,
        }
    }

    /// Whether the tracer can work it out alone.
    fn is_settled(&self, expr: &Expr) -> bool {
        let is_open = |lookup: &Lookup| {
            let mut cells = self.trial.rule.cell_params.within(&lookup.table);
            cells.any(|(index, param)| lookup.reaches(index) && self.choices[param] != Choice::Made)
        };
        match &expr.kind {
            ExprKind::Param(index) => self.choices[*index] == Choice::Made,
            ExprKind::Lookup(lookup) if is_open(lookup) => false,
            ExprKind::Read(_) | ExprKind::Recorded { .. } | ExprKind::Block(..) => false,
            _ => expr.parts().into_iter().all(|part| self.is_settled(part)),
        }
    }
}

fn compared(comparison: Comparison, a: Ends, b: Ends) -> (bool, bool) {
    let (least, most) = (a.0.cmp(&b.1), a.1.cmp(&b.0));
    let orders = [-1, 0, 1].map(|sign: i8| sign.cmp(&0));
    let mut holds =
        orders.into_iter().filter(|it| (least..=most).contains(it)).map(|it| comparison.holds(it));
    (holds.clone().all(|holds| holds), holds.any(|holds| holds))
}
