//! Fills a chart with a sweep's results.

use clap::ValueEnum;

use super::slice::{Slice, Spot, axis_of, described, first_sentence};
use super::{ChartKind, Figure, Subject};
use crate::base::Value;
use crate::chart::{self, Chart, Interval, Outcomes, Plot, Point, Series, Unit};
use crate::rule::Kind;
use crate::stats::{Distribution, Estimate, View};
use crate::sweep::{CellData, Results};

/// A distribution's axis ends where so little lies beyond it in every series, and the footer says so.
const UNDRAWN_TAIL: f64 = 1e-4;

/// The chart, and a name for its files. `title` is used unless the figure has its own.
pub fn build(results: &Results, figure: &Figure, title: &str) -> (String, Chart) {
    let builder = Builder { results, figure, slice: Slice::new(results, figure) };
    let mut footer = vec![format!("{}. {}.", results.sweep.rule().name(), results.method_line())];
    footer.extend(builder.premises());
    let plot = builder.plot(&mut footer);
    let title = figure.title.clone().unwrap_or_else(|| title.to_owned());
    let kind =
        figure.kind.to_possible_value().map(|kind| kind.get_name().to_owned()).unwrap_or_default();
    let name = figure
        .name
        .clone()
        .unwrap_or_else(|| format!("{}-{kind}", builder.name(figure.subjects[0])));
    (name, Chart { title, subtitle: builder.slice.subtitle(), footer, plot })
}

struct Builder<'a> {
    results: &'a Results,
    figure: &'a Figure,
    slice: Slice<'a>,
}

