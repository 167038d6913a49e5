//! Fills a chart with a sweep's results.

use std::borrow::Cow;

use oddsmith_chart::{self as chart, Address, Chart, Outcomes, Plot, Quantity, Series};
use oddsmith_model::{
    ChartKind, ChartSpec, Distribution, Estimate, Kind, Subject, SweepResults, Unit, Value, View,
    words,
};

use super::alike;
use super::footer::footer;
use crate::document::Figure;
use crate::slice::Slice;
use crate::sweep::curves::{chances, on_tails, without_tails};
use crate::sweep::distributions::{values_of, view_of};
use crate::{captions, hints};

/// Without a title from the spec or from `title`, the chart is called after what it shows.
pub fn figure<'a>(results: &'a SweepResults, spec: &ChartSpec, title: Option<&str>) -> Figure<'a> {
    let design = &results.design;
    let slice = Slice::new(&design.grid, spec.clone());
    let [mut footer, basis] = footer(results, &slice);
    let mut filler =
        Filler { results, slice, subject: spec.subjects[0], values: Vec::new(), rows: Vec::new() };
    let mut plot = match spec.kind {
        ChartKind::Heatmap => filler.heatmap(),
        ChartKind::Lines => filler.lines(),
        ChartKind::Bars | ChartKind::Grid => filler.stacked_bars(),
        _ => filler.distribution(&mut footer),
    };
    if let Plot::Lines(chart::Lines { panels, legend_title, .. })
    | Plot::Distribution(chart::DistributionCurves { panels, legend_title, .. }) = &mut plot
    {
        let (rows, remark) = alike::merge(panels, legend_title);
        footer.splice(0..0, remark);
        filler.rows = rows;
    }
    let title = spec.title.as_deref().or(title).map_or_else(|| filler.title(), str::to_owned);
    let chart = Chart { title, subtitle: filler.slice.subtitle(), footer, basis, plot };
    let hint = Box::new(move |_: &Chart, address| filler.hint(address));
    Figure { name: name(design, spec), chart, hint }
}

pub fn name(design: &oddsmith_model::Design, spec: &ChartSpec) -> String {
    let usual_name = || format!("{}-{}", spec.subjects[0].name(design), words::keyword(&spec.kind));
    spec.name.clone().unwrap_or_else(usual_name)
}

struct Filler<'a> {
    results: &'a SweepResults,
    slice: Slice<'a>,
    /// The first of the spec's subjects. Only lines can have more.
    subject: Subject,
    /// The values of an output that have been drawn.
    values: Vec<Value>,
    /// The row of each series that is drawn, if the plot has series.
    rows: Vec<usize>,
}

