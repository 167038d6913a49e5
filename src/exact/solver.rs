//! Takes a world through a schedule.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::factor::{Factor, classes};
use super::schedule::{Action, Block, Group, Schedule};
use super::weights::Weights;
use super::world::{STEP_OVERHEAD, World};
use super::{Failure, Solution, pools};
use crate::plan::{Check, Op, Operand, Plan, Pool, Reg};

pub struct Solver<'p> {
    plan: &'p Plan,
    pub budget: Budget,
    /// The share of a loop's probability that may be left in it.
    pub tolerance: f64,
    /// By group and the values of its inputs.
    solved_groups: FxHashMap<(usize, Vec<i64>), Rc<World>>,
    solutions: Vec<Solution>,
}

impl<'p> Solver<'p> {
    pub fn new(plan: &'p Plan, budget: Budget, tolerance: f64) -> Self {
        Self {
            plan,
            budget,
            tolerance,
            solved_groups: FxHashMap::default(),
            solutions: vec![Solution::default(); plan.records.len()],
        }
    }

    pub fn solve(&mut self, schedule: &Schedule<'_>) -> Result<Vec<Solution>, Failure> {
        self.run(&schedule.block, &mut World::default())?;
        Ok(std::mem::take(&mut self.solutions))
    }

    pub fn run(&mut self, block: &Block<'_>, world: &mut World) -> Result<(), Failure> {
        for entry in block {
            match &entry.action {
                Action::Set(reg, Op::Roll { sides, .. }) => self.roll(*reg, *sides, world)?,
                Action::Set(reg, Op::Happens { hits, of, .. }) => happens(*reg, *hits, *of, world),
                Action::Set(reg, op) => world.compute(*reg, op, &mut self.budget)?,
                Action::Check(check) => self.check(check, world)?,
                Action::Pool { pool, die } => self.pool(pool, die, world)?,
                Action::Group(group) => self.group(group, world)?,
                Action::Loop(passes) => self.looped(passes, world)?,
                Action::Observe(record) => {
                    self.solutions[*record] = self.observe(*record, world)?
                }
            }
            world.forget(&entry.last_needed);
        }
        Ok(())
    }

    fn roll(&mut self, reg: Reg, sides: Operand, world: &mut World) -> Result<(), Failure> {
        let sides = group_input(world, sides).clamp(1, self.plan.ranges[reg.index()].high);
        self.budget.spend_on_table(sides as usize, 1)?;
        world.put(
            Factor::new(vec![(reg, (1..=sides).collect())], Weights::uniform(sides as usize)),
            0,
        );
        Ok(())
    }

    fn pool(&mut self, pool: &Pool, die: &Block<'_>, world: &mut World) -> Result<(), Failure> {
        let count = group_input(world, pool.count).max(0) as usize;
        let kept = group_input(world, pool.kept).clamp(0, count as i64) as usize;
        let mut faces =
            Solution { chances: vec![(0, 1.0)], ways: Some(vec![1]), ..Solution::default() };
        if count > 0 {
            let mut one_die = World { constants: world.constants.clone(), factors: Vec::new() };
            self.run(die, &mut one_die)?;
            faces = self.distribution(&one_die, pool.face, Operand::Const(1))?;
        }
        let mut factor = pools::solve(&faces, count, kept, pool, &mut self.budget)?;
        factor.unsolved = count as f64 * faces.unsolved;
        world.put(factor, 0);
        Ok(())
    }

    fn check(&mut self, check: &Check, world: &mut World) -> Result<(), Failure> {
        if world.fixed(check.ok) == Some(1) || world.fixed(check.live) == Some(0) {
            return Ok(());
        }
        let operands: Vec<Operand> = check.operands().collect();
        let joint = world.marginal(&operands, &mut self.budget)?;
        let value = |operand, row| world.values(&joint, operand).at(row);
        match (0..joint.rows())
            .find(|row| value(check.live, *row) != 0 && value(check.ok, *row) == 0)
        {
            Some(row) => {
                Err(Failure::Fault(check.error(&self.plan.labels, |operand| value(operand, row))))
            }
            None => Ok(()),
        }
    }

