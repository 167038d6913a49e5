//! Going through a plan's steps: what each holds, reads and leaves.

use rustc_hash::FxHashSet;

use super::steps::{Deal, Operand, Plan, Pool, PoolResult, Ranking, Reg, Step};

impl Plan {
    /// Visits every step, each before those inside it.
    pub(crate) fn for_each_step<'p>(&'p self, visit: &mut dyn FnMut(&'p Step)) {
        self.steps.iter().for_each(|step| step.for_each(visit));
    }

    pub(crate) fn has_step(&self, is_wanted: fn(&Step) -> bool) -> bool {
        let mut found = false;
        self.for_each_step(&mut |step| found |= is_wanted(step));
        found
    }

    /// The same plan with each branch's steps in its place.
    #[must_use]
    pub fn without_branches(mut self) -> Self {
        fn flatten(steps: &mut Vec<Step>) {
            for mut step in std::mem::take(steps) {
                step.blocks_mut().into_iter().for_each(flatten);
                match step {
                    Step::Branch(branch) => steps.extend(branch.steps),
                    step => steps.push(step),
                }
            }
        }
        flatten(&mut self.steps);
        self
    }

    /// How often each register is read.
    pub(crate) fn reads(&self) -> Vec<u32> {
        let mut reads = vec![0; self.ranges.len()];
        self.live_out().filter_map(Operand::reg).for_each(|reg| reads[reg.index()] += 1);
        self.steps.iter().for_each(|step| step.for_each_read(&mut |reg| reads[reg.index()] += 1));
        reads
    }

    /// The operands that are read once all steps have run.
    pub(crate) fn live_out(&self) -> impl Iterator<Item = Operand> {
        let recorded = self.records.iter().flat_map(|record| [record.value, record.when]);
        recorded.chain(self.pairs.iter().flat_map(|pair| pair.values))
    }
}

impl Ranking {
    fn results(&self) -> Vec<Reg> {
        let ranks = self.ranks.iter().map(|(_, reg)| *reg);
        ranks.chain(self.counts.iter().map(|(_, reg)| *reg)).collect()
    }
}

impl Pool {
    pub(crate) fn results(&self) -> Vec<Reg> {
        match &self.result {
            PoolResult::Total(reg) | PoolResult::Showing { reg, .. } => vec![*reg],
            PoolResult::Sorted(ranking) => ranking.results(),
            PoolResult::Next { regs, .. } => regs.to_vec(),
        }
    }

    /// Those outside its die.
    pub(crate) fn operands(&self) -> Vec<Operand> {
        let before =
            if let PoolResult::Next { before, .. } = &self.result { &before[..] } else { &[] };
        [&[self.count, self.kept], before].concat()
    }
}

impl Deal {
    pub(crate) fn operands(&self) -> impl Iterator<Item = Operand> {
        self.sizes.iter().copied().chain([self.count]).chain(self.of)
    }
}

impl Step {
    /// What it reads itself, and not through the steps inside it.
    pub(crate) fn operands(&self) -> Vec<Operand> {
        match self {
            Self::Set(_, op) => op.operands().collect(),
            Self::Check(check) => check.operands().collect(),
            Self::Loop(inner) => {
                let carried =
                    inner.carried.iter().flat_map(|carried| [carried.first, carried.next]);
                carried.chain([inner.live, inner.condition]).collect()
            }
            Self::Branch(branch) => vec![branch.live],
            Self::Pool(pool) => [pool.operands(), vec![pool.face]].concat(),
            Self::Deal(deal) => deal.operands().collect(),
            Self::Sort(sort) => sort.items.clone(),
        }
    }

    /// Visits every register that it reads, those of its own inner steps too.
    pub fn for_each_read(&self, visit: &mut dyn FnMut(Reg)) {
        if let Self::Set(_, op) = self {
            return op.operands().filter_map(Operand::reg).for_each(visit);
        }
        self.inner().for_each(|step| step.for_each_read(visit));
        self.operands().into_iter().filter_map(Operand::reg).for_each(visit);
    }

    pub(crate) fn blocks_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::Loop(inner) => vec![&mut inner.head, &mut inner.body],
            Self::Branch(branch) => vec![&mut branch.steps],
            Self::Pool(pool) => vec![&mut pool.die],
            _ => Vec::new(),
        }
    }

    /// The steps directly inside it.
    pub fn inner(&self) -> impl DoubleEndedIterator<Item = &Self> {
        let [first, second]: [&[Self]; 2] = match self {
            Self::Loop(inner) => [&inner.head, &inner.body],
            Self::Branch(branch) => [&branch.steps, &[]],
            Self::Pool(pool) => [&pool.die, &[]],
            _ => [&[], &[]],
        };
        first.iter().chain(second)
    }

    /// Visits itself and all the steps inside it.
    pub fn for_each<'s>(&'s self, visit: &mut dyn FnMut(&'s Self)) {
        visit(self);
        self.inner().for_each(|step| step.for_each(visit));
    }

    /// The registers that it reads without setting them itself, in order.
    pub fn inputs(&self) -> Vec<Reg> {
        match self {
            Self::Set(..) | Self::Check(_) => Self::read_apart_from([self], &FxHashSet::default()),
            _ => Self::inputs_of([self]),
        }
    }

    pub fn inputs_of<'s>(steps: impl IntoIterator<Item = &'s Self> + Clone) -> Vec<Reg> {
        let mut own = FxHashSet::default();
        for step in steps.clone() {
            step.for_each(&mut |step| own.extend(step.results()));
        }
        Self::read_apart_from(steps, &own)
    }

    fn read_apart_from<'s>(
        steps: impl IntoIterator<Item = &'s Self>,
        own: &FxHashSet<Reg>,
    ) -> Vec<Reg> {
        let mut read = Vec::new();
        for step in steps {
            step.for_each_read(&mut |reg| read.extend((!own.contains(&reg)).then_some(reg)));
        }
        read.sort_unstable();
        read.dedup();
        read
    }

    /// Whether some trials may have more of it to run than others.
    pub fn parts_trials(&self) -> bool {
        matches!(self, Self::Branch(_)) || matches!(self, Self::Loop(inner) if inner.cost.is_some())
    }

    pub fn has_endless_loop(&self) -> bool {
        matches!(self, Self::Loop(inner) if !inner.bounded)
            || self.inner().any(Self::has_endless_loop)
    }

    /// The registers that it leaves for later steps. Those of a branch are its own steps'.
    pub fn results(&self) -> Vec<Reg> {
        match self {
            Self::Set(reg, _) => vec![*reg],
            Self::Check(_) | Self::Branch(_) => Vec::new(),
            Self::Loop(inner) => inner.carried.iter().map(|carried| carried.reg).collect(),
            Self::Pool(pool) => pool.results(),
            Self::Deal(deal) => deal.taken.iter().map(|(_, reg)| *reg).chain(deal.kind).collect(),
            Self::Sort(sort) => sort.ranking.results(),
        }
    }

    /// Whether it might stop a run, and so must stay even if nothing reads it.
    pub fn can_fail(&self) -> bool {
        match self {
            Self::Check(_) => true,
            Self::Loop(inner) if inner.weight > 0 => true,
            _ => self.inner().any(Self::can_fail),
        }
    }
}
