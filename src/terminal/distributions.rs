//! Each output's chances: a row for each cell if it has few values, and else a bar for each value.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::layout::{TextTable, settings};
use super::numbers::{self, Unit};
use super::summaries::deviation;
use crate::base::{Value, words};
use crate::rule::{Kind, Output};
use crate::stats::{Distribution, Estimate, Outcome, View};
use crate::sweep::{Cell, Results};

const MOST_VALUES_ACROSS: usize = 9;
const BAR_WIDTH: f64 = 40.0;
/// In a list longer than this, a run of rows that all look alike is folded into one.
const LONG_LIST: usize = 30;
const SLIGHT: f64 = 5e-5;

/// With `bars`, even an output with few values gets a bar for each.
pub fn distributions(results: &Results, out_of: Option<u64>, bars: bool) -> String {
    let sections = results.recorded().enumerate().map(|(position, output)| {
        let section = Section { results, position, output, out_of };
        let values = section.values().filter(|values| {
            values.len() <= MOST_VALUES_ACROSS && results.cells.len() > 1 && !bars
        });
        let body = values.map_or_else(|| section.with_bars(), |values| section.across(&values));
        format!("{}\n{body}", section.heading())
    });
    sections.collect::<Vec<_>>().join("\n")
}

struct Section<'a> {
    results: &'a Results,
    position: usize,
    output: &'a Output,
    out_of: Option<u64>,
}

