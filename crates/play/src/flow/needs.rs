//! What makes up a state: a backward liveness analysis that also follows sums.
//!
//! Where the aim is `c * slot` plus what does not depend on that slot, the slot's value changes no
//! choice. It is then paid out as a reward and left out of the state. So a score or a count of
//! turns may grow without a bound, and the game still has few situations.

use std::collections::BTreeMap;

use oddsmith_language::rule::code::{Expr, ExprKind, Operator, Slot};
use oddsmith_model::Number;

use super::{Action, Step};
use crate::code;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// It is exact, so that terms that cancel leave nothing to break a tie.
    Weighted(Number),
    Needed,
}

/// By the number of the slot. One that is missing has the weight 0.
#[derive(Clone, Default, PartialEq)]
struct Uses(BTreeMap<usize, Use>);

pub fn find(steps: &mut [Step], (aim, weight): (Slot, Number)) {
    let mut before: Vec<Option<Uses>> = vec![None; steps.len()];
    before[steps.len() - 1] = Some(Uses([(aim.0, Use::Weighted(weight))].into()));
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for index in (0..steps.len() - 1).rev() {
            let Some(after) = after(steps, index, &before) else { continue };
            let mut uses = after.before(&steps[index].action);
            before[index].iter().for_each(|earlier| uses.join(earlier));
            has_changed |= before[index].as_ref() != Some(&uses);
            before[index] = Some(uses);
        }
    }
    for index in 0..steps.len() {
        let is_dead =
            after(steps, index, &before).is_some_and(|it| it.ignores(&steps[index].action));
        let step = &mut steps[index];
        if is_dead {
            step.action = Action::Skip;
        }
        if matches!(step.action, Action::Skip | Action::Jump(_)) {
            step.cost = 1;
        }
        for (slot, used) in before[index].iter().flat_map(|uses| &uses.0) {
            match used {
                Use::Weighted(weight) => step.weighted.push((Slot(*slot), weight.to_f64())),
                Use::Needed => step.needed.push(Slot(*slot)),
            }
        }
    }
}

/// Nothing, as long as no step that follows has been visited.
fn after(steps: &[Step], index: usize, before: &[Option<Uses>]) -> Option<Uses> {
    let next = match steps[index].action {
        Action::Branch { otherwise, .. } => vec![index + 1, otherwise],
        Action::Jump(target) => vec![target],
        Action::End => Vec::new(),
        _ => vec![index + 1],
    };
    let mut known = next.into_iter().filter_map(|next| before[next].as_ref());
    let mut uses = known.next()?.clone();
    known.for_each(|other| uses.join(other));
    Some(uses)
}

impl Uses {
    fn ignores(&self, action: &Action) -> bool {
        let writes = action.writes();
        let is_unread = !writes.is_empty() && writes.iter().all(|it| !self.0.contains_key(&it.0));
        is_unread && !matches!(action, Action::Choose { .. })
    }

    fn before(mut self, action: &Action) -> Self {
        if self.ignores(action) {
            return self;
        }
        let written: Vec<_> = action.writes().iter().map(|slot| self.0.remove(&slot.0)).collect();
        match (action, &written[..]) {
            (Action::Set(place, value), [Some(Use::Weighted(weight))]) if place.path.is_empty() => {
                self.add_sum(value, Some(*weight))
            }
            _ => self.need(action.reads()),
        }
        self
    }

    fn need(&mut self, slots: Vec<Slot>) {
        self.0.extend(slots.into_iter().map(|slot| (slot.0, Use::Needed)));
    }

    fn add(&mut self, slot: usize, used: Use) {
        let sum = self.0.entry(slot).or_insert(Use::Weighted(Number::ZERO));
        *sum = match (*sum, used) {
            (Use::Weighted(a), Use::Weighted(b)) => a.plus(b).map_or(Use::Needed, Use::Weighted),
            _ => Use::Needed,
        };
    }

    /// There is no weight if it is too large to hold.
    fn add_sum(&mut self, expr: &Expr, weight: Option<Number>) {
        let Some(weight) = weight else { return self.need(code::reads(expr)) };
        let constant = |expr: &Expr| match &expr.kind {
            ExprKind::Constant(value) => value.as_number(),
            _ => None,
        };
        match &expr.kind {
            ExprKind::Read(slot) => self.add(slot.0, Use::Weighted(weight)),
            ExprKind::Arithmetic(operator, a, b) => match (operator, constant(a), constant(b)) {
                (Operator::Add, ..) => {
                    [a, b].into_iter().for_each(|it| self.add_sum(it, Some(weight)))
                }
                (Operator::Subtract, ..) => {
                    self.add_sum(a, Some(weight));
                    self.add_sum(b, Number::ZERO.minus(weight));
                }
                (Operator::Multiply, Some(factor), _) => self.add_sum(b, weight.times(factor)),
                (Operator::Multiply, _, Some(factor)) => self.add_sum(a, weight.times(factor)),
                (Operator::Divide, _, Some(divisor)) if divisor != Number::ZERO => {
                    self.add_sum(a, weight.over(divisor))
                }
                _ => self.need(code::reads(expr)),
            },
            ExprKind::If(condition, then, otherwise) => {
                let (mut either, mut other) = (Self::default(), Self::default());
                either.add_sum(then, Some(weight));
                other.add_sum(otherwise, Some(weight));
                either.join(&other);
                either.0.into_iter().for_each(|(slot, used)| self.add(slot, used));
                self.need(code::reads(condition));
            }
            _ => self.need(code::reads(expr)),
        }
    }

    /// Where two paths weigh a slot differently, its value bears on which is better.
    fn join(&mut self, other: &Self) {
        for slot in other.0.keys() {
            self.0.entry(*slot).or_insert(Use::Weighted(Number::ZERO));
        }
        for (slot, used) in &mut self.0 {
            if *used != other.0.get(slot).copied().unwrap_or(Use::Weighted(Number::ZERO)) {
                *used = Use::Needed;
            }
        }
    }
}
