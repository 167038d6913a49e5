//! What is written before a choice comes before it, and what is written after it comes after.
//!
//! Checked code has its own order: `choose(1..6) in sorted(2d6)` starts with the list. That shows
//! only where a player looks on.

use oddsmith_language::rule::code::{Aggregate, Expr, ExprKind, ListFunction, Statement};
use oddsmith_model::Span;

use crate::code::{self, NewSlots};

pub fn restore(body: &mut [Statement], slots: &mut NewSlots) {
    let mut reorder = |expr: &mut Expr| {
        roll_before_target(expr);
        // A habit is no operand: it is worked out only if it is played by.
        if code::is_strict(expr) && !code::is_open_choice(expr) && is_out_of_order(expr) {
            code::set_operands_aside(expr, slots);
        }
    };
    body.iter_mut().for_each(|statement| statement.visit_mut(&mut reorder));
}

fn is_out_of_order(expr: &mut Expr) -> bool {
    let operands = code::operands(expr);
    !operands.is_sorted_by_key(|operand| operand.span.range.start)
        && operands.iter().any(|operand| code::chooses(operand))
}

/// `count(5d6 == choose(1..6))` is one term, whose dice would come last.
fn roll_before_target(expr: &mut Expr) {
    if let ExprKind::Dice(dice) = &mut expr.kind
        && let Aggregate::Count(comparison, target) = &mut dice.aggregate
        && follows_a_comparison(&target.span)
        && code::chooses(target)
    {
        let count = ListFunction::Count(*comparison, code::take(target).into());
        dice.aggregate = Aggregate::Sorted;
        *expr = code::of_list(code::take(expr), count);
    }
}

fn follows_a_comparison(span: &Span) -> bool {
    let before = &span.source.text[..span.range.start];
    before.trim_end_matches(|it: char| it == '(' || it.is_whitespace()).ends_with(['=', '<', '>'])
}
