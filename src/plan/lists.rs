//! Lists: a register for each item that there might be, and one for the length.

use super::builder::Int;
use super::flow::Held;
use super::numbers::{Fraction, Scaled};
use super::{Binary, Planner, Range};
use crate::base::Result;
use crate::rule::Fault;
use crate::rule::code::{Comparison, Expr, ListFunction, Operator, Place};

fn nth(position: usize) -> Int {
    Int::constant(position as i64 + 1)
}

impl<'r> Planner<'r> {
    /// A checked index into the list, from 1.
    pub(super) fn position(&mut self, index: &'r Expr, list: &Held) -> Result<Int> {
        let (position, len) = (self.int(index)?, list.single());
        let outer = std::mem::replace(&mut self.site, &index.span);
        self.check_within(
            position,
            Int::ONE,
            len.int,
            &Fault::Index,
            &[Scaled::whole(position).shown(), len.shown()],
        );
        self.site = outer;
        Ok(position)
    }

    /// The item at a position from 1. Outside the list it is junk.
    pub(super) fn item(&mut self, items: &[Scaled], position: Int) -> Scaled {
        if items.is_empty() {
            return Scaled::ZERO;
        }
        let position = self.checked_to_be(position, Range { low: 1, high: items.len() as i64 });
        self.listed(
            &items[position.range.low as usize - 1..position.range.high as usize],
            position,
            position.range.low,
        )
    }

    /// `reached[index - first]`, where the items cover the index's whole range.
    pub(super) fn listed(&mut self, reached: &[Scaled], index: Int, first: i64) -> Scaled {
        let per = reached.iter().fold(1, |per, item| self.common_per(per, item.per));
        let constants: Option<Vec<i64>> =
            reached.iter().map(|item| item.int.fixed()?.checked_mul(per / item.per)).collect();
        if let Some(constants) = constants {
            return Scaled {
                int: self.builder.lookup(index, |at| constants[(at - first) as usize]),
                per,
            };
        }
        reached.iter().enumerate().skip(1).fold(reached[0], |chosen, (offset, item)| {
            let here =
                self.builder.binary(Binary::Equal, index, Int::constant(first + offset as i64));
            self.select(here, *item, chosen)
        })
    }

    pub(super) fn with_item(&mut self, list: &Held, position: Int, value: Scaled) -> Held {
        let items = list.items().iter().enumerate().map(|(index, item)| {
            let here = self.builder.binary(Binary::Equal, position, nth(index));
            self.select(here, value, *item)
        });
        Held::list_of(list.single().int, items.collect())
    }

    /// The items, with `filler` in place of the junk past the end.
    pub(super) fn filled(&mut self, list: &Held, filler: Scaled) -> Vec<Scaled> {
        self.map_items(list, filler, |_, item| item)
    }

    fn map_items(
        &mut self,
        list: &Held,
        filler: Scaled,
        map: impl Fn(&mut Self, Scaled) -> Scaled,
    ) -> Vec<Scaled> {
        let mapped = list.items().iter().enumerate().map(|(index, item)| {
            let present = self.builder.binary(Binary::AtMost, nth(index), list.single().int);
            let value = match present.fixed() {
                Some(0) => filler,
                Some(_) => map(self, *item),
                None => self.guarded(present, true, |planner| map(planner, *item)),
            };
            self.select(present, value, filler)
        });
        mapped.collect()
    }

    pub(super) fn fold(&mut self, operator: Operator, start: Scaled, items: Vec<Scaled>) -> Scaled {
        items.into_iter().fold(start, |so_far, item| self.arithmetic(operator, so_far, item))
    }

    fn matches(&mut self, list: &Held, comparison: Comparison, other: Scaled) -> Vec<Scaled> {
        self.map_items(list, Scaled::ZERO, |planner, item| {
            Scaled::whole(planner.compare(comparison, item, other))
        })
    }

    pub(super) fn count_matches(
        &mut self,
        list: &Held,
        comparison: Comparison,
        other: Scaled,
    ) -> Scaled {
        let matches = self.matches(list, comparison, other);
        self.fold(Operator::Add, Scaled::ZERO, matches)
    }

