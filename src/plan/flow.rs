//! The values of slots while a plan is built, and branches, which become selections.

use std::rc::Rc;

use super::Planner;
use super::builder::{Guard, Int};
use super::numbers::Scaled;
use crate::base::Result;
use crate::rule::code::Slot;

/// What the planner has for a value of the rule.
#[derive(Debug, Clone)]
pub enum Held {
    Single(Scaled),
    List(Rc<List>),
}

/// Items at and past `len` are junk.
#[derive(Debug, Clone)]
pub struct List {
    pub len: Int,
    pub items: Vec<Scaled>,
}

impl Held {
    pub const NOTHING: Self = Self::Single(Scaled::ZERO);

    pub fn whole(int: Int) -> Self {
        Self::Single(Scaled::whole(int))
    }

    pub fn list_of(len: Int, items: Vec<Scaled>) -> Self {
        Self::List(List { len, items }.into())
    }

    /// The number itself, or a list's length.
    pub fn single(&self) -> Scaled {
        match self {
            Self::Single(single) => *single,
            Self::List(list) => Scaled::whole(list.len),
        }
    }

    pub fn items(&self) -> &[Scaled] {
        match self {
            Self::Single(_) => &[],
            Self::List(list) => &list.items,
        }
    }

    /// Its numbers: itself, or its length and then its items.
    pub fn parts(&self) -> impl Iterator<Item = Scaled> {
        [self.single()].into_iter().chain(self.items().iter().copied())
    }

    /// A value of the same shape, of other parts.
    pub fn with_parts(&self, mut parts: impl Iterator<Item = Scaled>) -> Self {
        let first = parts.next().unwrap_or(Scaled::ZERO);
        match self {
            Self::Single(_) => Self::Single(first),
            Self::List(_) => Self::list_of(first.int, parts.collect()),
        }
    }
}

#[derive(Default)]
pub struct Slots {
    /// Each with the time at which it was declared.
    values: Vec<(Held, u64)>,
    overwritten: Vec<(Slot, Held)>,
    clock: u64,
}

/// A point from which changes to slots can be taken back.
#[derive(Clone, Copy)]
pub struct SlotsMark {
    overwritten: usize,
    clock: u64,
}

impl Slots {
    pub fn new(count: usize) -> Self {
        Self { values: vec![(Held::NOTHING, 0); count], ..Self::default() }
    }

    pub fn get(&self, slot: Slot) -> &Held {
        &self.values[slot.0].0
    }

    pub fn declare(&mut self, slot: Slot, value: Held) {
        self.clock += 1;
        self.values[slot.0] = (value, self.clock);
    }

    /// A variable of the planner's own.
    pub fn temporary(&mut self, value: Held) -> Slot {
        self.clock += 1;
        self.values.push((value, self.clock));
        Slot(self.values.len() - 1)
    }

    pub fn assign(&mut self, slot: Slot, value: Held) {
        let old = std::mem::replace(&mut self.values[slot.0].0, value);
        self.overwritten.push((slot, old));
    }

    pub fn mark(&self) -> SlotsMark {
        SlotsMark { overwritten: self.overwritten.len(), clock: self.clock }
    }

    /// Restores the slots that are older than the mark, and returns their latest values.
    pub fn take_back(&mut self, mark: SlotsMark) -> Vec<(Slot, Held)> {
        let mut changes: Vec<(Slot, Held)> = Vec::new();
        for (slot, old) in self.overwritten.drain(mark.overwritten..).rev() {
            let (value, declared) = &mut self.values[slot.0];
            if *declared <= mark.clock {
                let latest = std::mem::replace(value, old);
                if !changes.iter().any(|(changed, _)| *changed == slot) {
                    changes.push((slot, latest));
                }
            }
        }
        changes
    }
}

/// What one side of a branch gives, and what it changes.
struct Side {
    value: Held,
    changes: Vec<(Slot, Held)>,
}

