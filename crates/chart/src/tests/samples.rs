//! Charts of every kind, made from ordinary and awkward data.

use oddsmith_model::{Estimate, Unit, View};

use crate::*;

const SENTENCE: &str = "Combat factor of the Élite légionnaires, after modifiers for terrain, \
                            flanks and the général's presence (Ångström's reading)";
const OUTCOMES: [&str; 5] =
    ["rome_initiative", "rome_insight", "tie", "enemy_insight", "enemy_initiative"];

/// What to make a chart of, whatever its kind.
#[derive(Clone)]
pub struct Sample {
    pub x: Axis,
    pub y: Axis,
    pub panels: usize,
    pub unit: Unit,
    /// Names the measure, the legend, the panels and the chart.
    pub text: &'static str,
    /// Makes a cell's value from a chance that varies smoothly across the cells.
    pub value: fn(f64) -> Option<f64>,
}

pub fn numbers(name: &str, values: impl IntoIterator<Item = impl Into<f64>>) -> Axis {
    let values = AxisValues::Numbers(values.into_iter().map(Into::into).collect(), Unit::Number);
    Axis { name: name.to_owned(), values }
}

pub fn categories(name: &str, stem: &str, count: usize) -> Axis {
    let labels = (1..=count).map(|index| format!("{stem} {index}")).collect();
    Axis { name: name.to_owned(), values: AxisValues::Categories(labels) }
}

pub fn ordinary() -> Sample {
    Sample {
        x: numbers("Attacker's factor", 1..=8),
        y: numbers("Defender's factor", 2..=5),
        panels: 1,
        unit: Unit::Chance,
        text: "Attacker wins",
        value: Some,
    }
}

pub fn hard_cases() -> Vec<(&'static str, Sample)> {
    let valued = |unit, value| Sample { unit, value, ..ordinary() };
    let sized = |x, y| Sample { x, y, ..ordinary() };
    let wordy = Sample {
        text: SENTENCE,
        ..sized(categories(SENTENCE, SENTENCE, 5), categories(SENTENCE, SENTENCE, 3))
    };
    let unbroken = "W".repeat(90);
    let broken = |v: f64| {
        [Some(v), None, Some(v), Some(f64::NAN), Some(v), Some(v), Some(f64::INFINITY)]
            [(v * 1e4) as usize % 7]
    };
    vec![
        ("ordinary", ordinary()),
        ("categories", sized(categories("Troops", "Blades", 6), categories("Foe", "Knights", 3))),
        ("wordy", wordy.clone()),
        ("wordy_panels", Sample { panels: 3, ..wordy }),
        (
            "unbroken",
            sized(categories(&unbroken, &unbroken, 30), categories(&unbroken, "騎兵 e\u{301}", 2)),
        ),
        ("thirty_series", sized(numbers("Dice", 1..=20), numbers("Target", 1..=30))),
        (
            "thirty_categories",
            sized(categories("Troops", "Blades", 4), categories("Foe", "Knights", 30)),
        ),
        ("four_panels", Sample { panels: 4, ..ordinary() }),
        ("many_panels", Sample { panels: 24, ..ordinary() }),
        ("one_cell", sized(numbers("Attacker's factor", [3]), numbers("Defender's factor", [2]))),
        ("one_series", sized(numbers("Total", 3..=18), categories("", "", 1))),
        (
            "uneven",
            sized(
                numbers("Points", [100.0, 0.5, 1.0, 2.0, 10.0, 50.0]),
                numbers("Share", [0.1, 0.1 + 0.2]),
            ),
        ),
        ("dense", sized(numbers("Total", -50..=140), numbers("Dice", 1..=3))),
        ("no_panels", Sample { panels: 0, ..ordinary() }),
        ("no_values", sized(numbers("Dice", 0..0), categories("Foe", "", 0))),
        (
            "odd_axes",
            sized(numbers("", [f64::NAN, 1e300, 0.0, 0.0, -1e300]), numbers("", [1e-9, 1e12])),
        ),
        ("flat", valued(Unit::Chance, |_| Some(0.5))),
        ("zero", valued(Unit::Number, |_| Some(0.0))),
        ("certain", valued(Unit::Chance, |_| Some(1.0))),
        ("empty", valued(Unit::Chance, |_| None)),
        ("patchy", valued(Unit::Chance, broken)),
        ("tiny", valued(Unit::Chance, |v| Some(v * 1e-9))),
        ("subnormal", valued(Unit::Number, |v| Some(v * 1e-320))),
        ("huge", valued(Unit::Number, |v| Some((v - 0.3) * 1e15))),
        ("extreme", valued(Unit::Number, |v| Some((v - 0.5) * 2.4e300))),
        ("nearly_flat", valued(Unit::Number, |v| Some(1e6 + v * 1e-4))),
    ]
}

