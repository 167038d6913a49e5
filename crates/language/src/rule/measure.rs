//! Measures: one number for each cell, made of the chances and means of a rule's outputs.

use std::sync::Arc;

use super::check;
use super::checked::{Output, Rule};
use super::code::{Comparison, Expr, ExprKind};
use super::dependence::Dependence;
use super::formula::{Formula, Term};
use crate::syntax::{self, is_name};
use oddsmith_model::{Error, Kind, MeasureInfo, Result, Span, Unit, Value};

#[derive(Debug, Clone)]
pub struct Measure {
    pub name: String,
    pub span: Span,
    pub terms: Vec<Term>,
    pub formula: Formula,
}

impl Measure {
    /// Splits `[NAME=]EXPR`. A measure without a name is called by its text.
    pub fn name_and_formula(text: &str) -> (&str, &str) {
        let named = text
            .split_once('=')
            .filter(|(name, rest)| is_name(name.trim()) && !rest.starts_with('='));
        named.map_or((text.trim(), text), |(name, formula)| (name.trim(), formula))
    }

    pub fn parse(rule: &Rule, text: &str) -> Result<Self> {
        let (name, formula) = Self::name_and_formula(text);
        Self::named(rule, name, formula)
    }

    pub fn named(rule: &Rule, name: &str, expression: &str) -> Result<Self> {
        let span = Span::snippet("measure", expression.trim());
        let (terms, formula) = check::measure(rule, &syntax::parse_expression(&span)?)?;
        if terms.is_empty() {
            return Err(Error::at(&span, "this measure has no `chance` or `mean` in it")
                .help(format!("write `mean({})`", span.one_line())));
        }
        Ok(Self { name: name.to_owned(), span, terms, formula })
    }

    /// An output's mean, its chance of being true, or its chance of being `label`.
    pub fn of_output(output: &Output, label: Option<&Arc<str>>) -> Self {
        let name = match (label, output.name.text()) {
            (Some(label), name) => format!("chance({name} == \"{label}\")"),
            (None, name) if output.kind == Kind::Number => format!("mean({name})"),
            (None, name) => format!("chance({name})"),
        };
        let span = Span::snippet("measure", &name);
        let mut value = ExprKind::Read(output.slot).at(&span);
        if let Some(label) = label {
            let label = ExprKind::Constant(Value::Label(label.clone())).at(&span);
            value = ExprKind::Compare(Comparison::Equal, value.into(), label.into()).at(&span);
        }
        let when = output.when.as_ref().map(|when| ExprKind::Read(when.slot).at(&when.span));
        let is_chance = output.kind != Kind::Number;
        let term = Term { is_chance, quantile: None, value, when, span: span.clone() };
        Self { name, span, terms: vec![term], formula: Formula::Term(0) }
    }

    /// The chance that a trial records all of these outputs with these values. None is a list.
    pub fn of_outcomes<'a>(outcomes: impl Iterator<Item = (&'a Output, &'a Value)>) -> Self {
        let span = Span::snippet("measure", "a row of the log");
        let both = |a: Expr, b: Expr| ExprKind::And(a.into(), b.into()).at(&span);
        let constant = |value: &Value| ExprKind::Constant(value.clone()).at(&span);
        let value = outcomes.fold(constant(&Value::Truth(true)), |all, (output, value)| {
            let read = ExprKind::Read(output.slot).at(&span);
            let is_equal =
                ExprKind::Compare(Comparison::Equal, read.into(), constant(value).into());
            let when = output.when.iter().map(|when| ExprKind::Read(when.slot).at(&span));
            when.chain([is_equal.at(&span)]).fold(all, both)
        });
        let term = Term { is_chance: true, quantile: None, value, when: None, span: span.clone() };
        Self { name: span.text().to_owned(), span, terms: vec![term], formula: Formula::Term(0) }
    }

    /// Whether its values are chances, or sums and products of them.
    pub fn is_chance(&self) -> bool {
        self.formula.is_share(&self.terms) && self.terms.iter().all(|term| term.is_chance)
    }

    pub fn info(&self, rule: &Rule) -> MeasureInfo {
        let condition =
            |term: &Term| Some((term.span.one_line(), term.when.as_ref()?.span.one_line()));
        let in_per_cent = self.is_chance()
            || !self.terms.is_empty() && self.formula.is_weighted_share(&self.terms);
        MeasureInfo {
            name: self.name.clone(),
            formula: self.span.text().to_owned(),
            unit: if in_per_cent { Unit::Chance } else { Unit::Number },
            is_one_chance: self.is_chance() && self.terms.len() == 1,
            conditions: self.terms.iter().filter_map(condition).collect(),
            depends_on: Dependence::of(rule).of_terms(&self.terms),
        }
    }
}
