//! What is written before a choice comes before it, and what is written after it comes after.
//!
//! Checked code has its own order: `choose(1..6) in sorted(2d6)` starts with the list. That shows
//! only where a player looks on.

use oddsmith_language::rule::code::{Expr, Statement};

use crate::code::{self, NewSlots};

pub fn restore(body: &mut [Statement], slots: &mut NewSlots) {
    let mut reorder = |expr: &mut Expr| {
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
