//! The message for a game that has no solution, or one that is out of reach.

use oddsmith_language::rule::code::Slot;
use oddsmith_language::rule::{Fault, Rule};
use oddsmith_language::trace::told;
use oddsmith_model::{Chooser, Error, ErrorCode, Span, words};
use rustc_hash::FxHashSet;

use crate::flow::{Action, Flow};
use crate::game::States;
use crate::solve::Trouble;

const MOST_NAMED: usize = 6;
/// A number with so many values, of a game that is still growing, is taken to have no end.
const ENDLESS: usize = 100_000;
const TOO_MANY: &str = "this game has too many situations to work out its best play";

pub fn error(trouble: Trouble, rule: &Rule, flow: &Flow, states: &States) -> Error {
    let aim = rule.outputs[0].name.text();
    let step = |node| &flow.steps[states.step(node)];
    let at =
        |node, message: &str| situated(Error::at(&step(node).span, message), node, flow, states);
    let cap = "give the game a limit, such as a last turn or a highest score";
    match trouble {
        Trouble::Fault(error) if error.message() == Fault::Overflow.error(&flow.aim.span, &[]).message() => {
            error.note(format!("some play makes it grow without a bound, so `{aim}` may have none")).help(cap)
        }
        Trouble::Fault(error) if error.kind() != oddsmith_model::ErrorKind::Input => error,
        Trouble::Fault(error) => error.note("best play is found by trying every option, and one of them leads here"),
        Trouble::FaultAt(node, error) => situated(error, node, flow, states),
        Trouble::TooLarge => too_large(aim, flow, states),
        Trouble::LargeRoll(step) => by_habit(
            Error::at(&flow.steps[step].span, TOO_MANY)
                .note("this one roll has too many outcomes; it would help to take fewer dice or cards at once, or to tell fewer kinds apart"),
            flow,
        ),
        Trouble::NoWayOut(node) => at(node, "from here the game never ends, whatever is chosen").help(cap),
        Trouble::Standoff(node) => at(node, "with best play this game never ends")
            .note("each side would rather wait than be the one to move on")
            .help("limit the number of turns, or make waiting cost something"),
        Trouble::Imprecise(bound) => {
            Error::at(&flow.aim.span, "the best options cannot be told from the others")
                .note(format!("rounding could move the mean of `{aim}` by {bound:.0e}"))
                .help("shorten the game, or make the aim of smaller numbers, if large ones cancel in it")
        }
        Trouble::Unbounded(node) => {
            let by = if let Action::Choose { by, .. } = step(node).action { by } else { Chooser::Player };
            let way = if flow.aim.maximises == (by == Chooser::Player) { "raise" } else { "lower" };
            at(node, &format!("the aim `{aim}` has no bound, so best play never ends"))
                .note(format!("by choosing here, {} can go on and {way} it for ever", by.described()))
                .help(cap)
        }
    }
}

fn name(flow: &Flow, slot: Slot) -> String {
    flow.labels
        .get(&slot)
        .map_or(String::new(), |label| format!("`{}`", words::shortened(&label.text)))
}

fn situated(error: Error, node: u32, flow: &Flow, states: &States) -> Error {
    let slots = flow.steps[states.step(node)].needed.iter().zip(states.codes(node));
    let named = slots.filter(|(slot, _)| flow.labels.get(slot).is_some_and(|label| label.is_name));
    let told = named.filter_map(|(slot, code)| {
        Some(format!("{} is {}", name(flow, *slot), told(&states.value(*code)?)))
    });
    let told: Vec<String> = told.take(MOST_NAMED).collect();
    if told.is_empty() { error } else { error.note(format!("as when {}", told.join(", "))) }
}

fn by_habit(error: Error, flow: &Flow) -> Error {
    let sides = Chooser::BOTH.into_iter().filter(|by| flow.sites.iter().any(|site| site.by == *by));
    error
        .help("to go without best play, see that each choice has a `habit` and play by that, which needs no solving")
        .coded(ErrorCode::TooManySituations(sides.collect()))
}

/// Names the slots of the step with the most states.
fn too_large(aim: &str, flow: &Flow, states: &States) -> Error {
    let mut counts = vec![0_usize; flow.steps.len()];
    (0..states.count() as u32).for_each(|state| counts[states.step(state)] += 1);
    let crowded = (0..counts.len()).max_by_key(|step| counts[*step]).unwrap_or_default();
    let needed = &flow.steps[crowded].needed;
    let mut seen = vec![FxHashSet::default(); needed.len()];
    for state in (0..states.count() as u32).filter(|state| states.step(*state) == crowded) {
        seen.iter_mut().zip(states.codes(state)).for_each(|(seen, code)| _ = seen.insert(*code));
    }
    let mut culprits: Vec<_> =
        needed.iter().zip(&seen).filter(|(_, seen)| seen.len() > 1).collect();
    culprits.sort_by_key(|(_, seen)| std::cmp::Reverse(seen.len()));
    let named = culprits.iter().take(MOST_NAMED).map(|(slot, seen)| {
        format!("{} ({} values so far)", name(flow, **slot), words::thousands(seen.len()))
    });
    let span: &Span = &flow.steps[crowded].span;
    let what = if culprits.len() == 1 { "value" } else { "combination" };
    let mut error = Error::at(span, TOO_MANY);
    if !culprits.is_empty() {
        error = error.note(format!(
            "here it must follow every {what} of {}",
            named.collect::<Vec<_>>().join(", ")
        ));
    }
    let is_number =
        |code: &u32| states.value(*code).is_some_and(|value| value.as_number().is_some());
    let remedy = match culprits.first() {
        Some((slot, seen)) if seen.len() > ENDLESS && seen.iter().take(1).all(is_number) => {
            format!(
                "{} seems to have no bound, and so the aim `{aim}` may have none; cap it with `min`, or end the game at a limit",
                name(flow, **slot)
            )
        }
        _ => {
            "it would help to cap these with `min`, to round them, or to play a shorter game".into()
        }
    };
    by_habit(error.note(remedy), flow)
}
