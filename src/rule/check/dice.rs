//! Dice terms, and `count` and `sorted`, which see their single dice.

use super::Checker;
use super::expression::{pair, wrapped};
use super::statement::one;
use super::types::{Stage, Type, Typed};
use crate::base::{Error, Result, Span, Value, limits};
use crate::rule::Fault;
use crate::rule::code::{
    Bounds, Comparison, Dice, Expr, ExprKind, Faces, Gather, ListFunction, Reroll, Selection,
};
use crate::syntax::tree::{self, ExprKind as Written};

impl Checker<'_> {
    pub(super) fn dice(&mut self, dice: &tree::Dice, gather: Gather, span: &Span) -> Result<Typed> {
        let place = self.next_roll();
        let up_to_limit = |fault| Bounds { low: 0, high: limits::DICE, fault };
        let count = match &dice.count {
            Some(count) => self.whole(count, up_to_limit(Fault::DiceCount))?.code,
            None => one(span),
        };
        let faces = match &dice.faces {
            tree::Faces::Sides(sides) => Faces::Sides(
                self.whole(sides, Bounds { low: 1, high: limits::SIDES, fault: Fault::Sides })?
                    .code,
            ),
            tree::Faces::Fudge => Faces::Listed(
                (-1..=1).map(|face| ExprKind::Constant(Value::whole(face)).at(span)).collect(),
            ),
            tree::Faces::Listed(faces) => self.listed_faces(faces, span)?,
        };
        let reroll = dice.reroll.as_ref().map(|Reroll { until_clear, comparison, threshold }| {
            Ok(Reroll {
                until_clear: *until_clear,
                comparison: *comparison,
                threshold: self.number(threshold)?.code,
            })
        });
        let reroll = reroll.transpose()?;
        let selection = dice.selection.as_ref().map(|Selection { keep, highest, count }| {
            Ok(Selection {
                keep: *keep,
                highest: *highest,
                count: self.whole(count, up_to_limit(Fault::KeepCount))?.code,
            })
        });
        let selection = selection.transpose()?;
        let of = if matches!(gather, Gather::Sorted) {
            Type::List(Type::Number.into())
        } else {
            Type::Number
        };
        let dice =
            Dice { count, faces, reroll, explosion: dice.explosion, selection, gather, place };
        Ok(Typed { code: ExprKind::Dice(dice.into()).at(span), of, stage: Stage::Varying })
    }

    /// `d100 <= 45%` compares with 0.45, which is never what was meant.
    pub(super) fn check_percentile(&self, roll: &Expr, other: &Expr, span: &Span) -> Result<()> {
        let is_numbered_die =
            matches!(&roll.kind, ExprKind::Dice(dice) if matches!(dice.faces, Faces::Sides(_)));
        let in_per_cent = match other.kind {
            ExprKind::Constant(_) => other.span.text().ends_with('%'),
            ExprKind::Param(index) => self.params[index].in_per_cent,
            _ => false,
        };
        if is_numbered_die && in_per_cent {
            return Err(Error::at(span, "this compares a die with a share, where 45% is 0.45")
                .help(format!(
                    "write `happens({})`, or leave out the `%`",
                    other.span.one_line()
                )));
        }
        Ok(())
    }

    fn listed_faces(&mut self, faces: &[tree::Expr], span: &Span) -> Result<Faces> {
        if faces.is_empty() || faces.len() > limits::TABLE_KEYS {
            return Err(Error::at(
                span,
                format!("a die lists from 1 to {} faces", limits::TABLE_KEYS),
            )
            .help("write them as in `d{2,3,3,4,4,5}`"));
        }
        let listed = faces.iter().map(|face| {
            let otherwise = "for a chosen value, index a list: `[a, b, c][d3]`";
            let face = self.number(face).map_err(|error| match &face.kind {
                Written::Literal(_) => error.help(otherwise),
                _ => error,
            })?;
            if face.stage == Stage::Varying {
                return Err(Error::at(&face.code.span, "a listed face cannot vary within a trial")
                    .help(otherwise));
            }
            Ok(face.code)
        });
        listed.collect::<Result<_>>().map(Faces::Listed)
    }

    pub(super) fn sorted(&mut self, argument: &tree::Expr, span: &Span) -> Result<Typed> {
        if let Written::Dice(dice) = &argument.kind {
            return self.dice(dice, Gather::Sorted, &argument.span);
        }
        let list = self.list_of_numbers(argument)?;
        let of = list.of.clone();
        Ok(wrapped(list, of, span, |list| ExprKind::OfList(list, ListFunction::Sorted)))
    }

    pub(super) fn count(&mut self, argument: &tree::Expr, span: &Span) -> Result<Typed> {
        let misuse = || {
            Error::at(&argument.span, "`count` needs dice or a list, compared with a value").help(
                "write `count(5d10 >= 8)` or `count(pool == 6)`; put a modifier on the other side",
            )
        };
        let Written::Compare(comparison, left, right) = &argument.kind else {
            let list = self.expression(argument)?;
            if !matches!(list.item_type(), Ok(Type::Truth | Type::Unknown)) {
                return Err(misuse());
            }
            let yes = self.literal(&Value::Truth(true), span);
            return self.count_items(list, Comparison::Equal, yes, span);
        };
        let (dice, comparison, other) = match (&left.kind, &right.kind) {
            (Written::Dice(_), Written::Dice(_)) => {
                return Err(Error::at(
                    &argument.span,
                    "it is unclear which of these dice are counted",
                )
                .help("roll the target first, as in `let target = d6`"));
            }
            (Written::Dice(dice), _) => (Some((dice, &left.span)), *comparison, right),
            (_, Written::Dice(dice)) => (Some((dice, &right.span)), comparison.mirrored(), left),
            _ => (None, *comparison, right),
        };
        let other = self.expression(other)?;
        match (dice, &other.of) {
            (Some((dice, dice_span)), Type::List(_)) => {
                let total = self.dice(dice, Gather::Total, dice_span)?;
                self.count_items(other, comparison.mirrored(), total, span)
            }
            (Some((dice, _)), _) => {
                self.dice(dice, Gather::Count(comparison, other.numeric()?.code), span)
            }
            (None, Type::List(_)) => {
                let value = self.expression(left)?;
                self.count_items(other, comparison.mirrored(), value, span)
            }
            (None, _) => {
                let list = self.expression(left)?;
                list.item_type().map_err(|_| misuse())?;
                self.count_items(list, comparison, other, span)
            }
        }
    }

    fn count_items(
        &mut self,
        list: Typed,
        comparison: Comparison,
        value: Typed,
        span: &Span,
    ) -> Result<Typed> {
        self.comparable_with_items(comparison, &list, &value)?;
        Ok(pair(list, value, Type::Number, span, |list, value| {
            ExprKind::OfList(list, ListFunction::Count(comparison, value))
        }))
    }
}
