//! The order in which the solver takes a plan's steps, and when it may forget each register.
//!
//! It follows from the flow of data alone, so the way that a rule is spelt makes no difference.

mod groups;
mod order;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{
    Binary, Carried, Loop, Op, Operand, Plan, Pool, PoolResult, Reg, RuntimeCheck, Step,
};
use groups::Item;
use order::{Node, Role};

const TINY_ROWS: u64 = 256;

pub type Block<'p> = Vec<Scheduled<'p>>;

pub struct Scheduled<'p> {
    pub action: Action<'p>,
    /// One of its results, by which to find its line.
    pub result: Option<Reg>,
    /// The registers that nothing needs afterwards.
    pub last_needed: Vec<Reg>,
}

pub enum Action<'p> {
    Compute(Reg, &'p Op),
    Check(&'p RuntimeCheck),
    Source(Source<'p>),
    Group(Group<'p>),
    Loop(Box<ScheduledLoop<'p>>),
    /// Notes the distribution of a record.
    Observe(usize),
}

/// A step that chance decides.
pub struct Source<'p> {
    pub id: usize,
    pub step: &'p Step,
    /// In order.
    pub inputs: Vec<Reg>,
    pub results: Vec<Reg>,
    pub die: Option<ScheduledDie<'p>>,
    /// It is one of the steps that a pool or a deal is taken apart into.
    pub cancels: bool,
}

pub struct ScheduledDie<'p> {
    /// All the steps of one pool share it.
    pub id: usize,
    pub inputs: Vec<Reg>,
    pub block: Block<'p>,
}

pub struct Group<'p> {
    pub id: usize,
    pub inputs: Vec<Reg>,
    pub block: Block<'p>,
    pub outputs: Vec<Reg>,
}

pub struct ScheduledLoop<'p> {
    pub id: usize,
    /// It counts its passes up to a bound, so no state comes round again.
    pub is_in_lockstep: bool,
    pub step: &'p Loop,
    pub head: Block<'p>,
    pub body: Block<'p>,
    /// The registers that it reads from outside.
    pub inputs: Vec<Reg>,
    /// The inputs that its passes read.
    pub in_passes: Vec<Reg>,
    /// The inputs that are needed only to start it.
    pub only_at_start: Vec<Reg>,
    /// Its own registers that are left over at the start of the body, and after the carry.
    pub only_in_head: Vec<Reg>,
    pub only_to_carry: Vec<Reg>,
    pub needed_after: FxHashSet<Reg>,
    /// The registers from outside the body that have a bearing on when it ends.
    pub control: Vec<Reg>,
}

struct Scheduler<'p> {
    plan: &'p Plan,
    /// The steps keep the plan's order, so that the first fault in a trial is met first.
    is_plain: bool,
    ids: usize,
    dice: FxHashMap<Reg, usize>,
}

pub fn schedule(plan: &Plan, is_plain: bool) -> Block<'_> {
    let is_plain = is_plain || is_tiny(plan);
    let mut scheduler = Scheduler { plan, is_plain, ids: 0, dice: FxHashMap::default() };
    let recorded = plan.live_out().filter_map(Operand::reg).collect();
    let mut items = scheduler.items(&plan.steps, &recorded, false);
    items.extend((0..plan.records.len()).map(Item::Record));
    scheduler.arranged(items, &mut FxHashSet::default())
}

/// Whether any order is quicker than looking for a good one.
fn is_tiny(plan: &Plan) -> bool {
    let rows = |rows: u64, step: &Step| match step {
        Step::Set(reg, _) if groups::is_source(step) => {
            rows.checked_mul(plan.ranges[reg.index()].size())
        }
        _ => Some(rows).filter(|_| !groups::is_source(step)),
    };
    plan.steps.iter().try_fold(1, rows).is_some_and(|rows| rows <= TINY_ROWS)
}

