//! Finds a loop's graph, by running one pass from each state that can be reached, many at a time.

use std::collections::VecDeque;

use oddsmith_model::limits;
use rustc_hash::FxHashMap;

use super::graph::{Graph, LOST};
use crate::exact::budget::BatchSize;
use crate::exact::exits::Exited;
use crate::exact::factor::{Factor, classes};
use crate::exact::prepare::Task;
use crate::exact::schedule::ScheduledLoop;
use crate::exact::solver::Solver;
use crate::exact::state::{CASE, STEP_OVERHEAD, State};
use crate::exact::stop::Stop;
use crate::exact::weights::Weights;
use crate::plan::{Operand, Range, Reg};

/// What a node takes beside its values, in values.
const NODE_SIZE: usize = 16;

pub struct Explorer<'e> {
    pub passes: &'e ScheduledLoop<'e>,
    pub graph: Graph,
    /// Those of a state: the carried ones, and then those from outside that are not certain.
    pub regs: Vec<Reg>,
    pub may_have_no_end: bool,
    constants: FxHashMap<Reg, i64>,
    /// Positions in `regs`. A state holds of each counter only a value within its range.
    counters: Vec<(usize, Range)>,
    /// The positions of the others that are read after the loop.
    results: Vec<usize>,
    /// The registers that are read after the loop.
    wanted: Vec<Reg>,
    /// The nodes' values, row by row.
    values: Vec<i64>,
    /// The states, and the ways out, by their values.
    known: [FxHashMap<Box<[i64]>, u32>; 2],
    shifts: FxHashMap<Vec<i64>, u32>,
    waiting: VecDeque<u32>,
    batch: BatchSize,
    /// The memory of the edges, in values.
    size: usize,
}

/// An edge, with the case that it starts from.
type Edge = [u32; 3];

impl<'e> Explorer<'e> {
    pub fn new(
        passes: &'e ScheduledLoop<'e>,
        inside: &State,
        wanted: &[Reg],
        task: &Task<'_>,
    ) -> Self {
        let mut regs: Vec<Reg> = passes.step.carried.iter().map(|carried| carried.reg).collect();
        let is_counter = |position: &usize| task.counter(regs[*position]).is_some();
        let (counters, others): (Vec<usize>, Vec<usize>) = (0..regs.len()).partition(is_counter);
        let may_have_no_end =
            task.plan.has_open_list || others.iter().any(|it| task.is_endless(regs[*it]));
        let mut constants = FxHashMap::default();
        for reg in &passes.in_passes {
            match inside.fixed(Operand::Reg(*reg)) {
                Some(value) => _ = constants.insert(*reg, value),
                None => regs.push(*reg),
            }
        }
        let is_result =
            |position: &usize| wanted.contains(&regs[*position]) && !counters.contains(position);
        Self {
            passes,
            graph: Graph::new(counters.len()),
            may_have_no_end,
            constants,
            results: (0..regs.len()).filter(is_result).collect(),
            wanted: wanted.to_vec(),
            values: vec![0; regs.len()],
            known: Default::default(),
            shifts: FxHashMap::from_iter([(vec![0; counters.len()], 0)]),
            counters: counters.into_iter().map(|position| (position, Range::ALL)).collect(),
            regs,
            waiting: VecDeque::new(),
            batch: BatchSize::new(),
            size: 0,
        }
    }

    pub fn counters(&self) -> impl Iterator<Item = Reg> {
        self.counters.iter().map(|(position, _)| self.regs[*position])
    }

    /// The node of each row.
    pub fn start(&mut self, starts: &mut Factor, task: &Task<'_>) -> Vec<u32> {
        self.clamp(starts, task);
        let columns: Vec<&[i64]> = self.regs.iter().filter_map(|reg| starts.column(*reg)).collect();
        for (position, told) in &mut self.counters {
            // What a pass adds is measured from a value that has as far to go to the cap as any.
            let (seen, counter) =
                (Range::spanning(columns[*position]), task.counter(self.regs[*position]));
            let base = if counter.is_some_and(|it| it.has_floor) { seen.high } else { seen.low };
            *told = counter.and_then(|it| it.told).unwrap_or(Range::exactly(base));
        }
        self.states(&columns, 0..starts.rows())
    }

