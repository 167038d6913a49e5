//! What a chart shows, as plain data.
//!
//! Chances are fractions from 0 to 1 and are drawn in per cent. A value is missing when it is
//! `None`, NaN or infinite (beyond 1e300), or lies past the end of a list that is shorter than its
//! axis. Names and titles may be empty, and then take no room.

/// One picture: a plot between its titles and its footer.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub title: String,
    /// A quieter line under the title, such as the values held fixed.
    pub subtitle: String,
    /// Small print, such as method, trials and seed. Each entry starts a line and is wrapped.
    pub footer: Vec<String>,
    pub plot: Plot,
}

/// The kinds of plot.
#[derive(Clone, Debug, PartialEq)]
pub enum Plot {
    Heatmap(Heatmap),
    Lines(Lines),
    StackedBars(StackedBars),
    Distribution(Distribution),
    BarGrid(BarGrid),
    Tornado(Tornado),
    Difference(Difference),
    Gauge(Gauge),
}

/// One of a plot's side-by-side parts, which share scales, colours and legend. A plain plot has
/// one panel with an empty title.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel<T> {
    pub title: String,
    pub data: T,
}

/// The quantity that a plot measures.
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub name: String,
    pub unit: Unit,
}

/// How a measure's values are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// 0.25 is written "25%", or "+25 pp" (percentage points) where it is a difference.
    Chance,
    Number,
}

/// The values that a parameter or an output takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// A word or a whole sentence.
    pub name: String,
    pub values: AxisValues,
}

/// An axis's values, in the order that the plot's data follow.
#[derive(Clone, Debug, PartialEq)]
pub enum AxisValues {
    /// [`Lines`] and [`Distribution`] place these to scale, whatever their order. The other plots
    /// give each an equal slot, in the order given.
    Numbers(Vec<f64>),
    Categories(Vec<String>),
}

/// The two ends of an estimate's interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// Cells indexed `[y][x]`. The first row is drawn at the top, as in a printed table.
pub type Grid<T> = Vec<Vec<T>>;

/// One measure by two parameters, as coloured cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Heatmap {
    pub x: Axis,
    pub y: Axis,
    pub measure: Measure,
    /// Whether the values are differences, to be signed and coloured outwards from 0.
    pub diverging: bool,
    pub panels: Vec<Panel<Grid<Option<f64>>>>,
}

/// One measure along a parameter: lines over numbers, dots with whiskers over categories.
#[derive(Clone, Debug, PartialEq)]
pub struct Lines {
    pub x: Axis,
    pub measure: Measure,
    /// What the series' names are values of.
    pub legend_title: String,
    pub panels: Vec<Panel<Vec<Series<Point>>>>,
}

/// A named run of values, one for each value of the x axis. Series of the same name have the same
/// colour in every panel. The legend leaves out a series with no name.
#[derive(Clone, Debug, PartialEq)]
pub struct Series<T> {
    pub name: String,
    pub values: Vec<Option<T>>,
}

/// One point of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub estimate: f64,
    pub interval: Option<Interval>,
    /// The exact value, marked with a ring as a check on a simulated estimate.
    pub exact: Option<f64>,
}

/// The outcomes that a stacked bar is divided into.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcomes {
    /// The legend's title.
    pub name: String,
    /// From left to right. Colours run from blue through pale to red, to suit an ordered scale,
    /// or from pale to dark if all are numbers.
    pub labels: Vec<String>,
}

/// The chance of each of the [`Outcomes`], in their order. What they lack of 1 is left blank.
pub type Shares = Vec<f64>;

/// A horizontal stacked bar for each value of a parameter, from the top down.
#[derive(Clone, Debug, PartialEq)]
pub struct StackedBars {
    /// For a lone bar, give one empty category.
    pub y: Axis,
    pub outcomes: Outcomes,
    pub panels: Vec<Panel<Vec<Option<Shares>>>>,
}

/// A small stacked bar for each pair of two parameters' values.
#[derive(Clone, Debug, PartialEq)]
pub struct BarGrid {
    pub x: Axis,
    pub y: Axis,
    pub outcomes: Outcomes,
    pub panels: Vec<Panel<Grid<Option<Shares>>>>,
}

/// The chance of each value of an output.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    /// Every value that any series takes.
    pub x: Axis,
    pub view: View,
    /// What the series' names are values of.
    pub legend_title: String,
    /// Chances, already accumulated as `view` says. An impossible value is `Some(0.0)`.
    pub panels: Vec<Panel<Vec<Series<f64>>>>,
}

/// What the chance drawn at a value is the chance of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Exactly,
    AtLeast,
    AtMost,
}

/// How far a measure moves from its baseline as each parameter is lowered and raised.
#[derive(Clone, Debug, PartialEq)]
pub struct Tornado {
    pub measure: Measure,
    pub panels: Vec<Panel<Swings>>,
}

/// One panel of a [`Tornado`].
#[derive(Clone, Debug, PartialEq)]
pub struct Swings {
    pub baseline: f64,
    /// Drawn from the top down in the order given, so put the widest first.
    pub rows: Vec<Swing>,
}

/// One parameter's effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Swing {
    pub label: String,
    /// With the parameter lowered, whichever way that moves the measure.
    pub low: Option<SwingEnd>,
    /// With the parameter raised.
    pub high: Option<SwingEnd>,
}

/// The measure at one setting of a parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct SwingEnd {
    /// The setting, such as "2" or "off".
    pub caption: String,
    /// The measure itself, not its distance from the baseline.
    pub value: f64,
}

/// Signed changes in a measure, as bars outwards from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub measure: Measure,
    /// Rows are drawn from the top down in the order given.
    pub panels: Vec<Panel<Vec<Change>>>,
}

/// One row of a [`Difference`].
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub label: String,
    pub difference: Option<f64>,
    pub interval: Option<Interval>,
}

/// A measure in several cells, against what it should be.
#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    pub measure: Measure,
    /// Its ends may be equal, or one infinite.
    pub aim: Option<Interval>,
    /// Each cell's label and value, from the top down.
    pub rows: Vec<(String, Option<Point>)>,
}

/// Where one value stands in a plot's data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Address {
    pub panel: usize,
    /// The row, or the series.
    pub row: usize,
    /// The place along the x axis.
    pub column: usize,
    /// Of a stacked bar.
    pub outcome: usize,
}
