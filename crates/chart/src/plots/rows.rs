//! Labelled rows across a scale, and bars on them that leave a baseline, with a note at each tip.

use crate::canvas::colour::{Colour, GRID, INK, PAPER};
use crate::canvas::drawing::{Align, Drawing};
use crate::canvas::geometry::Rect;
use crate::canvas::text::{FOOTER, LABEL, TICK};
use crate::model::{Address, Panel};
use crate::parts::axis::{grid_across, steps_across};
use crate::parts::number::Notation;
use crate::parts::panels::{self, DrawnPlot, say_no_data};
use crate::parts::scale::Scale;
use crate::parts::slots::{SlotAxis, centre};

const NOTE_GAP: f64 = 6.0;
const THICKNESS: f64 = 18.0;
/// The distance between two bars of one row that point the same way.
const LANE: f64 = 16.0;

pub struct RowFrame {
    pub area: Rect,
    labels: SlotAxis,
    scale: Scale,
    pitch: f64,
}

/// Its values are drawable.
pub struct Bar {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
    pub colour: Colour,
    pub note: String,
}

impl Bar {
    /// The lowest and highest values that it marks.
    fn reach(&self) -> [f64; 2] {
        let Self { value, interval, .. } = *self;
        interval.map_or([value; 2], |(low, high)| [low.min(value), high.max(value)])
    }
}

/// When the two bars of a row lie one above the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Lanes {
    Always,
    IfOnOneSide,
}

/// Each row has up to two bars. The caption stands above the baseline.
pub fn bars(
    labels: SlotAxis,
    rows: &[Vec<Bar>],
    lanes: Lanes,
    baseline: Option<f64>,
    caption: Option<String>,
    notation: Notation,
) -> DrawnPlot {
    let values: Vec<_> = rows.iter().flatten().flat_map(Bar::reach).chain(baseline).collect();
    let paired = rows.iter().any(|bars| bars.len() > 1);
    let least_pitch = if paired { 2.0 * LANE + 10.0 } else { THICKNESS + 10.0 };
    let frame = RowFrame::new(labels, Scale::covering(&values, notation), 560.0, least_pitch);
    let (mut drawing, mut plotted) = (frame.grid(), Drawing::default());
    // Without lines between rows, it is unclear which bars make a pair.
    if paired {
        for y in (0..=rows.len()).map(|row| row as f64 * frame.pitch) {
            drawing.rule((0.0, y), (frame.area.right, y), GRID);
        }
    }
    if let Some(baseline) = baseline {
        for (row, bars) in rows.iter().enumerate() {
            plotted.place(frame.row(bars, baseline, lanes), (0.0, frame.y(row)));
            plotted.targets.push(frame.target(row));
        }
        let x = frame.x(baseline);
        plotted.rule((x, -2.0), (x, frame.area.bottom), INK);
        if let Some(caption) = caption {
            drawing.text(caption, (x, -12.0), Align::Middle, TICK);
        }
    } else {
        say_no_data(&mut plotted, frame.area);
    }
    // Notes may stick out of the plotting area, and the labels make way for them.
    let labels_end = (plotted.bounds().left - 4.0).min(0.0);
    drawing.place(plotted, (0.0, 0.0));
    drawing.place(frame.labels(), (labels_end, 0.0));
    DrawnPlot { panels: Panel::lone(drawing), area: frame.area, ..DrawnPlot::default() }
}

impl RowFrame {
    pub fn new(labels: SlotAxis, scale: Scale, width: f64, least_pitch: f64) -> Self {
        let pitch = labels.row_height(least_pitch);
        let area = panels::area(width, pitch * labels.count() as f64);
        Self { area, labels, scale: scale.rounded(steps_across(width)), pitch }
    }

    pub fn x(&self, value: f64) -> f64 {
        self.scale.fraction(value) * self.area.right
    }

    pub fn y(&self, row: usize) -> f64 {
        centre(row, self.pitch)
    }

    pub fn grid(&self) -> Drawing {
        grid_across(self.scale, self.area.right, self.area.bottom)
    }

    pub fn labels(&self) -> Drawing {
        self.labels.beside(self.pitch)
    }

    /// A pointer finds a row's value anywhere along it.
    pub fn target(&self, row: usize) -> (Rect, Address) {
        let band = Rect::around((self.area.centre().0, self.y(row)), self.area.right, self.pitch);
        (band, Address { row, ..Address::default() })
    }

    /// One row, centred vertically on the origin.
    fn row(&self, bars: &[Bar], baseline: f64, lanes: Lanes) -> Drawing {
        let mut drawing = Drawing::default();
        let start = self.x(baseline);
        if bars.is_empty() {
            drawing.text("no data", (start + NOTE_GAP, 0.0), Align::Start, FOOTER);
        }
        let leftwards = match lanes {
            Lanes::Always => [0, 1].map(|it| bars.get(it).is_some_and(|bar| bar.value < baseline)),
            Lanes::IfOnOneSide => notes_leftwards(bars, baseline),
        };
        let in_lanes = bars.len() > 1 && (lanes == Lanes::Always || leftwards[0] == leftwards[1]);
        for (index, bar) in bars.iter().enumerate() {
            let (y, thickness) =
                if in_lanes { ((index as f64 - 0.5) * LANE, LANE - 2.0) } else { (0.0, THICKNESS) };
            let shaft = Rect::between((start, y), (self.x(bar.value), y));
            drawing.rect(shaft.grown(0.0, thickness / 2.0), bar.colour);
            if let Some((low, high)) = bar.interval {
                let ends = [low, high].map(|value| self.x(value));
                drawing.rule((ends[0], y), (ends[1], y), INK);
                for x in ends {
                    drawing.rule((x, y - 4.0), (x, y + 4.0), INK);
                }
            }
            let [low, high] = bar.reach().map(|value| self.x(value));
            let (x, align) = if leftwards[index] {
                (low - NOTE_GAP, Align::End)
            } else {
                (high + NOTE_GAP, Align::Start)
            };
            drawing.place(note(&bar.note, align), (x, y));
        }
        drawing
    }
}

/// Whether each bar's note goes on the left. A bar of no length takes the side that is free.
fn notes_leftwards(bars: &[Bar], baseline: f64) -> [bool; 2] {
    let change = |index: usize| bars.get(index).map(|bar| bar.value - baseline);
    match (change(0), change(1)) {
        (Some(0.0), Some(second)) => [second >= 0.0, second < 0.0],
        (Some(first), Some(0.0)) => [first < 0.0, first > 0.0],
        (first, second) => [first, second].map(|change| change.is_some_and(|c| c < 0.0)),
    }
}

/// Text on a white patch, which keeps grid lines out of it.
fn note(text: &str, align: Align) -> Drawing {
    let text = Drawing::paragraph(vec![text.to_owned()], align, LABEL);
    let mut drawing = Drawing::default();
    drawing.rect(text.bounds().grown(2.0, -1.0), PAPER);
    drawing.place(text, (0.0, 0.0));
    drawing
}
