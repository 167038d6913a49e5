//! The variables that a loop only adds to. They need be no part of its states.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ENDLESS;
use super::needs::Needs;
use crate::plan::{Binary, Carried, Loop, Op, Operand, Plan, Range, Reg, Step};

#[derive(Debug, Clone, Copy)]
pub struct Counter {
    /// If the loop also reads it, as in `round > 1`: the values that this tells apart.
    pub told: Option<Range>,
    /// It has a floor below which nothing is told apart, and so can only fall.
    pub has_floor: bool,
}

pub fn find(plan: &Plan, needs: &mut Needs<'_>) -> FxHashMap<Reg, Counter> {
    let mut counters = FxHashMap::default();
    plan.for_each_step(&mut |step| {
        let Step::Loop(inner) = step else { return };
        for carried in inner.carried.iter().filter(|_| inner.passes.is_none()) {
            let Some(totals) = running_totals(inner, carried) else { continue };
            let (need, told) =
                (needs.told(carried.reg), needs.within_loop(inner, carried.reg, &totals));
            let values = plan.ranges[carried.reg.index()].within(need);
            if told.is_none_or(|told| {
                values.size() >= ENDLESS && values.within(told).size() < ENDLESS / 2
            }) {
                counters
                    .insert(carried.reg, Counter { told, has_floor: need.low > Range::ALL.low });
            }
        }
    });
    counters
}

/// The registers that hold a carried value with something added, if its next value is one of them.
fn running_totals(inner: &Loop, carried: &Carried) -> Option<FxHashSet<Reg>> {
    let mut totals = FxHashSet::from_iter([carried.reg]);
    for step in inner.head.iter().chain(&inner.body) {
        let is_total = |operand: Operand| operand.reg().is_some_and(|reg| totals.contains(&reg));
        match step {
            Step::Set(reg, op) => {
                let adds = match *op {
                    Op::Binary(Binary::Add, a, b) => is_total(a) != is_total(b),
                    Op::Binary(Binary::Subtract, a, b) => is_total(a) && !is_total(b),
                    Op::Select(condition, a, b) => {
                        !is_total(condition) && is_total(a) && is_total(b)
                    }
                    _ => false,
                };
                totals.extend(adds.then_some(*reg));
            }
            Step::Loop(nested) => {
                let passed_on = nested.carried.iter().filter(|own| is_total(own.first));
                let more: Vec<Reg> =
                    passed_on.filter_map(|own| running_totals(nested, own)).flatten().collect();
                totals.extend(more);
            }
            _ => {}
        }
    }
    totals.contains(&carried.next.reg()?).then_some(totals)
}
