//! What `compare`, `sensitivity` and `tune` share: their cells, and how they answer.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::Study;
use crate::answer::{Answer, Heading};
use crate::base::{Error, Result, words};
use crate::cli::options::{Format, Rolling};
use crate::cli::{Status, console, progress};
use crate::rule::Rule;
use crate::store::{self, Bundle, Folder, Provenance};
use crate::sweep::{Method, Options, Sweep};

#[derive(Args)]
pub struct Cells {
    /// A rule file, or a built-in rule such as dba/intelligence
    rule: String,
    /// Values to try: bonus=3, bonus=0..8, morale=1..3:0.5, land=border,enemy, land=all, a=@b
    #[arg(value_name = "NAME=VALUES")]
    settings: Vec<String>,
    /// A CSV file of named rows of values, such as army lists, to cross with the rest
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
}

impl Cells {
    pub fn sweep(&self) -> Result<Sweep> {
        let sweep =
            self.cases.iter().try_fold(Sweep::new(Rule::load(&self.rule)?), Sweep::cases)?;
        self.settings.iter().try_fold(sweep, |sweep, setting| sweep.vary(setting))
    }
}

#[derive(Args)]
pub struct Answering {
    /// How to write the table
    #[arg(long, value_name = "F", value_enum, default_value_t)]
    format: Format,
    /// Write the tables and charts into this folder, instead of printing
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    rolling: Rolling,
}

impl Answering {
    /// `name` is that of its files, and `table` the section whose table a script gets.
    pub fn run(&self, study: &Study, name: &str, table: usize) -> Result<Status> {
        self.format.check_printable(self.out.as_deref())?;
        let options = self.rolling.with_default(Method::Auto)?;
        let folder = self.out.as_deref().map(Folder::prepare).transpose()?;
        let answer = progress::showing(name, &options, |options| {
            study.answer(options, &Heading::plain(name))
        })?;
        let findings = answer.sections.iter().flat_map(|section| &section.findings);
        match (folder, self.format.for_file()) {
            (None, None) => {
                let findings: String =
                    findings.map(|finding| words::printable(finding) + "\n").collect();
                console::print(&format!("{}\n{findings}", answer.text))?;
            }
            (None, Some(format)) => {
                let section = answer.sections.get(table).ok_or_else(|| {
                    let error = Error::input("there is no such table to print").help(
                        "Sobol indices need parameters with several values, as in `bonus=0..8`",
                    );
                    answer.notes.iter().fold(error, Error::note)
                })?;
                console::print_with(|out| section.table.write(format, out))?;
                findings.for_each(console::note);
            }
            (Some(folder), _) => {
                let warnings = self.write(&answer, study, &options, &folder)?;
                findings.for_each(console::note);
                warnings.iter().for_each(console::note);
                console::note(format!("Wrote {}", folder.path().display()));
            }
        }
        answer.notes.iter().for_each(console::note);
        Ok(Status::Done)
    }

    /// Returns warnings about what was left out.
    fn write(
        &self,
        answer: &Answer,
        study: &Study,
        options: &Options,
        folder: &Folder,
    ) -> Result<Vec<String>> {
        let mut bundle = Bundle::default();
        for section in &answer.sections {
            bundle.add_table(&section.name, &section.table, &self.format.for_folder())?;
            let charts = section.charts.iter().map(|chart| (section.name.clone(), chart.clone()));
            bundle.add_charts(&charts.collect::<Vec<_>>());
        }
        let warnings = std::mem::take(&mut bundle.warnings);
        let sweep = match study {
            Study::Compare(study) => &study.sweep,
            Study::Sensitivity(study) => &study.sweep,
            Study::Tune(study) => &study.sweep,
        };
        let provenance = Provenance {
            title: &answer.sections[0].title,
            analysis: None,
            compared: study.compared().into_iter().collect(),
            command: console::this_command(),
        };
        folder.replace(bundle, store::manifest(sweep, options, &provenance, &answer.notes))?;
        Ok(warnings)
    }
}
