//! A syntax tree to a checked rule.
//!
//! In `d6 + bonus`, the name becomes `Param(0)`, both sides are found to be numbers, and the die
//! gets its [`Place`](code::Place). Every call of a function or a used rule is written out, so the
//! engines meet one flat program, whose values live in numbered slots.

pub mod builtin;
mod check;
pub mod code;
mod dependence;
mod fault;
mod load;
mod measure;
mod param;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Error, Result, Source, Span, Value};
use crate::syntax::tree;
use code::{Expr, Slot, Statement};

pub use crate::syntax::tree::Role;
pub use check::condition;
pub use fault::Fault;
pub use load::Origin;
pub use measure::{Formula, Measure, Term};
pub use param::{Domain, Param};

/// A checked rule: one trial of a dice mechanic, with its parameters and outputs.
#[derive(Debug, Clone)]
pub struct Rule {
    pub(crate) unit: Arc<Unit>,
    /// Its own, then those it takes over from the rules it uses.
    pub(crate) params: Vec<Param>,
    pub(crate) outputs: Vec<Output>,
    pub(crate) requirements: Vec<Requirement>,
    /// The top-level `let`s that requirements may read.
    pub(crate) constants: FxHashMap<Slot, Expr>,
    pub(crate) body: Vec<Statement>,
    pub(crate) slots: usize,
}

/// A parsed file with the rules that it uses.
#[derive(Debug)]
pub struct Unit {
    pub source: Arc<Source>,
    pub file: tree::File,
    /// Each under the name by which it is called.
    pub uses: Vec<(String, Arc<Rule>)>,
    /// The spreadsheets that its tables come from.
    pub sheets: Vec<Arc<Source>>,
}

#[derive(Debug, Clone)]
pub struct Output {
    pub name: Span,
    pub doc: String,
    pub kind: Kind,
    pub slot: Slot,
    pub when: Option<Condition>,
}

/// The `when` of an output. Outputs with the same condition share its slot.
#[derive(Debug, Clone)]
pub struct Condition {
    pub slot: Slot,
    pub span: Span,
}

/// What kind of value an output or a parameter holds.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Number,
    Truth,
    /// Every label that it can hold, in order.
    Label(Vec<Arc<str>>),
}

/// A condition on a cell's parameters.
#[derive(Debug, Clone)]
pub struct Requirement {
    pub condition: Expr,
    pub reason: Arc<str>,
}

impl Rule {
    /// The built-in name or the path under which it was loaded.
    pub fn name(&self) -> &str {
        &self.unit.source.name
    }

    /// The `##` text at the top of its file.
    pub fn description(&self) -> &str {
        &self.unit.file.doc
    }

    pub(crate) fn defaults(&self) -> Vec<Value> {
        self.params.iter().map(|param| param.default.clone()).collect()
    }

    pub(crate) fn param_index(&self, name: &str) -> Result<usize> {
        let names = self.params.iter().map(Param::name);
        self.index_among(names, name, "parameter")
    }

    pub(crate) fn output_index(&self, name: &str) -> Result<usize> {
        let names = self.outputs.iter().map(|output| output.name.text());
        self.index_among(names, name, "output")
    }

    fn index_among<'a>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
        name: &str,
        what: &str,
    ) -> Result<usize> {
        names.clone().position(|known| known == name).ok_or_else(|| {
            Error::input(format!("`{}` has no {what} `{name}`", self.name()))
                .help(format!("it has no {what}s at all"))
                .suggest(name, names)
        })
    }

    /// Its own text, then that of every rule and spreadsheet it uses, each once.
    pub(crate) fn sources(&self) -> Vec<&Arc<Source>> {
        let (mut rules, mut next) = (vec![self], 0);
        while let Some(&rule) = rules.get(next) {
            for (_, used) in &rule.unit.uses {
                if !rules.iter().any(|known| std::ptr::eq(*known, &**used)) {
                    rules.push(used);
                }
            }
            next += 1;
        }
        rules
            .into_iter()
            .flat_map(|rule| [&rule.unit.source].into_iter().chain(&rule.unit.sheets))
            .collect()
    }
}
