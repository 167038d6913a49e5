//! Items taken at random from a list's runs, and put back or not.
//!
//! Where their order is never used and they are many, only how many there are of each kind is kept.

use super::Planner;
use super::binary::Binary;
use super::builder::Int;
use super::lists::{items_of, nth, up_to};
use super::loops::LoopShape;
use super::values::{Run, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{Expr, StreamKey};
use oddsmith_model::{Result, Span, limits};

/// More dice or cards than this are taken in a loop.
const UNROLL_TAKEN: u64 = 40;
/// Counting by kind pays where there are no more kinds than this for each item that is drawn.
const KINDS_PER_ITEM: i64 = 4;

impl<'r> Planner<'r> {
    pub(super) fn roll_faces(
        &mut self,
        count: Int,
        faces: &Symbolic,
        key: StreamKey,
        is_unordered: bool,
        span: &'r Span,
    ) -> Result<Symbolic> {
        let any = self.builder.binary(Binary::Less, Int::ZERO, faces.len());
        self.check(any, || Fault::NoFaces, &[]);
        let (faces, sides) =
            (self.by_kind(faces), self.builder.binary(Binary::Max, faces.len(), Int::ONE));
        let runs = self.runs(&faces);
        let (items, ends) = (items_of(&runs), self.ends_of(&runs, faces.len()));
        let roll_run = |planner: &mut Self| {
            let side = planner.roll(sides, key);
            planner.run_at(&ends, side)
        };
        if !is_unordered || count.range.high <= UNROLL_TAKEN as i64 {
            let count = self.checked_length(count, limits::LIST_LENGTH, Fault::ListTooLong);
            let roll = |die| {
                let run = self.in_pass(die, roll_run);
                self.chosen(&items, run)
            };
            return Ok(Symbolic::list_of(count, (0..count.range.high as u64).map(roll).collect()));
        }
        if self.is_for_solver() && ends.iter().all(|end| end.fixed().is_some()) {
            let rolled =
                self.counted_pool(count, |planner| Ok(Scaled::whole(roll_run(planner))))?;
            let run = |run: Run| Run { item: self.chosen(&items, run.item.scalar().int), ..run };
            return Ok(Symbolic::runs_of(count, rolled.into_iter().map(run).collect()));
        }
        let counts =
            self.repeat_on(count, vec![Int::ZERO; runs.len()], span, &|planner, counts| {
                let run = roll_run(planner);
                for (index, count) in counts.iter_mut().enumerate() {
                    let here = planner.builder.binary(Binary::Equal, run, nth(index));
                    *count = planner.builder.binary(Binary::Add, *count, here);
                }
            })?;
        let run =
            |(item, own): (Symbolic, Int)| Run { item, count: own.within(up_to(count.range.high)) };
        Ok(Symbolic::runs_of(count, items.into_iter().zip(counts).map(run).collect()))
    }

    /// Changes some counts so many times.
    fn repeat_on(
        &mut self,
        times: Int,
        counts: Vec<Int>,
        span: &'r Span,
        change: &dyn Fn(&mut Self, &mut [Int]),
    ) -> Result<Vec<Int>> {
        let held = |counts: Vec<Int>| {
            Symbolic::full_list(counts.into_iter().map(Symbolic::whole).collect())
        };
        let slot = self.slots.temporary(held(counts));
        let read = |planner: &Self| -> Vec<Int> {
            planner.slots.get(slot).numbers().iter().map(|it| it.int).collect()
        };
        self.for_loop(LoopShape::uncounted(span, UNROLL_TAKEN), Int::ONE, times, &|planner, _| {
            let mut counts = read(planner);
            change(planner, &mut counts);
            planner.slots.assign(slot, held(counts));
            planner.within_limits()
        })?;
        Ok(read(self))
    }

    /// How many items are to be drawn, all by default, and what from.
    pub(super) fn cup(
        &mut self,
        cup: &'r Expr,
        count: Option<&'r Expr>,
    ) -> Result<(Int, Symbolic)> {
        let cup = self.expression(cup)?.unordered();
        let count = count.map_or(Ok(cup.len()), |count| self.int(count))?;
        Ok((self.checked_count(count, &cup, &Fault::DrawCount), self.by_kind(&cup)))
    }

    /// How many items are to be taken from a list, which must have them.
    pub(super) fn checked_count(&mut self, count: Int, list: &Symbolic, fault: &Fault) -> Int {
        let shown = [count, list.len()].map(|int| Scaled::whole(int).shown());
        self.check_within(count, Int::ZERO, list.len(), fault, &shown);
        self.checked_to_be(count, up_to(list.len().range.high))
    }

    /// The items that are drawn, and those that are left in their order.
    pub(super) fn draw(
        &mut self,
        mut count: Int,
        cup: &Symbolic,
        key: StreamKey,
        is_unordered: bool,
        span: &'r Span,
    ) -> Result<(Symbolic, Symbolic)> {
        let (runs, len) = (self.runs(cup), self.builder.current(cup.len()));
        if self.is_for_solver() && !runs.is_empty() {
            return self.whole_draw(count, runs, len, is_unordered);
        }
        let (items, mut ends) = (items_of(&runs), self.ends_of(&runs, len));
        let Some(last) = ends.last_mut() else { return Ok((Symbolic::NOTHING, cup.clone())) };
        *last = len;
        let is_cheap = runs.len() as i64 <= KINDS_PER_ITEM * count.range.high
            && items.iter().all(|it| it.kind().is_some());
        let mut drawn = Vec::new();
        let is_counted =
            is_unordered && (is_cheap || count.range.high > limits::LIST_LENGTH as i64);
        if is_counted {
            ends = self.repeat_on(count, ends, span, &|planner, ends| {
                _ = planner.take_one(ends, Int::TRUE, key)
            })?;
        } else {
            count = self.checked_length(count, limits::LIST_LENGTH, Fault::ListTooLong);
            for taken in 0..count.range.high as usize {
                self.within_limits()?;
                let is_taken = self.builder.binary(Binary::AtMost, nth(taken), count);
                let run = self
                    .in_pass(taken as u64, |planner| planner.take_one(&mut ends, is_taken, key));
                drawn.push(self.chosen(&items, run));
            }
        }
        let (mut left, mut gone, mut start) = (Vec::new(), Vec::new(), Int::ZERO);
        for (Run { item, count: had }, end) in runs.into_iter().zip(ends) {
            let stays =
                self.builder.binary(Binary::Subtract, end, std::mem::replace(&mut start, end));
            let stays = stays.within(up_to(had.range.high));
            let goes =
                self.builder.binary(Binary::Subtract, had, stays).within(up_to(count.range.high));
            left.push(Run { item: item.clone(), count: stays });
            gone.push(Run { item, count: goes });
        }
        let rest = self.builder.binary(Binary::Subtract, len, count).within(up_to(len.range.high));
        let drawn = if is_counted {
            Symbolic::runs_of(count, gone)
        } else {
            Symbolic::list_of(count, drawn)
        };
        Ok((drawn, Symbolic::runs_of(rest, left)))
    }

    /// Takes an item out of runs that end at `ends`, and says which run it was in.
    fn take_one(&mut self, ends: &mut [Int], is_taken: Int, key: StreamKey) -> Int {
        let len = ends[ends.len() - 1];
        let sides = self.builder.binary(Binary::Max, len, Int::ONE);
        let position = self.roll(sides, key);
        let position = self.builder.select(is_taken, position, Int::constant(len.range.high + 1));
        let (mut run, last) = (nth(ends.len() - 1), ends.len() - 1);
        for (index, end) in ends.iter_mut().enumerate() {
            let is_shortened = match index == last {
                true => is_taken,
                false => self.builder.binary(Binary::AtMost, position, *end),
            };
            *end = self
                .builder
                .binary(Binary::Subtract, *end, is_shortened)
                .within(up_to(end.range.high));
            if index < last {
                run = self.builder.binary(Binary::Subtract, run, is_shortened);
            }
        }
        run
    }
}
