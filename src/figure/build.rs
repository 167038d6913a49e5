//! Fills a chart with a sweep's results.

use clap::ValueEnum;

use super::captions::{self, axis_of};
use super::slice::{Slice, Spot};
use super::{ChartKind, Figure, Subject};
use crate::base::Value;
use crate::chart::{self, Address, Chart, Interval, Outcomes, Plot, Point, Series, Unit};
use crate::rule::Kind;
use crate::stats::{Distribution, Estimate, View};
use crate::sweep::Results;

/// A distribution's axis ends where so little lies beyond it in every series, and the footer says so.
const UNDRAWN_TAIL: f64 = 1e-4;

/// A chart that remembers where its values came from.
pub struct Filled<'a> {
    /// For its files.
    pub name: String,
    pub chart: Chart,
    builder: Builder<'a>,
}

/// One value of a chart, with all that is known of it.
pub struct Fact {
    /// Its cell, by index in the grid.
    pub cell: usize,
    pub subject: Subject,
    /// If it is the chance of one value of an output.
    pub outcome: Option<(View, Value)>,
    pub estimate: Estimate,
}

/// Without a title from the figure or from `title`, the chart is called after what it shows.
pub fn build<'a>(results: &'a Results, figure: &'a Figure, title: Option<&str>) -> Filled<'a> {
    let mut builder =
        Builder { results, figure, slice: Slice::new(results, figure), values: Vec::new() };
    let mut remarks = Vec::new();
    let plot = builder.plot(&mut remarks);
    let (sweep, slice) = (&results.sweep, &builder.slice);
    let title = figure
        .title
        .as_deref()
        .or(title)
        .map_or_else(|| captions::title(sweep, figure), str::to_owned);
    let footer = [captions::footer(results, figure, slice), remarks].concat();
    let kind =
        figure.kind.to_possible_value().map(|kind| kind.get_name().to_owned()).unwrap_or_default();
    let name =
        figure.name.clone().unwrap_or_else(|| format!("{}-{kind}", figure.subjects[0].name(sweep)));
    Filled { name, chart: Chart { title, subtitle: slice.subtitle(), footer, plot }, builder }
}

impl Filled<'_> {
    pub fn fact(&self, Address { panel, row, column, outcome }: Address) -> Option<Fact> {
        let Builder { results, figure, slice, values } = &self.builder;
        let (mut subject, lines) = (figure.subjects[0], slice.size(figure.series));
        if figure.kind == ChartKind::Lines {
            subject = figure.subjects[row / lines];
        }
        let spot = [(figure.x, column), (figure.y, row), (figure.series, row % lines)];
        let cell = slice.index(&slice.panel_spots()[panel], &spot);
        let data = results.cells[cell].as_ref()?;
        let (view, value) = match figure.kind {
            ChartKind::Heatmap | ChartKind::Lines => {
                return Some(Fact {
                    cell,
                    subject,
                    outcome: None,
                    estimate: subject.estimate(data),
                });
            }
            ChartKind::Bars | ChartKind::Grid => (View::Exactly, &values[outcome]),
            ChartKind::Distribution => (self.builder.view(), &values[column]),
        };
        let viewed =
            super::unviewed(&data.outputs[subject.position()], results.options.view).viewed(view);
        let estimate = viewed.chance(&viewed.outcome(value, view));
        Some(Fact { cell, subject, outcome: Some((view, value.clone())), estimate })
    }
}

struct Builder<'a> {
    results: &'a Results,
    figure: &'a Figure,
    slice: Slice<'a>,
    /// The values of an output that have been drawn.
    values: Vec<Value>,
}

impl Builder<'_> {
    fn quantity(&self, subject: Subject) -> chart::Measure {
        captions::quantity(&self.results.sweep, subject)
    }

    fn view(&self) -> View {
        let output = self.results.sweep.recorded(self.figure.subjects[0].position());
        if output.kind == Kind::Number { self.figure.view } else { View::Exactly }
    }

    fn plot(&mut self, footer: &mut Vec<String>) -> Plot {
        let (figure, slice, subject) = (self.figure, &self.slice, self.figure.subjects[0]);
        let position = subject.position();
        match figure.kind {
            ChartKind::Heatmap => {
                let panels =
                    slice.panels(|panel| slice.grid(panel, |cell| subject.estimate(cell).best()));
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
                self.values = self.values_of(position);
                let values = &self.values;
                let outcomes = Outcomes {
                    name: self.output_title(position),
                    labels: values.iter().map(captions::spoken).collect(),
                };
                let shares = |panel: &Spot| {
                    slice.grid(panel, |cell| {
                        self.chances(&cell.outputs[position], values, View::Exactly)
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
                let estimate =
                    subject.estimate(slice.cell(panel, &[(figure.x, x), (figure.series, series)])?);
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
        captions::output_title(&self.results.sweep, position)
    }

    fn distributions(&self, position: usize) -> Vec<&Distribution> {
        self.slice.cells().into_iter().flatten().map(|cell| &cell.outputs[position]).collect()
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

    fn distribution(&mut self, position: usize, footer: &mut Vec<String>) -> chart::Distribution {
        let (slice, series, values) = (&self.slice, self.figure.series, self.values_of(position));
        let is_number = self.results.sweep.recorded(position).kind == Kind::Number;
        let view = self.view();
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
        self.values = values[drawn.clone()].to_vec();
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
            x: axis_of(self.output_title(position), &self.values),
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
