//! The top level of a rule.

use std::sync::Arc;

use super::Checker;
use super::scope::Symbol;
use super::types::{Stage, Typed};
use crate::rule::checked::Requirement;
use crate::rule::code::{Statement, StatementKind};
use crate::rule::fault::Fault;
use crate::syntax::tree::{self, Item};
use oddsmith_model::{Error, Result};

impl<'a> Checker<'a> {
    /// Checks the current module. Tables and parameters may stand anywhere in it.
    pub(super) fn items(&mut self) -> Result<Vec<Statement>> {
        let items = &self.module.parsed.file.items;
        for item in items {
            if let Item::Table(table) = item {
                let bound = self.bind(&table.name, Symbol::Table(table.clone()));
                self.noted(bound)?;
            }
        }
        for item in items {
            if let Item::Param(declared) = item {
                let bound = self.parameter(declared);
                self.noted_for(&declared.name, bound)?;
            }
        }
        let mut body = Vec::new();
        for item in items {
            let checked = match item {
                Item::Statement(statement) => self.statement(statement, &mut body),
                Item::Output(output) => {
                    let checked = self.output(output, &mut body);
                    self.noted_for(&output.name, checked)
                }
                Item::Function(function) => self.define(function),
                Item::Require { condition, reason } => {
                    self.requirement(condition, reason.clone(), &mut body)
                }
                Item::Aim(_)
                | Item::Param(_)
                | Item::Table(_)
                | Item::TableFile { .. }
                | Item::Use { .. } => Ok(()),
            };
            self.noted(checked)?;
        }
        Ok(body)
    }

    fn parameter(&mut self, declared: &tree::Param) -> Result<()> {
        let param = self.declared_param(declared)?;
        self.check_free(&declared.name)?;
        let value = self.param_value(&param)?;
        self.bind(&declared.name, Symbol::Value(value))
    }

    fn requirement(
        &mut self,
        condition: &tree::Expr,
        reason: Arc<str>,
        body: &mut Vec<Statement>,
    ) -> Result<()> {
        let Typed { code: condition, stage, .. } = self.truth(condition)?;
        let span = condition.span.clone();
        if stage == Stage::Fixed {
            self.requirements.push(Requirement { condition, reason });
        } else if self.module.is_used {
            let fault = Fault::Unmet { reason };
            body.push(StatementKind::Ensure { condition, fault, shown: Vec::new() }.at(&span));
        } else {
            return Err(Error::at(&span, "a requirement cannot depend on dice or a `var`")
                .help("to look at some trials only, give an output a `when`"));
        }
        Ok(())
    }

    fn define(&mut self, function: &'a tree::Function) -> Result<()> {
        let name = function.name.text();
        let defined = self.module.functions.iter().map(|(earlier, _)| earlier.name.text());
        if defined
            .chain(self.module.parsed.uses.iter().map(|(used, _)| used.as_str()))
            .any(|taken| taken == name)
        {
            return Err(Error::at(
                &function.name,
                format!("a function or used rule is already called `{name}`"),
            )
            .help("choose another name"));
        }
        self.module.functions.push((function, false));
        Ok(())
    }
}
