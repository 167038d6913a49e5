//! One run's settings, threads and progress.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use oddsmith_engine::kernel::Tallies;
use oddsmith_language::rule::Rule;
use oddsmith_model::studies::Found;
use oddsmith_model::{Effort, Error, Fractions, Method, Note, Result, RunSettings, Value, limits};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::control::{Control, Counters};

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub settings: RunSettings,
    pub(crate) control: &'a Control,
    counters: &'a Counters,
    /// What went wrong in the solver, in trials too rare for the simulation to meet.
    rare_faults: &'a Mutex<BTreeSet<String>>,
    /// How many cells are being worked on side by side.
    pub(crate) cells: u64,
    /// The first trials of this cell, if they have been rolled elsewhere.
    pub(crate) ahead: Option<&'a Tallies>,
}

impl<'a> Run<'a> {
    pub(crate) fn after(self, ahead: Option<&'a Tallies>) -> Self {
        Self { ahead, ..self }
    }

    /// Does `work` on the control's threads.
    pub fn start<T: Send>(
        settings: RunSettings,
        control: &Control,
        work: impl FnOnce(Run<'_>) -> Result<T> + Send,
    ) -> Result<T> {
        settings.effort.checked()?;
        let (counters, rare_faults) = (&Counters::default(), &Mutex::default());
        let run = Run { settings, control, counters, rare_faults, cells: 1, ahead: None };
        let outcome = control.install(|| work(run));
        // A study passes over some errors, and must not pass over this one.
        control.cancellation.check().and(outcome)
    }

    /// The rule with its choices decided for one cell, which is what the engines run.
    pub(crate) fn played<'r>(self, rule: &'r Rule, cell: &[Value]) -> Result<Cow<'r, Rule>> {
        oddsmith_play::played(rule, cell, &self.control.cancellation)
    }

    pub(crate) fn with_method(self, method: Method) -> Self {
        Self { settings: RunSettings { method, ..self.settings }, ..self }
    }

    /// For the studies, which report none.
    pub(crate) fn without_fractions(self) -> Self {
        Self { settings: RunSettings { fractions: Fractions::Never, ..self.settings }, ..self }
    }

    pub(crate) fn with_trials(self, trials: u64) -> Self {
        let effort = Effort::Trials(trials.min(limits::TRIALS));
        Self { settings: RunSettings { effort, ..self.settings }, ..self }
    }

    /// What is chosen for being best was partly lucky, and other dice take the luck away again.
    pub(crate) fn with_fresh_dice(self) -> Self {
        let seed = xxh3_64_with_seed(b"fresh", self.settings.seed);
        Self { settings: RunSettings { seed, ..self.settings }, ..self }
    }

    /// Cells share their dice, unless each asks for its own. Only then are their errors independent.
    pub(crate) fn with_own_dice(self, key: u64) -> Self {
        let seed = xxh3_64_with_seed(&key.to_le_bytes(), self.settings.seed);
        Self { settings: RunSettings { seed, ..self.settings }, ..self }
    }

    /// For work whose engines have been tested against each other already, or will be later.
    pub(crate) fn without_cross_check(self) -> Self {
        if self.settings.method == Method::Both { self.with_method(Method::Auto) } else { self }
    }

    pub(crate) fn found<T>(self, answer: T, trials: u128, mut notes: Vec<Note>) -> Found<T> {
        notes.extend(self.take_rare_faults());
        Found { answer, settings: self.settings, trials, notes }
    }

    pub(crate) fn note_rare_fault(self, error: &Error) {
        let place = error.place().map(|place| format!(", at {}:{}", place.file, place.line));
        let fault = format!("{}{}", error.message(), place.unwrap_or_default());
        self.rare_faults.lock().unwrap_or_else(PoisonError::into_inner).insert(fault);
    }

    /// Notes on the first few that have been met since the last call.
    pub(crate) fn take_rare_faults(self) -> impl Iterator<Item = Note> {
        let mut faults = self.rare_faults.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::take(&mut *faults).into_iter().take(3).map(|fault| Note::RareFault { fault })
    }

    /// Does a cell's worth of work for each number below `count`, in parallel.
    pub(crate) fn each<T: Send>(
        self,
        count: usize,
        work: impl Fn(usize, Run<'_>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let run = Self { cells: count as u64, ..self };
        self.control.report(self.counters, 0, run.cells.saturating_mul(self.cell_progress()));
        self.map(count, |index| work(index, run))
    }

    /// The same for light work, which does not count as progress.
    pub(crate) fn map<T: Send>(
        self,
        count: usize,
        work: impl Fn(usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let visit = |index| self.control.cancellation.check().and_then(|()| work(index as usize));
        let append = |mut earlier: Vec<T>, later| {
            earlier.extend(later);
            Ok(earlier)
        };
        // Short stretches keep the threads level when some cells cost far more than others.
        let stretch = (count as u64 / (64 * self.control.threads() as u64)).max(1);
        self.control.fold(count as u64, stretch, |indices| indices.map(visit).collect(), append)
    }

    /// Does one cell's worth of work.
    pub(crate) fn once<T>(self, work: impl FnOnce(Self) -> Result<T>) -> Result<T> {
        self.control.report(self.counters, 0, self.cell_progress());
        work(self)
    }

    /// Whether progress is counted trial by trial, and not cell by cell.
    pub(crate) fn counts_trials(self) -> bool {
        self.settings.effort.precision().is_none() && self.settings.method != Method::Exact
    }

    fn cell_progress(self) -> u64 {
        if self.counts_trials() { self.settings.effort.most_trials() } else { 1 }
    }

    /// For a cell whose trials have not been counted.
    pub(crate) fn count_cell(self) {
        self.control.report(self.counters, self.cell_progress(), 0);
    }

    pub(crate) fn count_trials(self, trials: u64) {
        if self.counts_trials() {
            self.control.report(self.counters, trials, 0);
        }
    }
}