impl Filler<'_> {
    fn hint(&self, Address { panel, row, column, outcome }: Address) -> Option<String> {
        let (design, spec, rows) = (&self.results.design, &self.slice.spec, self.slice.row_count());
        let row = self.rows.get(row).copied().unwrap_or(row);
        let (subject, cell) =
            (spec.subjects[row / rows], self.slice.index(panel, row % rows, column));
        let (view, value) = match spec.kind {
            ChartKind::Bars | ChartKind::Grid => (View::Exactly, &self.values[outcome]),
            ChartKind::Distribution => (self.view(), &self.values[column]),
            _ => {
                return Some(hints::of_subject(
                    design,
                    cell,
                    subject,
                    &self.estimate(subject, cell)?,
                ));
            }
        };
        let recorded = self.recorded(cell)?;
        let viewed = recorded.viewed(view);
        let estimate = viewed.chance(&viewed.outcome(value, view));
        Some(hints::of_outcome(design, cell, (view, value), &estimate))
    }

    fn title(&self) -> String {
        let ChartSpec { kind, subjects, .. } = &self.slice.spec;
        if !kind.shows_numbers() {
            return self.output_title();
        }
        subjects.iter().map(|subject| self.quantity(*subject).name).collect::<Vec<_>>().join("; ")
    }

    fn quantity(&self, subject: Subject) -> Quantity {
        captions::quantity(&self.results.design, subject)
    }

    fn estimate(&self, subject: Subject, cell: usize) -> Option<Estimate> {
        self.results.cells.get(cell).map(|cell| subject.estimate(&cell))
    }

    fn heatmap(&self) -> Plot {
        let value = |cell| self.estimate(self.subject, cell)?.best();
        Plot::Heatmap(self.slice.heatmap(self.quantity(self.subject), value))
    }

    fn lines(&self) -> Plot {
        let (slice, subjects) = (&self.slice, &self.slice.spec.subjects);
        let rows = |panel, subject| slice.cells(panel, |cell| self.estimate(subject, cell));
        if let [subject] = subjects[..] {
            let series = |panel| slice.series(rows(panel, subject));
            return Plot::Lines(slice.lines(self.quantity(subject), series));
        }
        let are_chances =
            subjects.iter().all(|subject| self.quantity(*subject).unit == Unit::Chance);
        let (name, unit) = if are_chances { ("Chance", Unit::Chance) } else { ("", Unit::Number) };
        let line = |panel, subject| Series {
            name: self.quantity(subject).name,
            values: rows(panel, subject).concat(),
        };
        let series = |panel| subjects.iter().map(|subject| line(panel, *subject)).collect();
        Plot::Lines(slice.lines(Quantity { name: name.into(), unit }, series))
    }

    fn output_title(&self) -> String {
        captions::output_title(&self.results.design, self.subject.position())
    }

    fn kind(&self) -> &Kind {
        &self.results.design.output(self.subject.position()).kind
    }

    fn view(&self) -> View {
        view_of(self.kind(), self.slice.spec.view)
    }

    /// The output's distribution in a cell, unless that was skipped.
    fn recorded(&self, cell: usize) -> Option<Cow<'_, Distribution>> {
        self.results.distribution(cell, self.subject.position())
    }

    fn distributions(&self) -> impl Iterator<Item = Cow<'_, Distribution>> {
        self.slice.indices().filter_map(|cell| self.recorded(cell))
    }

    fn stacked_bars(&mut self) -> Plot {
        self.values = values_of(self.kind(), self.distributions());
        let (slice, labels) = (&self.slice, captions::all_spoken(&self.values));
        let shares = |cell| chances(&*self.recorded(cell)?, &self.values, View::Exactly);
        Plot::StackedBars(chart::StackedBars {
            x: slice.spec.x.map(|x| slice.axis(Some(x))),
            y: slice.axis(slice.spec.y),
            outcomes: Outcomes { name: self.output_title(), labels },
            panels: slice.panels(|panel| slice.cells(panel, shares)),
        })
    }

    fn distribution(&mut self, footer: &mut Vec<String>) -> Plot {
        let values = values_of(self.kind(), self.distributions());
        self.values = without_tails(&values, || self.distributions()).to_vec();
        let unlisted = self
            .distributions()
            .filter(|it| it.trials.is_none())
            .filter_map(|it| Some(it.cut_off_tail()?.chance));
        if let Some(most) = unlisted.reduce(f64::max) {
            let share = crate::numbers::PER_CENT.rounded_up(most);
            footer.push(format!("There are too many values to show: up to {share} of a distribution lies beyond its curve."));
        } else if self.values.len() < values.len() {
            footer.push(on_tails("axis") + ".");
        }
        let (slice, view) = (&self.slice, self.view());
        let curve = |cell| {
            let found = self.recorded(cell).and_then(|found| chances(&found, &self.values, view));
            found.into_iter().flatten().map(|chance| Some(Estimate::solved(Some(chance)))).collect()
        };
        Plot::Distribution(chart::DistributionCurves {
            x: captions::axis_of(self.output_title(), &self.values, Unit::Number),
            view,
            legend_title: slice.axis(slice.spec.series).name,
            panels: slice.panels(|panel| slice.series(slice.cells(panel, curve).concat())),
        })
    }
}
