//! Program slicing: drops the steps that bear neither on the aim nor on any choice.
//!
//! A count of turns that is only recorded would otherwise part every situation.

use oddsmith_language::rule::code::Slot;
use rustc_hash::FxHashMap;

use super::{Action, Step};

pub fn keep_what_bears_on(steps: &mut [Step], aim: Slot) {
    let mut writers: FxHashMap<Slot, Vec<usize>> = FxHashMap::default();
    for (index, step) in steps.iter().enumerate() {
        step.action
            .writes()
            .into_iter()
            .for_each(|slot| writers.entry(slot).or_default().push(index));
    }
    let mut is_kept = vec![false; steps.len()];
    let mut pending = writers.remove(&aim).unwrap_or_default();
    pending
        .extend((0..steps.len()).filter(|it| matches!(steps[*it].action, Action::Choose { .. })));
    let mut keep = |mut pending: Vec<usize>, writers: &mut FxHashMap<Slot, Vec<usize>>| {
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_kept[index], true) {
                let Step { within, reads, .. } = &steps[index];
                pending.extend(*within);
                pending.extend(reads.iter().filter_map(|it| writers.remove(it)).flatten());
            }
        }
    };
    keep(pending, &mut writers);
    // An option that breaks a used rule's limits could sway the game without ever being played.
    let guards_what_is_kept = |index: &usize| {
        let Step { action, reads, .. } = &steps[*index];
        matches!(action, Action::Ensure { .. })
            && (reads.is_empty() || reads.iter().any(|slot| !writers.contains_key(slot)))
    };
    keep((0..steps.len()).filter(guards_what_is_kept).collect(), &mut writers);
    for (step, _) in steps.iter_mut().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
        step.action = match step.action {
            Action::Branch { end, .. } => Action::Jump(end),
            Action::Jump(_) | Action::End => continue,
            _ => Action::Skip,
        };
    }
}
