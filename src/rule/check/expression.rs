//! Expressions, apart from dice, calls and tables.

use super::Checker;
use super::scope::Meaning;
use super::types::{Stage, Type, Typed};
use crate::base::{Error, Number, Result, Span, Value, limits};
use crate::rule::Fault;
use crate::rule::code::{
    Bounds, Comparison, Expr, ExprKind, Gather, ListFunction, Operator, Quotient,
};
use crate::syntax::tree::{self, Argument, Arithmetic, ExprKind as Written};

pub fn operator(arithmetic: Arithmetic) -> Operator {
    match arithmetic {
        Arithmetic::Add => Operator::Add,
        Arithmetic::Subtract => Operator::Subtract,
        Arithmetic::Multiply => Operator::Multiply,
        Arithmetic::Divide => Operator::Divide,
    }
}

/// Joins two values into one that varies as much as either.
pub fn pair(
    a: Typed,
    b: Typed,
    of: Type,
    span: &Span,
    join: impl FnOnce(Box<Expr>, Box<Expr>) -> ExprKind,
) -> Typed {
    Typed { code: join(a.code.into(), b.code.into()).at(span), of, stage: a.stage.max(b.stage) }
}

pub fn wrapped(x: Typed, of: Type, span: &Span, wrap: impl FnOnce(Box<Expr>) -> ExprKind) -> Typed {
    Typed { code: wrap(x.code.into()).at(span), of, stage: x.stage }
}

/// `item in list`.
pub fn contains(list: Expr, item: Expr, span: &Span) -> ExprKind {
    let count = ExprKind::OfList(list.into(), ListFunction::Count(Comparison::Equal, item.into()));
    let zero = ExprKind::Constant(Value::whole(0));
    ExprKind::Compare(Comparison::Greater, count.at(span).into(), zero.at(span).into())
}