    fn clamp(&self, factor: &mut Factor, task: &Task<'_>) {
        for carried in &self.passes.step.carried {
            task.clamp(carried.reg).into_iter().for_each(|to| factor.clamp(carried.reg, to));
        }
    }

    /// The node of each of these rows.
    fn states(
        &mut self,
        columns: &[impl AsRef<[i64]>],
        rows: impl Iterator<Item = usize>,
    ) -> Vec<u32> {
        let mut values = vec![0; columns.len()];
        let node = |row: usize| {
            values
                .iter_mut()
                .zip(columns)
                .for_each(|(value, column)| *value = column.as_ref()[row]);
            for (position, told) in &self.counters {
                values[*position] = values[*position].clamp(told.low, told.high);
            }
            self.node(&values, false)
        };
        rows.map(node).collect()
    }

    fn node(&mut self, values: &[i64], is_exit: bool) -> u32 {
        let known = &mut self.known[usize::from(is_exit)];
        if let Some(node) = known.get(values) {
            return *node;
        }
        let node = self.graph.add_node(is_exit);
        known.insert(values.into(), node);
        self.values.extend(values);
        self.waiting.extend((!is_exit).then_some(node));
        node
    }

    fn values_of(&self, node: u32) -> &[i64] {
        &self.values[node as usize * self.regs.len()..][..self.regs.len()]
    }

    /// The states that are yet to be run, in order.
    pub fn frontier(&self) -> Vec<u32> {
        self.waiting.iter().copied().collect()
    }

    pub fn is_exact(&self) -> bool {
        self.waiting.is_empty() && self.graph.weights.iter().all(Weights::is_exact)
    }

    /// What is read after the loop, of trials at these ways out with these counters.
    pub fn exit_columns(&self, nodes: &[u32], counters: Vec<Vec<i64>>) -> Vec<(Reg, Vec<i64>)> {
        let column = |position: &usize| {
            (
                self.regs[*position],
                nodes.iter().map(|node| self.values_of(*node)[*position]).collect(),
            )
        };
        let counters = self.counters().zip(counters).filter(|(reg, _)| self.wanted.contains(reg));
        self.results.iter().map(column).chain(counters).collect()
    }

    /// Goes on until about `most` states have been run, and says whether that is all of them.
    pub fn explore(&mut self, most: usize, solver: &mut Solver<'_>) -> Result<bool, Stop> {
        while !self.waiting.is_empty() && self.known[0].len() - self.waiting.len() < most {
            let cases: Vec<u32> =
                self.waiting.drain(..self.batch.next().min(self.waiting.len())).collect();
            let before = solver.budget.left();
            self.run(&cases, solver).map_err(|stop| self.blamed(stop))?;
            self.batch.adjust(cases.len(), before.saturating_sub(solver.budget.left()));
        }
        Ok(self.waiting.is_empty())
    }

    pub fn runs(&self) -> u64 {
        self.graph.weights.len() as u64
    }

    pub fn blamed(&self, stop: Stop) -> Stop {
        let column = |(position, reg): (usize, &Reg)| {
            (*reg, self.values.iter().skip(position).step_by(self.regs.len()).copied().collect())
        };
        stop.among(&self.regs.iter().enumerate().map(column).collect::<Vec<_>>())
    }

    fn run(&mut self, cases: &[u32], solver: &mut Solver<'_>) -> Result<(), Stop> {
        let (leaving, staying) = self.pass(cases, solver)?;
        let (mut edges, mut parts, mut unsolved) = (Vec::new(), Vec::new(), leaving.unsolved);
        if let Some(mut leaving) = leaving.trials {
            leaving.merge(solver.budget)?;
            edges.extend(
                leaving.columns[0]
                    .1
                    .iter()
                    .map(|case| [*case as u32, self.exit(cases[*case as usize]), 0]),
            );
            parts.push(leaving.weights);
        }
        if let Some(staying) = staying {
            solver.budget.spend(staying.rows() * (self.regs.len() + 10))?;
            self.add_moves(cases, &staying, &mut edges);
            unsolved += staying.unsolved;
            parts.push(staying.weights);
        }
        if unsolved > 0.0 {
            edges.extend((0..cases.len() as u32).map(|case| [case, LOST, 0]));
            parts.push(Weights::Chances(vec![unsolved; cases.len()]));
        }
        let mut order: Vec<u32> = (0..edges.len() as u32).collect();
        order.sort_by_key(|edge| edges[*edge as usize][0]);
        for [case, target, shift] in order.iter().map(|edge| edges[*edge as usize]) {
            self.graph.add_edge(cases[case as usize], target, shift);
        }
        let weights =
            Weights::concat(&parts.iter().collect::<Vec<_>>(), solver.budget).of_rows(&order);
        self.size += weights.size() + 2 * edges.len();
        self.graph.weights.push(weights);
        solver.budget.spend((cases.len() + 20) * STEP_OVERHEAD)?;
        let size = self.size + self.graph.nodes() * (2 * self.regs.len() + NODE_SIZE);
        // The states' ranges hold only for so many passes.
        let fits = solver.budget.has_room_for(size) && self.runs() <= limits::PASSES;
        fits.then_some(()).ok_or_else(Stop::over_budget)
    }

