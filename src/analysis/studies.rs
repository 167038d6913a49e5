//! The studies and targets of an analysis.

use super::Analysis;
use crate::answer::{self, Answer, Heading};
use crate::base::{Result, Span};
use crate::figure::Section;
use crate::rule::Rule;
use crate::study::{Check, Compare, Judgement, Sensitivity, Tune};
use crate::sweep::{Method, Options, Results};

#[derive(Default)]
pub struct Studies {
    /// Each with its place in the file.
    pub entries: Vec<(Study, Heading, Span)>,
    pub check: Check,
    pub target_titles: Vec<Option<String>>,
    /// Whether the file chooses a method. If not, `check` has its own default.
    pub has_method: bool,
}

pub enum Study {
    Compare(Compare),
    Sensitivity(Sensitivity),
    Tune(Tune),
}

impl Study {
    /// The other rule of a comparison of two.
    pub fn compared(&self) -> Option<&Rule> {
        if let Self::Compare(compare) = self { compare.against.as_deref() } else { None }
    }

    pub fn answer(&self, options: &Options, heading: &Heading) -> Result<Answer> {
        Ok(match self {
            Self::Compare(study) => answer::compare(study, &study.run(options)?, options, heading),
            Self::Sensitivity(study) => {
                answer::sensitivity(study, &study.run(options)?, options, heading)
            }
            Self::Tune(study) => answer::tune(study, &study.run(options)?, options, heading),
        })
    }
}

impl Studies {
    pub fn verdicts(&self, found: &[Judgement], options: &Options, analysis: &str) -> Answer {
        answer::check(&self.check, &self.target_titles, found, options, analysis)
    }
}

/// A sweep has tested the engines against each other already, so its studies need only the better one.
pub fn for_studies(options: &Options) -> Options {
    let method = if options.method == Method::Both { Method::Auto } else { options.method };
    Options { method, progress: None, ..options.clone() }
}

impl Analysis {
    /// Runs its studies and tests its targets, with the options of its sweep's results.
    pub fn sections(&self, results: &Results) -> Result<Vec<Section>> {
        let (studies, options) = (&self.studies, for_studies(&results.options));
        let mut answers = Vec::new();
        if !studies.check.targets.is_empty() {
            answers.push(studies.verdicts(&studies.check.run(&options)?, &options, &self.name));
        }
        for (study, heading, span) in &studies.entries {
            let answer = study.answer(&options, heading);
            answers.push(answer.map_err(|error| error.note(format!("in the study at {span:?}")))?);
        }
        let sections = answers.into_iter().flat_map(|Answer { mut sections, notes, .. }| {
            sections[0].findings.extend(notes.into_iter().map(|note| note + "."));
            sections
        });
        Ok(sections.collect())
    }
}
