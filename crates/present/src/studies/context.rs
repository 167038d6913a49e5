//! What all of a study's sections and charts have in common.

use oddsmith_chart::{Chart, Plot};
use oddsmith_model::studies::StudyResults;
use oddsmith_model::{Design, Note};

use crate::document::{Block, Document, Figure, Section};
use crate::{captions, hints, method};

#[derive(Clone)]
pub struct Context {
    /// What its table and charts are called.
    pub name: String,
    pub title: String,
    method: String,
    /// The conditions, readings and assumptions behind the figures.
    basis: Vec<Note>,
}

impl Context {
    /// `title` serves unless the request gave one.
    pub fn new(study: &StudyResults, design: &Design, title: String) -> Self {
        Self::of_part(study, design, study.title.clone().unwrap_or(title), study.found.trials)
    }

    /// For a part of the study, which took so many trials.
    pub fn of_part(study: &StudyResults, design: &Design, title: String, trials: u128) -> Self {
        let method = method::of_study(study.found.settings, trials);
        let method = format!("{}. {method}", design.grid.rule.name);
        let basis = [design.conditions(), design.premises()].concat();
        Self { name: study.name.clone(), title, method, basis }
    }

    pub fn found_by(self, design: &Design, method: &str) -> Self {
        Self { method: format!("{}. {method}", design.grid.rule.name), ..self }
    }

    /// `remark` is a first line for its footer.
    pub fn chart(&self, subtitle: String, plot: Plot, remark: Option<String>) -> Block<'static> {
        let (basis, conditions): (Vec<_>, Vec<_>) =
            self.basis.iter().partition(|note| matches!(note, Note::RestsOn { .. }));
        let conditions = conditions.into_iter().map(Note::to_string);
        let footer =
            captions::footer(remark.into_iter().chain([self.method.clone()]).chain(conditions));
        let basis = captions::footer(basis.into_iter().map(Note::to_string));
        let chart = Chart {
            title: captions::without_backticks(&self.title),
            subtitle,
            footer,
            basis,
            plot,
        };
        Block::Chart(
            Figure { name: self.name.clone(), chart, hint: Box::new(hints::of_plot) }.into(),
        )
    }

    pub fn document(
        self,
        study: &StudyResults,
        mut findings: Vec<String>,
        blocks: Vec<Block<'static>>,
    ) -> Document<'static> {
        let mut notes = [&self.basis[..], &study.found.notes].concat();
        let undoes_all = |note: &mut Note| matches!(note, Note::ShareOf { is_reversed: true, .. });
        findings.splice(0..0, notes.extract_if(.., undoes_all).map(|note| format!("{note}.")));
        let sections = vec![Section {
            name: self.name,
            title: self.title,
            findings,
            blocks,
            ..Section::default()
        }];
        Document { sections, method: Some(self.method), notes }
    }
}
