//! What a chart shows, as plain data.
//!
//! Chances are fractions from 0 to 1 and are drawn in per cent. A value is missing when it is
//! `None`, NaN or infinite (beyond 1e300), or lies past the end of a list that is shorter than its
//! axis. Names and titles may be empty, and then take no room.

use oddsmith_model::{Estimate, Unit, View};

/// One picture: a plot between its titles and its footer.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub title: String,
    /// A quieter line under the title, such as the values held fixed.
    pub subtitle: String,
    /// Small print, such as method, trials and seed. Each entry starts a line and is wrapped.
    pub footer: Vec<String>,
    /// Smaller print still, which a page folds away: formulas, readings and assumptions.
    pub basis: Vec<String>,
    pub plot: Plot,
}

/// The kinds of plot.
#[derive(Clone, Debug, PartialEq)]
pub enum Plot {
    Heatmap(Heatmap),
    Lines(Lines),
    StackedBars(StackedBars),
    Distribution(DistributionCurves),
    Tornado(Tornado),
    Difference(DifferenceBars),
    Gauge(Gauge),
    Pairs(PairedBars),
    ChoiceMap(ChoiceMap),
}

/// One of a plot's side-by-side parts, which share scales, colours and legend. A plain plot has
/// one panel with an empty title.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel<T> {
    pub title: String,
    pub data: T,
}

impl<T> Panel<T> {
    /// The panels of a plain plot.
    pub fn lone(data: T) -> Vec<Self> {
        vec![Self { title: String::new(), data }]
    }
}

/// The quantity that a plot measures.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub name: String,
    pub unit: Unit,
}

/// The values that a parameter or an output takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// It may be one word or a whole sentence.
    pub name: String,
    pub values: AxisValues,
}

/// An axis's values, in the order that the plot's data follow.
#[derive(Clone, Debug, PartialEq)]
pub enum AxisValues {
    /// [`Lines`] and [`DistributionCurves`] place these to scale, whatever their order. The other
    /// plots give each an equal slot, in the order given.
    Numbers(Vec<f64>, Unit),
    Categories(Vec<String>),
}

/// Cells indexed `[y][x]`. The first row is drawn at the top, as in a printed table.
pub type Cells<T> = Vec<Vec<T>>;

/// One measure by two parameters, as coloured cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Heatmap {
    pub x: Axis,
    pub y: Axis,
    pub measure: Quantity,
    pub colouring: Colouring,
    /// Whether the last column, and the last row, sum up the others and are set apart.
    pub margins: [bool; 2],
    pub panels: Vec<Panel<Cells<Option<f64>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colouring {
    /// From pale to dark.
    Rising,
    /// The values are differences, to be signed and coloured outwards from 0.
    Signed,
    /// Outwards from this value.
    Around(f64),
}

/// One measure along a parameter: lines over numbers, dots with whiskers over categories.
#[derive(Clone, Debug, PartialEq)]
pub struct Lines {
    pub x: Axis,
    pub measure: Quantity,
    /// The parameter whose values name the series.
    pub legend_title: String,
    /// An estimate is drawn at its value, or else at its exact value. If it has an interval too,
    /// a ring marks the exact value, as a check on the simulation.
    pub panels: Vec<Panel<Vec<Series>>>,
}

/// A named run of values, one for each value of the x axis. Series of the same name have the same
/// colour in every panel. The legend leaves out a series with no name.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    pub values: Vec<Option<Estimate>>,
}

/// The outcomes that a stacked bar is divided into.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcomes {
    /// The legend's title.
    pub name: String,
    /// They are drawn from left to right. Colours run from blue through pale to red, to suit an
    /// ordered scale, or from pale to dark if all are numbers.
    pub labels: Vec<String>,
}

/// The chance of each of the [`Outcomes`], in their order. If they add up to less than 1, the
/// rest of the bar is left blank.
pub type Shares = Vec<f64>;

/// A horizontal stacked bar for each value of a parameter, or a small one for each pair of two
/// parameters' values.
#[derive(Clone, Debug, PartialEq)]
pub struct StackedBars {
    /// Without it there is one column of bars, over a scale of chances.
    pub x: Option<Axis>,
    /// For a lone bar, give one empty category.
    pub y: Axis,
    pub outcomes: Outcomes,
    pub panels: Vec<Panel<Cells<Option<Shares>>>>,
}

/// The best option of a choice, by two variables.
#[derive(Clone, Debug, PartialEq)]
pub struct ChoiceMap {
    pub x: Axis,
    /// For a single strip, give one empty category.
    pub y: Axis,
    pub options: Outcomes,
    pub panels: Vec<Panel<Cells<Option<BestOption>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BestOption {
    /// Its place among the options' labels.
    pub option: usize,
    /// Whether best play ever gets to this situation.
    pub is_reached: bool,
}

/// The chance of each value of an output.
#[derive(Clone, Debug, PartialEq)]
pub struct DistributionCurves {
    /// Every value that any series takes.
    pub x: Axis,
    pub view: View,
    /// The parameter whose values name the series.
    pub legend_title: String,
    /// Chances, already accumulated as `view` says. An impossible value has the chance 0.
    pub panels: Vec<Panel<Vec<Series>>>,
}

/// How far a measure moves from its baseline as each parameter is lowered and raised.
#[derive(Clone, Debug, PartialEq)]
pub struct Tornado {
    pub measure: Quantity,
    pub baseline: f64,
    /// Drawn from the top down in the order given, so put the widest first.
    pub rows: Vec<Swing>,
}

/// One parameter's effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Swing {
    pub label: String,
    /// The result of lowering the parameter, whichever way that moves the measure.
    pub low: Option<SwingEnd>,
    /// The result of raising the parameter.
    pub high: Option<SwingEnd>,
}

/// The measure at one setting of a parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct SwingEnd {
    /// The setting, such as "2" or "off".
    pub caption: String,
    /// The measure itself, not its distance from the baseline.
    pub value: Estimate,
}

/// Signed changes in a measure, as bars outwards from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct DifferenceBars {
    pub measure: Quantity,
    /// Each bar's label and change, from the top down.
    pub rows: Vec<(String, Estimate)>,
}

/// Two values for each label, as bars from a baseline.
#[derive(Clone, Debug, PartialEq)]
pub struct PairedBars {
    pub measure: Quantity,
    /// The first is drawn in grey, as what the second is held against.
    pub names: [String; 2],
    pub baseline: f64,
    /// From the top down.
    pub rows: Vec<(String, [Estimate; 2])>,
}

/// A measure in several cells, against what it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    pub measure: Quantity,
    /// The lowest and highest values on target. They may be equal, or one may be infinite.
    pub aim: Option<(f64, f64)>,
    /// Each cell's label and value, from the top down.
    pub rows: Vec<(String, Estimate)>,
}

/// Where one value stands in a plot's data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Address {
    pub panel: usize,
    /// The row, or the series.
    pub row: usize,
    /// The place along the x axis.
    pub column: usize,
    /// Which segment of a stacked bar it is.
    pub outcome: usize,
}
