//! Sources and groups: solved once for each combination of their inputs, and remembered.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::budget::BatchSize;
use super::die::Die;
use super::factor::{Factor, classes};
use super::schedule::{Group, Source};
use super::solver::Solver;
use super::state::{CASE, STEP_OVERHEAD, State};
use super::stop::Stop;
use crate::plan::{Operand, Reg};

type Remembered<T> = FxHashMap<(usize, Vec<i64>), Rc<T>>;

/// What is solved already, by its id and its inputs.
#[derive(Default)]
pub struct Memory {
    /// Groups whose inputs were certain, with their independent parts still apart.
    states: Remembered<State>,
    cases: Remembered<Factor>,
    pub dice: Remembered<Die>,
    /// In values.
    pub size: usize,
}

/// What an entry takes beside its rows.
const ENTRY: usize = 40;

/// Solves the cases whose inputs are given row by row.
type Solving<'a, 'p> = &'a dyn Fn(&mut Solver<'p>, &[i64], usize) -> Result<Vec<Factor>, Stop>;

impl<'p> Solver<'p> {
    pub(super) fn source(&mut self, source: &Source<'_>, state: &mut State) -> Result<(), Stop> {
        if source.inputs.is_empty() && source.die.is_none() {
            let outcomes = self.outcomes(source, &[])?;
            state.put(outcomes, 0);
            return Ok(());
        }
        let width = source.inputs.len();
        self.by_cases(source.id, &source.inputs, source.cancels, state, &|solver, inputs, cases| {
            (0..cases)
                .map(|case| solver.outcomes(source, &inputs[case * width..][..width]))
                .collect()
        })
    }

    pub(super) fn group(&mut self, group: &Group<'_>, state: &mut State) -> Result<(), Stop> {
        let Some(inputs) = group.inputs.iter().map(|reg| state.fixed(Operand::Reg(*reg))).collect()
        else {
            let solve =
                |solver: &mut Self, inputs: &[i64], cases| solver.batch(group, inputs, cases);
            return self.by_cases(group.id, &group.inputs, false, state, &solve);
        };
        let solved = self.solved_group(group, inputs)?;
        self.budget
            .spend(STEP_OVERHEAD + solved.factors.iter().map(Factor::size).sum::<usize>())?;
        state.constants.extend(&solved.constants);
        state.factors.extend(solved.factors.iter().cloned());
        Ok(())
    }

    fn solved_group(&mut self, group: &Group<'_>, inputs: Vec<i64>) -> Result<Rc<State>, Stop> {
        let key = (group.id, inputs);
        if let Some(solved) = self.memory.states.get(&key) {
            return Ok(solved.clone());
        }
        let constants = group.inputs.iter().copied().zip(key.1.iter().copied()).collect();
        let mut state = State { constants, factors: Vec::new() };
        self.run(&group.block, &mut state)?;
        state.forget(&group.inputs);
        for factor in &mut state.factors {
            factor.merge(self.budget)?;
            factor.weights.reduce();
        }
        self.make_room(
            state.factors.iter().map(|factor| ENTRY + factor.size()).sum::<usize>() + ENTRY,
        )?;
        Ok(self.memory.states.entry(key).or_insert(state.into()).clone())
    }

    /// Forgets everything, if the memory is full.
    fn make_room(&mut self, size: usize) -> Result<(), Stop> {
        if !self.budget.has_room_for(2 * (self.memory.size + size)) {
            self.memory = Memory::default();
        }
        self.memory.size += size;
        self.budget.spend(size + 4 * STEP_OVERHEAD)
    }

    /// Solves a group for several cases at once, in the same columns.
    fn batch(
        &mut self,
        group: &Group<'_>,
        inputs: &[i64],
        cases: usize,
    ) -> Result<Vec<Factor>, Stop> {
        let mut state = State::of_cases(&group.inputs, inputs, cases);
        self.run(&group.block, &mut state)?;
        let regs: Vec<Reg> = [CASE].into_iter().chain(group.outputs.iter().copied()).collect();
        let mut all = state.joined(&regs, self.budget)?;
        all.weights.within_cases(cases);
        all.weights.reduce();
        all.unsolved *= cases as f64;
        all.columns.sort_unstable_by_key(|(reg, _)| *reg);
        let mut rows_of = vec![Vec::new(); cases];
        let (_, case_of_row) = all.columns.pop().expect("the case is the last register");
        case_of_row.into_iter().zip(0..).for_each(|(case, row)| rows_of[case as usize].push(row));
        Ok(rows_of.iter().map(|rows| all.of_rows(rows)).collect())
    }

    /// Joins each row of the state with the outcomes of its case.
    fn by_cases(
        &mut self,
        id: usize,
        inputs: &[Reg],
        cancels: bool,
        state: &mut State,
        solve: Solving<'_, 'p>,
    ) -> Result<(), Stop> {
        let operands = inputs.iter().map(|reg| Operand::Reg(*reg));
        let mut given = state.take(operands.clone(), self.budget)?;
        given.merge(self.budget)?;
        let cases = classes(inputs.iter().filter_map(|reg| given.column(*reg)), given.rows());
        let afforded = self
            .budget
            .spend(given.rows() * (inputs.len() + 2) + (cases.firsts.len() + 4) * STEP_OVERHEAD);
        afforded.map_err(|stop| stop.among(&given.columns))?;
        let values: Vec<_> = operands.map(|input| state.values(&given, input)).collect();
        let inputs_of = |case: usize| {
            let row = cases.firsts[case] as usize;
            values.iter().map(move |input| input.at(row))
        };
        let mut key = (id, Vec::new());
        let known = |case| {
            key.1.clear();
            key.1.extend(inputs_of(case));
            self.memory.cases.get(&key).cloned()
        };
        let mut solved: Vec<Option<Rc<Factor>>> = (0..cases.firsts.len()).map(known).collect();
        let missing: Vec<usize> =
            (0..solved.len()).filter(|case| solved[*case].is_none()).collect();
        let (mut missing, mut size, mut held) = (&missing[..], BatchSize::new(), 0);
        while let Some(batch) =
            missing.split_off(..size.next().min(missing.len())).filter(|it| !it.is_empty())
        {
            let (rows, before): (Vec<i64>, _) =
                (batch.iter().flat_map(|case| inputs_of(*case)).collect(), self.budget.left());
            let outcomes =
                solve(self, &rows, batch.len()).map_err(|stop| stop.among(&given.columns))?;
            size.adjust(batch.len(), before.saturating_sub(self.budget.left()));
            for (case, outcomes) in batch.iter().zip(outcomes) {
                let (size, outcomes) = (ENTRY + inputs.len() + outcomes.size(), Rc::new(outcomes));
                held += size;
                let afforded =
                    self.budget.check_table(held / 2, 0).and_then(|_| self.make_room(size));
                afforded
                    .map_err(|stop| stop.among(given.columns.iter().chain(&outcomes.columns)))?;
                self.memory.cases.insert((id, inputs_of(*case).collect()), outcomes.clone());
                solved[*case] = Some(outcomes);
            }
        }
        let (solved, old): (Vec<&Factor>, _) =
            (solved.iter().flatten().map(|it| &**it).collect(), given.columns.len());
        state.put(given.mixed(&cases.of_row, &solved, cancels, self.budget)?, old);
        Ok(())
    }
}