    /// Puts a value into a list that is kept with its best first, and lets the worst fall off.
    pub(super) fn insert(&mut self, ranked: &mut [Scaled], mut value: Scaled, highest_first: bool) {
        let (better, worse) = if highest_first {
            (Operator::Max, Operator::Min)
        } else {
            (Operator::Min, Operator::Max)
        };
        for held in ranked {
            (*held, value) =
                (self.arithmetic(better, *held, value), self.arithmetic(worse, *held, value));
        }
    }

    pub(super) fn of_list(&mut self, list: &'r Expr, function: &'r ListFunction) -> Result<Held> {
        let list = self.expression(list)?;
        let len = list.single().int;
        let first = list.items().first().copied().unwrap_or(Scaled::ZERO);
        Ok(match function {
            ListFunction::Len => Held::whole(len),
            ListFunction::Fold(Operator::Add) => {
                let items = self.filled(&list, Scaled::ZERO);
                Held::Single(self.fold(Operator::Add, Scaled::ZERO, items))
            }
            ListFunction::Fold(operator) => {
                let any = self.builder.binary(Binary::Less, Int::ZERO, len);
                self.check(any, || Fault::EmptyList, &[]);
                let items = self.filled(&list, first);
                Held::Single(self.fold(*operator, first, items))
            }
            ListFunction::Sorted => {
                let lowest = list
                    .items()
                    .iter()
                    .map(|item| Scaled { int: Int::constant(item.int.range.low), ..*item })
                    .collect();
                let lowest = self.fold(
                    Operator::Min,
                    Scaled { int: Int::constant(first.int.range.low), ..first },
                    lowest,
                );
                let mut ranked = vec![lowest; list.items().len()];
                for (index, item) in self.filled(&list, lowest).into_iter().enumerate() {
                    self.insert(&mut ranked[..=index], item, true);
                }
                Held::list_of(len, ranked)
            }
            ListFunction::Count(comparison, other) => {
                let other = self.number(other)?;
                Held::Single(self.count_matches(&list, *comparison, other))
            }
            ListFunction::Position(wanted) => {
                let wanted = self.number(wanted)?;
                let matches =
                    self.matches(&list, Comparison::Equal, wanted).into_iter().enumerate().rev();
                let position = matches.fold(Int::ZERO, |later, (index, here)| {
                    self.builder.select(here.int, nth(index), later)
                });
                let found = self.builder.binary(Binary::Less, Int::ZERO, position);
                self.check(found, || Fault::NotInList, &[]);
                Held::whole(position)
            }
            ListFunction::Draw(count, place) => {
                let count = count.as_ref().map_or(Ok(len), |count| self.int(count))?;
                self.draw(&list, count, *place)?
            }
            ListFunction::Pick(place) => Held::whole(self.pick(&list, *place)),
        })
    }

    /// The items left close ranks in their order, which keeps the exact solver's states few.
    fn draw(&mut self, cup: &Held, count: Int, place: Place) -> Result<Held> {
        let len = cup.single().int;
        self.check_within(
            count,
            Int::ZERO,
            len,
            &Fault::DrawCount,
            &[count, len].map(|int| Scaled::whole(int).shown()),
        );
        let count = self.checked_to_be(count, Range { low: 0, high: cup.items().len() as i64 });
        let (mut left, mut drawn) = (cup.items().to_vec(), Vec::new());
        for taken in 0..count.range.high {
            self.within_limits()?;
            let sides = self.builder.binary(Binary::Subtract, len, Int::constant(taken));
            let sides = self.builder.binary(Binary::Max, sides, Int::ONE);
            let position = self.in_pass(taken as u64, |planner| planner.roll(sides, place));
            drawn.push(self.item(&left, position));
            left = (1..left.len())
                .map(|index| {
                    let stays = self.builder.binary(Binary::Less, nth(index - 1), position);
                    self.select(stays, left[index - 1], left[index])
                })
                .collect();
        }
        Ok(Held::list_of(count, drawn))
    }

    /// From the last position back, each takes over with its share of the weight so far.
    fn pick(&mut self, list: &Held, place: Place) -> Int {
        let weights = self.filled(list, Scaled::ZERO);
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
                .in_pass(index as u64, |planner| planner.happens(Fraction { top, bottom }, place));
            picked = self.builder.select(takes_over, nth(index), picked);
        }
        picked
    }
}
