//! What a sweep found, cell by cell.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::distribution::{Distribution, View};
use crate::error::{Error, ErrorCode, Result};
use crate::estimate::Estimate;
use crate::fraction::Fraction;
use crate::kept_cells::{KeptCell, KeptCells};
use crate::limits::FALSE_ALARMS;
use crate::note::{Note, SomeCells};
use crate::settings::{Method, RunSettings};
use crate::words::counted;

/// How many disagreeing cells an error lists.
const LISTED: usize = 5;

#[derive(Debug, Serialize, Deserialize)]
pub struct SweepResults {
    pub design: Design,
    pub settings: RunSettings,
    pub cells: KeptCells,
    /// A note for each reason that cells were skipped for, and each fault that only the solver met.
    pub remarks: Vec<Note>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CellResults {
    /// In the order of the design's outputs.
    pub outputs: Vec<Distribution>,
    pub measures: Vec<Estimate>,
    /// One for each measure.
    pub fractions: Vec<Option<Fraction>>,
    /// Some fraction is missing only because it would have taken too long.
    pub lacks_costly_fractions: bool,
    /// Some fraction is missing because the solver has no way to sum an endless series.
    pub lacks_endless_fractions: bool,
    /// 0 without a simulation.
    pub trials: u64,
    pub solved: bool,
    /// The precision that was asked for was not reached.
    pub imprecise: bool,
    /// The outputs and terms whose exact mean has not settled.
    pub unsettled: Vec<String>,
    pub cross_check: Option<Box<CrossCheck>>,
}

/// Where both engines ran: how many outputs and terms were tested, and the one they agree least on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CrossCheck {
    pub tests: usize,
    pub worst: String,
    pub p_value: f64,
}

impl CellResults {
    /// The means of its outputs, and then its measures.
    fn figures(&self) -> impl Iterator<Item = Option<&Estimate>> {
        let means = self.outputs.iter().map(|output| Some(&output.summary.as_ref()?.mean));
        means.chain(self.measures.iter().map(Some))
    }

    /// Whether a note or the cross-check may have something to say of it.
    pub(crate) fn is_remarkable(&self) -> bool {
        let Self { lacks_costly_fractions, lacks_endless_fractions, imprecise, .. } = *self;
        (lacks_costly_fractions || lacks_endless_fractions || imprecise)
            || (self.cross_check.is_some() || !self.unsettled.is_empty())
            || self.outputs.iter().any(|output| output.cut_off_tail().is_some())
            || !Note::on_figures(self.figures().flatten().map(|figure| ("", figure))).is_empty()
    }
}

impl SweepResults {
    /// The cells that were not skipped, each with its index.
    pub fn found(&self) -> impl Iterator<Item = (usize, Cow<'_, CellResults>)> + Clone {
        self.cells.indices().filter_map(|index| Some((index, self.cells.get(index)?)))
    }

    fn remarkable(&self) -> impl Iterator<Item = (usize, Cow<'_, CellResults>)> + Clone {
        let indices = self.kept().filter(|(_, cell)| cell.is_remarkable).map(|(index, _)| index);
        indices.filter_map(|index| Some((index, self.cells.get(index)?)))
    }

    fn kept(&self) -> impl Iterator<Item = (usize, &KeptCell)> + Clone {
        self.cells.all.iter().enumerate().filter_map(|(index, cell)| Some((index, cell.as_ref()?)))
    }