impl Planner<'_> {
    /// The value with what is known on this path, so that it can be taken off the path.
    pub(super) fn settled(&self, value: &Held) -> Held {
        value.with_parts(
            value.parts().map(|part| Scaled { int: self.builder.current(part.int), ..part }),
        )
    }

    /// Builds steps that matter only in trials where the condition is as `holds` says.
    pub(super) fn guarded<T>(
        &mut self,
        condition: Int,
        holds: bool,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mark = self.builder.mark();
        self.builder.guards.push(Guard { condition, holds, mask: None });
        self.builder.assume(condition, holds);
        let built = build(self);
        self.builder.guards.pop();
        self.builder.leave(mark);
        built
    }

    /// A value that is junk where the condition fails.
    pub(super) fn only_when(
        &mut self,
        condition: Int,
        build: impl FnOnce(&mut Self) -> Result<Held>,
    ) -> Result<Held> {
        let condition = self.builder.current(condition);
        match condition.fixed() {
            Some(0) => Ok(Held::NOTHING),
            Some(_) => build(self),
            None => Ok(self.side(condition, true, build)?.value),
        }
    }

    fn side(
        &mut self,
        condition: Int,
        holds: bool,
        build: impl FnOnce(&mut Self) -> Result<Held>,
    ) -> Result<Side> {
        self.guarded(condition, holds, |planner| {
            let mark = planner.slots.mark();
            let value = build(planner)?;
            let changes = planner
                .slots
                .take_back(mark)
                .into_iter()
                .map(|(slot, value)| (slot, planner.settled(&value)));
            Ok(Side { changes: changes.collect(), value: planner.settled(&value) })
        })
    }

    pub(super) fn branch(
        &mut self,
        condition: Int,
        then: impl FnOnce(&mut Self) -> Result<Held>,
        otherwise: impl FnOnce(&mut Self) -> Result<Held>,
    ) -> Result<Held> {
        let condition = self.builder.current(condition);
        match condition.fixed() {
            Some(0) => return otherwise(self),
            Some(_) => return then(self),
            None => {}
        }
        let (then, mut otherwise) =
            (self.side(condition, true, then)?, self.side(condition, false, otherwise)?);
        for (slot, value) in then.changes {
            let other = match otherwise.changes.iter().position(|(other, _)| *other == slot) {
                Some(index) => otherwise.changes.swap_remove(index).1,
                None => self.unchanged(slot, condition, false),
            };
            let merged = self.merged(condition, &value, &other);
            self.slots.assign(slot, merged);
        }
        for (slot, value) in otherwise.changes {
            let other = self.unchanged(slot, condition, true);
            let merged = self.merged(condition, &other, &value);
            self.slots.assign(slot, merged);
        }
        Ok(self.merged(condition, &then.value, &otherwise.value))
    }

    /// A slot as the side that leaves it alone knows it: `if x < 0 { x = 0 }` leaves no negative.
    fn unchanged(&mut self, slot: Slot, condition: Int, holds: bool) -> Held {
        let old = self.slots.get(slot).clone();
        let known: Vec<_> =
            self.guarded(condition, holds, |planner| planner.settled(&old).parts().collect());
        // The register is kept even if its value is known, so that it can be recognised.
        old.with_parts(old.parts().zip(known).map(|(old, known)| match known.int.fixed() {
            Some(_) => old,
            None => known,
        }))
    }

    pub(super) fn branch_if(
        &mut self,
        condition: Int,
        then: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.branch(
            condition,
            |planner| then(planner).map(|()| Held::NOTHING),
            |_| Ok(Held::NOTHING),
        )
        .map(drop)
    }

    fn merged(&mut self, condition: Int, then: &Held, otherwise: &Held) -> Held {
        let first = self.select(condition, then.single(), otherwise.single());
        let (a, b) = (then.items(), otherwise.items());
        let mut items: Vec<Scaled> =
            a.iter().zip(b).map(|(a, b)| self.select(condition, *a, *b)).collect();
        // Items that one side lacks lie past its length, where junk does no harm.
        items.extend(a.iter().skip(b.len()).chain(b.iter().skip(a.len())));
        let shape = if matches!(then, Held::List(_)) { then } else { otherwise };
        shape.with_parts([first].into_iter().chain(items))
    }
}
