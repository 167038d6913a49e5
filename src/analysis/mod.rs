//! Analyses: TOML files that say what to sweep and how to chart it.

mod charts;
mod find;
mod node;
mod publish;
mod read;
mod read_studies;
mod studies;

use std::sync::Arc;

use crate::base::Source;
use crate::figure::Figure;
use crate::sweep::{Options, Sweep};
pub use find::{DEFAULT_FOLDER, Located, Place, find};
pub use publish::publish;
pub use studies::{Studies, Study, for_studies};

pub struct Analysis {
    /// That of its file, or else of its rule.
    pub name: String,
    pub title: String,
    pub description: String,
    /// Its file, unless it was given on the command line.
    pub source: Option<Arc<Source>>,
    pub sweep: Sweep,
    pub options: Options,
    /// Without any, fitting ones are chosen.
    pub figures: Vec<Figure>,
    pub studies: Studies,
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
            name: rule.name().to_owned(),
            title,
            description: String::new(),
            source: None,
            sweep,
            options,
            figures: Vec::new(),
            studies: Studies::default(),
        }
    }
}
