//! The parts of a measure: its terms, and the arithmetic that joins them.

use super::code::Expr;
use crate::syntax::tree::Arithmetic;
use oddsmith_model::{Number, Span, Value};

/// A `chance(...)`, a `mean(...)` or a `quantile(...)`.
#[derive(Debug, Clone)]
pub struct Term {
    pub is_chance: bool,
    /// The share of the trials, if it is a quantile.
    pub quantile: Option<f64>,
    pub value: Expr,
    /// Which trials it covers; without one, all.
    pub when: Option<Expr>,
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Formula {
    Term(usize),
    Constant(Number),
    Param(usize),
    Arithmetic(Arithmetic, Box<Formula>, Box<Formula>),
}

impl Formula {
    /// With its parameters filled in from a cell, and its terms numbered from `first`.
    pub fn substituted(&self, cell: &[Value], first: usize) -> Self {
        match self {
            Self::Term(term) => Self::Term(first + term),
            Self::Arithmetic(operator, a, b) => {
                let [a, b] = [a, b].map(|part| part.substituted(cell, first).into());
                Self::Arithmetic(*operator, a, b)
            }
            Self::Param(index) => Self::Constant(cell[*index].as_number().unwrap_or(Number::ZERO)),
            Self::Constant(_) => self.clone(),
        }
    }

    /// Everything that it divides by.
    pub fn divisors(&self) -> Vec<&Self> {
        let Self::Arithmetic(operator, a, b) = self else { return Vec::new() };
        let own = (*operator == Arithmetic::Divide).then_some(&**b);
        [a.divisors(), b.divisors(), own.into_iter().collect()].concat()
    }

    pub(super) fn is_share(&self, terms: &[Term]) -> bool {
        match self {
            Self::Term(index) => terms[*index].is_chance,
            Self::Constant(constant) => matches!(*constant, Number::ZERO | Number::ONE),
            Self::Arithmetic(operator, a, b) => {
                *operator != Arithmetic::Divide && a.is_share(terms) && b.is_share(terms)
            }
            Self::Param(_) => false,
        }
    }

    /// As [`Self::is_share`], where a share may also count in part, as a draw does for half a win.
    pub(super) fn is_weighted_share(&self, terms: &[Term]) -> bool {
        match self {
            Self::Constant(constant) => (Number::ZERO..=Number::ONE).contains(constant),
            Self::Arithmetic(Arithmetic::Divide, a, b) => {
                a.is_weighted_share(terms) && matches!(**b, Self::Constant(it) if it >= Number::ONE)
            }
            Self::Arithmetic(_, a, b) => a.is_weighted_share(terms) && b.is_weighted_share(terms),
            _ => self.is_share(terms),
        }
    }
}