impl Builder<'_> {
    fn name(&self, subject: Subject) -> &str {
        match subject {
            Subject::Measure(position) => &self.results.sweep.measures[position].name,
            Subject::Output(position) => self.results.sweep.recorded(position).name.text(),
        }
    }

    /// The conditions, readings and assumptions of what is shown.
    fn premises(&self) -> Vec<String> {
        let mut shown = self.results.sweep.clone();
        let (all_outputs, all_measures) = (shown.outputs(), std::mem::take(&mut shown.measures));
        let outputs = shown.chosen_outputs.insert(Vec::new());
        for subject in &self.figure.subjects {
            match *subject {
                Subject::Measure(position) => shown.measures.push(all_measures[position].clone()),
                Subject::Output(position) => outputs.push(all_outputs[position]),
            }
        }
        [shown.conditions(), shown.premises()]
            .concat()
            .into_iter()
            .map(|sentence| format!("{}.", sentence.replace('`', "")))
            .collect()
    }

    fn quantity(&self, subject: Subject) -> chart::Measure {
        let unit = |is_chance| if is_chance { Unit::Chance } else { Unit::Number };
        match subject {
            Subject::Measure(position) => {
                let measure = &self.results.sweep.measures[position];
                let name = if measure.name == measure.span.text() {
                    measure.name.clone()
                } else {
                    measure.name.replace('_', " ")
                };
                chart::Measure { name, unit: unit(measure.is_chance()) }
            }
            Subject::Output(position) => {
                let output = self.results.sweep.recorded(position);
                let (word, is_chance) =
                    if output.kind == Kind::Truth { ("Chance", true) } else { ("Mean", false) };
                let name = match first_sentence(&output.doc) {
                    "" => format!("{word} of {}", output.name.text()),
                    doc => format!("{doc} ({} of {})", word.to_lowercase(), output.name.text()),
                };
                chart::Measure { name, unit: unit(is_chance) }
            }
        }
    }

    fn plot(&self, footer: &mut Vec<String>) -> Plot {
        let (figure, slice, subject) = (self.figure, &self.slice, self.figure.subjects[0]);
        let (Subject::Measure(position) | Subject::Output(position)) = subject;
        match figure.kind {
            ChartKind::Heatmap => {
                let panels =
                    slice.panels(|panel| slice.grid(panel, |cell| estimate(cell, subject).best()));
                let values =
                    || panels.iter().flat_map(|panel| panel.data.iter().flatten().flatten());
                let diverging =
                    values().any(|value| *value < 0.0) && values().any(|value| *value > 0.0);
                Plot::Heatmap(chart::Heatmap {
                    x: slice.axis(figure.x),
                    y: slice.axis(figure.y),
                    measure: self.quantity(subject),
                    diverging,
                    panels,
                })
            }
            ChartKind::Lines => Plot::Lines(self.lines()),
            ChartKind::Bars | ChartKind::Grid => {
                let values = self.values_of(position);
                let outcomes = Outcomes {
                    name: self.output_title(position),
                    labels: values.iter().map(Value::to_string).collect(),
                };
                let shares = |panel: &Spot| {
                    slice.grid(panel, |cell| {
                        self.chances(&cell.outputs[position], &values, View::Exactly)
                    })
                };
                let y = slice.axis(figure.y);
                match figure.kind {
                    ChartKind::Grid => Plot::BarGrid(chart::BarGrid {
                        x: slice.axis(figure.x),
                        y,
                        outcomes,
                        panels: slice.panels(shares),
                    }),
                    _ => Plot::StackedBars(chart::StackedBars {
                        y,
                        outcomes,
                        panels: slice.panels(|panel| shares(panel).concat()),
                    }),
                }
            }
            ChartKind::Distribution => Plot::Distribution(self.distribution(position, footer)),
        }
    }

    fn lines(&self) -> chart::Lines {
        let (figure, slice) = (self.figure, &self.slice);
        let line = |panel: &Spot, subject: Subject, series: usize| {
            let point = |x| {
                let estimate = estimate(
                    slice.cell(panel, &[(figure.x, x), (figure.series, series)])?,
                    subject,
                );
                let interval = estimate.interval.map(|(low, high)| Interval { low, high });
                Some(Point {
                    estimate: estimate.value.or(estimate.exact)?,
                    interval,
                    exact: estimate.exact.filter(|_| interval.is_some()),
                })
            };
            let name = if figure.subjects.len() > 1 {
                self.quantity(subject).name
            } else {
                slice.series_name(series)
            };
            Series { name, values: (0..slice.size(figure.x)).map(point).collect() }
        };
        let lines = |panel: &Spot| {
            let all = figure.subjects.iter().flat_map(|subject| {
                (0..slice.size(figure.series)).map(|series| line(panel, *subject, series))
            });
            all.collect()
        };
        let measure = match figure.subjects[..] {
            [subject] => self.quantity(subject),
            _ if figure
                .subjects
                .iter()
                .all(|subject| self.quantity(*subject).unit == Unit::Chance) =>
            {
                chart::Measure { name: "Chance".into(), unit: Unit::Chance }
            }
            _ => chart::Measure { name: String::new(), unit: Unit::Number },
        };
        chart::Lines {
            x: slice.axis(figure.x),
            measure,
            legend_title: slice.axis(figure.series).name,
            panels: slice.panels(lines),
        }
    }

    fn output_title(&self, position: usize) -> String {
        let output = self.results.sweep.recorded(position);
        described(output.name.text(), &output.doc)
    }

    fn distributions(&self, position: usize) -> Vec<&Distribution> {
        let (Figure { x, y, series, .. }, slice) = (self.figure, &self.slice);
        let mut distributions = Vec::new();
        for panel in slice.panel_spots() {
            for index in 0..slice.size(*x) * slice.size(*y) * slice.size(*series) {
                let (rest, along) = (index / slice.size(*x), index % slice.size(*x));
                let spot =
                    [(*x, along), (*y, rest % slice.size(*y)), (*series, rest / slice.size(*y))];
                distributions.extend(slice.cell(&panel, &spot).map(|cell| &cell.outputs[position]));
            }
        }
        distributions
    }

    /// Every value that an output takes in the cells shown, in order.
    fn values_of(&self, position: usize) -> Vec<Value> {
        let distributions = self.distributions(position);
        let values = |distribution: &&Distribution| {
            distribution.outcomes.iter().map(|outcome| outcome.value.clone()).collect::<Vec<_>>()
        };
        if self.results.sweep.recorded(position).kind != Kind::Number {
            return distributions.first().map(values).unwrap_or_default();
        }
        distributions
            .iter()
            .flat_map(values)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The chance of each of `values`, which hold all of the distribution's.
    fn chances(
        &self,
        distribution: &Distribution,
        values: &[Value],
        view: View,
    ) -> Option<Vec<f64>> {
        let own = distribution.single_chances(self.results.options.view)?;
        let mut own = distribution.outcomes.iter().zip(own).peekable();
        let mut chances: Vec<f64> = values
            .iter()
            .map(|value| {
                own.next_if(|(outcome, _)| outcome.value == *value)
                    .map_or(0.0, |(_, chance)| chance)
            })
            .collect();
        let add = |sum: f64, chance: &mut f64| {
            *chance = (*chance + sum).min(1.0);
            *chance
        };
        match view {
            View::AtLeast => _ = chances.iter_mut().rev().fold(0.0, add),
            View::AtMost => _ = chances.iter_mut().fold(0.0, add),
            View::Exactly => {}
        }
        Some(chances)
    }

    fn distribution(&self, position: usize, footer: &mut Vec<String>) -> chart::Distribution {
        let (slice, series, values) = (&self.slice, self.figure.series, self.values_of(position));
        let is_number = self.results.sweep.recorded(position).kind == Kind::Number;
        let view = if is_number { self.figure.view } else { View::Exactly };
        let mut drawn = 0..values.len();
        if is_number && values.len() > 24 {
            let tails = |view| {
                self.distributions(position)
                    .into_iter()
                    .filter_map(|distribution| self.chances(distribution, &values, view))
                    .collect::<Vec<_>>()
            };
            let start = tails(View::AtMost)
                .iter()
                .filter_map(|tail| tail.iter().position(|chance| *chance >= UNDRAWN_TAIL))
                .min();
            let end = tails(View::AtLeast)
                .iter()
                .filter_map(|tail| tail.iter().rposition(|chance| *chance >= UNDRAWN_TAIL))
                .max();
            drawn = start.unwrap_or(0)..end.map_or(values.len(), |end| end + 1);
        }
        if drawn.len() < values.len() {
            footer.push(format!(
                "Beyond either end of the axis lies under {}% of each distribution.",
                UNDRAWN_TAIL * 100.0
            ));
        }
        let curve = |panel: &Spot, index: usize| {
            let chances = slice
                .cell(panel, &[(series, index)])
                .and_then(|cell| self.chances(&cell.outputs[position], &values, view));
            Series {
                name: slice.series_name(index),
                values: chances.map_or(Vec::new(), |chances| {
                    chances[drawn.clone()].iter().copied().map(Some).collect()
                }),
            }
        };
        chart::Distribution {
            x: axis_of(self.output_title(position), &values[drawn.clone()]),
            view: match view {
                View::Exactly => chart::View::Exactly,
                View::AtLeast => chart::View::AtLeast,
                View::AtMost => chart::View::AtMost,
            },
            legend_title: slice.axis(series).name,
            panels: slice
                .panels(|panel| (0..slice.size(series)).map(|index| curve(panel, index)).collect()),
        }
    }
}

fn estimate(cell: &CellData, subject: Subject) -> Estimate {
    match subject {
        Subject::Measure(position) => cell.measures[position],
        Subject::Output(position) => {
            let distribution = &cell.outputs[position];
            // A truth's outcomes are `false` and then `true`.
            distribution.summary.as_ref().map_or_else(
                || distribution.chance(&distribution.outcomes[1]),
                |summary| summary.mean,
            )
        }
    }
}
