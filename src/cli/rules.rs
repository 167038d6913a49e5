//! `oddsmith rules`.

use clap::Args;

use super::{Status, console};
use crate::base::{Result, words};
use crate::rule::{Origin, Rule, builtin};
use crate::terminal;

/// List the built-in rules, or describe one rule
#[derive(Args)]
#[command(after_help = "Example:\n  oddsmith rules eia/revolt")]
pub struct Arguments {
    /// A rule file, or a built-in rule
    rule: Option<String>,
    /// Print the rule's text
    #[arg(long, requires = "rule")]
    source: bool,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let Some(name) = &self.rule else {
            let rules: Vec<_> = builtin::rules()
                .iter()
                .map(|(name, _)| Rule::load_from(&Origin::BuiltIn, name))
                .collect::<Result<_>>()?;
            console::print(&terminal::rule_list(&rules))?;
            let analyses: Vec<String> =
                builtin::analyses().into_iter().map(|(name, _)| name).collect();
            console::note(format!(
                "Built-in analyses, for `oddsmith run`: {}",
                analyses.join(", ")
            ));
            return Ok(Status::Done);
        };
        let rule = Rule::load(name)?;
        let lines = || {
            rule.unit.source.text.lines().map(|line| {
                line.split('\t').map(words::printable).collect::<Vec<_>>().join("\t") + "\n"
            })
        };
        console::print(&if self.source {
            lines().collect()
        } else {
            terminal::rule_details(&rule)
        })?;
        Ok(Status::Done)
    }
}
