//! Measures: one number for each cell, made of the chances and means of a rule's outputs.

use super::code::Expr;
use super::{Rule, check};
use crate::base::{Error, Result, Source, Span, Value};
use crate::syntax::tree::Arithmetic;
use crate::syntax::{self, is_name};

#[derive(Debug, Clone)]
pub struct Measure {
    pub name: String,
    pub span: Span,
    pub terms: Vec<Term>,
    pub formula: Formula,
}

/// A `chance(...)` or a `mean(...)`.
#[derive(Debug, Clone)]
pub struct Term {
    pub is_chance: bool,
    pub value: Expr,
    /// Which trials it covers; without one, all.
    pub when: Option<Expr>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum Formula {
    Term(usize),
    Constant(f64),
    Param(usize),
    Arithmetic(Arithmetic, Box<Formula>, Box<Formula>),
}

impl Measure {
    /// Reads `[NAME=]EXPR`. A measure without a name is called by its text.
    pub fn parse(rule: &Rule, text: &str) -> Result<Self> {
        match text
            .split_once('=')
            .filter(|(name, rest)| is_name(name.trim()) && !rest.starts_with('='))
        {
            Some((name, expression)) => Self::named(rule, name.trim(), expression),
            None => Self::named(rule, text.trim(), text),
        }
    }

    pub fn named(rule: &Rule, name: &str, expression: &str) -> Result<Self> {
        let span = Span::whole(&Source::new("measure", expression.trim()));
        let (terms, formula) = check::measure(rule, &syntax::parse_expression(&span)?)?;
        if terms.is_empty() {
            return Err(Error::at(&span, "this measure names no output")
                .help("write `chance(...)` or `mean(...)`"));
        }
        Ok(Self { name: name.to_owned(), span, terms, formula })
    }

    /// Whether its values are shares, to be shown in per cent.
    pub fn is_chance(&self) -> bool {
        self.formula.is_share(&self.terms) && self.terms.iter().all(|term| term.is_chance)
    }

    /// A sentence for each term that covers only some trials.
    pub fn conditions(&self) -> impl Iterator<Item = String> {
        self.terms.iter().filter_map(|term| {
            let when = term.when.as_ref()?.span.one_line();
            Some(format!("`{}` covers the trials in which {when}", term.span.one_line()))
        })
    }
}

impl Formula {
    /// `None` where it divides by zero.
    pub fn value(&self, terms: &[f64], cell: &[Value]) -> Option<f64> {
        let value = match self {
            Self::Term(index) => terms[*index],
            Self::Constant(constant) => *constant,
            Self::Param(index) => cell[*index].as_number()?.to_f64(),
            Self::Arithmetic(operator, a, b) => {
                let (a, b) = (a.value(terms, cell)?, b.value(terms, cell)?);
                match operator {
                    Arithmetic::Add => sum(a, b),
                    Arithmetic::Subtract => sum(a, -b),
                    Arithmetic::Multiply => a * b,
                    Arithmetic::Divide => a / b,
                }
            }
        };
        value.is_finite().then_some(value)
    }

    /// Everything that it divides by.
    pub fn divisors(&self) -> Vec<&Self> {
        let Self::Arithmetic(operator, a, b) = self else { return Vec::new() };
        let own = (*operator == Arithmetic::Divide).then_some(&**b);
        [a.divisors(), b.divisors(), own.into_iter().collect()].concat()
    }

    fn is_share(&self, terms: &[Term]) -> bool {
        match self {
            Self::Term(index) => terms[*index].is_chance,
            Self::Constant(constant) => *constant == 1.0 || *constant == 0.0,
            Self::Arithmetic(operator, a, b) => {
                *operator != Arithmetic::Divide && a.is_share(terms) && b.is_share(terms)
            }
            Self::Param(_) => false,
        }
    }
}

/// What is left of two numbers that cancel but for rounding is 0, and must not pass for a divisor.
fn sum(a: f64, b: f64) -> f64 {
    if (a + b).abs() <= 1e-14 * a.abs() { 0.0 } else { a + b }
}
