//! What a reader must know to read the results rightly, in sentences.

use super::{Cell, Effort, Method, Results, Sweep};
use crate::base::words::{counted, thousands};
use crate::base::{Error, Result};
use crate::rule::{Param, Role};
use crate::stats::{FALSE_ALARMS, View};

/// How many disagreeing cells an error lists.
const LISTED: usize = 5;

impl Sweep {
    /// The readings or assumptions that the recorded values depend on, with the values they take.
    pub(crate) fn resting_on(&self, role: Role) -> Vec<(&Param, String)> {
        let rule = self.rule();
        let outputs = self.outputs().into_iter().map(|output| &rule.outputs[output]);
        let behind =
            rule.params_behind(outputs, self.measures.iter().flat_map(|measure| &measure.terms));
        let values = |index| {
            if self.grid.varies(index) {
                "swept".into()
            } else {
                rule.params[index].spelt(self.grid.value(0, index))
            }
        };
        behind
            .into_iter()
            .filter(|index| rule.params[*index].role == role)
            .map(|index| (&rule.params[index], values(index)))
            .collect()
    }

    /// A sentence for each output and term that covers only some trials.
    pub(crate) fn conditions(&self) -> Vec<String> {
        let outputs =
            self.outputs().into_iter().map(|output| &self.rule().outputs[output]).filter_map(
                |output| {
                    Some(format!(
                        "`{}` covers the trials in which {}",
                        output.name.text(),
                        output.when.as_ref()?.span.one_line()
                    ))
                },
            );
        let mut conditions: Vec<String> =
            outputs.chain(self.measures.iter().flat_map(|measure| measure.conditions())).collect();
        conditions.dedup();
        conditions
    }

    /// A sentence on the readings, and one on the assumptions, where there are any.
    pub(crate) fn premises(&self) -> Vec<String> {
        let sentence = |(role, heading)| {
            let settings: Vec<String> = self
                .resting_on(role)
                .iter()
                .map(|(param, value)| format!("{}={value}", param.name()))
                .collect();
            (!settings.is_empty()).then(|| format!("{heading}: {}", settings.join(", ")))
        };
        [(Role::Reading, "Readings"), (Role::Assumption, "Assumed, not given by the game's text")]
            .into_iter()
            .filter_map(sentence)
            .collect()
    }
}

impl Results {
    /// Sentences on skipped cells, conditions, readings, assumptions, and what could not be done.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.sweep.conditions();
        notes.extend(match self.options.view {
            View::Exactly => None,
            View::AtLeast => {
                Some("Each number's probability is that of at least that number".into())
            }
            View::AtMost => Some("Each number's probability is that of at most that number".into()),
        });
        notes.extend(self.sweep.premises());
        notes.extend(self.warnings());
        notes
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut notes: Vec<String> = self
            .skipped
            .iter()
            .map(|(reason, count)| format!("Skipped {}: {reason}", counted(*count, "cell")))
            .collect();
        if matches!(self.options.method, Method::Both | Method::Auto) {
            notes.extend(
                self.cells_where(|cell| !cell.data.solved).map(|cells| {
                    format!("Too large to solve exactly, and only simulated: {cells}")
                }),
            );
        }
        notes.extend(self.cells_where(|cell| cell.data.imprecise).map(|cells| {
            let limit = thousands(self.options.effort.most_trials());
            format!("The precision was not reached within {limit} trials, as a conditional value is too rare: {cells}")
        }));
        let mut unsettled: Vec<&String> =
            self.cells().flat_map(|cell| &cell.data.unsettled).collect();
        unsettled.sort();
        unsettled.dedup();
        for name in unsettled {
            notes.extend(self.cells_where(|cell| cell.data.unsettled.contains(name)).map(|cells| {
                format!("The exact mean of `{name}` is left empty, as it had not settled and may be infinite: {cells}")
            }));
        }
        notes
    }

    /// `3 of 12 cells, first x=1`, if any cell is as described.
    fn cells_where(&self, described: impl Fn(&Cell<'_>) -> bool) -> Option<String> {
        let mut cells = self.cells().filter(described);
        let first = self.sweep.grid.settings(cells.next()?.index);
        Some(match self.cells().count() {
            1 => "the one cell".into(),
            all => format!(
                "{} of {}, the first being {first}",
                thousands(cells.count() + 1),
                counted(all, "cell")
            ),
        })
    }

    /// Under [`Method::Both`], a sentence saying that the simulation agrees with the exact odds.
    ///
    /// # Errors
    /// If it does not, at a significance of 1e-6 over all the distributions together.
    pub fn cross_check(&self) -> Result<Option<String>> {
        let checks =
            self.cells().filter_map(|cell| Some((cell.index, cell.data.cross_check.as_ref()?)));
        let tests: usize = checks.clone().map(|(_, check)| check.tests).sum();
        let failures: Vec<_> =
            checks.filter(|(_, check)| check.p_value * (tests as f64) < FALSE_ALARMS).collect();
        if failures.is_empty() {
            return Ok((tests > 0).then(|| {
                format!(
                    "Simulated and exact odds agree ({} tested)",
                    counted(tests, "distribution")
                )
            }));
        }
        let error = Error::machine(format!(
            "simulated and exact odds disagree in {}",
            counted(failures.len(), "cell")
        ));
        let error = failures.iter().take(LISTED).fold(error, |error, (index, check)| {
            let name = self
                .sweep
                .records(&self.outputs)
                .nth(check.worst_record)
                .map_or("", |(name, _)| name);
            error.note(format!(
                "`{name}` {} (p = {:.1e})",
                self.sweep.grid.cell_phrase(*index),
                check.p_value
            ))
        });
        Err(error.help("chance alone does this once in a million runs; if another `--seed` does too, oddsmith is at fault"))
    }

    /// How the figures were found: `Simulated, 1,000,000 trials a cell, seed 1; 95% intervals`.
    pub(crate) fn method_line(&self) -> String {
        if self.trials() == 0 {
            return "Solved exactly".into();
        }
        let how = match (self.cells().any(|cell| cell.data.solved), self.options.method) {
            (false, _) => "Simulated",
            (true, Method::Both) => "Simulated and solved exactly",
            (true, _) => "Solved exactly where affordable, else simulated",
        };
        let effort = match self.options.effort {
            Effort::Trials(trials) => format!("{} a cell", counted(trials, "trial")),
            Effort::Precision(precision) => format!("to within ±{precision}"),
        };
        format!("{how}, {effort}, seed {}; 95% intervals", self.options.seed)
    }
}