impl Checker<'_> {
    pub(super) fn expression(&mut self, expr: &tree::Expr) -> Result<Typed> {
        self.nested(&expr.span, |checker| checker.expression_kind(&expr.kind, &expr.span))
    }

    pub(super) fn number(&mut self, expr: &tree::Expr) -> Result<Typed> {
        self.expression(expr)?.numeric()
    }

    fn truth(&mut self, expr: &tree::Expr) -> Result<Typed> {
        self.expression(expr)?.truth()
    }

    pub(super) fn literal(&mut self, value: &Value, span: &Span) -> Typed {
        Typed {
            code: ExprKind::Constant(value.clone()).at(span),
            of: self.type_of_value(value),
            stage: Stage::Fixed,
        }
    }

    fn expression_kind(&mut self, kind: &Written, span: &Span) -> Result<Typed> {
        Ok(match kind {
            Written::Literal(value) => self.literal(value, span),
            Written::Name => self.name(span)?,
            Written::List(items) => {
                let items =
                    items.iter().map(|item| self.expression(item)).collect::<Result<_>>()?;
                self.list(items, span)?
            }
            Written::Dice(dice) => self.dice(dice, Gather::Total, span)?,
            Written::Sign(sign, x) => {
                let zero = self.literal(&Value::Number(Number::ZERO), span);
                pair(zero, self.number(x)?, Type::Number, span, |zero, x| {
                    ExprKind::Arithmetic(operator(*sign), zero, x)
                })
            }
            Written::Not(x) => wrapped(self.truth(x)?, Type::Truth, span, ExprKind::Not),
            Written::Arithmetic(arithmetic, a, b) => self.arithmetic(*arithmetic, a, b, span)?,
            Written::Compare(comparison, a, b) => {
                let (a, b) = (self.expression(a)?, self.expression(b)?);
                self.comparable(*comparison, &a, &b)?;
                self.check_percentile(&a.code, &b.code, span)?;
                self.check_percentile(&b.code, &a.code, span)?;
                pair(a, b, Type::Truth, span, |a, b| ExprKind::Compare(*comparison, a, b))
            }
            Written::And(a, b) => {
                pair(self.truth(a)?, self.truth(b)?, Type::Truth, span, ExprKind::And)
            }
            Written::Or(a, b) => {
                pair(self.truth(a)?, self.truth(b)?, Type::Truth, span, ExprKind::Or)
            }
            Written::In(item, list) => {
                let (item, list) = (self.expression(item)?, self.expression(list)?);
                self.comparable_with_items(Comparison::Equal, &list, &item)?;
                pair(list, item, Type::Truth, span, |list, item| contains(*list, *item, span))
            }
            Written::If(condition, then, otherwise) => {
                let (condition, then) = (self.truth(condition)?, self.expression(then)?);
                let otherwise = self.expression(otherwise)?;
                self.choice(condition, then, otherwise, span)?
            }
            Written::Call(name, arguments) => self.call(name, arguments, span)?,
            Written::Index(target, arguments) => self.index(target, arguments, span)?,
            Written::Field(trial, name) => self.field(trial, name, span)?,
        })
    }

    fn name(&mut self, name: &Span) -> Result<Typed> {
        let value = match self.resolve(name)? {
            Meaning::Value(value) => Typed { code: value.code.kind.at(name), ..value },
            Meaning::Variable(slot, of) => {
                Typed { code: ExprKind::Read(slot).at(name), of, stage: Stage::Varying }
            }
            Meaning::Table(_) => {
                return Err(Error::at(name, format!("`{}` is a table", name.text()))
                    .help(format!("look a value up with `{}[row, column]`", name.text())));
            }
        };
        if let ExprKind::Read(slot) | ExprKind::Recorded { slot, .. } = value.code.kind {
            self.reads.push(slot);
        }
        Ok(value)
    }

    pub(super) fn list(&mut self, items: Vec<Typed>, span: &Span) -> Result<Typed> {
        if items.len() > limits::LIST_LENGTH {
            return Err(Fault::ListTooLong.error(span, &[]));
        }
        let (mut of, mut stage, mut codes) = (Type::Unknown, Stage::Fixed, Vec::new());
        for item in items {
            let item = item.single()?;
            (of, stage) = (self.either(&of, &item)?, stage.max(item.stage));
            codes.push(item.code);
        }
        Ok(Typed { code: ExprKind::List(codes).at(span), of: Type::List(of.into()), stage })
    }

    pub(super) fn choice(
        &mut self,
        condition: Typed,
        then: Typed,
        otherwise: Typed,
        span: &Span,
    ) -> Result<Typed> {
        let of = self.either(&then.of, &otherwise)?;
        let stage = condition.stage.max(then.stage).max(otherwise.stage);
        Ok(Typed {
            code: ExprKind::If(condition.code.into(), then.code.into(), otherwise.code.into())
                .at(span),
            of,
            stage,
        })
    }

    fn arithmetic(
        &mut self,
        arithmetic: Arithmetic,
        a: &tree::Expr,
        b: &tree::Expr,
        span: &Span,
    ) -> Result<Typed> {
        let (a, b) = (self.number(a)?, self.number(b)?);
        if arithmetic == Arithmetic::Divide && b.stage == Stage::Varying {
            return Err(Error::at(span, format!("this divides by `{}`, which varies, without saying how to round", b.code.span.one_line()))
                .help("put the division directly inside `floor`, `ceil`, `round` or `happens`, or look it up in an odds table"));
        }
        Ok(pair(a, b, Type::Number, span, |a, b| ExprKind::Arithmetic(operator(arithmetic), a, b)))
    }

    /// Checks a value that may be a division by something that varies.
    pub(super) fn quotient(&mut self, expr: &tree::Expr) -> Result<(Quotient, Typed)> {
        let Written::Arithmetic(Arithmetic::Divide, top, bottom) = &expr.kind else {
            let value = self.expression(expr)?;
            let summary = Typed { code: shallow(&value.code), of: value.of, stage: value.stage };
            return Ok((Quotient { top: value.code, bottom: None }, summary));
        };
        let (top, bottom) = (self.number(top)?, self.number(bottom)?);
        let summary = Typed {
            code: ExprKind::List(Vec::new()).at(&expr.span),
            of: Type::Number,
            stage: top.stage.max(bottom.stage),
        };
        Ok((Quotient { top: top.code, bottom: Some(bottom.code) }, summary))
    }

    pub(super) fn whole(&mut self, expr: &tree::Expr, bounds: Bounds) -> Result<Typed> {
        let value = self.number(expr)?;
        if let ExprKind::Constant(written @ Value::Number(number)) = &value.code.kind
            && !number.to_whole().is_some_and(|whole| (bounds.low..=bounds.high).contains(&whole))
        {
            return Err(bounds.fault.error(&expr.span, std::slice::from_ref(written)));
        }
        Ok(wrapped(value, Type::Number, &expr.span, |value| ExprKind::Whole(value, bounds)))
    }

    pub(super) fn any_whole(&mut self, expr: &tree::Expr) -> Result<Typed> {
        self.whole(expr, Bounds { low: -i64::MAX, high: i64::MAX, fault: Fault::NotWhole })
    }

    fn comparable(&mut self, comparison: Comparison, a: &Typed, b: &Typed) -> Result<()> {
        match (&a.of, &b.of) {
            (Type::Label(a_set), Type::Label(b_set)) if comparison.is_equality() => {
                // Between two written labels, or a written one and written items, neither is in doubt.
                let (a_written, b_written) = (written_labels(&a.code), written_labels(&b.code));
                let doubts = match (a_written.is_empty(), b_written.is_empty()) {
                    (false, true) => Some((a_written, b_set)),
                    (true, false) => Some((b_written, a_set)),
                    _ => None,
                };
                if let Some((written, set)) = doubts.filter(|_| !self.module.is_used) {
                    written
                        .into_iter()
                        .for_each(|(span, label)| self.labels.compare(span, label, *set));
                }
                Ok(())
            }
            (Type::Label(_), Type::Unknown) | (Type::Unknown, Type::Label(_))
                if comparison.is_equality() =>
            {
                Ok(())
            }
            (Type::Label(_), _) if comparison.is_equality() => Err(b.wrong_kind("a label")),
            _ => [a, b]
                .into_iter()
                .find(|side| !side.of.is_numeric())
                .map_or(Ok(()), |side| Err(side.wrong_kind("a number"))),
        }
    }

    pub(super) fn comparable_with_items(
        &mut self,
        comparison: Comparison,
        list: &Typed,
        value: &Typed,
    ) -> Result<()> {
        let items = Typed { code: shallow(&list.code), of: list.item_type()?, stage: list.stage };
        self.comparable(comparison, &items, value)
    }

    fn index(&mut self, target: &tree::Expr, arguments: &[Argument], span: &Span) -> Result<Typed> {
        if let Written::Name = target.kind
            && let Meaning::Table(table) = self.resolve(&target.span)?
        {
            return self.lookup(&table, arguments, span);
        }
        let list = self.expression(target)?;
        let of = list.item_type()?;
        let [Argument { name: None, value, when: None }] = arguments else {
            return Err(Error::at(span, "a list takes one index")
                .help("write `list[1]` for its first item"));
        };
        Ok(pair(list, self.any_whole(value)?, of, span, ExprKind::Index))
    }
}

/// A stand-in with an expression's place and written values, but without its other parts.
fn shallow(expr: &Expr) -> Expr {
    match &expr.kind {
        ExprKind::Constant(_) => expr.clone(),
        ExprKind::List(items) => ExprKind::List(items.iter().map(shallow).collect()).at(&expr.span),
        _ => ExprKind::List(Vec::new()).at(&expr.span),
    }
}

/// The labels that an expression spells out, itself or as the items of a list.
pub fn written_labels(expr: &Expr) -> Vec<(&Span, &std::sync::Arc<str>)> {
    match &expr.kind {
        ExprKind::Constant(Value::Label(label))
            if expr.span.text().starts_with(['"', '“', '”', '„']) =>
        {
            vec![(&expr.span, label)]
        }
        ExprKind::List(items) => items.iter().flat_map(written_labels).collect(),
        _ => Vec::new(),
    }
}
