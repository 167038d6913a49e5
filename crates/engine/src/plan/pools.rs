//! Dice terms: how many dice there are, which are kept, and what is made of them.

use super::Planner;
use super::binary::Binary;
use super::builder::Int;
use super::dice::{Die, ExplodingParts};
use super::kinds::LISTED_KINDS;
use super::loops::LoopShape;
use super::range::Range;
use super::values::{Fraction, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{self, Aggregate, Operator, Selection, StreamKey};
use oddsmith_model::{Result, Span, limits};

pub(super) const UNROLL_POOL: u64 = 16;
/// A list of exploding dice has room for all rolls likelier than this. A longer one is an error.
const NEGLIGIBLE: f64 = 1e-30;

/// A dice term with its parts evaluated.
pub(super) struct DiceTerm<'r> {
    pub count: Int,
    pub die: Die<'r>,
    pub selection: Option<Selection<Int>>,
    aggregate: Aggregate<Scaled>,
}

impl<'r> Planner<'r> {
    pub(super) fn dice(&mut self, dice: &'r code::Dice, span: &'r Span) -> Result<Symbolic> {
        let count = self.int(&dice.count)?;
        let die = self.die(dice, span)?;
        let selection = dice.selection.as_ref().map(|selection| selection.try_map(|x| self.int(x)));
        let selection = selection.transpose()?;
        let aggregate = match &dice.aggregate {
            Aggregate::Total => Aggregate::Total,
            Aggregate::Sorted => Aggregate::Sorted,
            Aggregate::Count(comparison, target) => {
                Aggregate::Count(*comparison, self.number(target)?)
            }
        };
        let term = DiceTerm { count: self.builder.current(count), die, selection, aggregate };
        let is_ranked = term.selection.is_some() || matches!(aggregate, Aggregate::Sorted);
        let grows = term.die.adds_dice();
        if self.is_for_solver()
            && is_ranked
            && let Some(parts) = term.die.exploding_parts()
        {
            return self.exploding_pool(&term, parts);
        }
        if !self.is_for_solver()
            && is_ranked
            && let Some(kept) = self.unsorted_pool(&term, self.unordered.has_list(dice.list))?
        {
            return Ok(self.aggregated(&term, kept));
        }
        if self.is_tallied(&term)? {
            return self.tallied_pool(&term);
        }
        if self.is_for_solver() && term.count.range.high > 1 && !(is_ranked && grows) {
            let checkpoint = self.builder.checkpoint();
            match self.whole_pool(&term, is_ranked)? {
                Some(value) => return Ok(value),
                None => self.builder.undo(checkpoint),
            }
        }
        if is_ranked {
            self.ranked_pool(&term)
        } else {
            self.scored(&term, |planner, take| planner.roll_all(&term, take)).map(Symbolic::Scalar)
        }
    }

    /// Whether its single dice are too many to hold one by one, and its faces few enough to count.
    fn is_tallied(&mut self, term: &DiceTerm<'r>) -> Result<bool> {
        let Range { low, high } = term.count.range;
        // A count without an end of its own is seldom large, and the solver has a closed form for that.
        let is_open = self.is_for_solver() && low < high && high == limits::DICE;
        let is_listed = matches!(term.aggregate, Aggregate::Sorted) && term.selection.is_none();
        if !is_listed || is_open || high <= limits::LIST_LENGTH as i64 {
            return Ok(false);
        }
        Ok(self.any_face(&term.die)?.int.range.size() <= LISTED_KINDS)
    }

    fn tallied_pool(&mut self, term: &DiceTerm<'r>) -> Result<Symbolic> {
        if self.is_for_solver() && !term.die.adds_dice() {
            let runs = self.counted_pool(term.count, |planner| planner.single_die(&term.die))?;
            return Ok(Symbolic::runs_of(term.count, runs));
        }
        let pool = self.slots.temporary_list(true);
        self.roll_all(term, &|planner, die| {
            planner.append(pool, &Symbolic::numbers_of(Int::ONE, [die]));
        })?;
        Ok(self.sorted(&self.slots.get(pool).clone()))
    }

    /// What one die adds to a total or a count.
    fn score(&mut self, aggregate: Aggregate<Scaled>, die: Scaled) -> Scaled {
        match aggregate {
            Aggregate::Count(comparison, target) => {
                Scaled::whole(self.compare(comparison, die, target))
            }
            _ => die,
        }
    }

