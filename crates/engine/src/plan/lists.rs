//! The two forms of a list, item by item and in runs, and finding an item in either.

use super::Planner;
use super::binary::Binary;
use super::builder::{Definition, Int};
use super::range::Range;
use super::values::{Run, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::Expr;
use oddsmith_model::{Result, Span, limits};

/// Up to so many runs, each item is sought among them all.
const FEW_RUNS: usize = 8;

pub fn nth(position: usize) -> Int {
    Int::constant(position as i64 + 1)
}

pub fn up_to(most: i64) -> Range {
    Range { low: 0, high: most.max(0) }
}

impl<'r> Planner<'r> {
    /// A checked index into the list, from 1.
    pub(super) fn position(&mut self, index: &'r Expr, list: &Symbolic) -> Result<Int> {
        let position = self.int(index)?;
        self.check_position(position, list.len(), &index.span);
        Ok(position)
    }

    pub(super) fn check_position(&mut self, position: Int, len: Int, span: &'r Span) {
        let outer = std::mem::replace(&mut self.site, span);
        let shown = [position, len].map(|int| Scaled::whole(int).shown());
        self.check_within(position, Int::ONE, len, &Fault::Index, &shown);
        self.site = outer;
    }

    /// The item at a position from 1. Outside the list it is junk.
    pub(super) fn item(&mut self, items: &[Scaled], position: Int) -> Scaled {
        if items.is_empty() {
            return Scaled::ZERO;
        }
        let position = self.checked_to_be(position, Range { low: 1, high: items.len() as i64 });
        let Range { low, high } = position.range;
        self.listed(&items[low as usize - 1..high as usize], position, low)
    }

    /// `reached[index - first]`, where the items cover the index's whole range.
    pub(super) fn listed(&mut self, reached: &[Scaled], index: Int, first: i64) -> Scaled {
        let scale = reached.iter().fold(1, |scale, item| self.common_scale(scale, item.scale));
        let constants: Option<Vec<i64>> =
            reached.iter().map(|item| item.int.fixed()?.checked_mul(scale / item.scale)).collect();
        if let Some(constants) = constants {
            let int = self.builder.lookup(index, |at| constants[(at - first) as usize]);
            return Scaled { int, scale };
        }
        reached.iter().enumerate().skip(1).fold(reached[0], |chosen, (offset, item)| {
            let here =
                self.builder.binary(Binary::Equal, index, Int::constant(first + offset as i64));
            self.select(here, *item, chosen)
        })
    }

    /// The same for a list in either form, of any kind of item.
    pub(super) fn item_at(&mut self, list: &Symbolic, position: Int) -> Symbolic {
        if !list.is_runs() {
            return self.chosen(list.items(), position);
        }
        let runs = self.runs(list);
        let ends = self.ends_of(&runs, list.len());
        let run = self.run_at(&ends, position);
        self.chosen(&items_of(&runs), run)
    }

    /// Where each run ends.
    pub(super) fn ends_of(&mut self, runs: &[Run], len: Int) -> Vec<Int> {
        let mut end = Int::ZERO;
        let add = |run: &Run| {
            end = self.add_counts(end, run.count).within(up_to(len.range.high));
            end
        };
        runs.iter().map(add).collect()
    }

    /// Which run, from 1, holds a position.
    pub(super) fn run_at(&mut self, ends: &[Int], position: Int) -> Int {
        let (position, earlier) = (self.builder.current(position), &ends[..ends.len().max(1) - 1]);
        if let Some(ends) = earlier.iter().map(|end| end.fixed()).collect::<Option<Vec<_>>>()
            && position.range.size() <= limits::LIST_ITEMS as u64
        {
            self.builder.work += ends.len() as u64;
            return self
                .builder
                .lookup(position, |at| 1 + ends.partition_point(|end| *end < at) as i64);
        }
        earlier.iter().fold(Int::ONE, |run, end| {
            let is_past = self.builder.binary(Binary::Less, *end, position);
            self.builder.binary(Binary::Add, run, is_past)
        })
    }

    /// Those that can hold anything.
    pub(super) fn runs(&mut self, list: &Symbolic) -> Vec<Run> {
        let mut runs: Vec<Run> = match list {
            Symbolic::Runs(all) => all
                .runs
                .iter()
                .map(|run| Run { count: self.builder.current(run.count), item: run.item.clone() })
                .collect(),
            _ => {
                let run = |(index, item): (usize, &Symbolic)| Run {
                    item: item.clone(),
                    count: self.builder.binary(Binary::AtMost, nth(index), list.len()),
                };
                list.items().iter().enumerate().map(run).collect()
            }
        };
        self.builder.work += runs.len() as u64;
        runs.retain(|run| run.count.range.high > 0);
        runs
    }

    /// The list with just the items that it can have. Unless its runs are of set lengths, or it is
    /// in this form already, it must be short.
    pub(super) fn item_by_item(&mut self, list: &Symbolic) -> Symbolic {
        let len = self.builder.current(list.len());
        if !list.is_runs() {
            let room = list.items().len().min(len.range.high.max(0) as usize);
            return Symbolic::list_of(
                len.within(up_to(room as i64)),
                list.items()[..room].to_vec(),
            );
        }
        let runs = self.runs(list);
        if runs.iter().all(|run| run.count.fixed().is_some()) {
            let repeated = |run: Run| std::iter::repeat_n(run.item, run.count.range.high as usize);
            return Symbolic::full_list(
                runs.into_iter().flat_map(repeated).take(limits::LIST_ITEMS).collect(),
            );
        }
        let len = self.checked_length(len, limits::LIST_LENGTH, Fault::ListTooLong);
        let (ends, candidates, mut items) = (self.ends_of(&runs, len), items_of(&runs), Vec::new());
        if runs.len() > FEW_RUNS && runs.iter().all(|run| run.count.range.high == 1) {
            let mut items = self.closed_up(runs, ends);
            items.truncate(len.range.high as usize);
            return Symbolic::list_of(len, items);
        }
        while items.len() < len.range.high as usize && !self.is_too_large() {
            let run = self.run_at(&ends, nth(items.len()));
            items.push(self.chosen(&candidates, run));
        }
        Symbolic::list_of(len, items)
    }

    /// Moves single items over the gaps before them, by one place, then two, four and so on, as
    /// the bits of each one's distance say. In that order no two ever meet (stream compaction).
    fn closed_up(&mut self, runs: Vec<Run>, ends: Vec<Int>) -> Vec<Symbolic> {
        let distance = |(index, (run, end)): (usize, (&Run, Int))| {
            let (gaps, present) = (
                self.builder.binary(Binary::Subtract, nth(index), end),
                self.is_present(run.count),
            );
            self.builder.select(present, gaps.within(up_to(index as i64 + 1)), Int::ZERO)
        };
        let mut distances: Vec<Int> = runs.iter().zip(ends).enumerate().map(distance).collect();
        let (mut items, mut step) = (items_of(&runs), 1);
        while step < items.len() && !self.is_too_large() {
            let split = |distance: &Int| {
                let rest = self.builder.binary(Binary::Divide, *distance, Int::constant(2));
                let even = self.builder.binary(Binary::Add, rest, rest);
                (self.builder.binary(Binary::NotEqual, even, *distance), rest)
            };
            let moves: Vec<(Int, Int)> = distances.iter().map(split).collect();
            for (index, &(leaves, rest)) in moves.iter().enumerate() {
                distances[index] = self.builder.select(leaves, Int::ZERO, rest);
                let Some(&(arrives, rest)) = moves.get(index + step).filter(|it| it.0 != Int::ZERO)
                else {
                    continue;
                };
                distances[index] = self.builder.select(arrives, rest, distances[index]);
                items[index] = self.merged(arrives, &items[index + step], &items[index]);
            }
            step *= 2;
        }
        items
    }

    pub(super) fn checked_length(&mut self, length: Int, room: usize, fault: Fault) -> Int {
        let fits = self.builder.binary(Binary::AtMost, length, Int::constant(room as i64));
        self.check(fits, || fault, &[]);
        self.checked_to_be(length, up_to(room as i64))
    }

    /// Whether a run holds anything. A count off the path is junk, which a truth may not be.
    pub(super) fn is_present(&mut self, count: Int) -> Int {
        use Binary::{AtMost, Equal, Less, NotEqual};
        match self.builder.definition(count) {
            Definition::Binary(Less | AtMost | Equal | NotEqual, ..) => self.builder.current(count),
            _ => self.builder.binary(Less, Int::ZERO, count),
        }
    }

    /// What `work` gives where the run holds anything, and `filler` elsewhere.
    pub(super) fn if_present(
        &mut self,
        count: Int,
        filler: Scaled,
        work: impl FnOnce(&mut Self) -> Scaled,
    ) -> Scaled {
        let present = self.is_present(count);
        let value = match present.fixed() {
            Some(0) => filler,
            Some(_) => work(self),
            None => self.guarded(present, true, work),
        };
        self.select(present, value, filler)
    }

    /// The run's count if its item passes the test, and else 0.
    pub(super) fn count_if(
        &mut self,
        run: &Run,
        test: impl FnOnce(&mut Self, &Symbolic) -> Int,
    ) -> Int {
        let passes = match run.item.kind() {
            Some(_) => test(self, &run.item),
            None => {
                self.if_present(run.count, Scaled::ZERO, |it| Scaled::whole(test(it, &run.item)))
                    .int
            }
        };
        if run.count.range.high == 1 && run.item.kind().is_none() {
            return passes;
        }
        self.builder.select(passes, run.count, Int::ZERO)
    }

    /// The length of a part of a list. It adds nothing but that a loop can see the list not grow.
    pub(super) fn no_longer(&mut self, part: Int, whole: Int) -> Int {
        self.builder.binary(Binary::Min, part, whole)
    }

    /// The sum of counts that cannot come to more than `len`.
    pub(super) fn total_count(&mut self, counts: impl IntoIterator<Item = Int>, len: Int) -> Int {
        counts.into_iter().fold(Int::ZERO, |total, count| {
            self.add_counts(total, count).within(up_to(len.range.high))
        })
    }
}

pub fn items_of(runs: &[Run]) -> Vec<Symbolic> {
    runs.iter().map(|run| run.item.clone()).collect()
}
