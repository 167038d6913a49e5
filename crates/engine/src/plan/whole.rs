//! The steps that only the solver has: whole pools, sorts and deals.
//!
//! Each offers more results than a rule will read. Which of them outlive dead-code elimination
//! tells the solver how to go about it.

use super::Planner;
use super::binary::Binary;
use super::builder::Int;
use super::kinds::LISTED_KINDS;
use super::lists::{items_of, nth, up_to};
use super::range::Range;
use super::steps::{Deal, Op, Operand, Pool, PoolResult, Ranking, Reg, Sort, Step};
use super::values::{Run, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_model::{Result, limits};

/// Fewer numbers are as quickly sorted one by one.
const LEAST_POOL: usize = 5;
/// How many steps back an earlier sort of the same numbers is looked for.
const LOOK_BACK: usize = 20_000;

/// The steps of one die of a pool.
pub struct PoolDie {
    steps: Vec<Step>,
    pub face: Scaled,
}

impl Planner<'_> {
    pub(super) fn pool_die(
        &mut self,
        roll: impl FnOnce(&mut Self) -> Result<Scaled>,
    ) -> Result<PoolDie> {
        let start = self.builder.checkpoint();
        let guards = std::mem::take(&mut self.builder.guards);
        let face = roll(self)?;
        let face = Scaled { int: self.builder.current(face.int), ..face };
        let steps = self.builder.steps.split_off(start.steps);
        self.builder.leave(start);
        self.builder.guards = guards;
        Ok(PoolDie { steps, face })
    }

    /// `kept` is how many count, and whether they are the highest.
    fn push_pool(&mut self, count: Int, die: PoolDie, kept: (Int, bool), result: PoolResult) {
        // Off the path no die is rolled, unless that is harmless and keeps the pool independent.
        let minds_junk = |step: &Step| {
            step.can_fail() || matches!(step, Step::Set(_, Op::Roll { sides: Operand::Reg(_), .. }))
        };
        let harmless = count.fixed().is_some() && !die.steps.iter().any(minds_junk);
        let rolled = if harmless { count.operand } else { self.builder.off_path(count, 0) };
        let (kept, highest) =
            (if kept.0.operand == count.operand { rolled } else { kept.0.operand }, kept.1);
        let (face, die) = (die.face.int.operand, die.steps);
        self.builder
            .steps
            .push(Step::Pool(Pool { count: rolled, die, face, kept, highest, result }.into()));
    }

    pub(super) fn pool_total(&mut self, count: Int, die: PoolDie, kept: (Int, bool)) -> Scaled {
        let face = die.face;
        let (reg, int) =
            self.builder.new_register(Range::of(Binary::Multiply, kept.0.range, face.int.range));
        self.push_pool(count, die, kept, PoolResult::Total(reg));
        Scaled { int, ..face }
    }

    pub(super) fn sorted_pool(
        &mut self,
        count: Int,
        die: PoolDie,
        (kept, highest): (Int, bool),
    ) -> Symbolic {
        let room = limits::LIST_LENGTH.min(kept.range.high as usize);
        let len = self.checked_length(kept, room, Fault::ListTooLong);
        let all = Some(len).filter(|_| kept.operand == count.operand && room > 0);
        let ranking = self.ranking(die.face.int.range, room, all);
        let list = self.ranked_list(&ranking, die.face.scale, len);
        self.push_pool(count, die, (kept, highest), PoolResult::Sorted(ranking));
        list
    }

    /// How many dice show each face, from the highest. The faces must be few.
    pub(super) fn counted_pool(
        &mut self,
        count: Int,
        roll: impl FnOnce(&mut Self) -> Result<Scaled>,
    ) -> Result<Vec<Run>> {
        let die = self.pool_die(roll)?;
        if die.face.fixed().is_some() && !die.steps.iter().any(Step::can_fail) {
            return Ok(vec![Run { item: Symbolic::Scalar(die.face), count }]);
        }
        let ranking = self.ranking(die.face.int.range, 0, Some(count));
        let runs = self.counted_runs(&ranking, die.face.scale);
        self.push_pool(count, die, (count, true), PoolResult::Sorted(ranking));
        Ok(runs)
    }

    /// Registers for `room` ranks, and for each face if the ranked are `all` the numbers there are.
    fn ranking(&mut self, faces: Range, room: usize, all: Option<Int>) -> Ranking {
        let ranks = (0..room).map(|rank| (rank, self.builder.new_register(faces).0)).collect();
        let mut counts = Vec::new();
        if let Some(len) = all.filter(|_| room == 0 || faces.size() <= LISTED_KINDS) {
            let count = |face| (face, self.builder.new_register(up_to(len.range.high)).0);
            counts.extend((faces.low..=faces.high).rev().map(count));
        }
        Ranking { ranks, counts }
    }

    fn reading(&self, reg: Reg) -> Int {
        Int { operand: Operand::Reg(reg), range: self.builder.registers[reg.index()].range }
    }

    fn counted_runs(&self, ranking: &Ranking, scale: i64) -> Vec<Run> {
        let run = |&(face, reg): &(i64, Reg)| Run {
            item: Symbolic::Scalar(Scaled { int: Int::constant(face), scale }),
            count: self.reading(reg),
        };
        ranking.counts.iter().map(run).collect()
    }

    fn ranked_list(&self, ranking: &Ranking, scale: i64, len: Int) -> Symbolic {
        let items = ranking.ranks.iter().map(|(_, reg)| Scaled { int: self.reading(*reg), scale });
        let runs = Some(self.counted_runs(ranking, scale)).filter(|runs| !runs.is_empty());
        Symbolic::sorted_of(len, items.collect(), runs.map(|runs| Symbolic::runs_of(len, runs)))
    }

    /// The list sorted, if its items look like the dice of a pool, and else as it is.
    pub(super) fn as_pool(&mut self, list: &Symbolic) -> Symbolic {
        let Some((face, items)) = self.like_dice(list) else { return list.clone() };
        // Readers must share one step, or the items would be read twice.
        let earlier = self.builder.steps.iter().rev().take(LOOK_BACK).find_map(|step| match step {
            Step::Sort(sort) if sort.items == items => Some(sort.ranking.clone()),
            _ => None,
        });
        let ranking = earlier.unwrap_or_else(|| {
            let ranking = self.ranking(face.int.range, items.len(), Some(list.len()));
            self.builder.steps.push(Step::Sort(Sort { items, ranking: ranking.clone() }.into()));
            ranking
        });
        self.ranked_list(&ranking, face.scale, list.len())
    }

    /// Their common range and scale, and their operands.
    fn like_dice(&self, list: &Symbolic) -> Option<(Scaled, Vec<Operand>)> {
        let items = list.items();
        let is_full = list.len().fixed() == Some(items.len() as i64);
        let is_plain = is_full
            && list.as_sorted().is_none()
            && (LEAST_POOL..=limits::LIST_LENGTH).contains(&items.len());
        let widest = |item: &Symbolic| {
            let Symbolic::Scalar(Scaled { int, scale }) = *item else { return None };
            Some((self.builder.registers[int.operand.reg()?.index()].range, scale))
        };
        let (range, scale) = widest(items.first().filter(|_| is_plain && self.is_for_solver())?)?;
        let face = Scaled { int: Int { range, ..items[0].scalar().int }, scale };
        let are_alike = items.iter().all(|item| widest(item) == Some((range, scale)));
        are_alike.then(|| (face, items.iter().map(|item| item.scalar().int.operand).collect()))
    }

    /// The items that are drawn from runs of `len` items, and those that are left.
    pub(super) fn whole_draw(
        &mut self,
        mut count: Int,
        runs: Vec<Run>,
        len: Int,
        is_unordered: bool,
    ) -> Result<(Symbolic, Symbolic)> {
        let mut left = runs;
        let drawn = if is_unordered && count.range.high > 1 {
            Symbolic::runs_of(count, self.deal(count, Some(len.operand), &mut left).0)
        } else {
            count = self.checked_length(count, limits::LIST_LENGTH, Fault::ListTooLong);
            let (items, mut drawn) = (items_of(&left), Vec::new());
            for taken in 0..count.range.high as usize {
                self.within_limits()?;
                let is_taken = self.builder.binary(Binary::AtMost, nth(taken), count);
                let kind = self.deal(is_taken, None, &mut left).1;
                drawn.push(self.chosen(&items, kind));
            }
            Symbolic::list_of(count, drawn)
        };
        let rest = self.builder.binary(Binary::Subtract, len, count).within(up_to(len.range.high));
        Ok((drawn, Symbolic::runs_of(rest, left)))
    }

    /// Takes items out of the runs. Gives those, and which run a single one was in.
    fn deal(&mut self, count: Int, of: Option<Operand>, runs: &mut [Run]) -> (Vec<Run>, Int) {
        let sizes = runs.iter().map(|run| run.count.operand).collect();
        let (mut taken, mut gone) = (Vec::new(), Vec::new());
        for (kind, run) in runs.iter().enumerate() {
            let (reg, own) =
                self.builder.new_register(up_to(run.count.range.high.min(count.range.high)));
            taken.push((kind, reg));
            gone.push(Run { item: run.item.clone(), count: own });
        }
        let (reg, kind) = self.builder.new_register(Range { low: 1, high: runs.len() as i64 });
        let count =
            if count.fixed().is_some() { count.operand } else { self.builder.off_path(count, 0) };
        self.builder
            .steps
            .push(Step::Deal(Deal { count, sizes, of, taken, kind: Some(reg) }.into()));
        for (run, gone) in runs.iter_mut().zip(&gone) {
            let stays = self.builder.binary(Binary::Subtract, run.count, gone.count);
            run.count = stays.within(up_to(run.count.range.high));
        }
        (gone, kind)
    }
}