    /// The score of all the dice that `roll` hands over.
    fn scored(
        &mut self,
        term: &DiceTerm<'r>,
        roll: impl FnOnce(&mut Self, &dyn Fn(&mut Self, Scaled)) -> Result<()>,
    ) -> Result<Scaled> {
        let total = self.slots.temporary(Symbolic::NOTHING);
        roll(self, &|planner, die| {
            let score = planner.score(term.aggregate, die);
            planner.add_to(total, score);
        })?;
        Ok(self.slots.scalar(total))
    }

    pub(super) fn roll_all(
        &mut self,
        term: &DiceTerm<'r>,
        take: &dyn Fn(&mut Self, Scaled),
    ) -> Result<()> {
        if term.count == Int::ONE {
            return self.in_pass(0, |planner| planner.roll_into(&term.die, take));
        }
        let shape = LoopShape::uncounted(term.die.span, UNROLL_POOL);
        self.for_loop(shape, Int::ONE, term.count, &|planner, _| planner.roll_into(&term.die, take))
    }

    /// How many dice of `rolled` are kept, and whether they are the highest.
    pub(super) fn kept(&mut self, term: &DiceTerm<'r>, rolled: Int) -> (Int, bool) {
        let Some(Selection { keep, highest, count }) = term.selection else {
            return (rolled, true);
        };
        if keep {
            return (self.builder.binary(Binary::Min, count, rolled), highest);
        }
        let left = self.builder.binary(Binary::Subtract, rolled, count);
        (self.builder.binary(Binary::Max, left, Int::ZERO), !highest)
    }

    /// Keeps a list of the best dice while they are rolled, no longer than the term needs.
    fn ranked_pool(&mut self, term: &DiceTerm<'r>) -> Result<Symbolic> {
        let is_sorted = matches!(term.aggregate, Aggregate::Sorted);
        // A total or count after dropping is that of all dice, less that of the dropped.
        let tracked = term.selection.as_ref().filter(|selection| selection.keep || !is_sorted);
        let highest_first = tracked.is_none_or(|selection| selection.highest);
        let room = tracked
            .map_or(usize::MAX, |selection| selection.count.range.high as usize)
            .min(most_dice(term));
        let face = self.any_face(&term.die)?;
        let filler = Symbolic::Scalar(if highest_first { face.lowest() } else { face.highest() });
        let ranked = self.slots.temporary(Symbolic::full_list(vec![filler; room]));
        let rolled = self.slots.temporary(Symbolic::NOTHING);
        let all = self.scored(term, |planner, add_score| {
            planner.roll_all(term, &|planner, die| {
                let mut items = planner.slots.get(ranked).numbers();
                planner.insert(&mut items, die, highest_first);
                planner
                    .slots
                    .assign(ranked, Symbolic::numbers_of(Int::constant(room as i64), items));
                planner.add_to(rolled, Scaled::whole(Int::ONE));
                add_score(planner, die);
            })
        })?;
        let mut items = self.slots.get(ranked).numbers();
        let rolled = if term.die.adds_dice() { self.slots.scalar(rolled).int } else { term.count };
        let length = tracked
            .map_or(rolled, |selection| self.builder.binary(Binary::Min, selection.count, rolled));
        let length = self.checked_length(length, room, Fault::ListTooLong);
        if !is_sorted {
            let score = self.score_of_list(term.aggregate, &Symbolic::numbers_of(length, items));
            let keeps = tracked.is_some_and(|selection| selection.keep);
            return Ok(Symbolic::Scalar(if keeps {
                score
            } else {
                self.arithmetic(Operator::Subtract, all, score)
            }));
        }
        let (kept, highest) = self.kept(term, rolled);
        let kept = self.checked_to_be(kept, Range { low: 0, high: room as i64 });
        if !highest {
            // The lowest dice are at the start of a rising list, or the end of a falling one.
            let skipped = self.builder.binary(Binary::Subtract, length, kept);
            let item = |rank| {
                let (binary, from, by) = if highest_first {
                    (Binary::Add, skipped, rank + 1)
                } else {
                    (Binary::Subtract, kept, rank)
                };
                let position = self.builder.binary(binary, from, Int::constant(by));
                self.item(&items, position)
            };
            items = (0..kept.range.high).map(item).collect();
        }
        items.truncate(kept.range.high as usize);
        Ok(Symbolic::numbers_of(kept, items))
    }

