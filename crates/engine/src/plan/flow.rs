//! The values of slots while a plan is built, and branches, which become selections.

use rustc_hash::FxHashSet;

use super::builder::{Guard, Int};
use super::values::{Scaled, Symbolic};
use super::{Planner, Pools};
use oddsmith_language::rule::code::Slot;
use oddsmith_model::Result;

#[derive(Default)]
pub struct Slots {
    /// Each slot's value, with the time at which it was declared.
    values: Vec<(Symbolic, u64)>,
    /// The planner's own variables that hold lists whose order is never used.
    unordered: FxHashSet<Slot>,
    overwritten: Vec<(Slot, Symbolic)>,
    clock: u64,
}

/// A point to which changes to slots can be rolled back.
#[derive(Clone, Copy)]
pub struct SlotsCheckpoint {
    overwritten: usize,
    clock: u64,
}

impl Slots {
    pub fn new(count: usize) -> Self {
        Self { values: vec![(Symbolic::NOTHING, 0); count], ..Self::default() }
    }

    pub fn get(&self, slot: Slot) -> &Symbolic {
        &self.values[slot.0].0
    }

    pub fn scalar(&self, slot: Slot) -> Scaled {
        self.get(slot).scalar()
    }

    pub fn declare(&mut self, slot: Slot, value: Symbolic) {
        self.clock += 1;
        self.values[slot.0] = (value, self.clock);
    }

    /// A variable of the planner's own.
    pub fn temporary(&mut self, value: Symbolic) -> Slot {
        self.clock += 1;
        self.values.push((value, self.clock));
        Slot(self.values.len() - 1)
    }

    /// One that starts as an empty list.
    pub fn temporary_list(&mut self, is_unordered: bool) -> Slot {
        let slot = self.temporary(Symbolic::full_list(Vec::new()));
        self.unordered.extend(is_unordered.then_some(slot));
        slot
    }

    pub fn assign(&mut self, slot: Slot, value: Symbolic) {
        let old = std::mem::replace(&mut self.values[slot.0].0, value);
        self.overwritten.push((slot, old));
    }

    pub fn assign_all(&mut self, changes: Vec<(Slot, Symbolic)>) {
        changes.into_iter().for_each(|(slot, value)| self.assign(slot, value));
    }

    pub fn checkpoint(&self) -> SlotsCheckpoint {
        SlotsCheckpoint { overwritten: self.overwritten.len(), clock: self.clock }
    }

    /// Restores the slots that are older than the checkpoint, and returns their latest values.
    pub fn roll_back(&mut self, checkpoint: SlotsCheckpoint) -> Vec<(Slot, Symbolic)> {
        let mut changes: Vec<(Slot, Symbolic)> = Vec::new();
        for (slot, old) in self.overwritten.drain(checkpoint.overwritten..).rev() {
            let (value, declared) = &mut self.values[slot.0];
            if *declared <= checkpoint.clock {
                let latest = std::mem::replace(value, old);
                if !changes.iter().any(|(changed, _)| *changed == slot) {
                    changes.push((slot, latest));
                }
            }
        }
        changes
    }
}

type Changes = Vec<(Slot, Symbolic)>;

/// What one arm of a branch gives, and the slots that it changes.
struct Arm {
    value: Symbolic,
    changes: Changes,
}

impl Arm {
    fn varying_numbers(&self) -> usize {
        let values = self.changes.iter().map(|(_, value)| value).chain([&self.value]);
        let registers =
            values.flat_map(Symbolic::all_numbers).filter_map(|it| it.int.operand.reg());
        registers.collect::<FxHashSet<_>>().len()
    }
}

