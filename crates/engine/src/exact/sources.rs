//! The steps that chance decides, each for one combination of its inputs.

use std::rc::Rc;

use oddsmith_model::limits;

use super::budget::saturating_usize;
use super::die::Die;
use super::factor::Factor;
use super::schedule::{ScheduledDie, Source};
use super::solver::Solver;
use super::state::State;
use super::stop::Stop;
use super::totals::Outcomes;
use super::weights::Weights;
use super::{draws, pools};
use crate::plan::{Deal, Op, Operand, Pool, PoolResult, Step};

type Read<'a> = &'a dyn Fn(Operand) -> i64;

impl Solver<'_> {
    /// Inputs may be junk, and then any outcome will do.
    pub(super) fn outcomes(&mut self, source: &Source<'_>, inputs: &[i64]) -> Result<Factor, Stop> {
        let read = |operand| match operand {
            Operand::Const(value) => value,
            Operand::Reg(reg) => inputs[source.inputs.partition_point(|input| *input < reg)],
        };
        let mut unsolved = 0.0;
        let (columns, mut weights) = match (source.step, &source.die) {
            (Step::Set(reg, Op::Roll { sides, .. }), _) => {
                let sides = read(*sides).clamp(1, self.task.plan.ranges[reg.index()].high);
                self.budget.spend_on_table(saturating_usize(sides), 1)?;
                (vec![(1..=sides).collect()], Weights::uniform(saturating_usize(sides)))
            }
            (Step::Set(_, Op::Happens { hits, of, .. }), _) => {
                happens(read(*hits), read(*of).max(1))
            }
            (Step::Deal(deal), _) => self.dealt(deal, &read)?,
            // A stand-in for a counter may give fewer than no dice, where the counter never does.
            (Step::Pool(pool), _) if self.task.is_averaging && read(pool.count) < 0 => {
                return Err(Stop::NoFraction);
            }
            (Step::Pool(pool), Some(die)) => {
                let count = saturating_usize(read(pool.count).max(0));
                let die = if count > 0 { self.die(pool, die, &read)? } else { blank_die() };
                // Of the steps that a pool is taken apart into, each stands for all its dice.
                unsolved = count as f64 * die.unsolved;
                self.rolled(pool, &die, count, &read)?
            }
            _ => unreachable!("no other step has chance in it"),
        };
        if self.depth.is_extended {
            weights = Weights::Extended(weights.extended().into_owned());
        }
        let mut factor =
            Factor::new(source.results.iter().copied().zip(columns).collect(), weights);
        for reg in &source.results {
            self.task.clamp(*reg).into_iter().for_each(|to| factor.clamp(*reg, to));
        }
        factor.merge(self.budget)?;
        factor.unsolved = unsolved;
        Ok(factor)
    }

    fn dealt(&mut self, deal: &Deal, read: Read<'_>) -> Result<Outcomes<Weights>, Stop> {
        // Exploding dice can make a longer list than any other.
        let size =
            |operand: &Operand| read(*operand).clamp(0, 100 * limits::LIST_ITEMS as i64) as usize;
        match (deal.kind, &deal.sizes[..]) {
            (None, [own, others]) => draws::taken(
                size(&deal.count),
                size(own),
                size(others),
                self.depth.is_extended,
                self.budget,
            ),
            (_, sizes) => {
                Ok(draws::one_of(sizes.iter().map(size).filter(|_| read(deal.count) > 0)))
            }
        }
    }

    fn rolled(
        &mut self,
        pool: &Pool,
        die: &Die,
        count: usize,
        read: Read<'_>,
    ) -> Result<Outcomes<Weights>, Stop> {
        let kept = saturating_usize(read(pool.kept).max(0)).min(count);
        self.budget.check_table(count, 0)?;
        match &pool.result {
            PoolResult::Showing { faces, earlier, .. } => {
                draws::showing(die, count, faces, earlier, self.budget)
            }
            PoolResult::Next { before, .. } => {
                draws::next_rank(die, [count, kept], before.map(read), pool.highest, self.budget)
            }
            PoolResult::Total(reg) => {
                let most = self.task.clamp(*reg).map_or(i64::MAX, |to| to.high);
                pools::solve(die, count, kept, most, pool, self.budget)
            }
            PoolResult::Sorted(_) => pools::solve(die, count, kept, i64::MAX, pool, self.budget),
        }
    }

    fn die(
        &mut self,
        pool: &Pool,
        die: &ScheduledDie<'_>,
        read: Read<'_>,
    ) -> Result<Rc<Die>, Stop> {
        let key: (_, Vec<i64>) =
            (die.id, die.inputs.iter().map(|reg| read(Operand::Reg(*reg))).collect());
        if let Some(solved) = self.memory.dice.get(&key) {
            return Ok(solved.clone());
        }
        let constants = die.inputs.iter().copied().zip(key.1.iter().copied()).collect();
        let mut state = State { constants, factors: Vec::new() };
        self.run(&die.block, &mut state)?;
        let (faces, weights, unsolved) = self.distribution(&state, pool.face, Operand::Const(1))?;
        self.memory.size += 10 * faces.len();
        let solved = Rc::new(Die::new(faces, weights, unsolved, self.depth.is_extended));
        self.memory.dice.insert(key, solved.clone());
        Ok(solved)
    }
}

/// For a pool of no dice.
fn blank_die() -> Rc<Die> {
    Die::new(vec![0], Weights::uniform(1), 0.0, false).into()
}

fn happens(hits: i64, of: i64) -> Outcomes<Weights> {
    let hits = hits.clamp(0, of);
    let sides = [(0, (of - hits) as u128), (1, hits as u128)];
    let (values, ways) = sides.into_iter().filter(|(_, ways)| *ways > 0).unzip();
    (vec![values], Weights::Ways { ways, of: of as u128 })
}
