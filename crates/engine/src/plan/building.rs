//! Lists that are made of others: ranges, joins, repeats, and lists less some items.

use super::Planner;
use super::binary::Binary;
use super::builder::Int;
use super::comprehension::Rolls;
use super::lists::{nth, up_to};
use super::values::{Run, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{Build, Slot};
use oddsmith_model::{Result, Span, limits};

impl<'r> Planner<'r> {
    /// A list that `is_unordered` may come out in any order.
    #[inline(never)]
    pub(super) fn build(
        &mut self,
        build: &'r Build,
        is_unordered: bool,
        span: &'r Span,
    ) -> Result<Symbolic> {
        let viewed = |list: Symbolic| if is_unordered { list.unordered() } else { list };
        Ok(match build {
            Build::Range(first, last) => {
                let (first, last) = (self.int(first)?, self.int(last)?);
                self.range(first, last)
            }
            Build::Join(a, b) => {
                let (a, b) = (self.expression(a)?, self.expression(b)?);
                self.joined(&viewed(a), &viewed(b), is_unordered)
            }
            Build::Repeat { list, times } => {
                let (list, times) = (self.expression(list)?, self.int(times)?);
                self.repeated(&viewed(list), times, is_unordered)
            }
            Build::Each { slot, source, items, has_dice, has_deals, .. } => {
                let rolls = match (has_dice, has_deals) {
                    (false, _) => Rolls::Nothing,
                    (true, false) => Rolls::Dice,
                    (true, true) => Rolls::Cards,
                };
                self.comprehension(*slot, source, items, rolls, is_unordered, span)?
            }
            Build::Distinct(list) => {
                let list = self.expression(list)?;
                let list = if is_unordered { self.as_pool(&list).unordered() } else { list };
                self.distinct(&list, is_unordered)
            }
            Build::Without(list, removed) => {
                let (list, removed) = (self.expression(list)?, self.expression(removed)?);
                let list = if is_unordered { self.as_pool(&list).unordered() } else { list };
                let removed = self.as_pool(&removed).unordered();
                self.without(&list, &removed, is_unordered)
            }
            Build::Roll { count, faces, key } => {
                let (count, faces) = (self.int(count)?, self.expression(faces)?);
                self.roll_faces(count, &faces.unordered(), *key, is_unordered, span)?
            }
            Build::Draw { cup, count, key } => {
                let (count, cup) = self.cup(cup, count.as_ref())?;
                self.draw(count, &cup, *key, is_unordered, span)?.0
            }
            Build::Deal { count, deck: place, key } => {
                let (count, mut deck) = (self.int(count)?, self.read_place(place)?);
                let count = self.checked_count(count, &deck, &Fault::EmptyDeck);
                if self.is_unordered(place.slot) {
                    deck = self.by_kind(&deck);
                }
                let (dealt, left) = self.draw(count, &deck, *key, is_unordered, span)?;
                self.write(place, left)?;
                dealt
            }
        })
    }

    /// The length of a list that is about to be made, unless that is surely too long.
    pub(super) fn new_length(&mut self, length: Int) -> Option<Int> {
        let is_hopeless = self.builder.current(length).range.low > limits::LIST_ITEMS as i64;
        let length = self.checked_length(length, limits::LIST_ITEMS, Fault::TooManyItems);
        (!is_hopeless && !self.is_too_large()).then_some(length)
    }

    pub(super) fn range_length(&mut self, first: Int, last: Int) -> Int {
        let length = self.checked(Binary::Subtract, last, first);
        let length = self.checked(Binary::Add, length, Int::ONE);
        self.builder.binary(Binary::Max, length, Int::ZERO)
    }

    pub(super) fn range(&mut self, first: Int, last: Int) -> Symbolic {
        let length = self.range_length(first, last);
        let Some(mut len) = self.new_length(length) else { return Symbolic::NOTHING };
        if length.range.high > limits::LIST_ITEMS as i64 {
            len = self.checked_length(len, limits::LIST_LENGTH, Fault::ListTooLong);
        }
        let item = |offset| {
            Symbolic::whole(self.builder.binary(Binary::Add, first, Int::constant(offset)))
        };
        Symbolic::list_of(len, (0..len.range.high).map(item).collect())
    }

    pub(super) fn append(&mut self, slot: Slot, more: &Symbolic) {
        let joined = self.joined(&self.slots.get(slot).clone(), more, self.is_unordered(slot));
        self.slots.assign(slot, joined);
    }

    fn joined(&mut self, a: &Symbolic, b: &Symbolic, is_unordered: bool) -> Symbolic {
        let len = self.builder.binary(Binary::Add, a.len(), b.len());
        let Some(len) = self.new_length(len) else { return Symbolic::NOTHING };
        let starts_fixed = self.builder.current(a.len()).fixed().is_some();
        if a.is_runs() || b.is_runs() || (is_unordered && !starts_fixed) {
            let list = Symbolic::runs_of(len, [self.runs(a), self.runs(b)].concat());
            return match is_unordered {
                true if self.is_for_solver() => Symbolic::runs_of(len, self.few_runs(&list)),
                true => self.by_kind(&list),
                false => list,
            };
        }
        let (a, b) = (self.item_by_item(a), self.item_by_item(b));
        self.builder.work += len.range.high as u64;
        if starts_fixed {
            return Symbolic::list_of(len, [a.items(), b.items()].concat());
        }
        let len = self.checked_length(len, limits::LIST_LENGTH, Fault::ListTooLong);
        let mut items = Vec::new();
        while items.len() < len.range.high as usize && !self.is_too_large() {
            let (position, own) = (nth(items.len()), a.items().get(items.len()));
            let is_own = self.builder.binary(Binary::AtMost, position, a.len());
            let behind = self.builder.binary(Binary::Subtract, position, a.len());
            items.push(match own {
                Some(own) if is_own == Int::TRUE || b.items().is_empty() => own.clone(),
                _ => {
                    let added = self.chosen(b.items(), behind);
                    own.map_or(added.clone(), |own| self.merged(is_own, own, &added))
                }
            });
        }
        Symbolic::list_of(len, items)
    }

    fn repeated(&mut self, list: &Symbolic, times: Int, is_unordered: bool) -> Symbolic {
        let (runs, len) =
            (self.runs(list), self.builder.binary(Binary::Multiply, list.len(), times));
        let Some(len) = self.new_length(len) else { return Symbolic::NOTHING };
        let scaled = |planner: &mut Self, by: Int| -> Vec<Run> {
            let run = |run: &Run| {
                let count = planner.builder.binary(Binary::Multiply, run.count, by);
                Run { item: run.item.clone(), count: count.within(up_to(len.range.high)) }
            };
            runs.iter().map(run).collect()
        };
        if is_unordered || runs.len() <= 1 {
            return Symbolic::runs_of(len, scaled(self, times));
        }
        let times = match times.fixed() {
            Some(_) => times,
            None => self.checked_length(times, limits::LIST_LENGTH, Fault::ListTooLong),
        };
        let mut all = Vec::new();
        for copy in 0..times.range.high as usize {
            if !self.is_too_large() {
                let is_made = self.builder.binary(Binary::AtMost, nth(copy), times);
                all.extend(scaled(self, is_made));
            }
        }
        Symbolic::runs_of(len, all)
    }

    fn distinct(&mut self, list: &Symbolic, is_unordered: bool) -> Symbolic {
        let mut runs = if is_unordered { self.few_runs(list) } else { self.runs(list) };
        let before = self.equal_before(&runs, list.len());
        for (run, before) in runs.iter_mut().zip(before) {
            let (is_first, present) =
                (self.builder.binary(Binary::Equal, before, Int::ZERO), self.is_present(run.count));
            run.count = self.builder.and(is_first, present);
        }
        self.part_of(list, runs)
    }

    /// Each item that is to go takes the first that is equal to it.
    fn without(&mut self, list: &Symbolic, removed: &Symbolic, is_unordered: bool) -> Symbolic {
        let mut runs = if is_unordered { self.few_runs(list) } else { self.runs(list) };
        let mut owed = self.few_runs(removed);
        let kinds: Vec<_> = owed.iter().map(|debt| debt.item.kind()).collect();
        for run in &mut runs {
            let own = run.item.kind();
            self.builder.work += owed.len() as u64 / 8;
            for (debt, kind) in owed.iter_mut().zip(&kinds) {
                if own.as_ref().zip(kind.as_ref()).is_some_and(|(a, b)| a != b)
                    || self.is_too_large()
                {
                    continue;
                }
                let most = self.builder.binary(Binary::Min, run.count, debt.count);
                let paired = Run { item: run.item.clone(), count: most };
                let gone = self.if_present(most, Scaled::ZERO, |planner| {
                    Scaled::whole(
                        planner.count_if(&paired, |planner, item| planner.equal(item, &debt.item)),
                    )
                });
                for count in [&mut run.count, &mut debt.count] {
                    *count = self
                        .builder
                        .binary(Binary::Subtract, *count, gone.int)
                        .within(up_to(count.range.high));
                }
            }
        }
        self.part_of(list, runs)
    }

    fn part_of(&mut self, list: &Symbolic, runs: Vec<Run>) -> Symbolic {
        let len = self.total_count(runs.iter().map(|run| run.count), list.len());
        Symbolic::runs_of(self.no_longer(len, list.len()), runs)
    }
}
