//! Lists that are made of others: ranges, joins, repeats, slices, and item by item.

use super::Checker;
use super::expression::within;
use super::records::readable;
use super::scope::Symbol;
use super::types::{Stage, Type, Typed};
use crate::rule::code::{
    Build, Comparison, ExprKind, ListFunction, ListId, Selection, WholeBounds,
};
use crate::rule::fault::Fault;
use crate::syntax::tree::{self, Clause};
use oddsmith_model::{Error, Remark, Result, Span, Topic, limits};

impl Checker<'_> {
    pub(super) fn built(&mut self, build: Build, ty: Type, stage: Stage, span: &Span) -> Typed {
        self.lists += 1;
        ExprKind::Build(build.into(), ListId(self.lists)).typed(span, ty, stage)
    }

    #[inline(never)]
    pub(super) fn range_list(
        &mut self,
        first: &tree::Expr,
        last: &tree::Expr,
        span: &Span,
    ) -> Result<Typed> {
        let (first, last) = (self.any_whole(first)?, self.any_whole(last)?);
        let stage = first.stage.max(last.stage);
        Ok(self.built(Build::Range(first.code, last.code), Type::Number.list(), stage, span))
    }

    pub(super) fn join(&mut self, a: Typed, b: Typed, span: &Span) -> Result<Typed> {
        if let Some(item) = [&a, &b].into_iter().find(|side| side.item_type().is_err()) {
            let text = item.code.span.one_line();
            return Err(item.wrong_kind("a list").help(format!(
                "write `[{text}]` to add it as an item; for arithmetic, take an item or the `sum` of the list; a range that is joined needs brackets, as in `(1..6) + [9]`"
            )));
        }
        let (ty, stage) = (self.unify(&a.ty, &b)?, a.stage.max(b.stage));
        Ok(self.built(Build::Join(a.code, b.code), ty, stage, span))
    }

    pub(super) fn repeated(&mut self, list: Typed, times: Typed, span: &Span) -> Result<Typed> {
        if let ExprKind::List(items) = &list.code.kind
            && let [item] = &items[..]
            && matches!(item.kind, ExprKind::Dice(_))
        {
            let [item, times] = [item, &times.code].map(|part| part.span.one_line());
            let message = format!(
                "`{item}` is rolled once, and then repeated; for fresh dice write `[{item} for i in 1..{times}]`"
            );
            Remark::add_new(&mut self.remarks, [Remark::at(span, Topic::DiceSpelling, message)]);
        }
        let is_pool =
            list.stage == Stage::Varying && list.item_type().is_ok_and(|item| item.is_numeric());
        if is_pool && matches!(list.code.kind, ExprKind::Read(_) | ExprKind::Dice(_)) {
            let [list, times] = [&list, &times].map(|part| part.code.span.one_line());
            let message = format!(
                "this repeats the items of `{list}`; to multiply each, write `[x * {times} for x in {list}]`"
            );
            Remark::add_new(&mut self.remarks, [Remark::at(span, Topic::DiceSpelling, message)]);
        }
        let (bounds, at) = (
            WholeBounds { low: 0, high: limits::LIST_ITEMS as i64, fault: Fault::Copies },
            times.code.span.clone(),
        );
        let times = within(times, bounds, &at)?;
        let stage = list.stage.max(times.stage);
        Ok(self.built(Build::Repeat { list: list.code, times: times.code }, list.ty, stage, span))
    }

    pub(super) fn slice(
        &mut self,
        list: Typed,
        first: &tree::Expr,
        last: &tree::Expr,
        span: &Span,
    ) -> Result<Typed> {
        let ends = [self.any_whole(first)?, self.any_whole(last)?];
        let stage = list.stage.max(ends[0].stage).max(ends[1].stage);
        let slice = ListFunction::Slice(ends.map(|end| end.code).into());
        Ok(Typed { stage, ..list.wrapped(span, |list| ExprKind::OfList(list, slice)) })
    }

    /// Joins the lists that `items` makes of each item.
    pub(super) fn each(
        &mut self,
        source: Typed,
        span: &Span,
        items: impl FnOnce(&mut Self, Typed) -> Result<Typed>,
    ) -> Result<Typed> {
        let (slot, rolls, reads) = (self.new_slot(), self.rolls, self.reads.len());
        let item = ExprKind::Read(slot).typed(&source.code.span, source.item_type()?, source.stage);
        let deals = self.deals;
        let items = items(self, item)?;
        let has_deals = self.deals > deals;
        let (stage, has_dice) = (source.stage.max(items.stage), self.rolls > rolls);
        let reads_fixed_item =
            source.stage != Stage::Varying && self.reads[reads..].contains(&slot);
        Ok(self.built(
            Build::Each {
                slot,
                source: source.code,
                items: items.code,
                has_dice,
                has_deals,
                reads_fixed_item,
            },
            items.ty,
            stage,
            span,
        ))
    }

    #[inline(never)]
    pub(super) fn comprehension(
        &mut self,
        item: &tree::Expr,
        clauses: &[Clause],
        span: &Span,
    ) -> Result<Typed> {
        self.nested(span, |checker| match clauses {
            [] => {
                let item = checker.expression(item)?;
                checker.list(vec![item], span)
            }
            [Clause::If(condition), rest @ ..] => {
                let (condition, items) =
                    (checker.truth(condition)?, checker.comprehension(item, rest, span)?);
                let nothing = checker.list(Vec::new(), span)?;
                checker.choice(condition, items, nothing, span)
            }
            [Clause::For(name, source), rest @ ..] => {
                let source = checker.loop_source(source)?;
                checker.each(source, span, |checker, value| {
                    checker.in_loop(span, None, |checker| {
                        checker.bind(name, Symbol::Value(value))?;
                        checker.comprehension(item, rest, span)
                    })
                })
            }
        })
    }

    /// `highest` and `lowest`.
    #[inline(never)]
    pub(super) fn extremes(
        &mut self,
        highest: bool,
        count: &tree::Expr,
        list: &tree::Expr,
        span: &Span,
    ) -> Result<Typed> {
        let bounds = WholeBounds { low: 0, high: i64::MAX, fault: Fault::TakeCount };
        let count = self.expression(count)?;
        if count.ty.is_list() {
            return Err(
                Error::at(span, "the number of items comes first").help("write `highest(2, list)`")
            );
        }
        let (at, list) = (count.code.span.clone(), self.single_dice_or(list)?);
        let (count, mut list) = (within(count, bounds, &at)?, self.holding_numbers(list)?);
        // Dice that are kept have a closed form.
        if let ExprKind::Dice(dice) = &mut list.code.kind
            && dice.selection.is_none()
        {
            dice.selection = Some(Selection { keep: true, highest, count: count.code });
            return Ok(list);
        }
        let (stage, count) = (list.stage.max(count.stage), count.code.into());
        Ok(Typed {
            stage,
            ..list.wrapped(span, |list| {
                ExprKind::OfList(list, ListFunction::Extremes { count, highest })
            })
        })
    }

    /// A list whose items can be told apart.
    pub(super) fn list_of_comparable(&mut self, written: &tree::Expr) -> Result<Typed> {
        let list = self.single_dice_or(written)?;
        readable(&self.items_of(&list)?, &written.span).map(|()| list)
    }

    #[inline(never)]
    pub(super) fn without(
        &mut self,
        list: &tree::Expr,
        removed: &tree::Expr,
        span: &Span,
    ) -> Result<Typed> {
        let (list, removed) = (self.list_of_comparable(list)?, self.single_dice_or(removed)?);
        removed
            .item_type()
            .map_err(|error| error.help(format!("write `[{}]`", removed.code.span.one_line())))?;
        self.comparable(Comparison::Equal, &list, &removed)?;
        let stage = list.stage.max(removed.stage);
        Ok(self.built(Build::Without(list.code, removed.code), list.ty, stage, span))
    }
}
