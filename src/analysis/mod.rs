//! Analyses: TOML files that say what to sweep and how to chart it.

mod charts;
mod find;
mod node;
mod publish;
mod read;
mod studies;

use std::sync::Arc;

use crate::base::Source;
use crate::figure::Figure;
use crate::sweep::{Options, Sweep};
pub use find::{Located, find};
pub use publish::publish;

pub struct Analysis {
    pub title: String,
    pub description: String,
    /// Its file, unless it was given on the command line.
    pub source: Option<Arc<Source>>,
    pub sweep: Sweep,
    pub options: Options,
    /// Without any, fitting ones are chosen.
    pub figures: Vec<Figure>,
}

impl Analysis {
    pub fn of_sweep(sweep: Sweep, options: Options) -> Self {
        let rule = sweep.rule();
        let title = rule
            .description()
            .split_inclusive(". ")
            .next()
            .unwrap_or(rule.name())
            .trim_end_matches(['.', ' '])
            .to_owned();
        Self {
            title,
            description: String::new(),
            source: None,
            sweep,
            options,
            figures: Vec::new(),
        }
    }
}