    fn solved_group(&mut self, group: &Group<'_>, inputs: Vec<i64>) -> Result<Rc<World>, Failure> {
        let key = (group.id, inputs);
        if let Some(solved) = self.solved_groups.get(&key) {
            return Ok(solved.clone());
        }
        let mut world = World {
            constants: group.inputs.iter().copied().zip(key.1.iter().copied()).collect(),
            factors: Vec::new(),
        };
        self.run(&group.block, &mut world)?;
        world.forget(&group.inputs);
        for factor in &mut world.factors {
            factor.merge(&mut self.budget)?;
            factor.weights.reduce();
            // What is remembered stays in memory, so it costs more than a passing table.
            self.budget.spend(50 * factor.rows() * (factor.columns.len() + 2))?;
        }
        self.budget.spend(50 * STEP_OVERHEAD)?;
        Ok(self.solved_groups.entry(key).or_insert(world.into()).clone())
    }

    fn group(&mut self, group: &Group<'_>, world: &mut World) -> Result<(), Failure> {
        let inputs = group.inputs.iter().map(|reg| Operand::Reg(*reg));
        if let Some(inputs) = inputs.clone().map(|input| world.fixed(input)).collect() {
            let solved = self.solved_group(group, inputs)?;
            self.budget
                .spend(STEP_OVERHEAD + solved.factors.iter().map(Factor::rows).sum::<usize>())?;
            world.constants.extend(&solved.constants);
            world.factors.extend(solved.factors.iter().cloned());
            return Ok(());
        }
        let mut given = world.take(inputs.clone(), &mut self.budget)?;
        given.merge(&mut self.budget)?;
        let cases = classes(group.inputs.iter().filter_map(|reg| given.column(*reg)), given.rows());
        let mut rows_of = vec![Vec::new(); cases.firsts.len()];
        cases.of_row.iter().zip(0..).for_each(|(case, row)| rows_of[*case as usize].push(row));
        let (mut joint, mut unsolved) = (None::<Factor>, given.unsolved);
        for rows in rows_of {
            let solved = self.solved_group(
                group,
                inputs
                    .clone()
                    .map(|input| world.values(&given, input).at(rows[0] as usize))
                    .collect(),
            )?;
            let outcomes = solved.joined(&group.outputs, &mut self.budget)?;
            let case = given.of_rows(&rows);
            unsolved += outcomes.unsolved * case.weights.total();
            let case = case.join(outcomes, &mut self.budget)?;
            self.budget.spend(10 * STEP_OVERHEAD)?;
            match &mut joint {
                Some(joint) => joint.append(case, &mut self.budget)?,
                None => joint = Some(case),
            }
        }
        if let Some(mut joint) = joint {
            joint.unsolved = unsolved;
            world.put(joint, given.columns.len());
        }
        Ok(())
    }

    fn observe(&mut self, record: usize, world: &World) -> Result<Solution, Failure> {
        let record = &self.plan.records[record];
        self.distribution(world, record.value, record.when)
    }

    fn distribution(
        &mut self,
        world: &World,
        value: Operand,
        when: Operand,
    ) -> Result<Solution, Failure> {
        let joint = world.marginal(&[value, when], &mut self.budget)?;
        let (values, whens) = (world.values(&joint, value), world.values(&joint, when));
        let mut rows: Vec<u32> =
            (0..joint.rows() as u32).filter(|row| whens.at(*row as usize) != 0).collect();
        rows.sort_unstable_by_key(|row| values.at(*row as usize));
        let weights = joint.weights.of_rows(&rows);
        let recorded = weights.total();
        let (chances, ways): (Vec<f64>, _) = match weights {
            Weights::Ways { ways, .. } => {
                let of = ways.iter().sum::<u128>() as f64;
                (
                    ways.iter().map(|ways| *ways as f64 / of).collect(),
                    Some(ways).filter(|_| joint.unsolved == 0.0),
                )
            }
            // Trials too rare for a float leave nothing to divide by.
            Weights::Chances(_) if recorded == 0.0 => (Vec::new(), None),
            Weights::Chances(chances) => {
                (chances.iter().map(|chance| chance / recorded).collect(), None)
            }
        };
        let chances = rows.iter().map(|row| values.at(*row as usize)).zip(chances).collect();
        Ok(Solution { chances, ways, recorded, unsolved: joint.unsolved })
    }
}

/// Dice are rolled only in groups, where all that they depend on is certain.
fn group_input(world: &World, operand: Operand) -> i64 {
    world.fixed(operand).expect("a group's inputs are certain")
}

fn happens(reg: Reg, hits: Operand, of: Operand, world: &mut World) {
    let of = group_input(world, of).max(1);
    let hits = group_input(world, hits).clamp(0, of);
    let (values, ways) = [(0, (of - hits) as u128), (1, hits as u128)]
        .into_iter()
        .filter(|(_, ways)| *ways > 0)
        .unzip();
    world.put(Factor::new(vec![(reg, values)], Weights::Ways { ways, of: of as u128 }), 0);
}