impl Planner<'_> {
    /// The value with its ranges as narrow as this path makes them, to be kept once the path is
    /// left.
    pub(super) fn refined(&self, value: &Symbolic) -> Symbolic {
        value.map_numbers(&mut |part| Scaled { int: self.builder.current(part.int), ..part })
    }

    pub(super) fn is_unordered(&self, slot: Slot) -> bool {
        self.unordered.has_slot(slot) || self.slots.unordered.contains(&slot)
    }

    /// Builds steps that matter only in trials where the condition is as `holds` says.
    pub(super) fn guarded<T>(
        &mut self,
        condition: Int,
        holds: bool,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let checkpoint = self.builder.checkpoint();
        self.builder.guards.push(Guard { condition, holds, mask: None });
        self.builder.assume(condition, holds);
        let built = build(self);
        self.builder.guards.pop();
        self.builder.leave(checkpoint);
        built
    }

    /// A value that is junk where the condition fails.
    pub(super) fn only_when(
        &mut self,
        condition: Int,
        build: impl FnOnce(&mut Self) -> Result<Symbolic>,
    ) -> Result<Symbolic> {
        let condition = self.builder.current(condition);
        match condition.fixed() {
            Some(0) => Ok(Symbolic::NOTHING),
            Some(_) => build(self),
            None => {
                let Arm { value, changes } = self.arm(condition, true, build)?;
                self.merge_changes(condition, changes, Vec::new());
                Ok(value)
            }
        }
    }

    fn arm(
        &mut self,
        condition: Int,
        holds: bool,
        build: impl FnOnce(&mut Self) -> Result<Symbolic>,
    ) -> Result<Arm> {
        self.guarded(condition, holds, |planner| {
            let (start, checkpoint) = (planner.builder.checkpoint(), planner.slots.checkpoint());
            let value = build(planner)?;
            let changes = planner.slots.roll_back(checkpoint).into_iter();
            let changes = changes.map(|(slot, value)| (slot, planner.refined(&value)));
            let arm = Arm { changes: changes.collect(), value: planner.refined(&value) };
            if planner.pools == Pools::Rolled {
                planner.builder.set_apart(start, || arm.varying_numbers());
            }
            Ok(arm)
        })
    }

    pub(super) fn branch(
        &mut self,
        condition: Int,
        then: impl FnOnce(&mut Self) -> Result<Symbolic>,
        otherwise: impl FnOnce(&mut Self) -> Result<Symbolic>,
    ) -> Result<Symbolic> {
        let condition = self.builder.current(condition);
        match condition.fixed() {
            Some(0) => return otherwise(self),
            Some(_) => return then(self),
            None => {}
        }
        let (then, otherwise) =
            (self.arm(condition, true, then)?, self.arm(condition, false, otherwise)?);
        self.merge_changes(condition, then.changes, otherwise.changes);
        Ok(self.merged(condition, &then.value, &otherwise.value))
    }

    fn merge_changes(&mut self, condition: Int, then: Changes, mut otherwise: Changes) {
        for (slot, value) in then {
            let other = match otherwise.iter().position(|(other, _)| *other == slot) {
                Some(index) => otherwise.swap_remove(index).1,
                None => self.unchanged(slot, condition, false),
            };
            self.assign_either(slot, condition, &value, &other);
        }
        for (slot, value) in otherwise {
            let other = self.unchanged(slot, condition, true);
            self.assign_either(slot, condition, &other, &value);
        }
    }

    fn assign_either(&mut self, slot: Slot, condition: Int, then: &Symbolic, otherwise: &Symbolic) {
        let merged = self.merged(condition, then, otherwise);
        let merged = if self.is_unordered(slot) && merged.is_runs() {
            self.by_kind(&merged)
        } else {
            merged
        };
        self.slots.assign(slot, merged);
    }

    /// `and` needs its second side where the first is true; `or`, where it is false.
    pub(super) fn second_side(
        &mut self,
        first: Int,
        needed_if: bool,
        build: impl FnOnce(&mut Self) -> Result<Symbolic>,
    ) -> Result<Int> {
        let Arm { value, changes } = self.arm(first, needed_if, build)?;
        let (then, otherwise) =
            if needed_if { (changes, Vec::new()) } else { (Vec::new(), changes) };
        self.merge_changes(first, then, otherwise);
        Ok(value.scalar().int)
    }

    /// A slot as the side that leaves it alone knows it: `if x < 0 { x = 0 }` leaves no negative.
    fn unchanged(&mut self, slot: Slot, condition: Int, holds: bool) -> Symbolic {
        let old = self.slots.get(slot).clone();
        self.guarded(condition, holds, |planner| {
            old.map_numbers(&mut |old| {
                let known = planner.builder.current(old.int);
                // The register is kept even if its value is known, so that it can be recognised.
                if known.fixed().is_some() { old } else { Scaled { int: known, ..old } }
            })
        })
    }

    pub(super) fn branch_if(
        &mut self,
        condition: Int,
        then: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let then = |planner: &mut Self| then(planner).map(|()| Symbolic::NOTHING);
        self.branch(condition, then, |_| Ok(Symbolic::NOTHING)).map(drop)
    }
}