fn labels(axis: &Axis) -> Vec<String> {
    match &axis.values {
        AxisValues::Numbers(numbers, _) => {
            numbers.iter().map(|n| format!("{n:.4?}").replace(".0000", "")).collect()
        }
        AxisValues::Categories(labels) => labels.clone(),
    }
}

/// The value at a column and a row of one panel.
type ValueAt<'a> = &'a dyn Fn(usize, usize) -> Option<f64>;

impl Sample {
    pub fn every_kind(&self) -> Vec<(&'static str, Chart)> {
        let plots = [
            ("heatmap", self.heatmap(false)),
            ("diverging", self.heatmap(true)),
            ("lines", self.lines()),
            ("stacked", self.stacked_bars()),
            ("exactly", self.distribution(View::Exactly)),
            ("at_least", self.distribution(View::AtLeast)),
            ("at_most", self.distribution(View::AtMost)),
            ("grid", self.bar_grid()),
            ("tornado", self.tornado()),
            ("difference", self.difference()),
            ("gauge", self.gauge()),
            ("margins", self.with_margins()),
            ("pairs", self.pairs()),
            ("choices", self.choice_map()),
        ];
        plots.map(|(kind, plot)| (kind, self.chart(plot))).into()
    }

    pub fn chart(&self, plot: Plot) -> Chart {
        Chart {
            basis: Vec::new(),
            title: self.text.to_owned(),
            subtitle: "Held fixed: terrain = open, general = false".to_owned(),
            footer: vec![
                "Simulated: 1,000,000 trials a cell, seed 42.".to_owned(),
                self.text.to_owned(),
            ],
            plot,
        }
    }

    pub fn heatmap(&self, diverging: bool) -> Plot {
        let middle = if diverging { (self.value)(0.5).unwrap_or(0.0) } else { 0.0 };
        let panels = self.panels(|cells| self.grid(|x, y| Some(cells(x, y)? - middle)));
        Plot::Heatmap(Heatmap {
            x: self.x.clone(),
            y: self.y.clone(),
            measure: self.measure(),
            colouring: if diverging { Colouring::Signed } else { Colouring::Rising },
            margins: [false; 2],
            panels,
        })
    }

    fn with_margins(&self) -> Plot {
        let Plot::Heatmap(plain) = self.heatmap(false) else { unreachable!() };
        Plot::Heatmap(Heatmap { colouring: Colouring::Around(0.5), margins: [true; 2], ..plain })
    }

    fn choice_map(&self) -> Plot {
        let best =
            |chance: f64| BestOption { option: (chance * 4.9) as usize, is_reached: chance < 0.7 };
        let panels = self.panels(|cells| self.grid(|x, y| cells(x, y).map(best)));
        Plot::ChoiceMap(ChoiceMap {
            x: self.x.clone(),
            y: self.y.clone(),
            options: self.outcomes(),
            panels,
        })
    }

    fn pairs(&self) -> Plot {
        let Plot::Gauge(Gauge { measure, rows, .. }) = self.gauge() else { unreachable!() };
        let pairs = rows.iter().zip(rows.iter().rev()).map(|(a, b)| (a.0.clone(), [a.1, b.1]));
        let names = [self.text.to_owned(), "After".to_owned()];
        Plot::Pairs(PairedBars { measure, names, baseline: 0.0, rows: pairs.collect() })
    }

    pub fn lines(&self) -> Plot {
        let panels = self.panels(|cells| self.series(|x, y| cells(x, y).map(estimate)));
        Plot::Lines(Lines {
            x: self.x.clone(),
            measure: self.measure(),
            legend_title: self.y.name.clone(),
            panels,
        })
    }

    pub fn distribution(&self, view: View) -> Plot {
        let chance = |v: f64| if view == View::Exactly { v * (1.0 - v).abs() } else { v };
        let panels = self
            .panels(|cells| self.series(|x, y| Some(Estimate::solved(cells(x, y).map(chance)))));
        Plot::Distribution(DistributionCurves {
            x: self.x.clone(),
            view,
            legend_title: self.y.name.clone(),
            panels,
        })
    }

