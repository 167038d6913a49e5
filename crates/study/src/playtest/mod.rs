//! Whether a log of real play fits the rule.
//!
//! Three things can raise an alarm, and an honest log sets them off at most this often: the tests
//! of `fit` 2.5%, `readings` 1%, and `oddities` 0.5%.

mod bins;
mod fit;
mod log;
mod oddities;
mod odds;
mod played;
mod readings;
mod strata;
mod tallies;
mod usual_counts;
mod verdict;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use oddsmith_language::files::{Files, read_sheet};
use oddsmith_language::sheet::Sheet;
use oddsmith_model::studies::{Answer, Fit, Found, OutputFit, PlaytestAnswer, PlaytestRequest};
use oddsmith_model::{Blame, Design, Error, Note, Result, Role, Source};

use crate::entry::Study;
use crate::run::Run;
use crate::sweep::Sweep;
use log::Log;
use played::Played;

pub struct Playtest {
    sweep: Sweep,
    file: Arc<Source>,
    log: Log,
}

impl Playtest {
    pub(crate) fn of_request(
        request: &PlaytestRequest,
        sweep: &Sweep,
        files: &dyn Files,
    ) -> Result<Self> {
        let mut sweep = sweep.at(&request.at)?.measuring(Vec::new());
        let path = request.log.as_ref().ok_or_else(|| Error::missing_key("log", "\"log.csv\""))?;
        let file = read_sheet(files, files.folder(), path)
            .or_else(|error| built_in(files, path).ok_or(error))
            .under_key("log")?;
        let sheet = Sheet::read(&file).under_key("log")?;
        sweep.admit_headings(&sheet);
        let log = Log::read(&sweep.grid.rule, &sheet).under_key("log")?;
        sweep.chosen_outputs = Some(log.outputs.clone());
        let study = Self { sweep, file, log };
        if let Some(swept) = study.unlogged_params().find(|param| study.sweep.grid.varies(*param)) {
            let (name, value) =
                (&study.sweep.rule.params[swept].name, study.sweep.grid.value(0, swept));
            return Err(Error::input(format!(
                "`{name}` has several values, and the log does not say which was played"
            ))
            .help(format!(
                "give the log a column `{name}`, or give it one value, as in `{name}={value}`"
            )));
        }
        Played::of(&study.sweep, &study.log, &study.file.name).under_key("log")?;
        Ok(study)
    }

    /// Those that the results depend on, and that the log does not give.
    fn unlogged_params(&self) -> impl Iterator<Item = usize> {
        let (grid, log) = (&self.sweep.grid, &self.log);
        (0..grid.rule.params.len()).filter(|param| {
            log.outputs.iter().any(|output| grid.rule.outputs[*output].depends_on.contains(param))
                && log.params.iter().all(|logged| !grid.sets(*logged, *param))
        })
    }

    /// Each parameter has the values that the log gave it.
    fn design(&self, played: &Played<'_>) -> Design {
        let mut design = self.sweep.design();
        for &param in &self.log.params {
            let values = played.circumstances.iter().map(|it| it.values[param].clone());
            design.grid.replace_values(param, BTreeSet::from_iter(values).into_iter().collect());
        }
        design
    }

    fn defaults_note(&self) -> Option<Note> {
        let grid = &self.sweep.grid;
        let params =
            self.unlogged_params().filter(|param| grid.rule.params[*param].role == Role::Param);
        let value = |at: usize| {
            (grid.rule.params[at].name.clone(), grid.rule.params[at].spelt(grid.value(0, at)))
        };
        Some(params.map(value).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
            .map(|values| Note::NotLogged { values })
    }
}

impl Study for Playtest {
    fn answer(&self, run: Run<'_>) -> Result<Found> {
        let played = Played::of(&self.sweep, &self.log, &self.file.name)?;
        let odds = played.odds(&[], run)?;
        let oddities = oddities::find(&played, &odds);
        let mut notes: Vec<Note> = self.log.remarks.iter().cloned().map(Note::Remark).collect();
        notes.extend(played.notes.iter().cloned().chain(self.defaults_note()));
        let judge = |at| {
            verdict::judge(&played, &odds, &oddities, at, &mut notes, run.with_own_dice(at as u64))
        };
        let outputs: Vec<OutputFit> =
            (0..self.log.outputs.len()).map(judge).collect::<Result<_>>()?;
        let outputs: Vec<OutputFit> =
            outputs.into_iter().filter(|it| !it.tallies.is_empty()).collect();
        if outputs.is_empty() {
            let error = Error::input(format!("no result in `{}` can be judged", self.file.name));
            return Err(notes
                .iter()
                .fold(error, |error, note| error.note(note.to_string()))
                .help("roll more trials"));
        }
        let misfits = outputs.iter().any(|output| output.fit == Fit::Misfit)
            || oddities.all.iter().any(|oddity| oddity.is_damning);
        let (readings, trials) = readings::compare(&played, &odds, misfits, run)?;
        let trials = trials + odds.iter().map(|odds| u128::from(odds.trials)).sum::<u128>();
        let (design, log, rows) =
            (self.design(&played), self.file.name.clone(), played.games.len());
        let answer =
            PlaytestAnswer { design, log, rows, outputs, oddities: oddities.all, readings };
        Ok(run.found(answer, trials, notes).map(Answer::Playtest))
    }

    fn other_sheet(&self) -> Option<&Arc<Source>> {
        Some(&self.file)
    }
}

/// Such as `cookbook/generated_log.csv`.
fn built_in(files: &dyn Files, path: &Path) -> Option<Arc<Source>> {
    let name = path.to_string_lossy().replace('\\', "/");
    let mut sheets = files.built_in("csv").into_iter();
    let (_, text) = sheets.find(|(known, _)| Some(&**known) == name.strip_suffix(".csv"))?;
    files.canonical_file(&files.folder()?.join(path)).is_none().then(|| Source::new(name, text))
}
