//! Turns a function of a few small values into one table, where a look-up is quicker than its steps.
//!
//! It is technology mapping, as for the look-up tables of an FPGA: each register keeps its best few
//! cuts, and the cost of a shared step is split among its readers (area flow). No value changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::binary::Binary::{self, AtMost, Equal, Less};
use super::prune::drop_dead_steps;
use super::range::Range;
use super::steps::{Op, Operand, Plan, Reg, Step};

const MOST_ENTRIES: u64 = 128;
const MOST_LEAVES: usize = 3;
const MOST_STEPS: u32 = 256;
const CUTS_KEPT: usize = 4;
/// In additions of bytes, like all costs here.
const INDEX_COST: f32 = 1.5;

/// Registers from which another follows.
#[derive(Clone, Default)]
struct Cut {
    leaves: Vec<Reg>,
    /// At least the steps between them and it.
    steps: u32,
    cost: f32,
}

struct Mapper<'m> {
    ranges: &'m mut Vec<Range>,
    reads: Vec<u32>,
    /// What a look-up in so many entries costs.
    lookup_cost: &'m dyn Fn(u64) -> f32,
}

/// What is known of the registers that one row of steps computes.
#[derive(Default)]
struct Row {
    ops: FxHashMap<Reg, Op>,
    cuts: FxHashMap<Reg, Vec<Cut>>,
    /// Each reader's share of a register's cost.
    shares: FxHashMap<Reg, f32>,
    indices: FxHashMap<[Reg; 2], Reg>,
}

impl Plan {
    pub(crate) fn tabulated(mut self, lookup_cost: &dyn Fn(u64) -> f32) -> Self {
        let reads = self.reads();
        Mapper { ranges: &mut self.ranges, reads, lookup_cost }.map(&mut self.steps);
        drop_dead_steps(&mut self);
        self
    }
}

