//! Loops: pass by pass, the trials that leave are set aside, until none or next to none is left.

use super::Failure;
use super::budget::Budget;
use super::factor::{Factor, classes};
use super::schedule::Passes;
use super::solver::Solver;
use super::world::{STEP_OVERHEAD, World};
use crate::base::{Error, limits, words};
use crate::plan::{Operand, Reg};
use crate::rule::Fault;

/// Even a loop that is sure to end is not followed below what a float can hold.
const LEAST_CHANCE: f64 = 1e-290;
/// If less than this share leaves or moves in a pass, no trial could end within the pass limit.
const STANDSTILL: f64 = 1e-12;

/// The trials that have left a loop.
struct Left {
    /// What is needed of them.
    regs: Vec<Reg>,
    trials: Option<Factor>,
    /// Their rows are merged whenever they have doubled.
    merged_rows: usize,
    unsolved: f64,
    passes: u64,
}

impl Solver<'_> {
    pub(super) fn looped(&mut self, passes: &Passes<'_>, world: &mut World) -> Result<(), Failure> {
        let is_read =
            |factor: &mut Factor| passes.inputs.iter().any(|reg| factor.column(*reg).is_some());
        let constants = passes
            .inputs
            .iter()
            .filter_map(|reg| Some((*reg, *world.constants.get(reg)?)))
            .collect();
        let mut inside =
            World { constants, factors: world.factors.extract_if(.., is_read).collect() };
        let was_partial = inside.factors.iter().any(|factor| factor.partial);
        let firsts: Vec<_> =
            passes.step.carried.iter().map(|carried| (carried.reg, carried.first)).collect();
        let held = inside.factors.iter().flat_map(|factor| &factor.columns).map(|(reg, _)| *reg);
        // A register that this loop's own block does not know of belongs to a loop around it.
        let is_needed =
            |reg: &Reg| passes.needed_after.contains(reg) || !passes.inputs.contains(reg);
        let regs = held
            .filter(is_needed)
            .chain(
                firsts.iter().map(|(reg, _)| *reg).filter(|reg| passes.needed_after.contains(reg)),
            )
            .collect();
        inside.copy(&firsts, &mut self.budget)?;

        let mut left = Left { regs, trials: None, merged_rows: 1024, unsolved: 0.0, passes: 0 };
        let remaining =
            self.follow(passes, inside, &mut left).map_err(|failure| match failure {
                Failure::OverBudget(None) if left.passes > 1_000 && !passes.step.bounded => {
                    Failure::OverBudget(Some(format!(
                        "the loop at {:?} was still running after {} passes, and may never end",
                        passes.step.span,
                        words::thousands(left.passes)
                    )))
                }
                failure => failure,
            })?;
        match (left.trials.is_some(), remaining) {
            // All trials left together, so what was independent still is.
            (false, Some(mut inside)) => {
                inside
                    .factors
                    .iter_mut()
                    .for_each(|factor| factor.retain(|reg| left.regs.contains(&reg)));
                world.constants.extend(
                    inside.constants.into_iter().filter(|(reg, _)| left.regs.contains(reg)),
                );
                inside.factors.into_iter().for_each(|factor| world.put(factor, 0));
            }
            (_, remaining) => {
                remaining.map(|mut inside| left.add(&mut inside, &mut self.budget)).transpose()?;
                let mut trials = left.trials.expect("a loop is followed until some trial has left");
                (trials.unsolved, trials.partial) = (left.unsolved, was_partial);
                world.put(trials, 0);
            }
        }
        Ok(())
    }

    /// Runs passes. Returns the last trials, if they all leave at once.
    fn follow(
        &mut self,
        passes: &Passes<'_>,
        mut inside: World,
        left: &mut Left,
    ) -> Result<Option<World>, Failure> {
        let step = passes.step;
        let nexts: Vec<_> =
            step.carried.iter().map(|carried| (carried.reg, carried.next)).collect();
        if !left.split_off(&mut inside, step.live, &mut self.budget)? {
            return Ok(Some(inside));
        }
        inside.forget(&passes.only_at_start);
        let (entering, mut watch) = (inside.total(), Standstill::default());
        let negligible =
            if step.bounded { LEAST_CHANCE } else { (entering * self.tolerance).max(LEAST_CHANCE) };
        while step.passes != Some(left.passes) {
            self.run(&passes.head, &mut inside)?;
            if !left.split_off(&mut inside, step.condition, &mut self.budget)? {
                break;
            }
            let remaining = inside.total();
            if remaining <= negligible && left.trials.is_some() {
                left.unsolved += remaining.max(LEAST_CHANCE)
                    + inside.factors.iter().map(|factor| factor.unsolved).sum::<f64>();
                return Ok(None);
            }
            if !step.bounded
                && watch.sees_standstill(&inside, &passes.control, remaining, &mut self.budget)?
            {
                let share = if remaining / entering > 0.9999 {
                    "all".into()
                } else {
                    format!("{:.3e}", remaining / entering)
                };
                let error = Error::at(&step.span, "this loop may never end")
                    .note(format!("the share of its trials that stay in it for good: {share}"));
                return Err(Failure::Fault(
                    error.help("make sure that it can always end, or cap it with a counter"),
                ));
            }
            left.passes += 1;
            if left.passes * step.weight > limits::PASSES {
                return Err(Failure::Fault(Fault::TooManyPasses.error(&step.span, &[])));
            }
            self.budget.spend(STEP_OVERHEAD)?;
            inside.forget(&passes.only_in_head);
            self.run(&passes.body, &mut inside)?;
            inside.copy(&nexts, &mut self.budget)?;
            inside.forget(&passes.only_to_carry);
            inside.gather_totals(&mut self.budget)?;
        }
        Ok(Some(inside))
    }
}