    fn score_of_list(&mut self, aggregate: Aggregate<Scaled>, list: &Symbolic) -> Scaled {
        match aggregate {
            Aggregate::Count(comparison, target) => {
                self.count_matches(list, comparison, &Symbolic::Scalar(target))
            }
            _ => self.sum(list),
        }
    }

    /// One die of a pool that does not grow. Of one that does, any of its dice.
    pub(super) fn single_die(&mut self, die: &Die<'r>) -> Result<Scaled> {
        let face = self.slots.temporary(Symbolic::NOTHING);
        self.roll_into(die, &|planner, die| planner.slots.assign(face, Symbolic::Scalar(die)))?;
        Ok(self.slots.scalar(face))
    }

    /// Only its range is of use.
    pub(super) fn any_face(&mut self, die: &Die<'r>) -> Result<Scaled> {
        let checkpoint = self.builder.checkpoint();
        let face = self.single_die(die)?;
        self.builder.undo(checkpoint);
        Ok(face)
    }

    /// A `Pool` step, unless the total might not fit.
    fn whole_pool(&mut self, term: &DiceTerm<'r>, is_ranked: bool) -> Result<Option<Symbolic>> {
        let die = self.pool_die(|planner| match is_ranked {
            true => planner.single_die(&term.die),
            false => planner.scored(term, |planner, take| planner.roll_into(&term.die, take)),
        })?;
        let kept = self.kept(term, term.count);
        if !Range::always_fits(Binary::Multiply, term.count.range, die.face.int.range) {
            return Ok(None);
        }
        Ok(Some(if !is_ranked || matches!(term.aggregate, Aggregate::Total) {
            Symbolic::Scalar(self.pool_total(term.count, die, kept))
        } else {
            let list = self.sorted_pool(term.count, die, kept);
            self.aggregated(term, list)
        }))
    }

    fn aggregated(&mut self, term: &DiceTerm<'r>, kept: Symbolic) -> Symbolic {
        match term.aggregate {
            Aggregate::Sorted => kept,
            aggregate => Symbolic::Scalar(self.score_of_list(aggregate, &kept.unordered())),
        }
    }

    /// Each die explodes some number of times, and then shows a face that does not. Neither those
    /// faces nor the ones that exploded depend on that number, so they are two plain pools.
    fn exploding_pool(
        &mut self,
        term: &DiceTerm<'r>,
        parts: ExplodingParts<'r>,
    ) -> Result<Symbolic> {
        let [top, bottom] = parts.chance.map(Int::constant);
        let explosions = self.pool_die(|planner| {
            let count = planner.slots.temporary(Symbolic::NOTHING);
            let explodes = |planner: &mut Self| {
                Ok(planner.happens(Fraction { top, bottom }, StreamKey::default()))
            };
            planner.while_loop(term.die.span, &explodes, &|planner| {
                planner.add_to(count, Scaled::whole(Int::ONE));
                Ok(())
            })?;
            Ok(planner.slots.scalar(count))
        })?;
        let extra = self.pool_total(term.count, explosions, (term.count, true)).int;
        let mut runs = self.counted_pool(extra, |planner| planner.single_die(&parts.exploding))?;
        runs.extend(self.counted_pool(term.count, |planner| planner.single_die(&parts.ending))?);
        let rolled = self.builder.binary(Binary::Add, term.count, extra);
        let mut list = self.sorted(&Symbolic::runs_of(rolled, runs));
        if term.selection.is_some() {
            let (kept, highest) = self.kept(term, rolled);
            list = self.extremes(&list, kept, highest);
        }
        Ok(self.aggregated(term, list))
    }
}

/// How many dice a list of the whole pool needs room for.
pub(super) fn most_dice(term: &DiceTerm<'_>) -> usize {
    let dice = term.count.range.high as usize;
    let mut extra = 0;
    if term.die.adds_dice() {
        // A bound on the chance of more explosions than `extra`: C(dice + extra, extra + 1) p^(extra + 1).
        let mut chance = dice as f64 * term.die.chance_to_explode();
        while chance > NEGLIGIBLE && dice + extra < limits::LIST_LENGTH {
            extra += 1;
            chance *= term.die.chance_to_explode() * (dice + extra) as f64 / (extra + 1) as f64;
        }
    }
    let limit = term.die.explosion.as_ref().and_then(|explosion| explosion.limit);
    // With a limit there is room for every roll, so that the solver can prove its fractions.
    let extra = limit
        .filter(|_| term.die.adds_dice())
        .map_or(extra, |it| dice * it.int.range.high as usize);
    (dice + extra).min(limits::LIST_LENGTH)
}