impl Section<'_> {
    fn view(&self) -> View {
        if self.output.kind == Kind::Number { self.results.options.view } else { View::Exactly }
    }

    fn heading(&self) -> String {
        let when = self
            .output
            .when
            .as_ref()
            .map(|when| format!(", when {}", when.span.one_line()))
            .unwrap_or_default();
        let doc = if self.output.doc.is_empty() {
            String::new()
        } else {
            format!(": {}", self.output.doc)
        };
        words::printable(&format!("{}{when}{doc}", self.output.name.text()))
    }

    fn value_heading(&self, value: &str) -> String {
        match self.view() {
            View::AtLeast => format!("≥ {value}"),
            View::AtMost => format!("≤ {value}"),
            View::Exactly => value.to_owned(),
        }
    }

    /// Its values in all cells, unless it has none.
    fn values(&self) -> Option<Vec<&Value>> {
        let mut cells = self.results.cells().map(|cell| {
            cell.data.outputs[self.position].outcomes.iter().map(|outcome| &outcome.value)
        });
        let values: Vec<&Value> = match self.output.kind {
            Kind::Number => cells.flatten().collect::<BTreeSet<_>>().into_iter().collect(),
            _ => cells.next()?.collect(),
        };
        Some(values).filter(|values| !values.is_empty())
    }

    fn chance(
        &self,
        distribution: &Distribution,
        outcome: &Outcome,
        estimate: &Estimate,
    ) -> String {
        match (distribution.exact_bound(outcome), estimate.best(), self.out_of) {
            _ if distribution.trials.is_none()
                && let Some(bound) = self.exact_bound(distribution, outcome) =>
            {
                bound
            }
            (Some(_), ..) if outcome.count == 0 => {
                numbers::chance(&Estimate { exact: None, ..*estimate })
            }
            (_, Some(chance), Some(of)) => {
                numbers::out_of(chance, distribution.fraction(outcome), of)
            }
            _ => numbers::chance(estimate),
        }
    }

    /// For an exact chance that only looks like 0 or 100%, what is known of it.
    fn exact_bound(&self, distribution: &Distribution, outcome: &Outcome) -> Option<String> {
        let is_rival = |other: &Outcome| {
            other.value != outcome.value
                && (other.exact > 0.0 || distribution.exact_bound(other).is_some())
        };
        if outcome.exact > 1.0 - 1e-12
            && self.view() == View::Exactly
            && distribution.outcomes.iter().any(is_rival)
        {
            return Some(numbers::NEARLY_CERTAIN.into());
        }
        distribution
            .exact_bound(outcome)
            .map(|bound| format!("under {}", Unit::PerCent.rounded_up(bound)))
    }

    fn across(&self, values: &[&Value]) -> String {
        let table =
            values.iter().fold(TextTable::of_cells(&self.results.sweep.grid), |table, value| {
                table.right(&self.value_heading(&value.to_string()))
            });
        let mut table = table.right("widest ±").right("mean");
        for cell in self.results.cells() {
            let distribution = &cell.data.outputs[self.position];
            let outcomes: Vec<Outcome> =
                values.iter().map(|value| distribution.outcome(value, self.view())).collect();
            let estimates: Vec<Estimate> =
                outcomes.iter().map(|outcome| distribution.chance(outcome)).collect();
            let widest = estimates
                .iter()
                .filter_map(Estimate::margin)
                .reduce(f64::max)
                .map(|margin| Unit::PerCent.rounded_up(margin));
            let chances = outcomes
                .iter()
                .zip(&estimates)
                .map(|(outcome, estimate)| self.chance(distribution, outcome, estimate));
            let mean =
                distribution.summary.as_ref().map(|summary| Unit::Plain.value(&summary.mean));
            table.add(
                settings(&self.results.sweep.grid, cell.index)
                    .into_iter()
                    .chain(chances)
                    .chain([widest, mean].map(Option::unwrap_or_default)),
            );
        }
        table.to_string()
    }

    fn with_bars(&self) -> String {
        let lists = self.results.cells().map(|cell| {
            let settings = self.results.sweep.grid.settings(cell.index);
            format!(
                "{}{}",
                if settings.is_empty() {
                    settings
                } else {
                    format!("{}\n", words::printable(&settings))
                },
                self.list(&cell)
            )
        });
        lists.collect::<Vec<_>>().join("\n")
    }

    fn list(&self, cell: &Cell<'_>) -> String {
        let distribution = &cell.data.outputs[self.position];
        let rows: Vec<(&Outcome, Estimate)> = distribution
            .outcomes
            .iter()
            .map(|outcome| (outcome, distribution.chance(outcome)))
            .collect();
        let Some(longest) =
            rows.iter().filter_map(|(_, estimate)| estimate.best()).reduce(f64::max)
        else {
            return never_recorded(distribution, cell.data.trials);
        };
        let mut table =
            TextTable::default().right("value").right("chance").left("").right("exact").left("");
        // Rows that round to 0% or to 100% look alike.
        let look = |(_, estimate): &(&Outcome, Estimate)| {
            estimate.best().filter(|chance| chance.min(1.0 - chance) < SLIGHT).map(f64::round)
        };
        for alike in
            rows.chunk_by(|a, b| rows.len() > LONG_LIST && look(a).is_some() && look(a) == look(b))
        {
            if let [first, _, _, .., last] = alike {
                let bound = if look(first) == Some(0.0) {
                    format!("each under {}%", SLIGHT * 100.0)
                } else {
                    format!("each over {}%", 100.0 - SLIGHT * 100.0)
                };
                table.add(
                    [self.value_heading(&format!("{} to {}", first.0.value, last.0.value)), bound]
                        .into_iter()
                        .chain(<[String; 3]>::default()),
                );
                continue;
            }
            for (outcome, estimate) in alike {
                let is_bound = matches!(estimate.value, Some(0.0 | 1.0));
                table.add([
                    self.value_heading(&outcome.value.to_string()),
                    self.chance(distribution, outcome, estimate),
                    if is_bound || self.out_of.is_some() {
                        String::new()
                    } else {
                        Unit::PerCent.margin(estimate)
                    },
                    estimate
                        .exact
                        .filter(|_| estimate.interval.is_some())
                        .map(|exact| {
                            self.exact_bound(distribution, outcome)
                                .unwrap_or_else(|| Unit::PerCent.exact(exact))
                        })
                        .unwrap_or_default(),
                    bar(estimate.best().unwrap_or(0.0) / longest),
                ]);
            }
        }
        let mut text = table.to_string();
        if let Some(summary) = &distribution.summary {
            let unsolved =
                distribution.solved.filter(|solved| solved.unsolved > 0.0 && solved.recorded > 0.0);
            let others = if self.view() == View::Exactly {
                "any other value"
            } else {
                "exactly any other value"
            };
            if let Some(solved) = unsolved {
                _ = writeln!(
                    text,
                    "{others}: under {}",
                    Unit::PerCent.rounded_up(solved.unsolved / solved.recorded)
                );
            } else if let Some(trials) =
                distribution.trials.filter(|_| distribution.solved.is_none())
            {
                _ = writeln!(text, "{others}: {}", numbers::chance(&Estimate::share(0, trials)));
            }
            let mean = format!(
                "{} {}",
                Unit::Plain.value(&summary.mean),
                Unit::Plain.margin(&summary.mean)
            );
            _ = writeln!(text, "mean {}, deviation {}", mean.trim_end(), deviation(summary));
        }
        text
    }
}

fn never_recorded(distribution: &Distribution, trials: u64) -> String {
    match distribution.solved {
        Some(solved) if solved.unsolved > 0.0 => {
            format!("recorded in under {} of trials\n", Unit::PerCent.rounded_up(solved.unsolved))
        }
        Some(_) => "never recorded\n".into(),
        None => format!("not recorded in any of {}\n", words::counted(trials, "trial")),
    }
}

fn bar(share: f64) -> String {
    let eighths = (share * BAR_WIDTH * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