impl World {
    /// Merges each factor, and joins those that hold nothing but a total, so that they do not pile up.
    fn gather_totals(&mut self, budget: &mut Budget) -> Result<(), Failure> {
        self.factors.iter_mut().try_for_each(|factor| factor.merge(budget))?;
        let totals: Vec<Factor> =
            self.factors.extract_if(.., |factor| factor.columns.is_empty()).collect();
        if totals.iter().any(|total| total.partial) {
            self.factors.push(
                totals
                    .into_iter()
                    .try_fold(Factor::certain(), |all, total| all.join(total, budget))?,
            );
        }
        Ok(())
    }
}

impl Left {
    fn add(&mut self, world: &mut World, budget: &mut Budget) -> Result<(), Failure> {
        self.unsolved += world
            .factors
            .iter_mut()
            .map(|factor| std::mem::take(&mut factor.unsolved))
            .sum::<f64>();
        let leaving = world.joined(&self.regs, budget)?;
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

    /// Takes the trials without `stays` out of the world. If that is all, it says so and leaves them.
    fn split_off(
        &mut self,
        world: &mut World,
        stays: Operand,
        budget: &mut Budget,
    ) -> Result<bool, Failure> {
        if let Some(stays) = world.fixed(stays) {
            return Ok(stays != 0);
        }
        let factor = world.take([stays], budget)?;
        budget.spend(factor.rows() * (factor.columns.len() + 2) + 10 * STEP_OVERHEAD)?;
        let column = world.values(&factor, stays);
        let (staying, leaving): (Vec<u32>, Vec<u32>) =
            (0..factor.rows() as u32).partition(|row| column.at(*row as usize) != 0);
        if staying.is_empty() || leaving.is_empty() {
            world.factors.push(factor);
            return Ok(leaving.is_empty());
        }
        world.factors.push(factor.of_rows(&leaving));
        self.add(world, budget)?;
        world.factors.pop();
        let mut staying = factor.of_rows(&staying);
        (staying.partial, staying.unsolved) = (true, 0.0);
        world.put(staying, 0);
        Ok(true)
    }
}

/// Notices when what steers a loop comes back to an earlier distribution, by Brent's method.
#[derive(Default)]
struct Standstill {
    remaining: f64,
    quiet_passes: u64,
    earlier: Option<Factor>,
}

impl Standstill {
    fn sees_standstill(
        &mut self,
        inside: &World,
        control: &[Operand],
        remaining: f64,
        budget: &mut Budget,
    ) -> Result<bool, Failure> {
        if (std::mem::replace(&mut self.remaining, remaining) - remaining).abs()
            > STANDSTILL * remaining
        {
            (self.quiet_passes, self.earlier) = (0, None);
            return Ok(false);
        }
        self.quiet_passes += 1;
        if self.quiet_passes < 32 {
            return Ok(false);
        }
        let regs: Vec<Reg> = control.iter().filter_map(|operand| operand.reg()).collect();
        let now = inside.joined(&regs, budget)?;
        if let Some(earlier) = &self.earlier {
            let mut both = earlier.clone();
            both.append(now.clone(), budget)?;
            let states = classes(both.columns.iter().map(|(_, column)| &column[..]), both.rows());
            let mut changes = vec![0.0; states.firsts.len()];
            for (row, chance) in both.weights.chances().iter().enumerate() {
                changes[states.of_row[row] as usize] +=
                    if row < earlier.rows() { *chance } else { -chance };
            }
            if changes.iter().map(|change| change.abs()).sum::<f64>() <= STANDSTILL * remaining {
                return Ok(true);
            }
        }
        if self.quiet_passes.is_power_of_two() {
            self.earlier = Some(now);
        }
        Ok(false)
    }
}
