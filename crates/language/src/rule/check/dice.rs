//! Dice terms, as a total or as their single dice.

use super::Checker;
use super::cards::only_item;
use super::statement::one;
use super::types::{Stage, Type, Typed};
use crate::rule::code::{
    Aggregate, Build, Comparison, Dice, Expr, ExprKind, Faces, ListFunction, ListId, StreamKey,
    WholeBounds,
};
use crate::rule::fault::Fault;
use crate::syntax::tree::{self, ExprKind as Ast};
use crate::syntax::{self, lexer};
use oddsmith_model::{Error, Result, Span, Value, limits};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn dice(
        &mut self,
        dice: &tree::Dice,
        aggregate: Aggregate<Typed>,
        span: &Span,
    ) -> Result<Typed> {
        let key = self.next_roll();
        self.remark_on_dice(dice, span);
        let up_to_limit = |fault| WholeBounds { low: 0, high: limits::DICE, fault };
        let count = match &dice.count {
            Some(count) => self.whole(count, up_to_limit(Fault::DiceCount))?.code,
            None => one(span),
        };
        let sides_allowed = WholeBounds { low: 1, high: limits::SIDES, fault: Fault::Sides };
        let faces = match &dice.faces {
            tree::Faces::Sides(sides) => Faces::Sides(self.whole(sides, sides_allowed)?.code),
            tree::Faces::Fudge => Faces::Listed(
                (-1..=1).map(|face| ExprKind::Constant(Value::whole(face)).at(span)).collect(),
            ),
            tree::Faces::Listed(faces) => {
                let faces = self.listed_faces(faces, span)?;
                if faces
                    .iter()
                    .any(|face| !face.item_type().unwrap_or(face.ty.clone()).is_numeric())
                {
                    return self.symbol_dice(dice, count, faces, aggregate, key, span);
                }
                Faces::Listed(faces.into_iter().map(fixed_face).collect::<Result<_>>()?)
            }
        };
        let number = |threshold| Ok(self.number(threshold)?.code);
        let reroll = dice.reroll.as_ref().map(|reroll| reroll.try_map(number)).transpose()?;
        let part = |part, is_limit| match is_limit {
            true => Ok(self.whole(part, up_to_limit(Fault::ExplosionLimit))?.code),
            false => Ok(self.number(part)?.code),
        };
        let explosion =
            dice.explosion.as_ref().map(|explosion| explosion.try_map(part)).transpose()?;
        let [least, most] = [&dice.least, &dice.most].map(|bound| {
            bound.as_ref().map(|bound| self.number(bound).map(|it| it.code)).transpose()
        });
        let bounds = [least?, most?];
        let whole = |count| Ok(self.whole(count, up_to_limit(Fault::KeepCount))?.code);
        let selection = dice.selection.as_ref().map(|kept| kept.try_map(whole)).transpose()?;
        let (aggregate, ty) = match aggregate {
            Aggregate::Total => (Aggregate::Total, Type::Number),
            Aggregate::Sorted => (Aggregate::Sorted, Type::Number.list()),
            Aggregate::Count(test, target) => {
                (Aggregate::Count(test, target.numeric()?.code), Type::Number)
            }
        };
        self.lists += 1;
        let list = ListId(self.lists);
        let dice =
            Dice { count, faces, reroll, explosion, bounds, selection, aggregate, key, list };
        Ok(ExprKind::Dice(dice.into()).typed(span, ty, Stage::Varying))
    }

    /// Dice whose faces are labels or records have no total, so they are `roll` of those faces.
    fn symbol_dice(
        &mut self,
        dice: &tree::Dice,
        count: Expr,
        faces: Vec<Typed>,
        aggregate: Aggregate<Typed>,
        key: StreamKey,
        span: &Span,
    ) -> Result<Typed> {
        let bounded = dice.least.is_some() || dice.most.is_some();
        if dice.reroll.is_some() || dice.explosion.is_some() || dice.selection.is_some() || bounded
        {
            return Err(Error::at(span, "dice with symbols take no suffix")
                .help("name the roll with `let`, and roll again for those that show a symbol, as in `roll(count(shown == \"blank\"), faces)`"));
        }
        let mut all = self.list(Vec::new(), span)?;
        for is_list in [false, true] {
            let alike = faces.iter().filter(|face| face.ty.is_list() == is_list).cloned();
            let lists =
                if is_list { alike.collect() } else { vec![self.list(alike.collect(), span)?] };
            all = lists.into_iter().try_fold(all, |all, more| self.join(all, more, span))?;
        }
        let rolled =
            self.built(Build::Roll { count, faces: all.code, key }, all.ty, Stage::Varying, span);
        match aggregate {
            Aggregate::Total if dice.count.is_none() => only_item(rolled),
            Aggregate::Count(comparison, target) => {
                self.count_items(rolled, comparison, target, span)
            }
            _ => Ok(rolled),
        }
    }

    /// `d100 <= 45%` compares with 0.45, which is never what was meant.
    pub(super) fn check_percentile(
        &self,
        roll: &Expr,
        comparison: Comparison,
        other: &Expr,
        span: &Span,
    ) -> Result<()> {
        let is_numbered_die =
            matches!(&roll.kind, ExprKind::Dice(dice) if matches!(dice.faces, Faces::Sides(_)));
        let in_per_cent = match other.kind {
            ExprKind::Constant(_) => other.span.text().ends_with('%'),
            ExprKind::Param(index) => self.params[index].in_per_cent,
            _ => false,
        };
        if is_numbered_die && in_per_cent {
            let share = other.span.one_line();
            let help = match comparison {
                Comparison::AtMost => format!("write `happens({share})`, or leave out the `%`"),
                Comparison::Greater => {
                    format!("write `not happens({share})`, or leave out the `%`")
                }
                _ => "leave out the `%`".into(),
            };
            return Err(
                Error::at(span, "this compares a die with a share, where 45% is 0.45").help(help)
            );
        }
        Ok(())
    }

    fn listed_faces(&mut self, faces: &[tree::Expr], span: &Span) -> Result<Vec<Typed>> {
        if faces.is_empty() || faces.len() > limits::TABLE_KEYS {
            return Err(Error::at(
                span,
                format!("a die lists from 1 to {} faces", limits::TABLE_KEYS),
            )
            .help("write them as in `d{2,3,3,4,4,5}`"));
        }
        faces.iter().map(|face| self.expression(face)).collect()
    }

    /// `d6min2` is a die unless the rule has given something that name.
    pub(super) fn bounded_die(&self, name: &Span) -> Option<Box<tree::Dice>> {
        if !lexer::is_bounded_die(name.text()) || self.is_declared(name.text()) {
            return None;
        }
        let counted = Span::snippet(&name.source.name, &format!("1{}", name.text()));
        let Ast::Dice(die) = syntax::parse_expression(&counted).ok()?.kind else { return None };
        Some(die)
    }

    /// Where a list is wanted, a dice term stands for its single dice.
    pub(super) fn single_dice_or(&mut self, list: &tree::Expr) -> Result<Typed> {
        match &list.kind {
            Ast::Dice(dice) => {
                self.nested(&list.span, |checker| checker.dice(dice, Aggregate::Sorted, &list.span))
            }
            Ast::Name if let Some(die) = self.bounded_die(&list.span) => {
                self.dice(&die, Aggregate::Sorted, &list.span)
            }
            _ => self.expression(list),
        }
    }

    pub(super) fn sorted(&mut self, argument: &tree::Expr, span: &Span) -> Result<Typed> {
        let list = self.single_dice_or(argument)?;
        if matches!(list.code.kind, ExprKind::Dice(_)) && list.ty.is_list() {
            return Ok(list);
        }
        Ok(self
            .holding_numbers(list)?
            .wrapped(span, |list| ExprKind::OfList(list, ListFunction::Sorted)))
    }
}

fn fixed_face(face: Typed) -> Result<Expr> {
    if face.stage == Stage::Varying {
        return Err(Error::at(&face.code.span, "a listed face cannot vary within a trial")
            .help("for a chosen value, index a list: `[a, b, c][d3]`"));
    }
    Ok(face.code)
}