    /// An output's distribution in a cell, unless that was skipped.
    pub fn distribution(&self, index: usize, position: usize) -> Option<Cow<'_, Distribution>> {
        Some(match self.cells.get(index)? {
            Cow::Borrowed(cell) => Cow::Borrowed(&cell.outputs[position]),
            Cow::Owned(mut cell) => Cow::Owned(cell.outputs.swap_remove(position)),
        })
    }

    pub fn trials(&self) -> u128 {
        self.kept().map(|(_, cell)| u128::from(cell.trials)).sum()
    }

    pub fn has_solved_cell(&self) -> bool {
        self.kept().any(|(_, cell)| cell.is_solved)
    }

    /// Conditions, readings, assumptions, the warnings, and why a table lacks fractions.
    pub fn notes(&self) -> Vec<Note> {
        let view = self.settings.view;
        let cumulative =
            Vec::from_iter((view != View::Exactly).then_some(Note::Cumulative { view }));
        let endless = self.cells_where(|cell| cell.lacks_endless_fractions);
        let endless = Vec::from_iter(endless.map(|cells| Note::EndlessFractions { cells }));
        [self.design.conditions(), cumulative, self.design.premises(), self.warnings(), endless]
            .concat()
    }

    /// What was noticed in the files, what was skipped, and what could not be done.
    pub fn warnings(&self) -> Vec<Note> {
        let mut notes = [self.design.grid.rule.notes(), self.remarks.clone()].concat();
        if matches!(self.settings.method, Method::Both | Method::Auto) {
            let unsolved = self.kept().filter(|(_, cell)| !cell.is_solved).map(|(index, _)| index);
            notes.extend(self.some_cells(unsolved).map(|cells| Note::OnlySimulated { cells }));
        }
        let trials = self.settings.effort.most_trials();
        notes.extend(
            self.cells_where(|cell| cell.imprecise).map(|cells| Note::Imprecise { trials, cells }),
        );
        let costly = self.cells_where(|cell| cell.lacks_costly_fractions);
        notes.extend(costly.map(|cells| Note::CostlyFractions { cells }));
        for (position, output) in self.design.recorded().enumerate() {
            let cells = self.cells_where(|cell| cell.outputs[position].cut_off_tail().is_some());
            notes.extend(cells.map(|cells| Note::CutOff { output: output.name.clone(), cells }));
        }
        let unsettled: BTreeSet<String> =
            self.remarkable().flat_map(|(_, cell)| cell.unsettled.clone()).collect();
        for subject in unsettled {
            let cells = self.cells_where(|cell| cell.unsettled.contains(&subject));
            notes
                .extend(cells.map(|cells| Note::UnsettledMean { subject: subject.clone(), cells }));
        }
        notes.extend(self.notes_on_figures());
        notes
    }

    fn notes_on_figures(&self) -> Vec<Note> {
        let design = &self.design;
        let means = design.recorded().map(|output| format!("mean({})", output.name));
        let names: Vec<String> =
            means.chain(design.measures.iter().map(|it| it.name.clone())).collect();
        let mut notes = Vec::new();
        for (_, cell) in self.remarkable() {
            let figures = names.iter().zip(cell.figures());
            let figures = figures.filter_map(|(name, figure)| Some((name.as_str(), figure?)));
            // An unsettled mean has a note of its own.
            let untold = figures.filter(|(_, it)| it.value.is_some() || cell.unsettled.is_empty());
            for note in Note::on_figures(untold) {
                notes.extend((!notes.contains(&note)).then_some(note));
            }
        }
        notes
    }

    /// What is described must make a cell remarkable.
    fn cells_where(&self, described: impl Fn(&CellResults) -> bool) -> Option<SomeCells> {
        self.some_cells(
            self.remarkable().filter(|(_, cell)| described(cell)).map(|(index, _)| index),
        )
    }

    fn some_cells(&self, mut indices: impl Iterator<Item = usize>) -> Option<SomeCells> {
        let first = self.design.grid.settings(indices.next()?);
        Some(SomeCells { count: indices.count() + 1, of: self.cells.indices().count(), first })
    }

    /// Where both engines ran, a note that they agree, or else an error.
    pub fn cross_check(&self) -> Result<Option<Note>> {
        let checks =
            self.remarkable().filter_map(|(index, cell)| Some((index, cell.cross_check.clone()?)));
        let tests: usize = checks.clone().map(|(_, check)| check.tests).sum();
        let failures: Vec<_> =
            checks.filter(|(_, check)| check.p_value * (tests as f64) < FALSE_ALARMS).collect();
        if failures.is_empty() {
            return Ok((tests > 0).then_some(Note::EnginesAgree { tests }));
        }
        let cells = counted(failures.len(), "cell");
        let error = Error::machine(format!("simulated and exact odds disagree in {cells}"));
        let error = failures.iter().take(LISTED).fold(error, |error, (index, check)| {
            let cell = self.design.grid.cell_phrase(*index);
            error.note(format!("`{}` {cell} (p = {:.1e})", check.worst, check.p_value))
        });
        let help = "chance alone does this once in a million runs; if another seed does too, oddsmith is at fault";
        Err(error.help(help).coded(ErrorCode::EnginesDisagree))
    }
}