impl<'p> Scheduler<'p> {
    fn new_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    fn items(
        &self,
        steps: &'p [Step],
        needed: &FxHashSet<Reg>,
        is_repeated: bool,
    ) -> Vec<Item<'p>> {
        let items = steps.iter().map(|step| Item::Step(step, step.inputs()));
        let items: Vec<_> = items.collect();
        let has_inputs = |item: &Item<'_>| matches!(item, Item::Step(step, inputs) if !inputs.is_empty() && groups::is_source(step));
        match !self.is_plain && (is_repeated || items.iter().any(has_inputs)) {
            true => groups::grouped(items, &self.plan.ranges, needed, is_repeated),
            false => items,
        }
    }

    fn block(
        &mut self,
        steps: &'p [Step],
        is_repeated: bool,
        needed: &mut FxHashSet<Reg>,
    ) -> Block<'p> {
        self.arranged(self.items(steps, needed, is_repeated), needed)
    }

    fn node(&self, item: &Item<'p>) -> Node {
        match item {
            Item::Step(step, inputs) => {
                let role = match step {
                    Step::Check(_) => Role::Urgent,
                    _ if groups::is_source(step) => Role::Source,
                    _ => Role::Plain,
                };
                let deals_a_kind = matches!(step, Step::Deal(deal) if deal.kind.is_none() && deal.sizes[0].reg().is_some());
                Node { reads: inputs.clone(), results: step.results(), role, deals_a_kind }
            }
            Item::Group { inputs, outputs, .. } => Node {
                reads: inputs.clone(),
                results: outputs.clone(),
                role: Role::Source,
                deals_a_kind: false,
            },
            Item::Record(record) => {
                let record = &self.plan.records[*record];
                let mut reads: Vec<Reg> =
                    [record.value, record.when].into_iter().filter_map(Operand::reg).collect();
                reads.dedup();
                Node { reads, results: Vec::new(), role: Role::Urgent, deals_a_kind: false }
            }
        }
    }

    /// Backward liveness analysis: `needed` goes from the registers live after the items to those
    /// before.
    fn arranged(&mut self, items: Vec<Item<'p>>, needed: &mut FxHashSet<Reg>) -> Block<'p> {
        let nodes: Vec<Node> = items.iter().map(|item| self.node(item)).collect();
        let order = if self.is_plain {
            (0..nodes.len()).collect()
        } else {
            order::narrowest(&nodes, needed)
        };
        let mut items: Vec<Option<Item<'p>>> = items.into_iter().map(Some).collect();
        let entry = |position: usize| {
            let Node { reads, results, .. } = &nodes[position];
            let action = self.action(items[position].take()?, needed);
            let mut last_needed: Vec<Reg> =
                results.iter().copied().filter(|reg| !needed.remove(reg)).collect();
            last_needed.extend(reads.iter().filter(|reg| needed.insert(**reg)));
            Some(Scheduled { action, result: results.last().copied(), last_needed })
        };
        let mut block: Block<'p> = order.into_iter().rev().filter_map(entry).collect();
        block.reverse();
        block
    }

    fn action(&mut self, item: Item<'p>, needed: &FxHashSet<Reg>) -> Action<'p> {
        match item {
            Item::Record(record) => Action::Observe(record),
            Item::Group { inputs, items, outputs } => {
                let block = self.arranged(items, &mut outputs.iter().copied().collect());
                Action::Group(Group { id: self.new_id(), inputs, block, outputs })
            }
            Item::Step(Step::Check(check), _) => Action::Check(check),
            Item::Step(Step::Loop(inner), inputs) => {
                Action::Loop(self.passes(inner, inputs, needed).into())
            }
            Item::Step(step @ Step::Set(reg, op), _) if !groups::is_source(step) => {
                Action::Compute(*reg, op)
            }
            Item::Step(step, inputs) => {
                let (die, cancels) = match step {
                    Step::Pool(pool) => {
                        let is_part = matches!(
                            pool.result,
                            PoolResult::Showing { .. } | PoolResult::Next { .. }
                        );
                        (Some(self.die(pool, &inputs)), is_part)
                    }
                    _ => (None, matches!(step, Step::Deal(deal) if deal.kind.is_none())),
                };
                Action::Source(Source {
                    id: self.new_id(),
                    step,
                    inputs,
                    results: step.results(),
                    die,
                    cancels,
                })
            }
        }
    }

    fn die(&mut self, pool: &'p Pool, inputs: &[Reg]) -> ScheduledDie<'p> {
        let mut needed = pool.face.reg().into_iter().collect();
        let block = self.block(&pool.die, false, &mut needed);
        let (mut id, own_face) =
            (self.new_id(), pool.face.reg().filter(|face| !inputs.contains(face)));
        if let Some(face) = own_face {
            id = *self.dice.entry(face).or_insert(id);
        }
        ScheduledDie {
            id,
            inputs: inputs.iter().copied().filter(|reg| needed.contains(reg)).collect(),
            block,
        }
    }

    fn passes(
        &mut self,
        step: &'p Loop,
        inputs: Vec<Reg>,
        needed_after: &FxHashSet<Reg>,
    ) -> ScheduledLoop<'p> {
        let mut in_passes: FxHashSet<Reg> = step
            .carried
            .iter()
            .map(|carried| carried.next)
            .chain([step.condition])
            .filter_map(Operand::reg)
            .collect();
        step.head
            .iter()
            .chain(&step.body)
            .for_each(|step| step.for_each_read(&mut |reg| _ = in_passes.insert(reg)));
        let (lasting, only_at_start): (Vec<Reg>, Vec<Reg>) =
            inputs.iter().partition(|reg| in_passes.contains(reg) || needed_after.contains(reg));
        let carried: Vec<Reg> = step.carried.iter().map(|carried| carried.reg).collect();
        let nexts = step.carried.iter().filter_map(|carried| carried.next.reg());
        let only_to_carry =
            nexts.clone().filter(|reg| !lasting.contains(reg) && !carried.contains(reg)).collect();
        let mut needed: FxHashSet<Reg> = nexts.chain(lasting).collect();
        let body = self.block(&step.body, true, &mut needed);
        let to_leave = carried.iter().copied().chain(step.condition.reg());
        let only_in_head = to_leave.filter(|reg| needed.insert(*reg)).collect();
        let head = self.block(&step.head, true, &mut needed);
        let mut control = control(step);
        control.retain(|reg| carried.contains(reg) || inputs.contains(reg));
        let counts = |it: &Carried| {
            control.contains(&it.reg) && step.body.iter().any(|own| is_stride(own, it))
        };
        ScheduledLoop {
            id: self.new_id(),
            is_in_lockstep: step.bounded
                && (step.passes.is_some() || step.weight == 0 || step.carried.iter().any(counts)),
            step,
            head,
            body,
            in_passes: inputs.iter().copied().filter(|reg| in_passes.contains(reg)).collect(),
            inputs,
            only_at_start,
            only_in_head,
            only_to_carry,
            needed_after: needed_after.clone(),
            control,
        }
    }
}

/// Whether the step moves a carried value on by the same amount in every pass.
fn is_stride(step: &Step, carried: &Carried) -> bool {
    let Step::Set(reg, Op::Binary(Binary::Add, from, Operand::Const(_))) = *step else {
        return false;
    };
    carried.next.reg() == Some(reg) && from.reg() == Some(carried.reg)
}

/// The backward slice of a loop's condition: every register it depends on, over any number of
/// passes.
fn control(step: &Loop) -> Vec<Reg> {
    let mut control: FxHashSet<Reg> = step.condition.reg().into_iter().collect();
    loop {
        let before = control.len();
        for inner in step.head.iter().chain(&step.body).rev() {
            if inner.results().iter().any(|reg| control.contains(reg)) {
                inner.for_each_read(&mut |reg| _ = control.insert(reg));
            }
        }
        let nexts: Vec<Reg> = step
            .carried
            .iter()
            .filter(|carried| control.contains(&carried.reg))
            .filter_map(|carried| carried.next.reg())
            .collect();
        control.extend(nexts);
        if control.len() == before {
            return control.into_iter().collect();
        }
    }
}
