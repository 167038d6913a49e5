//! A player sees all that has been rolled, and so would see the order of a shuffled list.

use oddsmith_language::rule::Rule;
use oddsmith_language::rule::code::{Build, Expr, ExprKind, ListFunction, Slot, StatementKind};
use oddsmith_model::{Error, Result, Span};
use rustc_hash::FxHashMap;

use crate::flow::{Action, Flow};

/// The slots whose lists have their order from a shuffle, with that shuffle.
type Shuffled<'r> = FxHashMap<Slot, &'r Span>;

pub fn refuse_unread_shuffles(rule: &Rule, flow: &Flow) -> Result<()> {
    let shuffled = shuffled_slots(rule);
    for site in &flow.sites {
        let Action::Choose { slot: chosen, .. } = flow.steps[site.step].action else { continue };
        let later = flow.steps[site.step + 1].needed.iter();
        let mut ordered = later.filter(|slot| **slot != chosen && !flow.is_unordered(**slot));
        if let Some(shuffle) = ordered.find_map(|slot| shuffled.get(slot)) {
            return Err(Error::at(&site.span, "this choice could see cards that are yet to be read")
                .note(format!(
                    "a player knows all that has been rolled, and so the whole order of `{}`, at {shuffle:?}",
                    shuffle.one_line()
                ))
                .help("keep the cards in a `var`, and take each with `deal` when it is turned up"));
        }
    }
    Ok(())
}

fn shuffled_slots(rule: &Rule) -> Shuffled<'_> {
    let mut writes: Vec<(Slot, &Expr)> = Vec::new();
    for statement in &rule.body {
        statement.visit_statements(&mut |statement| match &statement.kind {
            StatementKind::Declare { slot, value, .. } => writes.push((*slot, value)),
            StatementKind::Assign { place, value } => writes.push((place.slot, value)),
            _ => {}
        });
    }
    let mut shuffled = Shuffled::default();
    loop {
        let known = shuffled.len();
        for (slot, value) in &writes {
            if let Some(shuffle) = shuffle_behind(value, &shuffled) {
                shuffled.entry(*slot).or_insert(shuffle);
            }
        }
        if shuffled.len() == known {
            return shuffled;
        }
    }
}

fn shuffle_behind<'r>(expr: &'r Expr, shuffled: &Shuffled<'r>) -> Option<&'r Span> {
    let keeps_order = match &expr.kind {
        ExprKind::Read(slot) | ExprKind::Recorded { slot, .. } => {
            return shuffled.get(slot).copied();
        }
        ExprKind::Build(build, _) => match **build {
            Build::Draw { count: None, .. } => return Some(&expr.span),
            Build::Draw { .. } | Build::Deal { .. } | Build::Roll { .. } => false,
            _ => true,
        },
        ExprKind::Field(.., lacking) => lacking.as_number().is_none(),
        ExprKind::OfList(_, function) => matches!(function, ListFunction::Slice(_)),
        ExprKind::Call { .. } | ExprKind::Block(..) | ExprKind::If(..) => true,
        kind => matches!(kind, ExprKind::Record(_) | ExprKind::List(_)),
    };
    let parts = expr.parts().into_iter().filter(|_| keeps_order);
    parts.filter_map(|part| shuffle_behind(part, shuffled)).next()
}
