//! A checked rule, with its parameters, outputs and requirements.

use std::ops::Deref;
use std::sync::Arc;

use oddsmith_model::{
    Chooser, Kind, Parameter, Remark, Result, Source, Span, Topic, Value, index_among,
};
use rustc_hash::FxHashMap;

use super::code::{Expr, Slot, Statement};
use super::order::Unordered;
use super::table_cells::CellParams;
use crate::syntax::tree;

/// A checked rule: one trial of a dice mechanic, with its parameters and outputs.
#[derive(Debug, Clone)]
pub struct Rule {
    pub parsed: Arc<ParsedFile>,
    /// Its own parameters, then those it takes over from the rules it uses, then any that a request adds.
    pub params: Vec<Param>,
    pub cell_params: CellParams,
    pub outputs: Vec<Output>,
    pub requirements: Vec<Requirement>,
    /// A rule has one just if it makes choices.
    pub aim: Option<Aim>,
    /// The top-level `let`s that requirements may read.
    pub constants: FxHashMap<Slot, Expr>,
    pub body: Vec<Statement>,
    pub slots: usize,
    pub unordered: Unordered,
    pub shuffles_read_by_card: rustc_hash::FxHashSet<Slot>,
    /// What was noticed in it, its sheets and the rules that it uses.
    pub remarks: Vec<Remark>,
}

/// A parsed file with the rules that it uses.
#[derive(Debug)]
pub struct ParsedFile {
    pub source: Arc<Source>,
    pub file: tree::File,
    /// The used rules, each under the name by which it is called.
    pub uses: Vec<(String, Arc<Rule>)>,
    /// The spreadsheets that its tables come from.
    pub sheets: Vec<Arc<Source>>,
}

#[derive(Debug, Clone)]
pub struct Output {
    /// That of a record's field has a dot in it, and stands in no file.
    pub name: Span,
    pub doc: String,
    pub kind: Kind,
    pub slot: Slot,
    pub when: Option<Condition>,
}

/// What the player of a rule with choices plays for.
#[derive(Debug, Clone)]
pub struct Aim {
    pub output: usize,
    pub maximises: bool,
    pub span: Span,
    /// Each side that chooses, with the parameter that says how.
    pub manners: Vec<(Chooser, usize)>,
}

/// The `when` of an output. Outputs with the same condition share its slot.
#[derive(Debug, Clone)]
pub struct Condition {
    pub slot: Slot,
    pub span: Span,
}

/// A parameter with the place where it is declared.
#[derive(Debug, Clone)]
pub struct Param {
    pub span: Span,
    pub declared: Parameter,
}

impl Deref for Param {
    type Target = Parameter;

    fn deref(&self) -> &Parameter {
        &self.declared
    }
}

/// A condition on a cell's parameters.
#[derive(Debug, Clone)]
pub struct Requirement {
    pub condition: Expr,
    pub reason: Arc<str>,
}

impl ParsedFile {
    /// What was noticed before the checker saw it.
    pub(super) fn remarks(&self) -> Vec<Remark> {
        let of_texts = [&self.source].into_iter().chain(&self.sheets).map(|text| &text.remarks);
        let of_tables = self.file.items.iter().filter_map(|item| match item {
            tree::Item::Table(table) => Some(&table.remarks),
            _ => None,
        });
        let of_uses = self.uses.iter().map(|(_, rule)| &rule.remarks);
        let mut remarks = Vec::from_iter(self.remark_on_title());
        Remark::add_new(&mut remarks, of_texts.chain(of_tables).chain(of_uses).flatten().cloned());
        remarks
    }

    fn remark_on_title(&self) -> Option<Remark> {
        let text = self.source.text.trim_start();
        let start = self.source.text.len() - text.len();
        let described = match self.file.items.first()? {
            _ if !self.file.doc.is_empty() || !text.starts_with("##") => return None,
            tree::Item::Param(tree::Param { name, .. })
            | tree::Item::Output(tree::Output { name, .. }) => {
                format!("`{}`, and names it in charts", name.text())
            }
            _ => "nothing".into(),
        };
        let message = format!(
            "this comment describes {described}; if it is the rule's title, put an empty line under it"
        );
        Some(Remark::at(&Span::whole(&self.source).at(start..start), Topic::LostTitle, message))
    }
}

impl Rule {
    /// The built-in name or the path under which it was loaded.
    pub fn name(&self) -> &str {
        &self.parsed.source.name
    }

    /// The `##` text at the top of its file.
    pub fn description(&self) -> &str {
        &self.parsed.file.doc
    }

    /// The same rule with other statements, which fill these outputs and use so many slots.
    pub fn rewritten(&self, body: Vec<Statement>, outputs: Vec<Output>, slots: usize) -> Self {
        Self {
            parsed: self.parsed.clone(),
            params: self.params.clone(),
            cell_params: self.cell_params.clone(),
            requirements: self.requirements.clone(),
            aim: None,
            constants: self.constants.clone(),
            unordered: Unordered::of(&body, &outputs),
            shuffles_read_by_card: super::shuffles::read_by_card(&body, &outputs),
            remarks: Vec::new(),
            outputs,
            body,
            slots,
        }
    }

    pub fn defaults(&self) -> Vec<Value> {
        self.params.iter().map(|param| param.default.clone()).collect()
    }

    pub fn param_index(&self, name: &str) -> Result<usize> {
        index_among(self.name(), "parameter", self.params.iter().map(|param| param.name()), name)
    }

    pub fn output_index(&self, name: &str) -> Result<usize> {
        index_among(
            self.name(),
            "output",
            self.outputs.iter().map(|output| output.name.text()),
            name,
        )
    }

    /// Itself, then every rule that it uses, each once.
    pub(super) fn with_used_rules(&self) -> Vec<&Self> {
        let (mut rules, mut next) = (vec![self], 0);
        while let Some(&rule) = rules.get(next) {
            for (_, used) in &rule.parsed.uses {
                if !rules.iter().any(|known| std::ptr::eq(*known, &**used)) {
                    rules.push(used);
                }
            }
            next += 1;
        }
        rules
    }

    /// Its own text, then that of every rule and spreadsheet it uses.
    pub fn sources(&self) -> Vec<&Arc<Source>> {
        self.with_used_rules()
            .into_iter()
            .flat_map(|rule| [&rule.parsed.source].into_iter().chain(&rule.parsed.sheets))
            .collect()
    }
}
