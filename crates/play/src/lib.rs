//! Decides a rule's choices for one cell, and gives the same rule without open choices.
//!
//! ```text
//! rule ─ pending ─▶ rule whose every choice sees only slots ─ flow ─▶ steps and jumps
//!      ─ game ─▶ graph of situations ─ solve ─▶ best options ─ policy ─▶ look-up tables
//! ```
//!
//! The tables are checked code that reads the slots, so the kernel, the exact solver and the tracer
//! all follow one policy, and none of them knows how it was found.

#![forbid(unsafe_code)]

mod code;
mod flow;
mod game;
mod hidden;
mod memory;
mod pending;
mod policy;
mod refusal;
mod solve;
mod text_order;

use std::borrow::Cow;
use std::sync::Arc;

use oddsmith_language::rule::code::{Decision, ExprKind, SPARE_SLOTS, Statement};
use oddsmith_language::rule::{Aim, Rule};
use oddsmith_model::studies::Policy;
use oddsmith_model::{Cancellation, Chooser, Error, Play, Result, Value};

use code::NewSlots;
use flow::Flow;
use memory::Question;
use policy::Tables;

/// The rule as it is played in one cell. A rule without choices is that already.
pub fn played<'r>(rule: &'r Rule, cell: &[Value], stop: &Cancellation) -> Result<Cow<'r, Rule>> {
    match &rule.aim {
        Some(aim) => decide(rule, aim, cell, stop, false).map(|(rule, _)| Cow::Owned(rule)),
        None => Ok(Cow::Borrowed(rule)),
    }
}

/// The same with the policy behind it, unless no choice is left to best play.
pub fn with_policy(
    rule: &Rule,
    aim: &Aim,
    cell: &[Value],
    stop: &Cancellation,
) -> Result<(Rule, Option<Policy>)> {
    decide(rule, aim, cell, stop, true)
}

fn decide(
    rule: &Rule,
    aim: &Aim,
    cell: &[Value],
    stop: &Cancellation,
    is_listed: bool,
) -> Result<(Rule, Option<Policy>)> {
    // A measure's own names live in the spare slots.
    let (mut body, mut slots) = (rule.body.clone(), NewSlots(rule.slots + SPARE_SLOTS));
    let mut listed = None;
    text_order::restore(&mut body, &mut slots);
    for (chooser, param) in &aim.manners {
        apply_manner(&mut body, *chooser, Play::of(&cell[*param]))?;
    }
    if body.iter().any(code::statement_chooses) {
        let siftings = pending::name_all(&mut body, &mut slots);
        let question = Question::of(rule, cell);
        let tables = match question.recall().filter(|_| !is_listed) {
            Some(tables) => tables,
            None => {
                let aimed =
                    rule.rewritten(body.clone(), vec![rule.outputs[aim.output].clone()], slots.0);
                let flow = Flow::of(&aimed, aim, cell);
                hidden::refuse_unread_shuffles(&aimed, &flow)?;
                let game = game::solved(&aimed, &flow, cell, stop)?;
                listed =
                    is_listed.then(|| policy::listed(&flow, &game, &siftings, stop)).transpose()?;
                let tables = Arc::new(Tables::of(&aimed, &flow, &game)?);
                question.keep(&tables, game.graph.nodes);
                tables
            }
        };
        tables.decide(&mut body);
        slots.0 = tables.slots;
    }
    Ok((rule.rewritten(body, rule.outputs.clone(), slots.0), listed))
}

/// Leaves one side's choices open only if it plays its best.
fn apply_manner(body: &mut [Statement], chooser: Chooser, play: Play) -> Result<()> {
    let mut without_habit = None;
    for statement in body {
        statement.visit_mut(&mut |expr| {
            if let ExprKind::Choose(choice) = &mut expr.kind
                && choice.by == chooser
                && let Decision::Open { habit } = &mut choice.decision
            {
                match (play, habit.take()) {
                    (Play::Habit, Some(habit)) => choice.decision = Decision::Item(habit),
                    (Play::Habit, None) => _ = without_habit.get_or_insert(expr.span.clone()),
                    (Play::Random, _) => choice.decision = Decision::Random,
                    _ => {}
                }
            }
        });
    }
    without_habit.map_or(Ok(()), |span| {
        Err(Error::at(
            &span,
            format!("{} is to play by habit, but this choice has none", chooser.described()),
        )
        .help("say what a person would do, as in `choose([true, false], habit = score < 4)`"))
    })
}
