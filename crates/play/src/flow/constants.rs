//! Constant folding for one cell: what is the same in every situation is worked out once.

use oddsmith_language::rule::Rule;
use oddsmith_language::rule::code::{Expr, ExprKind, Slot, StatementKind};
use oddsmith_language::trace::Trial;
use oddsmith_model::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code;

pub struct Constants<'a> {
    trial: Trial<'a>,
    known: FxHashMap<Slot, Value>,
    /// The slots that are changed after their declaration.
    changed: FxHashSet<Slot>,
}

impl<'a> Constants<'a> {
    pub fn new(rule: &Rule, trial: Trial<'a>) -> Self {
        let mut changed = FxHashSet::default();
        for statement in &rule.body {
            statement.visit(&mut |expr| changed.extend(code::deck(expr).map(|deck| deck.slot)));
            statement.visit_statements(&mut |statement| match &statement.kind {
                StatementKind::Assign { place, .. } => _ = changed.insert(place.slot),
                StatementKind::Leave(flags) => changed.extend(flags),
                StatementKind::For { counter, .. } => changed.extend(counter),
                _ => {}
            });
        }
        Self { trial, known: FxHashMap::default(), changed }
    }

    pub fn is_changed(&self, slot: Slot) -> bool {
        self.changed.contains(&slot)
    }

    pub fn mark_changed(&mut self, slot: Slot) {
        self.changed.insert(slot);
    }

    pub fn declare(&mut self, slot: Slot, value: &Expr) {
        if let (ExprKind::Constant(value), false) = (&value.kind, self.is_changed(slot)) {
            self.known.insert(slot, value.clone());
        }
    }

    /// The expression must have no effect.
    pub fn fold(&mut self, expr: &mut Expr) {
        expr.visit_mut(&mut |part| {
            if let ExprKind::Read(slot) = part.kind
                && let Some(value) = self.known.get(&slot)
            {
                part.kind = ExprKind::Constant(value.clone());
            }
        });
        self.work_out(expr);
    }

    fn work_out(&mut self, expr: &mut Expr) {
        self.trial.forget_passes();
        if !code::reads(expr).is_empty() {
            expr.parts_mut().into_iter().for_each(|part| self.work_out(part));
        } else if let Ok(value) = self.trial.value(expr) {
            // What fails is left as it is, since no trial may get there.
            expr.kind = ExprKind::Constant(value);
        }
    }
}
