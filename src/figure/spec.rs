//! What one chart is to show.

use crate::base::{Error, Result};
use crate::rule::Kind;
use crate::stats::{Estimate, View};
use crate::sweep::{CellData, Sweep};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ChartKind {
    /// A measure by two parameters
    Heatmap,
    /// A measure along a parameter
    Lines,
    /// An output's values as a stacked bar for each value of a parameter
    Bars,
    /// A small stacked bar for each pair of two parameters' values
    Grid,
    /// The chance of each value of an output
    Distribution,
}

impl ChartKind {
    /// Whether it shows one number for each cell, rather than an output's values.
    pub fn shows_numbers(self) -> bool {
        matches!(self, Self::Heatmap | Self::Lines)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// By its position in the sweep.
    Measure(usize),
    /// By its position among the recorded outputs. As one number it is its mean, or its chance of being true.
    Output(usize),
}

impl Subject {
    /// What a sweep has one number for in each cell: its measures, or else the outputs that are no labels.
    pub fn all_of(sweep: &Sweep) -> Vec<Self> {
        if !sweep.measures.is_empty() {
            return (0..sweep.measures.len()).map(Self::Measure).collect();
        }
        let is_numeric =
            |position: &usize| !matches!(sweep.recorded(*position).kind, Kind::Label(_));
        (0..sweep.outputs().len()).filter(is_numeric).map(Self::Output).collect()
    }

    pub fn position(self) -> usize {
        let (Self::Measure(position) | Self::Output(position)) = self;
        position
    }

    pub fn name(self, sweep: &Sweep) -> &str {
        match self {
            Self::Measure(position) => &sweep.measures[position].name,
            Self::Output(position) => sweep.recorded(position).name.text(),
        }
    }

    /// As the measure language writes it.
    pub fn formula(self, sweep: &Sweep) -> String {
        match self {
            Self::Measure(position) => sweep.measures[position].span.one_line(),
            Self::Output(_) if self.is_chance(sweep) => format!("chance({})", self.name(sweep)),
            Self::Output(_) => format!("mean({})", self.name(sweep)),
        }
    }

    pub fn is_chance(self, sweep: &Sweep) -> bool {
        match self {
            Self::Measure(position) => sweep.measures[position].is_chance(),
            Self::Output(position) => sweep.recorded(position).kind != Kind::Number,
        }
    }

    pub fn estimate(self, cell: &CellData) -> Estimate {
        match self {
            Self::Measure(position) => cell.measures[position],
            Self::Output(position) => {
                let distribution = &cell.outputs[position];
                // A truth's outcomes are `false` and then `true`.
                let chance_of_true = || distribution.chance(&distribution.outcomes[1]);
                distribution.summary.as_ref().map_or_else(chance_of_true, |summary| summary.mean)
            }
        }
    }
}

/// Parameters are given by their position among the sweep's dimensions.
#[derive(Debug, Clone)]
pub struct Figure {
    pub kind: ChartKind,
    /// Only lines can have several, as their series.
    pub subjects: Vec<Subject>,
    pub x: Option<usize>,
    pub y: Option<usize>,
    pub series: Option<usize>,
    pub panels: Vec<usize>,
    /// Dimensions that are not shown, each with the position of the value at which it is held.
    pub held: Vec<(usize, usize)>,
    pub view: View,
    pub title: Option<String>,
    /// Of its files.
    pub name: Option<String>,
}

impl Figure {
    pub fn new(kind: ChartKind, subject: Subject) -> Self {
        let (panels, held) = (Vec::new(), Vec::new());
        Self {
            kind,
            subjects: vec![subject],
            x: None,
            y: None,
            series: None,
            panels,
            held,
            view: View::Exactly,
            title: None,
            name: None,
        }
    }

    pub fn shown(&self) -> impl Iterator<Item = usize> {
        [self.x, self.y, self.series].into_iter().flatten().chain(self.panels.iter().copied())
    }

    /// Refuses a chart that cannot be drawn from this sweep, before any dice are rolled.
    pub fn check(&self, sweep: &Sweep) -> Result<()> {
        let (x, y, series) = (self.x.is_some(), self.y.is_some(), self.series.is_some());
        let (fits, takes) = match self.kind {
            ChartKind::Heatmap | ChartKind::Grid => (x && y && !series, "`x` and `y`"),
            ChartKind::Lines => (
                x && !y && !(series && self.subjects.len() > 1),
                "`x`, and either `series` or several measures",
            ),
            ChartKind::Bars => (!x && !series, "`y`"),
            ChartKind::Distribution => (!x && !y, "`series`"),
        };
        if !fits || (self.subjects.len() > 1 && self.kind != ChartKind::Lines) {
            return Err(Error::input("this chart's axes do not fit its kind")
                .help(format!("besides `panels` and `at`, it takes {takes}")));
        }
        let used: Vec<usize> =
            self.shown().chain(self.held.iter().map(|(dimension, _)| *dimension)).collect();
        if let Some((_, twice)) =
            used.iter().enumerate().find(|(index, dimension)| used[..*index].contains(dimension))
        {
            return Err(Error::input(format!(
                "this chart uses `{}` twice",
                sweep.grid.dimensions[*twice].name
            ))
            .help("give each parameter one job"));
        }
        let wants_number = self.kind.shows_numbers();
        for subject in &self.subjects {
            match *subject {
                Subject::Measure(_) if !wants_number => {
                    return Err(Error::input(
                        "this kind of chart shows an output's values, not a measure",
                    )
                    .help("write `output = \"name\"`"));
                }
                Subject::Output(position)
                    if wants_number && matches!(sweep.recorded(position).kind, Kind::Label(_)) =>
                {
                    return Err(Error::input(format!("`{}` is a label, and this kind of chart shows a number", sweep.recorded(position).name.text()))
                        .help("give it a `measure` such as a `chance(...)`, or use the kind `bars` or `grid`"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}
