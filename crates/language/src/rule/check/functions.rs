//! The built-in functions.

use super::Checker;
use super::expression::{arithmetic, binary, unary};
use super::pitfalls::comparison_as_list;
use super::types::{Stage, Type, Typed};
use crate::rule::code::{Build, Comparison, Explosion, Expr, ExprKind, ListFunction, Operator};
use crate::syntax::tree::{self, ExprKind as Ast};
use oddsmith_model::{Error, Result, Rounding, Span, Value};

/// Each function's name, with an example of its use.
pub const BUILT_IN: [(&str, &str); 30] = [
    ("floor", "floor(x)"),
    ("ceil", "ceil(x)"),
    ("round", "round(x)"),
    ("abs", "abs(x)"),
    ("mod", "mod(x, divisor)"),
    ("min", "min(a, b)"),
    ("max", "max(a, b)"),
    ("clamp", "clamp(x, low, high)"),
    ("sum", "sum(list)"),
    ("len", "len(list)"),
    ("happens", "happens(25%)"),
    ("sorted", "sorted(3d6)"),
    ("count", "count(5d10 >= 8)"),
    ("position", "position(list, x)"),
    ("draw", "draw(3, cup)"),
    ("shuffled", "shuffled(cup)"),
    ("roll", "roll(3, faces)"),
    ("deal", "deal(7, deck)"),
    ("any", "any(3d6 == 6)"),
    ("all", "all(3d6 > 1)"),
    ("highest", "highest(2, list)"),
    ("lowest", "lowest(2, list)"),
    ("sets", "sets(5d6)"),
    ("straight", "straight(5d6)"),
    ("distinct", "distinct(list)"),
    ("without", "without(list, [item])"),
    ("pick", "pick([3, 2, 1])"),
    ("rows", "rows(table)"),
    ("columns", "columns(table)"),
    ("choose", "choose([true, false])"),
];

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn built_in(
        &mut self,
        name: &Span,
        example: &str,
        arguments: &[&tree::Expr],
        span: &Span,
    ) -> Result<Typed> {
        let number_of = |list, function| {
            unary(list, Type::Number, span, |list| ExprKind::OfList(list, function))
        };
        let extreme = if name.text() == "min" { Operator::Min } else { Operator::Max };
        let extreme = ListFunction::Fold(extreme);
        Ok(match (name.text(), arguments) {
            ("floor", [x]) => self.rounded(Rounding::Down, x, span)?,
            ("ceil", [x]) => self.rounded(Rounding::Up, x, span)?,
            ("round", [x]) => self.rounded(Rounding::Nearest, x, span)?,
            ("abs", [x]) => unary(self.number(x)?, Type::Number, span, ExprKind::Abs),
            ("mod", [a, b]) => arithmetic(Operator::Modulo, self.number(a)?, self.number(b)?, span),
            ("min" | "max", [list]) => number_of(self.list_of_numbers(list)?, extreme),
            ("min" | "max", [_, _, ..]) => {
                let numbers = arguments
                    .iter()
                    .map(|x| Ok(Typed { ty: Type::Number, ..self.number(x)? }))
                    .collect::<Result<_>>()?;
                number_of(self.list(numbers, span)?, extreme)
            }
            ("clamp", [x, low, high]) => {
                let parts = [self.number(x)?, self.number(low)?, self.number(high)?];
                let stage = parts.iter().fold(Stage::Fixed, |stage, part| stage.max(part.stage));
                ExprKind::Clamp(parts.map(|part| part.code).into()).typed(span, Type::Number, stage)
            }
            ("sum" | "len", [list]) if matches!(list.kind, Ast::Compare(..)) => {
                return Err(comparison_as_list(name, list, span));
            }
            ("sum", [list]) => {
                let list = self.any_list(list)?;
                self.total(list, span)?
            }
            ("len", [list]) => {
                let list = self.any_list(list)?;
                // Only a name's length is taken as known: any other list must still be worked out, and may fail.
                match self
                    .fixed_length(&list.code)
                    .filter(|_| matches!(list.code.kind, ExprKind::Read(_)))
                {
                    Some(length) => length.kind.typed(span, Type::Number, Stage::Fixed),
                    None => number_of(list, ListFunction::Len),
                }
            }
            ("happens", [chance]) => {
                let key = self.next_roll();
                let (chance, summary) = self.quotient(chance)?;
                summary.numeric()?;
                ExprKind::Happens(chance.into(), key).typed(span, Type::Truth, Stage::Varying)
            }
            ("sorted", [argument]) => self.sorted(argument, span)?,
            ("count" | "any" | "all", [argument]) => self.count(name, argument, span)?,
            ("highest" | "lowest", [count, list]) => {
                self.extremes(name.text() == "highest", count, list, span)?
            }
            ("sets", [list]) => {
                let list = self.list_of_comparable(list)?;
                Typed { ty: Type::Number.list(), ..number_of(list, ListFunction::Sets) }
            }
            ("straight", [list]) => {
                let list = self.single_dice_or(list)?;
                number_of(self.holding_numbers(list)?, ListFunction::Straight)
            }
            ("distinct", [list]) => {
                let Typed { code, ty, stage } = self.list_of_comparable(list)?;
                self.built(Build::Distinct(code), ty, stage, span)
            }
            ("without", [list, removed]) => self.without(list, removed, span)?,
            ("roll", [count @ .., faces]) if count.len() < 2 => {
                self.roll(count.first().copied(), faces, span)?
            }
            ("deal", [count @ .., deck]) if count.len() < 2 => {
                self.deal(count.first().copied(), deck, span)?
            }
            ("position", [list, item]) => {
                let (list, item) = (self.expression(list)?, self.expression(item)?);
                self.comparable_with_items(Comparison::Equal, &list, &item)?;
                binary(list, item, Type::Number, span, |list, item| {
                    ExprKind::OfList(list, ListFunction::Position(item))
                })
            }
            ("draw", [count, cup]) => self.draw(Some(count), cup, span)?,
            ("shuffled", [cup]) => self.draw(None, cup, span)?,
            ("pick", [weights]) => {
                let pick = ListFunction::Pick(self.next_roll());
                Typed { stage: Stage::Varying, ..number_of(self.list_of_numbers(weights)?, pick) }
            }
            ("rows" | "columns", [table]) => {
                let keys = self
                    .table_keys(name, table)?
                    .iter()
                    .map(|key| self.literal(key, span))
                    .collect();
                self.list(keys, span)?
            }
            _ => {
                return Err(Error::at(
                    span,
                    format!("`{}` is given the wrong number of values", name.text()),
                )
                .help(format!("write `{example}`")));
            }
        })
    }

    /// A list's length, where it is a number or a parameter whatever is rolled.
    pub(super) fn fixed_length(&self, list: &Expr) -> Option<Expr> {
        let plain = |count: &Expr| {
            let ExprKind::Whole(number, _) = &count.kind else { return None };
            matches!(number.kind, ExprKind::Constant(_) | ExprKind::Param(_)).then(|| count.clone())
        };
        match &list.kind {
            ExprKind::Read(slot) => self.lengths.get(slot).cloned(),
            ExprKind::List(items) if !items.is_empty() => {
                Some(ExprKind::Constant(Value::whole(items.len() as i64)).at(&list.span))
            }
            ExprKind::OfList(list, ListFunction::Sorted) => self.fixed_length(list),
            ExprKind::Dice(dice)
                if dice.selection.is_none() && !Explosion::adds_dice(&dice.explosion) =>
            {
                plain(&dice.count)
            }
            ExprKind::Build(build, _) => match &**build {
                Build::Draw { count: Some(count), .. }
                | Build::Deal { count, .. }
                | Build::Roll { count, .. } => plain(count),
                Build::Draw { cup, .. } => self.fixed_length(cup),
                Build::Each { source, items, .. } if matches!(&items.kind, ExprKind::List(one) if one.len() == 1) => {
                    self.fixed_length(source)
                }
                Build::Range(first, last) => plain(first).and(plain(last)).map(|_| {
                    ExprKind::OfList(list.clone().into(), ListFunction::Len).at(&list.span)
                }),
                _ => None,
            },
            _ => None,
        }
    }

    #[inline(never)]
    fn rounded(&mut self, rounding: Rounding, x: &tree::Expr, span: &Span) -> Result<Typed> {
        let (quotient, summary) = self.quotient(x)?;
        Ok(ExprKind::Round(rounding, quotient.into()).typed(
            span,
            Type::Number,
            summary.numeric()?.stage,
        ))
    }

    pub(super) fn any_list(&mut self, expr: &tree::Expr) -> Result<Typed> {
        let list = self.expression(expr)?;
        self.items_of(&list).map(|_| list)
    }

    pub(super) fn list_of_numbers(&mut self, expr: &tree::Expr) -> Result<Typed> {
        let list = self.any_list(expr)?;
        self.holding_numbers(list)
    }

    pub(super) fn holding_numbers(&self, list: Typed) -> Result<Typed> {
        let (held, help) = match self.items_of(&list)? {
            Type::Label(_) => ("labels", "look their numbers up in a table".into()),
            Type::Record(fields) => {
                let field =
                    fields.iter().find(|(_, ty)| ty.is_numeric()).map_or("field", |(name, _)| name);
                (
                    "records",
                    format!(
                        "take one field of them all, as in `{}.{field}`",
                        list.code.span.one_line()
                    ),
                )
            }
            _ => return Ok(list),
        };
        Err(Error::at(
            &list.code.span,
            format!("expected a list of numbers, but this one holds {held}"),
        )
        .help(help))
    }
}
