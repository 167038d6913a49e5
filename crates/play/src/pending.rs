//! Gives a slot to everything that is known at a choice and needed after it.
//!
//! In `d6 + choose([1, 2])` the die has been rolled, and a `repeat` knows how often it has passed.
//! A policy can only read slots, so such values get one.

use oddsmith_language::rule::code::{Build, Expr, ExprKind, Statement, StatementKind, StreamKey};
use oddsmith_model::Span;
use rustc_hash::FxHashMap;

use crate::code::{self, NewSlots, Walk};

/// A choice that keeps or drops each item of a list, as in `[x for x in dice if choose(...)]`.
pub struct Sifting {
    pub walk: Walk,
    pub list: Span,
    /// That which is given to the items that are kept.
    pub name: Option<Span>,
}

pub type Siftings = FxHashMap<StreamKey, Sifting>;

struct Naming<'a> {
    slots: &'a mut NewSlots,
    siftings: Siftings,
}

pub fn name_all(body: &mut Vec<Statement>, slots: &mut NewSlots) -> Siftings {
    let mut naming = Naming { slots, siftings: Siftings::default() };
    naming.statements(body);
    naming.siftings
}

impl Naming<'_> {
    fn statements(&mut self, body: &mut Vec<Statement>) {
        for mut statement in std::mem::take(body) {
            if code::statement_chooses(&statement) {
                let name = match &statement.kind {
                    StatementKind::Declare { name, .. } => name.clone(),
                    StatementKind::Assign { place, .. } => place.name.clone(),
                    _ => None,
                };
                statement.exprs_mut().into_iter().for_each(|it| self.expr(it, name.as_ref()));
                statement.blocks_mut().into_iter().for_each(|block| self.statements(block));
                if let StatementKind::For { counter, first, last, .. } = &mut statement.kind {
                    counter.get_or_insert_with(|| self.slots.next());
                    self.slots.set_aside(first, body);
                    self.slots.set_aside(last, body);
                }
            }
            body.push(statement);
        }
    }

    fn expr(&mut self, expr: &mut Expr, name: Option<&Span>) {
        if !code::chooses(expr) {
            return;
        }
        if let ExprKind::Build(build, _) = &expr.kind
            && let Build::Each { source, items, .. } = &**build
            && code::chooses(items)
        {
            let (key, list) = (sifting_choice(build), source.span.clone());
            let walk = code::as_loop(expr, self.slots);
            let sifting = |walk| Sifting { walk, list, name: name.cloned() };
            self.siftings.extend(key.zip(walk.map(sifting)));
        }
        if let ExprKind::Block(body, _) = &mut expr.kind {
            self.statements(body);
        }
        expr.parts_mut().into_iter().for_each(|part| self.expr(part, None));
        if code::is_strict(expr) {
            code::set_operands_aside(expr, self.slots);
        }
    }
}

fn sifting_choice(build: &Build) -> Option<StreamKey> {
    let Build::Each { slot, items, .. } = build else { return None };
    let ExprKind::If(test, then, otherwise) = &items.kind else { return None };
    match (&test.kind, &then.kind, &otherwise.kind) {
        (ExprKind::Choose(choice), ExprKind::List(kept), ExprKind::List(none))
            if matches!(kept[..], [Expr { kind: ExprKind::Read(read), .. }] if read == *slot)
                && none.is_empty()
                && !code::has_effect(&choice.options) =>
        {
            Some(choice.key)
        }
        _ => None,
    }
}
