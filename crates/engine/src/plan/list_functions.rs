//! What is read from a list: totals, counts, ranks, slices, sets and straights.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Planner;
use super::binary::Binary;
use super::builder::Int;
use super::lists::{nth, up_to};
use super::range::Range;
use super::values::{Fraction, Run, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{
    Comparison, Expr, ExprKind, ListFunction, Operator, StreamKey,
};
use oddsmith_model::{Number, Result, limits};

impl<'r> Planner<'r> {
    #[inline(never)]
    pub(super) fn of_list(
        &mut self,
        list: &'r Expr,
        function: &'r ListFunction,
    ) -> Result<Symbolic> {
        if let ExprKind::Read(slot) = list.kind
            && self.shuffles.has(slot)
        {
            return Ok(self.slots.get(slot).clone());
        }
        if let Some(total) = self.fused(list, function)? {
            return Ok(total);
        }
        let list = self.expression(list)?;
        self.applied(&list, function)
    }

    pub(super) fn applied(
        &mut self,
        list: &Symbolic,
        function: &'r ListFunction,
    ) -> Result<Symbolic> {
        let list = &match function {
            ListFunction::Position(_) | ListFunction::Pick(_) | ListFunction::Slice(_) => {
                list.clone()
            }
            ListFunction::Sorted | ListFunction::Extremes { .. } => self.as_pool(list),
            ListFunction::Sets | ListFunction::Straight => self.as_pool(list).unordered(),
            _ => list.unordered(),
        };
        Ok(match function {
            ListFunction::Len => Symbolic::whole(list.len()),
            ListFunction::Fold(Operator::Add) => Symbolic::Scalar(self.sum(list)),
            ListFunction::FieldTotals(names) => self.field_totals(list, names),
            ListFunction::Fold(operator) => Symbolic::Scalar(self.extreme(list, *operator)),
            ListFunction::Sorted => self.sorted(list),
            ListFunction::Count(comparison, other) => {
                let other = self.expression(other)?;
                Symbolic::Scalar(self.count_matches(list, *comparison, &other))
            }
            ListFunction::Position(wanted) => {
                let wanted = self.expression(wanted)?;
                Symbolic::whole(self.first_position(list, &wanted))
            }
            ListFunction::Pick(key) => Symbolic::whole(self.pick(list, *key)),
            ListFunction::Slice(ends) => {
                let (first, last) = (self.int(&ends[0])?, self.int(&ends[1])?);
                self.checked_slice(list, first, last)
            }
            ListFunction::Extremes { count, highest } => {
                let count = self.int(count)?;
                self.extremes(list, count, *highest)
            }
            ListFunction::Sets => self.sets(list),
            ListFunction::Straight => Symbolic::whole(self.straight(list)),
        })
    }

    fn fold(&mut self, operator: Operator, start: Scaled, items: Vec<Scaled>) -> Scaled {
        items.into_iter().fold(start, |so_far, item| self.arithmetic(operator, so_far, item))
    }

    /// A number in a run's item, as often as the run has it.
    fn weighted(&mut self, count: Int, number: Scaled) -> Scaled {
        let product = |planner: &mut Self| {
            planner.arithmetic(Operator::Multiply, number, Scaled::whole(count))
        };
        match number.fixed() {
            // The solver can merge kinds only if their counts are just added up.
            Some(_)
                if self.is_for_solver()
                    && count.range.high == 1
                    && number.int.range.high.abs() < 1 << 32 =>
            {
                product(self)
            }
            _ if count.range.high == 1 => self.if_present(count, Scaled::ZERO, |_| number),
            Some(_) => product(self),
            None => self.if_present(count, Scaled::ZERO, product),
        }
    }

    pub(super) fn sum(&mut self, list: &Symbolic) -> Scaled {
        self.runs(list).into_iter().fold(Scaled::ZERO, |total, run| {
            let part = self.weighted(run.count, run.item.scalar());
            self.arithmetic(Operator::Add, total, part)
        })
    }

    /// Item by item, so that the solver can forget each before it takes the next.
    fn field_totals(&mut self, list: &Symbolic, names: &[Arc<str>]) -> Symbolic {
        let mut totals = vec![Scaled::ZERO; names.len()];
        for run in self.runs(list) {
            for (total, name) in totals.iter_mut().zip(names) {
                let part = self.weighted(run.count, run.item.field(name).scalar());
                *total = self.arithmetic(Operator::Add, *total, part);
            }
        }
        Symbolic::record(
            names.iter().cloned().zip(totals.into_iter().map(Symbolic::Scalar)).collect(),
        )
    }

    /// The numbers of the runs, with a constant that none ranks behind in place of those that are empty.
    fn filled(&mut self, runs: &[Run], highest_first: bool) -> (Vec<Scaled>, Scaled) {
        let worst = |run: &Run| {
            if highest_first { run.item.scalar().lowest() } else { run.item.scalar().highest() }
        };
        let ends = runs.iter().map(worst).filter_map(Scaled::fixed);
        let filler = if highest_first { ends.min() } else { ends.max() }
            .map_or(Scaled::ZERO, Scaled::constant);
        (
            runs.iter()
                .map(|run| self.if_present(run.count, filler, |_| run.item.scalar()))
                .collect(),
            filler,
        )
    }

    fn extreme(&mut self, list: &Symbolic, operator: Operator) -> Scaled {
        let any = self.builder.binary(Binary::Less, Int::ZERO, list.len());
        self.check(any, || Fault::EmptyList, &[]);
        let runs = self.runs(list);
        let (numbers, filler) = self.filled(&runs, operator == Operator::Max);
        self.fold(operator, filler, numbers)
    }

    pub(super) fn count_matches(
        &mut self,
        list: &Symbolic,
        comparison: Comparison,
        other: &Symbolic,
    ) -> Scaled {
        Scaled::whole(self.runs(list).iter().fold(Int::ZERO, |total, run| {
            let count =
                self.count_if(run, |planner, item| planner.compare_values(comparison, item, other));
            self.total_count([total, count], list.len())
        }))
    }

    fn first_position(&mut self, list: &Symbolic, wanted: &Symbolic) -> Int {
        let runs = self.runs(list);
        let ends = self.ends_of(&runs, list.len());
        let position = runs.iter().enumerate().rev().fold(Int::ZERO, |later, (index, run)| {
            let count = self.count_if(run, |planner, item| planner.equal(item, wanted));
            let start = match index.checked_sub(1).filter(|_| list.is_runs()) {
                Some(earlier) => self.builder.binary(Binary::Add, ends[earlier], Int::ONE),
                None => nth(index),
            };
            let here = self.is_present(count);
            self.builder.select(here, start, later)
        });
        let found = self.builder.binary(Binary::Less, Int::ZERO, position);
        self.check(found, || Fault::NotInList, &[]);
        position
    }

    /// One step of insertion sort, without branches: the list keeps its best first, and drops its
    /// worst.
    pub(super) fn insert(&mut self, ranked: &mut [Scaled], mut value: Scaled, highest_first: bool) {
        let (better, worse) = if highest_first {
            (Operator::Max, Operator::Min)
        } else {
            (Operator::Min, Operator::Max)
        };
        for kept in ranked {
            (*kept, value) =
                (self.arithmetic(better, *kept, value), self.arithmetic(worse, *kept, value));
        }
    }

    /// The best `room` of the runs' numbers, each taken once, best first.
    fn ranked(&mut self, runs: &[Run], room: usize, highest_first: bool) -> Vec<Scaled> {
        let (numbers, filler) = self.filled(runs, highest_first);
        let mut ranked = vec![filler; room.min(numbers.len())];
        if let Some(mut known) =
            numbers.iter().map(|it| it.fixed()).collect::<Option<Vec<Number>>>()
        {
            known.sort_by(|a, b| if highest_first { b.cmp(a) } else { a.cmp(b) });
            return known.into_iter().take(room).map(Scaled::constant).collect();
        }
        for (index, number) in numbers.into_iter().enumerate() {
            if !self.is_too_large() {
                self.insert(&mut ranked[..room.min(index + 1)], number, highest_first);
            }
        }
        ranked
    }

    pub(super) fn sorted(&mut self, list: &Symbolic) -> Symbolic {
        if list.as_sorted().is_some() {
            return list.clone();
        }
        let (mut runs, len) = (self.runs(list), list.len());
        let is_long = runs.len().max(len.range.high as usize) > limits::LIST_LENGTH;
        if self.is_for_solver() && list.is_runs() {
            runs = self.few_runs(list);
        }
        let is_constant = runs.iter().all(|run| run.item.kind().is_some());
        if let Some(counted) =
            (is_long || (is_constant && list.is_runs())).then(|| self.tallied(list)).flatten()
        {
            runs = counted;
            runs.sort_by_key(|run| std::cmp::Reverse(run.item.scalar().fixed()));
            return Symbolic::runs_of(len, runs);
        }
        // Items that are there or not can be ranked as they come, without closing the gaps first.
        if list.is_runs() && !is_long && runs.iter().all(|run| run.count.range.high <= 1) {
            let ranked = self.ranked(&runs, runs.len().min(len.range.high as usize), true);
            return self.sorted_from(len, ranked, list.clone());
        }
        let list = self.item_by_item(list);
        let len = self.checked_length(list.len(), limits::LIST_LENGTH, Fault::ListTooLong);
        runs = self.runs(&Symbolic::list_of(len, list.items().to_vec()));
        let ranked = self.ranked(&runs, runs.len(), true);
        self.sorted_from(len, ranked, list)
    }

    fn sorted_from(&self, len: Int, ranked: Vec<Scaled>, unordered: Symbolic) -> Symbolic {
        match self.is_for_solver() {
            true => Symbolic::sorted_of(len, ranked, Some(unordered)),
            false => Symbolic::numbers_of(len, ranked),
        }
    }

    pub(super) fn extremes(&mut self, list: &Symbolic, count: Int, highest: bool) -> Symbolic {
        let len = list.len();
        let count = self.builder.binary(Binary::Min, count, len);
        let is_at_hand =
            list.as_sorted().is_some() && (highest || len.fixed().and(count.fixed()).is_some());
        let list = &if is_at_hand { list.clone() } else { list.unordered() };
        if is_at_hand || list.is_runs() || count.range.high > limits::LIST_LENGTH as i64 {
            let skipped =
                if highest { Int::ZERO } else { self.builder.binary(Binary::Subtract, len, count) };
            let sorted = self.sorted(list);
            return self.slice(&sorted, skipped.within(up_to(len.range.high)), count);
        }
        let runs = self.runs(list);
        let ranked = self.ranked(&runs, count.range.high.max(0) as usize, highest);
        let falling = |rank: usize| {
            let position = self.builder.binary(Binary::Subtract, count, Int::constant(rank as i64));
            self.item(&ranked, position)
        };
        Symbolic::numbers_of(
            count,
            if highest { ranked.clone() } else { (0..ranked.len()).map(falling).collect() },
        )
    }

    fn checked_slice(&mut self, list: &Symbolic, first: Int, last: Int) -> Symbolic {
        let len = list.len();
        let [is_empty, starts_within, ends_within] = [
            (Binary::Less, last, first),
            (Binary::AtMost, Int::ONE, first),
            (Binary::AtMost, last, len),
        ]
        .map(|(test, a, b)| self.builder.binary(test, a, b));
        let is_within = self.builder.and(starts_within, ends_within);
        let ok = self.builder.or(is_empty, is_within);
        self.check(ok, || Fault::Slice, &[first, last, len].map(|int| Scaled::whole(int).shown()));
        let [first, last] = [(first, 1), (last, 0)]
            .map(|(end, least)| self.clamped(end, least, len.range.high + least));
        let skipped = self.builder.binary(Binary::Subtract, first, Int::ONE);
        let count = self.builder.binary(Binary::Subtract, last, skipped);
        let count = self.builder.binary(Binary::Max, count, Int::ZERO);
        let count = self.no_longer(count, len);
        self.slice(list, skipped, count)
    }

    /// So many items from behind those that are skipped. The list has them all.
    fn slice(&mut self, list: &Symbolic, skipped: Int, count: Int) -> Symbolic {
        if !list.is_runs() {
            let (near, skipped) = self.moved_up(list.items(), skipped, count);
            let mut items = Vec::new();
            while (items.len() as i64) < count.range.high && !self.is_too_large() {
                let position = self.builder.binary(Binary::Add, skipped, nth(items.len()));
                items.push(self.chosen(&near, position));
            }
            return Symbolic::list_of(count, items);
        }
        let (runs, mut taken) = (self.runs(list), Int::ZERO);
        let ends = self.ends_of(&runs, list.len());
        let part = |(run, end): (Run, Int)| {
            let past = self.builder.binary(Binary::Subtract, end, skipped);
            let past = self.builder.binary(Binary::Max, past, Int::ZERO);
            let so_far = self.builder.binary(Binary::Min, past, count);
            let own = self.builder.binary(
                Binary::Subtract,
                so_far,
                std::mem::replace(&mut taken, so_far),
            );
            Run { count: own.within(up_to(run.count.range.high)), ..run }
        };
        Symbolic::runs_of(count, runs.into_iter().zip(ends).map(part).collect())
    }

    /// The items with most of the skipped ones gone, and how many are still to skip. Moving them by
    /// halves, as a barrel shifter does, takes far fewer steps than choosing each among all.
    fn moved_up(&mut self, items: &[Symbolic], skipped: Int, count: Int) -> (Vec<Symbolic>, Int) {
        let (mut items, mut skipped) =
            (items.to_vec(), self.builder.current(skipped).within(up_to(items.len() as i64)));
        let is_worth_it = count.range.high > 4 && items.iter().any(|item| item.kind().is_none());
        while is_worth_it && skipped.range.size() > 2 && !self.is_too_large() {
            let (low, half) = (skipped.range.low, skipped.range.size().div_ceil(2) as i64);
            let is_far = self.builder.binary(Binary::AtMost, Int::constant(low + half), skipped);
            items.truncate((skipped.range.high + count.range.high) as usize);
            for position in 0..items.len().saturating_sub(half as usize) {
                items[position] =
                    self.merged(is_far, &items[position + half as usize], &items[position]);
            }
            let step = self.builder.select(is_far, Int::constant(half), Int::ZERO);
            skipped = self
                .builder
                .binary(Binary::Subtract, skipped, step)
                .within(Range { low, high: low + half - 1 });
        }
        (items, skipped)
    }

    fn sets(&mut self, list: &Symbolic) -> Symbolic {
        let (runs, len) = (self.few_runs(list), list.len());
        let before = self.equal_before(&runs, len);
        let after = self.equal_before(&runs.iter().rev().cloned().collect::<Vec<_>>(), len);
        let size = |((run, before), after): ((&Run, Int), Int)| {
            let (is_first, present) =
                (self.builder.binary(Binary::Equal, before, Int::ZERO), self.is_present(run.count));
            let (is_set, size) =
                (self.builder.and(is_first, present), self.total_count([run.count, after], len));
            Run {
                item: Symbolic::whole(self.builder.select(is_set, size, Int::ZERO)),
                count: Int::ONE,
            }
        };
        let sizes: Vec<Run> =
            runs.iter().zip(before).zip(after.into_iter().rev()).map(size).collect();
        let are_sets: Vec<Int> =
            sizes.iter().map(|size| self.is_present(size.item.scalar().int)).collect();
        let count = self
            .total_count(are_sets.iter().copied(), len)
            .within(Range::at_least(len.range.low.min(1)));
        let ranked = self.ranked(&sizes, count.range.high as usize, true);
        let sets = sizes.into_iter().zip(are_sets).map(|(size, count)| Run { count, ..size });
        self.sorted_from(count, ranked, Symbolic::runs_of(count, sets.collect()))
    }

    /// From one end, each number gets the length of the run of numbers that ends in it.
    fn straight(&mut self, list: &Symbolic) -> Int {
        let (mut lengths, mut longest) = (Vec::<(Run, Int)>::new(), Int::ZERO);
        let mut by_number = FxHashMap::default();
        let (mut runs, is_tallied) = match self.tallied(list) {
            Some(runs) => (runs, true),
            None => {
                let sorted = self.sorted(list);
                (self.runs(&sorted), false)
            }
        };
        // In the order that they come in, the solver can forget each count before it takes the next.
        let number = |run: &Run| run.item.scalar().fixed();
        let falls = is_tallied && runs.first().map(number) > runs.last().map(number);
        if is_tallied {
            runs.sort_by_key(number)
        }
        if falls || !is_tallied {
            runs.reverse()
        }
        let step = Scaled::whole(Int::constant(if falls { -1 } else { 1 }));
        for run in runs {
            let number = run.item.scalar();
            let length = self.if_present(run.count, Scaled::ZERO, |planner| {
                let below = planner.arithmetic(Operator::Subtract, number, step);
                let mut length = by_number.get(&below.fixed()).copied().unwrap_or(Int::ZERO);
                for (lower, reached) in &lengths {
                    let adjoins = planner
                        .count_if(lower, |it, item| it.equal(item, &Symbolic::Scalar(below)));
                    length = planner.builder.select(adjoins, *reached, length);
                }
                Scaled::whole(planner.builder.binary(Binary::Add, length, Int::ONE))
            });
            longest = self.builder.binary(Binary::Max, longest, length.int);
            if is_tallied {
                by_number.insert(number.fixed(), length.int);
            } else {
                lengths.push((run, length.int));
            }
        }
        longest.within(up_to(list.len().range.high))
    }

    /// Weighted reservoir sampling, from the back: each position takes over with its share so far.
    fn pick(&mut self, list: &Symbolic, key: StreamKey) -> Int {
        let list = self.item_by_item(list);
        let runs = self.runs(&list);
        let weights: Vec<Scaled> =
            runs.iter().map(|run| self.weighted(run.count, run.item.scalar())).collect();
        let lightest = self.fold(Operator::Min, Scaled::ZERO, weights.clone());
        let heaviest = self.fold(Operator::Max, Scaled::ZERO, weights.clone());
        let (none_negative, some_weight) = (
            self.compare(Comparison::AtLeast, lightest, Scaled::ZERO),
            self.compare(Comparison::Greater, heaviest, Scaled::ZERO),
        );
        let usable = self.builder.and(none_negative, some_weight);
        self.check(usable, || Fault::Weights, &[]);
        let (mut picked, mut so_far) = (Int::constant(weights.len() as i64), Scaled::ZERO);
        for (index, weight) in weights.into_iter().enumerate().rev() {
            so_far = self.arithmetic(Operator::Add, so_far, weight);
            let (top, bottom, _) = self.aligned(weight, so_far);
            let bottom = self.builder.binary(Binary::Max, bottom, Int::ONE);
            let takes_over = self
                .in_pass(index as u64, |planner| planner.happens(Fraction { top, bottom }, key));
            picked = self.builder.select(takes_over, nth(index), picked);
        }
        picked
    }
}
