//! Dead-code elimination, by liveness iterated to a fixed point. Steps that can fail always stay.

use super::steps::{Operand, Plan, PoolResult, Ranking, Step};

pub fn drop_dead_steps(plan: &mut Plan) {
    let needed = needed_for(plan, plan.live_out());
    Liveness { needed, grew: false }.sweep(&mut plan.steps);
}

/// For each register, whether these operands or the checks depend on it.
pub fn needed_for(plan: &Plan, operands: impl IntoIterator<Item = Operand>) -> Vec<bool> {
    let mut liveness = Liveness { needed: vec![false; plan.ranges.len()], grew: false };
    liveness.add(operands);
    // A loop's variable may turn out to be needed only after its last value has been passed.
    loop {
        liveness.grew = false;
        liveness.trace(&plan.steps);
        if !liveness.grew
            || !plan
                .steps
                .iter()
                .any(|step| step.inner().next().is_some() || matches!(step, Step::Loop(_)))
        {
            break;
        }
    }
    liveness.needed
}

struct Liveness {
    needed: Vec<bool>,
    grew: bool,
}

impl Liveness {
    fn add(&mut self, operands: impl IntoIterator<Item = Operand>) {
        for reg in operands.into_iter().filter_map(Operand::reg) {
            self.grew |= !std::mem::replace(&mut self.needed[reg.index()], true);
        }
    }

    fn keeps(&self, step: &Step) -> bool {
        match step {
            Step::Set(reg, _) => self.needed[reg.index()],
            Step::Branch(branch) => branch.steps.iter().any(|step| self.keeps(step)),
            _ => step.can_fail() || step.results().iter().any(|reg| self.needed[reg.index()]),
        }
    }

    fn trace(&mut self, steps: &[Step]) {
        for step in steps.iter().rev() {
            match step {
                _ if !self.keeps(step) => {}
                Step::Set(_, op) => self.add(op.operands()),
                Step::Check(check) => self.add(check.operands()),
                Step::Loop(inner) => {
                    self.add([inner.live, inner.condition]);
                    for carried in &inner.carried {
                        if self.needed[carried.reg.index()] {
                            self.add([carried.first, carried.next]);
                        }
                    }
                    self.trace(&inner.body);
                    self.trace(&inner.head);
                }
                Step::Branch(branch) => {
                    self.add([branch.live]);
                    self.trace(&branch.steps);
                }
                Step::Pool(pool) => {
                    self.add(pool.operands().into_iter().chain([pool.face]));
                    self.trace(&pool.die);
                }
                Step::Deal(deal) => self.add(deal.operands()),
                Step::Sort(sort) => self.add(sort.items.iter().copied()),
            }
        }
    }

    fn sweep(&self, steps: &mut Vec<Step>) {
        steps.retain(|step| self.keeps(step));
        for step in steps {
            match step {
                Step::Loop(inner) => {
                    inner.carried.retain(|carried| self.needed[carried.reg.index()]);
                    self.sweep(&mut inner.head);
                    self.sweep(&mut inner.body);
                }
                Step::Branch(branch) => self.sweep(&mut branch.steps),
                Step::Pool(pool) => {
                    if let PoolResult::Sorted(ranking) = &mut pool.result {
                        self.sweep_ranking(ranking);
                    }
                    self.sweep(&mut pool.die);
                }
                Step::Deal(deal) => {
                    deal.taken.retain(|(_, reg)| self.needed[reg.index()]);
                    deal.kind.take_if(|reg| !self.needed[reg.index()]);
                }
                Step::Sort(sort) => self.sweep_ranking(&mut sort.ranking),
                Step::Set(..) | Step::Check(_) => {}
            }
        }
    }

    fn sweep_ranking(&self, ranking: &mut Ranking) {
        ranking.ranks.retain(|(_, reg)| self.needed[reg.index()]);
        ranking.counts.retain(|(_, reg)| self.needed[reg.index()]);
    }
}
