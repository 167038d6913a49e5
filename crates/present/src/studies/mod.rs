//! Arranges each study's answer as sentences, tables and charts.

mod balance;
mod check;
mod compare;
mod compared_sides;
mod context;
mod matchups;
mod matchups_findings;
mod playtest;
mod plots;
mod policy;
mod sensitivity;
mod sobol;
mod tune;
mod wording;

use oddsmith_model::studies::{Answer, StudyResults};
use oddsmith_model::{Design, Note};

use crate::captions;
use crate::document::{Block, Document, Listing, Section};
use crate::voice::Voice;

/// It has a section for each of the study's tables.
pub fn arrange(study: &StudyResults, voice: Voice) -> Document<'static> {
    match &study.found.answer {
        Answer::Compare(answer) => compare::arrange(answer, study, voice),
        Answer::Sensitivity(answer) => sensitivity::arrange(answer, study, voice),
        Answer::Tune(answer) => tune::arrange(answer, study, voice),
        Answer::Matchups(answer) => matchups::arrange(answer, study, voice),
        Answer::Balance(answer) => balance::arrange(answer, study, voice),
        Answer::Playtest(answer) => playtest::arrange(answer, study, voice),
        Answer::Policy(answer) => policy::arrange(answer, study, voice),
        Answer::Check(answer) => check::arrange(answer, study, voice),
    }
}

/// In the rule's own words, and with the notes in its first section.
pub(crate) fn for_report(study: &StudyResults) -> Vec<Section<'static>> {
    let Document { mut sections, method, notes } = arrange(study, Voice::Spoken);
    let is_routine = |note: &Note| matches!(note, Note::RestsOn { .. } | Note::ShareOf { .. });
    let (routine, telling): (Vec<_>, Vec<_>) = notes.into_iter().partition(is_routine);
    let routine = method.into_iter().chain(routine.iter().map(Note::to_string));
    sections[0].notes = [telling.iter().map(Note::to_string).collect(), routine.collect()];
    for block in sections.iter_mut().flat_map(|section| &mut section.blocks) {
        if let (Block::Table(table), Some(design)) = (block, study.found.answer.design()) {
            describe_names(table, design);
        }
    }
    sections
}

/// Names stand in headings, and down the columns that list parameters, measures or outputs.
fn describe_names(table: &mut Listing, design: &Design) {
    let describe = |name: &mut String| {
        *name = match design.measure_position(name) {
            Ok(position) => captions::measure_title(&design.measures[position]),
            Err(_) => captions::title_of(&design.grid.rule, name),
        };
    };
    for (at, (heading, _)) in table.columns.iter_mut().enumerate() {
        if table.names.contains(&at) {
            table.rows.iter_mut().for_each(|row| describe(&mut row[at]));
        } else if table.named.contains(&at) {
            describe(heading);
        }
    }
}
