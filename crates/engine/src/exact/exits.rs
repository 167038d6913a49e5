//! The trials that have left a loop, set aside from those that go on.

use super::budget::Budget;
use super::factor::Factor;
use super::state::{STEP_OVERHEAD, State};
use super::stop::Stop;
use crate::plan::{Operand, Reg};

pub struct Exited {
    /// The registers that are still needed after the loop.
    pub regs: Vec<Reg>,
    pub trials: Option<Factor>,
    /// Their rows are merged whenever they have doubled.
    merged_rows: usize,
    pub unsolved: f64,
    pub passes: u64,
}

impl Exited {
    pub fn new(regs: Vec<Reg>) -> Self {
        Self { regs, trials: None, merged_rows: 1024, unsolved: 0.0, passes: 0 }
    }

    pub fn add(&mut self, state: &mut State, budget: &mut Budget) -> Result<(), Stop> {
        self.unsolved += state
            .factors
            .iter_mut()
            .map(|factor| std::mem::take(&mut factor.unsolved))
            .sum::<f64>();
        let leaving = state.joined(&self.regs, budget)?;
        let Some(trials) = &mut self.trials else {
            self.trials = Some(leaving);
            return Ok(());
        };
        trials.append(leaving, budget)?;
        if trials.rows() > 2 * self.merged_rows {
            trials.merge(budget)?;
            self.merged_rows = self.merged_rows.max(trials.rows());
        }
        Ok(())
    }

    /// Moves out the trials without `stays`, and says whether any remain. If none would, none is
    /// moved.
    pub fn split_off(
        &mut self,
        state: &mut State,
        stays: Operand,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        if let Some(stays) = state.fixed(stays) {
            return Ok(stays != 0);
        }
        let factor = state.take([stays], budget)?;
        budget.spend(factor.rows() * (factor.columns.len() + 2) + 10 * STEP_OVERHEAD)?;
        let column = state.values(&factor, stays);
        let (staying, leaving): (Vec<u32>, Vec<u32>) =
            (0..factor.rows() as u32).partition(|row| column.at(*row as usize) != 0);
        if staying.is_empty() || leaving.is_empty() {
            state.factors.push(factor);
            return Ok(leaving.is_empty());
        }
        state.factors.push(factor.of_rows(&leaving));
        self.add(state, budget)?;
        state.factors.pop();
        let mut staying = factor.of_rows(&staying);
        (staying.partial, staying.unsolved) = (true, 0.0);
        state.put(staying, 0);
        Ok(true)
    }
}
