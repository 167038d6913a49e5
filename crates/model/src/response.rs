//! What is answered: plain data, from which every table, chart and page is made.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::chart_spec::{ChartSpec, Subject};
use crate::error::Result;
use crate::interface::Interface;
use crate::lazy_table::LazyTable;
use crate::note::Note;
use crate::results::SweepResults;
use crate::source::Source;
use crate::studies::StudyResults;
use crate::sweep_tables::SweepTable;
use crate::table::Table;

#[derive(Debug, Serialize, Deserialize)]
pub struct Response {
    pub title: String,
    pub description: String,
    /// The request's own answer. Without one it is empty.
    pub answer: Vec<AnswerPart>,
    pub rule: Arc<Interface>,
    pub sources: Sources,
    /// `None` if the request asked only for another part.
    pub sweep: Option<Arc<SweepResults>>,
    /// The charts that were asked for.
    pub charts: Vec<ChartSpec>,
    /// The targets first, as one study.
    pub studies: Vec<StudyResults>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnswerPart {
    Text(String),
    Figure { subject: Subject, cell: usize },
}

/// The texts that a response was made from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sources {
    /// The rule first, then those that it uses or is compared with, and their tables.
    pub rules: Vec<Arc<Source>>,
    pub cases: Option<Arc<Source>>,
    pub logs: Vec<Arc<Source>>,
    pub request: Option<Arc<Source>>,
}

impl Sources {
    /// Every text once.
    pub fn all(&self) -> Vec<&Source> {
        let mut all: Vec<&Source> = Vec::new();
        for source in self.rules.iter().chain(&self.cases).chain(&self.logs).chain(&self.request) {
            if all.iter().all(|known| known.name != source.name) {
                all.push(source);
            }
        }
        all
    }
}

impl Response {
    /// Every table, by the name of its files.
    pub fn lazy_tables(&self) -> Vec<(String, LazyTable)> {
        let of_sweep = self.sweep.iter().flat_map(|results| {
            SweepTable::ALL
                .map(|(name, table)| (name.into(), LazyTable::OfSweep(results.clone(), table)))
        });
        let of_studies = self.studies.iter().flat_map(StudyResults::tables);
        of_sweep.chain(of_studies.map(|(name, table)| (name, table.into()))).collect()
    }

    pub fn tables(&self) -> Vec<(String, Table)> {
        let whole = |(name, table): (String, LazyTable)| (name, table.whole().into_owned());
        self.lazy_tables().into_iter().map(whole).collect()
    }

    /// Where both engines ran the sweep, a note that they agree, or else an error.
    pub fn cross_check(&self) -> Result<Option<Note>> {
        self.sweep.as_ref().map_or(Ok(None), |results| results.cross_check())
    }
}
