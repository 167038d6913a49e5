//! Expressions about a finished trial, which see its outputs and parameters.

use super::Checker;
use super::measure_advice::{self, TERMS};
use super::outputs::{by_name, output_value};
use super::scope::{Binding, Symbol};
use super::types::{Stage, Typed};
use crate::rule::checked::{Output, Rule};
use crate::rule::code::{Expr, ExprKind, SPARE_SLOTS};
use crate::rule::formula::{Formula, Term};
use crate::syntax::tree::{self, Argument, ExprKind as Ast};
use oddsmith_model::{Error, Number, Result, Span, Value};

pub fn measure(rule: &Rule, expr: &tree::Expr) -> Result<(Vec<Term>, Formula)> {
    let mut checker = Checker::after(rule)?;
    let mut terms = Vec::new();
    let formula = checker.formula(rule, expr, &mut terms)?;
    checker.fail_on_mistakes()?;
    Ok((terms, formula))
}

/// A condition that picks out trials.
pub fn condition(rule: &Rule, expr: &tree::Expr) -> Result<Expr> {
    let mut checker = Checker::after(rule)?;
    let condition = checker.without_dice(expr)?.truth()?;
    checker.fail_on_mistakes()?;
    Ok(condition.code)
}

impl<'a> Checker<'a> {
    fn after(rule: &'a Rule) -> Result<Self> {
        let mut checker = Self::new(&rule.parsed);
        // Its lists are none of those whose order was analysed.
        (checker.slots, checker.lists) = (rule.slots, usize::MAX / 2);
        for table in rule.tables().into_iter().rev() {
            let binding =
                Binding { name: table.name.clone(), symbol: Symbol::Table(table.clone()) };
            checker.module.globals.insert(table.name.text().to_owned(), binding);
        }
        let mut named = Vec::new();
        for param in &rule.params {
            named.push((param.name.clone(), checker.param_value(param)?));
        }
        let value = |output: &Output| {
            (
                output.name.text().to_owned(),
                output_value(output, checker.type_of_kind(&output.kind)),
            )
        };
        named.extend(by_name(rule.outputs.iter().map(value).collect()));
        for (name, value) in named {
            let binding = Binding { name: value.code.span.clone(), symbol: Symbol::Value(value) };
            checker.module.globals.insert(name, binding);
        }
        Ok(checker)
    }

    fn without_dice(&mut self, expr: &tree::Expr) -> Result<Typed> {
        let (params, slots) = (self.params.len(), self.slots);
        let value = self.expression(expr)?;
        if std::mem::replace(&mut self.slots, slots) > slots + SPARE_SLOTS {
            return Err(Error::at(&expr.span, "this is too involved to stand outside the rule")
                .help("work it out in the rule, and record it with `output`"));
        }
        self.lengths.clear();
        if self.rolls > 0 || self.params.len() > params {
            return Err(Error::at(
                &expr.span,
                "only the rule's outputs and parameters can stand here",
            )
            .help("roll dice in the rule, and record them with `output`"));
        }
        Ok(value)
    }

    fn formula(
        &mut self,
        rule: &Rule,
        expr: &tree::Expr,
        terms: &mut Vec<Term>,
    ) -> Result<Formula> {
        let mut part = |expr| self.formula(rule, expr, terms).map(Box::new);
        Ok(match &expr.kind {
            Ast::Literal(Value::Number(number)) => Formula::Constant(*number),
            Ast::Sign(sign, x) => {
                Formula::Arithmetic(*sign, Formula::Constant(Number::ZERO).into(), part(x)?)
            }
            Ast::Arithmetic(operator, a, b) => Formula::Arithmetic(*operator, part(a)?, part(b)?),
            Ast::Call(name, arguments) if TERMS.contains(&name.text()) => {
                let (arguments, quantile) = with_share(name.text(), arguments, &expr.span)?;
                let term = self.term(rule, name.text() == "chance", arguments, expr)?;
                terms.push(Term { quantile, ..term });
                Formula::Term(terms.len() - 1)
            }
            _ if let Some(error) = measure_advice::for_formula(expr) => return Err(error),
            _ => match self.expression(expr)? {
                Typed { code: Expr { kind: ExprKind::Param(index), .. }, ty, .. }
                    if ty.is_numeric() =>
                {
                    Formula::Param(index)
                }
                // A table's cell is the same in every trial, and so is its own mean.
                Typed { code: value, ty, stage: Stage::Fixed }
                    if ty.is_numeric() && matches!(value.kind, ExprKind::Lookup(_)) =>
                {
                    let span = expr.span.clone();
                    terms.push(Term { is_chance: false, quantile: None, value, when: None, span });
                    Formula::Term(terms.len() - 1)
                }
                value => return Err(measure_advice::for_one_trial(rule, &expr.span, &value.ty)),
            },
        })
    }

    fn term(
        &mut self,
        rule: &Rule,
        is_chance: bool,
        (value, when): TermArguments<'_>,
        call: &tree::Expr,
    ) -> Result<Term> {
        if let Some(error) = measure_advice::for_term(&call.span, &value.span) {
            return Err(error);
        }
        self.reads.clear();
        let value = self.without_dice(value)?;
        let value = if is_chance { value.truth() } else { value.numeric() }?.code;
        let mut conditions = rule
            .outputs
            .iter()
            .filter(|output| self.reads.contains(&output.slot))
            .map(|output| output.when.as_ref());
        let first = conditions.next().flatten();
        let shared = first.filter(|first| {
            conditions.all(|other| other.is_some_and(|other| other.slot == first.slot))
        });
        let when = match when {
            Some(when) => Some(self.without_dice(when)?.truth()?.code),
            None => shared.map(|shared| ExprKind::Read(shared.slot).at(&shared.span)),
        };
        Ok(Term { is_chance, quantile: None, value, when, span: call.span.clone() })
    }
}

/// A term's value, and its condition.
type TermArguments<'t> = (&'t tree::Expr, Option<&'t tree::Expr>);

/// With the share of the trials, if the term is a quantile.
fn with_share<'t>(
    term: &str,
    arguments: &'t [Argument],
    call: &Span,
) -> Result<(TermArguments<'t>, Option<f64>)> {
    match (term, arguments) {
        (
            "quantile",
            [Argument { name: None, value, when }, share @ Argument { name: None, .. }],
        ) if when.is_none() || share.when.is_none() => {
            let number = Number::parse_fraction(&share.value.span.text().replace(' ', ""));
            let number = number.filter(|share| Number::ZERO < *share && *share < Number::ONE);
            let number = number.ok_or_else(|| {
                Error::at(&share.value.span, "a quantile's share is a number between 0 and 1")
                    .help("write `90%` or `0.9` for the value that nine trials in ten stay within")
            })?;
            Ok(((value, when.as_ref().or(share.when.as_ref())), Some(number.to_f64())))
        }
        ("quantile", _) => Err(Error::at(call, "a quantile takes a value and a share")
            .help("write `quantile(losses, 90%)` or `quantile(losses when won, 90%)`")),
        (_, [Argument { name: None, value, when }]) => {
            Ok(((value, when.as_ref()), (term == "median").then_some(0.5)))
        }
        _ => Err(Error::at(call, "a term takes one value")
            .help("write `chance(result == \"tie\")` or `mean(losses when won)`")),
    }
}