    pub fn stacked_bars(&self) -> Plot {
        let panels = self.panels(|cells| self.rows(|x, _| vec![cells(x, 0).map(shares)]));
        let (y, outcomes) = (self.x.clone(), self.outcomes());
        Plot::StackedBars(StackedBars { x: None, y, outcomes, panels })
    }

    fn bar_grid(&self) -> Plot {
        let panels = self.panels(|cells| self.grid(|x, y| cells(x, y).map(shares)));
        let (x, y) = (Some(self.x.clone()), self.y.clone());
        Plot::StackedBars(StackedBars { x, y, outcomes: self.outcomes(), panels })
    }

    fn tornado(&self) -> Plot {
        let cells = self.cells(0);
        let end = |caption: &str, value: Option<f64>| {
            Some(SwingEnd { caption: caption.to_owned(), value: Estimate::solved(Some(value?)) })
        };
        let swing = |x, label| Swing {
            label,
            low: end("2", cells(x, 3)),
            high: end(self.text, cells(x, 0)),
        };
        let baseline = (self.value)(0.5).unwrap_or(f64::NAN);
        Plot::Tornado(Tornado { measure: self.measure(), baseline, rows: self.rows(swing) })
    }

    fn difference(&self) -> Plot {
        let (cells, middle) = (self.cells(0), (self.value)(0.5).unwrap_or(0.0));
        let rows = self.rows(|x, label| {
            let change = cells(x, 1).map(|value| value - middle);
            let interval = change.map(|d| (d - middle / 9.0, d + middle / 9.0));
            (label, Estimate::simulated(change, interval))
        });
        Plot::Difference(DifferenceBars { measure: self.measure(), rows })
    }

    fn gauge(&self) -> Plot {
        let value = |x: usize| (self.value)(1.0 / (x as f64 + 1.5));
        let rows = self.rows(|x, label| (label, value(x).map(estimate).unwrap_or_default()));
        Plot::Gauge(Gauge { measure: self.measure(), aim: value(3).zip(value(1)), rows })
    }

    fn measure(&self) -> Quantity {
        Quantity { name: self.text.to_owned(), unit: self.unit }
    }

    fn outcomes(&self) -> Outcomes {
        Outcomes { name: self.text.to_owned(), labels: OUTCOMES.map(str::to_owned).into() }
    }

    fn cells(&self, panel: usize) -> impl Fn(usize, usize) -> Option<f64> {
        let (columns, rows) = (labels(&self.x).len() as f64, labels(&self.y).len() as f64);
        move |x, y| {
            let lead = 6.0 * x as f64 / columns - 3.0 * y as f64 / rows - 1.6 + panel as f64 / 20.0;
            (self.value)(1.0 / (1.0 + (-lead).exp()))
        }
    }

    fn panels<T>(&self, data: impl Fn(ValueAt) -> T) -> Vec<Panel<T>> {
        let panel = |index: usize| {
            let title =
                if self.panels > 1 { format!("{} = {index}", self.text) } else { String::new() };
            Panel { title, data: data(&self.cells(index)) }
        };
        (0..self.panels).map(panel).collect()
    }

    fn rows<T>(&self, row: impl Fn(usize, String) -> T) -> Vec<T> {
        labels(&self.x).into_iter().enumerate().map(|(x, label)| row(x, label)).collect()
    }

    fn grid<T>(&self, cell: impl Fn(usize, usize) -> T) -> Cells<T> {
        (0..labels(&self.y).len()).map(|y| self.rows(|x, _| cell(x, y))).collect()
    }

    fn series(&self, cell: impl Fn(usize, usize) -> Option<Estimate>) -> Vec<Series> {
        let named = labels(&self.y).into_iter().zip(self.grid(cell));
        named.map(|(name, values)| Series { name, values }).collect()
    }
}

fn estimate(value: f64) -> Estimate {
    Estimate::simulated(Some(value), Some((value * 0.94, value * 1.04))).with_exact(Some(value))
}

/// The chances of four to no successes in four tries.
fn shares(chance: f64) -> Shares {
    let ways = [1.0, 4.0, 6.0, 4.0, 1.0].into_iter().zip(0..);
    ways.map(|(ways, misses)| ways * chance.powi(4 - misses) * (1.0 - chance).powi(misses))
        .collect()
}
