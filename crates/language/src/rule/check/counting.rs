//! Tests of a list's items or of single dice: `in`, `count`, `any` and `all`.

use super::Checker;
use super::expression::{after, binary, contains, unary};
use super::types::{Stage, Type, Typed};
use crate::rule::code::{Aggregate, Comparison, ExprKind, ListFunction, Quotient, Statement};
use crate::syntax::tree::{self, ExprKind as Ast};
use oddsmith_model::{Error, Result, Rounding, Span, Value};

/// What stands after `in`, worked out once.
enum Among {
    /// It is never written out, so it may be of any length.
    Range(Typed, Typed),
    List(Typed),
}

impl Checker<'_> {
    /// `item in list`.
    #[inline(never)]
    pub(super) fn membership(
        &mut self,
        item: &tree::Expr,
        list: &tree::Expr,
        span: &Span,
    ) -> Result<Typed> {
        let (deals, mut before) = (self.deals, Vec::new());
        let mut item = self.expression(item)?;
        if item.ty.is_list() {
            return Err(item.wrong_kind("one value").help(format!(
                "write `count({0})` for how many of its items are, or `any({0})` or `all({0})`",
                span.one_line()
            )));
        }
        let among = self.among(&item, list)?;
        // A list is worked out before the item, which shows only if something is dealt.
        if self.deals > deals || matches!(among, Among::Range(..)) {
            item = self.temporary(item, &mut before);
        }
        Ok(after(before, is_among(item, among, span)))
    }

    fn among(&mut self, item: &Typed, list: &tree::Expr) -> Result<Among> {
        if let Ast::Range(first, last) = &list.kind {
            if !item.ty.is_numeric() {
                return Err(item.wrong_kind("a number"));
            }
            return Ok(Among::Range(self.any_whole(first)?, self.any_whole(last)?));
        }
        let list = self.expression(list)?;
        self.comparable_with_items(Comparison::Equal, &list, item).map(|()| Among::List(list))
    }

    /// `any` is a count above 0, and `all` a count of 0 for the opposite test.
    #[inline(never)]
    pub(super) fn count(
        &mut self,
        function: &Span,
        test: &tree::Expr,
        span: &Span,
    ) -> Result<Typed> {
        let name = function.text();
        let misuse = || {
            Error::at(&test.span, format!("`{name}` needs dice or a list, compared with a value")).help(format!(
                "write it as in `{name}(5d10 >= 8)`; a modifier goes on the other side, as in `{name}(5d10 >= 8 - 1)`"
            ))
        };
        let passes = name != "all";
        let count = match &test.kind {
            Ast::Compare(comparison, left, right) => {
                let comparison = if passes { *comparison } else { comparison.negated() };
                self.count_compared(left, comparison, right, span, &misuse)?
            }
            Ast::In(items, list) => {
                let items = self.single_dice_or(items)?;
                items.item_type().map_err(|_| self.total_as_list(&items).unwrap_or_else(misuse))?;
                self.count_among(items, list, passes, span)?
            }
            _ => {
                let list = self.expression(test)?;
                if !matches!(list.item_type(), Ok(Type::Truth | Type::Unknown)) {
                    return Err(misuse());
                }
                let wanted = self.literal(&Value::Truth(passes), span);
                self.count_items(list, Comparison::Equal, wanted, span)?
            }
        };
        let comparison = match name {
            "any" => Comparison::Greater,
            "all" => Comparison::Equal,
            _ => return Ok(count),
        };
        Ok(compared(count, comparison, self.literal(&Value::whole(0), span), span))
    }

    fn count_compared(
        &mut self,
        left: &tree::Expr,
        comparison: Comparison,
        right: &tree::Expr,
        span: &Span,
        misuse: &dyn Fn() -> Error,
    ) -> Result<Typed> {
        let (dice, comparison, other) = match (&left.kind, &right.kind) {
            (Ast::Dice(_), Ast::Dice(_)) => {
                return Err(Error::at(
                    &left.span.to(&right.span),
                    "it is unclear which of these dice are counted",
                )
                .help("roll the target first, as in `let target = d6`"));
            }
            (Ast::Dice(dice), _) => (Some((dice, &left.span)), comparison, right),
            (_, Ast::Dice(dice)) => (Some((dice, &right.span)), comparison.mirrored(), left),
            _ => (None, comparison, right),
        };
        let (deals, choices, other) = (self.deals, self.choices, self.expression(other)?);
        match (dice, other.ty.is_list()) {
            (Some((dice, dice_span)), true) => {
                let total = self.dice(dice, Aggregate::Total, dice_span)?;
                self.count_items(other, comparison.mirrored(), total, span)
            }
            // As one term, the dice would be rolled after a target that is chosen.
            (Some((dice, dice_span)), false)
                if self.choices > choices && *dice_span == left.span =>
            {
                let dice = self.dice(dice, Aggregate::Sorted, dice_span)?;
                self.count_items(dice, comparison, other, span)
            }
            (Some((dice, _)), false) => self.dice(dice, Aggregate::Count(comparison, other), span),
            (None, true) => {
                let (mut value, mut before) = (self.expression(left)?, Vec::new());
                if self.deals > deals {
                    value = self.temporary(value, &mut before);
                }
                Ok(after(before, self.count_items(other, comparison.mirrored(), value, span)?))
            }
            (None, false) => {
                let list = self.single_dice_or(left)?;
                if !list.ty.is_list() && matches!(other.ty, Type::Unknown) {
                    return Ok(Typed { ty: Type::Number, stage: list.stage, ..other });
                }
                list.item_type().map_err(|_| self.total_as_list(&list).unwrap_or_else(misuse))?;
                self.count_items(list, comparison, other, span)
            }
        }
    }

    pub(super) fn count_items(
        &mut self,
        list: Typed,
        comparison: Comparison,
        value: Typed,
        span: &Span,
    ) -> Result<Typed> {
        self.comparable_with_items(comparison, &list, &value)?;
        Ok(binary(list, value, Type::Number, span, |list, value| {
            ExprKind::OfList(list, ListFunction::Count(comparison, value))
        }))
    }

    /// How many items are among the others, or how many are not.
    fn count_among(
        &mut self,
        items: Typed,
        others: &tree::Expr,
        are_among: bool,
        span: &Span,
    ) -> Result<Typed> {
        let mut before: Vec<Statement> = Vec::new();
        let any = Typed {
            ty: items.item_type()?,
            stage: Stage::Fixed,
            ..Typed::unknown(&items.code.span)
        };
        let items = self.temporary(items, &mut before);
        let among = match self.among(&any, others)? {
            Among::Range(first, last) => {
                Among::Range(self.temporary(first, &mut before), self.temporary(last, &mut before))
            }
            Among::List(list) => Among::List(self.temporary(list, &mut before)),
        };
        let truths = self.each(items, span, |checker, item| {
            checker.list(vec![is_among(item, among, span)], span)
        })?;
        let wanted = self.literal(&Value::Truth(are_among), span);
        Ok(after(before, self.count_items(truths, Comparison::Equal, wanted, span)?))
    }
}

fn compared(a: Typed, comparison: Comparison, b: Typed, span: &Span) -> Typed {
    binary(a, b, Type::Truth, span, |a, b| ExprKind::Compare(comparison, a, b))
}

/// For a range, the item is read several times.
fn is_among(item: Typed, among: Among, span: &Span) -> Typed {
    let (first, last) = match among {
        Among::List(list) => {
            return binary(list, item, Type::Truth, span, |list, item| {
                contains(*list, *item, span)
            });
        }
        Among::Range(first, last) => (first, last),
    };
    let floor =
        |top: Box<_>| ExprKind::Round(Rounding::Down, Quotient { top: *top, bottom: None }.into());
    let floor = unary(item.clone(), Type::Number, span, floor);
    let tests = [(Comparison::AtMost, last), (Comparison::Equal, floor)];
    tests.into_iter().fold(
        compared(item.clone(), Comparison::AtLeast, first, span),
        |so_far, (test, other)| {
            binary(
                so_far,
                compared(item.clone(), test, other, span),
                Type::Truth,
                span,
                ExprKind::And,
            )
        },
    )
}
