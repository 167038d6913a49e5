//! Gives a slot to everything that is known at a choice and needed after it.
//!
//! In `d6 + choose([1, 2])` the die has been rolled, and a `repeat` knows how often it has passed.
//! A policy can only read slots, so such values get one.

use oddsmith_language::rule::code::{Build, Expr, ExprKind, Statement, StatementKind};

use crate::code::{self, NewSlots};

pub fn name_all(body: &mut Vec<Statement>, slots: &mut NewSlots) {
    for mut statement in std::mem::take(body) {
        if code::statement_chooses(&statement) {
            statement.exprs_mut().into_iter().for_each(|expr| name_in(expr, slots));
            statement.blocks_mut().into_iter().for_each(|block| name_all(block, slots));
            if let StatementKind::For { counter, first, last, .. } = &mut statement.kind {
                counter.get_or_insert_with(|| slots.next());
                slots.set_aside(first, body);
                slots.set_aside(last, body);
            }
        }
        body.push(statement);
    }
}

fn name_in(expr: &mut Expr, slots: &mut NewSlots) {
    if !code::chooses(expr) {
        return;
    }
    if matches!(&expr.kind, ExprKind::Build(build, _) if matches!(&**build, Build::Each { items, .. } if code::chooses(items)))
    {
        code::as_loop(expr, slots);
    }
    if let ExprKind::Block(body, _) = &mut expr.kind {
        name_all(body, slots);
    }
    expr.parts_mut().into_iter().for_each(|part| name_in(part, slots));
    use ExprKind::{And, Block, Call, If, Or};
    if matches!(expr.kind, Block(..) | Call { .. } | If(..) | And(..) | Or(..)) {
        return;
    }
    // The other operands can wait until after the choice, unless a deal changes what they read.
    let (deals, mut before) = (code::deals(expr), Vec::new());
    for operand in code::operands(expr) {
        if deals || code::has_effect(operand) {
            slots.set_aside(operand, &mut before);
        }
    }
    if !before.is_empty() {
        expr.kind = ExprKind::Block(before, code::take(expr).into());
    }
}
