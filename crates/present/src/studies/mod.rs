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
mod sensitivity;
mod sobol;
mod tune;
mod wording;

use oddsmith_model::studies::{Answer, StudyResults};

use crate::document::Document;

/// It has a section for each of the study's tables.
pub fn arrange(study: &StudyResults) -> Document<'static> {
    match &study.found.answer {
        Answer::Compare(answer) => compare::arrange(answer, study),
        Answer::Sensitivity(answer) => sensitivity::arrange(answer, study),
        Answer::Tune(answer) => tune::arrange(answer, study),
        Answer::Matchups(answer) => matchups::arrange(answer, study),
        Answer::Balance(answer) => balance::arrange(answer, study),
        Answer::Playtest(answer) => playtest::arrange(answer, study),
        Answer::Check(answer) => check::arrange(answer, study),
    }
}