    /// The cases that leave, and those that stay with their next values.
    fn pass(
        &self,
        cases: &[u32],
        solver: &mut Solver<'_>,
    ) -> Result<(Exited, Option<Factor>), Stop> {
        let values: Vec<i64> =
            cases.iter().flat_map(|case| self.values_of(*case)).copied().collect();
        let (mut state, passes) = (State::of_cases(&self.regs, &values, cases.len()), self.passes);
        state.constants.extend(&self.constants);
        solver.run(&passes.head, &mut state)?;
        let mut leaving = Exited::new(vec![CASE]);
        if !leaving.split_off(&mut state, passes.step.condition, solver.budget)? {
            leaving.add(&mut state, solver.budget)?;
            return Ok((leaving, None));
        }
        state.forget(&passes.only_in_head);
        solver.run(&passes.body, &mut state)?;
        let nexts: Vec<_> =
            passes.step.carried.iter().map(|carried| (carried.reg, carried.next)).collect();
        state.copy(&nexts, solver.budget)?;
        let mut staying =
            state.joined(&[&self.regs[..nexts.len()], &[CASE]].concat(), solver.budget)?;
        self.clamp(&mut staying, solver.task);
        staying.merge(solver.budget)?;
        Ok((leaving, Some(staying)))
    }

    fn exit(&mut self, state: u32) -> u32 {
        let mut values = vec![0; self.regs.len()];
        self.results
            .iter()
            .for_each(|position| values[*position] = self.values_of(state)[*position]);
        self.node(&values, true)
    }

    fn add_moves(&mut self, cases: &[u32], staying: &Factor, edges: &mut Vec<Edge>) {
        let case_of_row = staying.column(CASE).unwrap_or_default();
        let from = |position: usize| {
            case_of_row.iter().map(|case| self.values_of(cases[*case as usize])[position]).collect()
        };
        let column = |(position, reg): (usize, &Reg)| {
            staying.column(*reg).map_or_else(|| from(position), <[i64]>::to_vec)
        };
        let columns: Vec<Vec<i64>> = self.regs.iter().enumerate().map(column).collect();
        let added = |(position, _): &(usize, Range)| {
            let before: Vec<i64> = from(*position);
            columns[*position]
                .iter()
                .zip(before)
                .map(|(after, before)| after.wrapping_sub(before))
                .collect()
        };
        let added: Vec<Vec<i64>> = self.counters.iter().map(added).collect();
        let [targets, moves] =
            [&columns, &added].map(|it| classes(it.iter().map(Vec::as_slice), staying.rows()));
        let nodes = self.states(&columns, targets.firsts.iter().map(|row| *row as usize));
        let shifts: Vec<u32> = moves
            .firsts
            .iter()
            .map(|row| self.shift(added.iter().map(|it| it[*row as usize]).collect()))
            .collect();
        let rows = case_of_row.iter().zip(targets.of_row).zip(moves.of_row);
        edges.extend(rows.map(|((case, target), shift)| {
            [*case as u32, nodes[target as usize], shifts[shift as usize]]
        }));
    }

    fn shift(&mut self, added: Vec<i64>) -> u32 {
        *self.shifts.entry(added).or_insert_with_key(|added| {
            self.graph.shifts.push(added.clone());
            self.graph.shifts.len() as u32 - 1
        })
    }
}