impl Mapper<'_> {
    fn map(&mut self, steps: &mut Vec<Step>) {
        let (mut row, mut latest_die) = (Row::default(), None);
        for mut step in std::mem::take(steps) {
            step.blocks_mut().into_iter().for_each(|block| self.map(block));
            match &mut step {
                Step::Set(die, Op::Roll { .. }) => latest_die = Some(Operand::Reg(*die)),
                Step::Set(_, Op::Happens { .. }) => {}
                // The kernel rolls a die with its modifier.
                Step::Set(_, Op::Binary(Binary::Add, die, Operand::Const(_)))
                    if latest_die.take() == Some(*die) => {}
                Step::Set(reg, op) => {
                    if let Some(cut) = self.best_cut(*reg, op, &mut row) {
                        *op = self.table(*reg, &cut.leaves, &mut row, steps);
                    }
                }
                _ => {}
            }
            steps.push(step);
        }
    }

    fn entries(&self, leaves: &[Reg]) -> u64 {
        leaves
            .iter()
            .fold(1, |entries, leaf| self.ranges[leaf.index()].size().saturating_mul(entries))
    }

    /// Notes a step's cuts, and returns the best if a table of it beats the step.
    fn best_cut(&self, reg: Reg, op: &Op, row: &mut Row) -> Option<Cut> {
        let bytes = |reg: &Reg| self.ranges[reg.index()].bytes();
        let share = |reg: &Reg| row.shares.get(reg).copied().unwrap_or(0.0);
        let operands: Vec<Reg> = op.operands().filter_map(Operand::reg).collect();
        let mut cuts = vec![Cut { steps: 1, ..Cut::default() }];
        for operand in &operands {
            let itself = [Cut { leaves: vec![*operand], ..Cut::default() }];
            let own = itself.iter().chain(row.cuts.get(operand).into_iter().flatten());
            cuts =
                own.flat_map(|own| cuts.iter().filter_map(|cut| self.joined(cut, own))).collect();
        }
        for cut in &mut cuts {
            let narrowing = cut.leaves.iter().map(|leaf| bytes(leaf) / 2).sum::<u64>() as f32;
            cut.cost = (self.lookup_cost)(self.entries(&cut.leaves))
                + INDEX_COST * (cut.leaves.len() as f32 - 1.0)
                + narrowing
                + cut.leaves.iter().map(share).sum::<f32>();
        }
        cuts.sort_by(|a, b| a.cost.total_cmp(&b.cost).then_with(|| a.leaves.cmp(&b.leaves)));
        cuts.dedup_by(|a, b| a.leaves == b.leaves);
        cuts.truncate(CUTS_KEPT);

        let widest = operands.iter().chain([&reg]).map(bytes).max().unwrap_or(1) as f32;
        let own = match op {
            Op::Lookup { values, .. } => (self.lookup_cost)(values.len() as u64),
            // Such a comparison is mostly merged into the next step.
            Op::Binary(Less | AtMost | Equal, ..) if operands.len() == 1 && widest == 1.0 => 0.5,
            Op::Binary(Binary::Divide, ..) => 24.0,
            Op::Binary(Binary::Multiply, _, by) if *by != Operand::Const(2) => widest.max(2.0),
            _ => widest,
        };
        let by_steps = own + operands.iter().map(share).sum::<f32>();
        let is_better =
            |cut: &&Cut| bytes(&reg) == 1 && !cut.leaves.is_empty() && cut.cost < by_steps;
        let best = cuts.first().filter(is_better).cloned();
        let cost = best.as_ref().map_or(by_steps, |cut| cut.cost);
        row.shares.insert(reg, cost / self.reads[reg.index()].max(1) as f32);
        row.cuts.insert(reg, cuts);
        row.ops.insert(reg, op.clone());
        best
    }

    fn joined(&self, a: &Cut, b: &Cut) -> Option<Cut> {
        let (mut leaves, steps) = ([&a.leaves[..], &b.leaves].concat(), a.steps + b.steps);
        leaves.sort_unstable();
        leaves.dedup();
        let fits = leaves.len() <= MOST_LEAVES && self.entries(&leaves) <= MOST_ENTRIES;
        (fits && steps <= MOST_STEPS).then_some(Cut { leaves, steps, cost: 0.0 })
    }

    /// The look-up for a register, after any steps that its index needs.
    fn table(&mut self, reg: Reg, leaves: &[Reg], row: &mut Row, steps: &mut Vec<Step>) -> Op {
        let mut index = leaves[0];
        for leaf in &leaves[1..] {
            let parts = [index, *leaf];
            index = *row.indices.entry(parts).or_insert_with(|| {
                self.ranges.push(Range { low: 0, high: self.entries(&parts) as i64 - 1 });
                let reg = Reg(self.ranges.len() as u32 - 1);
                steps.push(Step::Set(reg, Op::Index(parts)));
                reg
            });
        }
        let (entries, mut stride) = (self.entries(leaves), 1);
        let mut columns = FxHashMap::default();
        for leaf in leaves.iter().rev() {
            let range = self.ranges[leaf.index()];
            let value = |entry: u64| range.low + (entry / stride % range.size()) as i64;
            columns.insert(*leaf, (0..entries).map(value).collect());
            stride *= range.size();
        }
        evaluate(reg, &row.ops, &mut columns);
        // Where no trial has a use for the value, it may lie outside its range.
        let Range { low, high } = self.ranges[reg.index()];
        let values: Arc<[i64]> =
            columns[&reg].iter().map(|it: &i64| *it.clamp(&low, &high)).collect();
        Op::Lookup { index: Operand::Reg(index), first: self.ranges[index.index()].low, values }
    }
}

/// Adds a register's value in each entry of a table, from those of its leaves.
fn evaluate(reg: Reg, ops: &FxHashMap<Reg, Op>, columns: &mut FxHashMap<Reg, Vec<i64>>) {
    if columns.contains_key(&reg) {
        return;
    }
    let op = &ops[&reg];
    op.operands().filter_map(Operand::reg).for_each(|operand| evaluate(operand, ops, columns));
    let value = |entry: usize| {
        let read = |operand| match operand {
            Operand::Reg(reg) => columns[&reg][entry],
            Operand::Const(value) => value,
        };
        op.value(read).expect("a cut ends at the dice")
    };
    let column = (0..columns.values().next().map_or(0, Vec::len)).map(value).collect();
    columns.insert(reg, column);
}
