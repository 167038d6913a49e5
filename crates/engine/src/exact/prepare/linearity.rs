//! Whether a plan's records are linear in its counters, so that their means follow from the counters'.

use rustc_hash::FxHashMap;

use super::counters::Counter;
use crate::plan::{Binary, Op, Operand, Plan, PoolResult, Reg, Step};

pub fn is_linear(plan: &Plan, counters: &FxHashMap<Reg, Counter>) -> bool {
    let mut taint = Taint { counters, is_averaged: vec![false; plan.ranges.len()] };
    taint.block(&plan.steps) && plan.records.iter().all(|record| !taint.has(record.when))
}

struct Taint<'c> {
    counters: &'c FxHashMap<Reg, Counter>,
    /// For each register, whether only its mean is right.
    is_averaged: Vec<bool>,
}

impl Taint<'_> {
    fn has(&self, operand: Operand) -> bool {
        operand.reg().is_some_and(|reg| self.is_averaged[reg.index()])
    }

    fn block(&mut self, steps: &[Step]) -> bool {
        steps.iter().all(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> bool {
        if let Step::Loop(inner) = step {
            inner
                .carried
                .iter()
                .for_each(|it| self.is_averaged[it.reg.index()] = self.has(it.first));
            loop {
                if !self.block(&inner.head) || !self.block(&inner.body) || self.has(inner.condition)
                {
                    return false;
                }
                let newly: Vec<_> = inner
                    .carried
                    .iter()
                    .filter(|it| self.has(it.next) && !self.has(Operand::Reg(it.reg)))
                    .collect();
                if newly.is_empty() {
                    break;
                }
                newly.iter().for_each(|it| self.is_averaged[it.reg.index()] = true);
            }
            inner.carried.iter().for_each(|it| {
                self.is_averaged[it.reg.index()] |= self.counters.contains_key(&it.reg)
            });
            return !self.has(inner.live);
        }
        if let Step::Pool(pool) = step
            && !self.block(&pool.die)
        {
            return false;
        }
        let is_averaged = step.operands().into_iter().any(|operand| self.has(operand));
        step.results().iter().for_each(|reg| self.is_averaged[reg.index()] = is_averaged);
        !is_averaged || self.keeps_means(step)
    }

    fn keeps_means(&self, step: &Step) -> bool {
        match step {
            Step::Set(_, Op::Binary(Binary::Add | Binary::Subtract, ..)) => true,
            Step::Set(_, Op::Binary(Binary::Multiply, a, b)) => self.has(*a) != self.has(*b),
            Step::Set(_, Op::Select(condition, ..)) => !self.has(*condition),
            Step::Pool(pool) => {
                let in_die =
                    pool.die.iter().flat_map(Step::inputs).map(Operand::Reg).chain([pool.face]);
                let has_plain_die = !in_die.into_iter().any(|operand| self.has(operand));
                pool.kept == pool.count
                    && match pool.result {
                        PoolResult::Total(_) => has_plain_die || !self.has(pool.count),
                        PoolResult::Showing { .. } => has_plain_die,
                        _ => false,
                    }
            }
            _ => false,
        }
    }
}
