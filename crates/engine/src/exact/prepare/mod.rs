//! Rewrites a plan into the steps that the solver takes, by what the rule reads of each result.

mod counters;
mod editor;
mod expansion;
mod limit;
mod linearity;
mod merging;
mod needs;
mod slices;
mod sorts;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::plan::{Plan, PoolResult, Range, Reg, Step, drop_dead_steps};
use needs::Needs;

pub use counters::Counter;
pub use limit::{may_rest_on_limit, size_without_checks};
pub use slices::{capped, slices, with_records};

/// A number with so many values is taken to have no end: only the limit on passes bounds it.
const ENDLESS: u64 = 100_000;

pub struct Task<'p> {
    pub plan: Cow<'p, Plan>,
    /// For each register, if there are any: beyond which values the rule tells none apart.
    clamps: Vec<Option<Range>>,
    counters: FxHashMap<Reg, Counter>,
    /// Its counters need only have the right means.
    pub is_averaging: bool,
}

impl<'p> Task<'p> {
    pub fn new(mut plan: Cow<'p, Plan>) -> Self {
        let mut loose = Vec::new();
        if plan.has_step(is_composite) {
            let plan = plan.to_mut();
            sorts::lower(plan);
            drop_dead_steps(plan);
            let classes = merging::Classes::of(plan, &Needs::of(plan, &[]));
            expansion::expand(plan, &classes);
            drop_dead_steps(plan);
            loose = classes.loose;
        }
        let (mut clamps, mut counters) = (Vec::new(), FxHashMap::default());
        if plan.has_step(|step| !matches!(step, Step::Set(..) | Step::Check(_))) {
            let mut needs = Needs::of(&plan, &loose);
            (counters, clamps) = (counters::find(&plan, &mut needs), needs.clamps());
        }
        Self { plan, clamps, counters, is_averaging: false }
    }

    /// The same for means alone, if those follow from the means of its endless counters.
    pub fn averaging(mut self) -> Option<Self> {
        let mut counters = std::mem::take(&mut self.counters);
        counters.retain(|reg, _| self.clamp(*reg).is_none() && self.is_endless(*reg));
        linearity::is_linear(&self.plan, &counters).then_some(Self {
            counters,
            is_averaging: true,
            ..self
        })
    }

    pub fn clamp(&self, reg: Reg) -> Option<Range> {
        *self.clamps.get(reg.index())?
    }

    pub fn counter(&self, reg: Reg) -> Option<Counter> {
        self.counters.get(&reg).copied()
    }

    pub fn is_endless(&self, reg: Reg) -> bool {
        self.plan.ranges[reg.index()].within(self.clamp(reg).unwrap_or(Range::ALL)).size()
            >= ENDLESS
    }
}

fn is_composite(step: &Step) -> bool {
    match step {
        Step::Pool(pool) => matches!(pool.result, PoolResult::Sorted(_)),
        _ => matches!(step, Step::Deal(_) | Step::Sort(_)),
    }
}
