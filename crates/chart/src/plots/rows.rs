//! Labelled rows across a scale, and bars on them that leave a baseline, with a note at each tip.

use crate::canvas::colour::{Colour, GRID, INK, PAPER};
use crate::canvas::drawing::{Align, Drawing};
use crate::canvas::geometry::Rect;
use crate::canvas::text::{FOOTER, LABEL, TICK};
use crate::model::{Address, Panel};
use crate::parts::axis::{grid_across, steps_across};
use crate::parts::number::Notation;
use crate::parts::panels::{self, DrawnPlot, say_no_data};
use crate::parts::room::Room;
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
    /// The part of each row's pitch that its label takes, if that stands above it.
    headroom: f64,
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
    room: Room,
) -> DrawnPlot {
    let values: Vec<_> = rows.iter().flatten().flat_map(Bar::reach).chain(baseline).collect();
    let paired = rows.iter().any(|bars| bars.len() > 1);
    let least_pitch = if paired { 2.0 * LANE + 10.0 } else { THICKNESS + 10.0 };
    let frame = RowFrame::new(labels, Scale::covering(&values, notation), 560.0, least_pitch, room);
    let (mut drawing, mut plotted) = (frame.grid(), Drawing::default());
    // Without lines between rows, it is unclear which bars make a pair.
    if paired || room.is_narrow() {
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
    let left = plotted.bounds().left - 4.0;
    drawing.place(plotted, (0.0, 0.0));
    frame.add_labels(&mut drawing, left.min(0.0));
    DrawnPlot { panels: Panel::lone(drawing), area: frame.area, ..DrawnPlot::default() }
}

impl RowFrame {
    pub fn new(labels: SlotAxis, scale: Scale, width: f64, least_pitch: f64, room: Room) -> Self {
        let (pitch, headroom) = if room.is_narrow() {
            let lines = labels.row_lines().iter().map(Vec::len).max().unwrap_or(0);
            let headroom = lines as f64 * LABEL.line_height() + 12.0;
            (least_pitch + headroom, headroom)
        } else {
            (labels.row_height(least_pitch), 0.0)
        };
        let area = panels::area(room.across(width, 1), pitch * labels.count() as f64);
        Self { area, labels, scale: scale.rounded(steps_across(area.width())), pitch, headroom }
    }

    pub fn x(&self, value: f64) -> f64 {
        self.scale.fraction(value) * self.area.right
    }

    pub fn y(&self, row: usize) -> f64 {
        centre(row, self.pitch) + self.headroom / 2.0
    }

    pub fn grid(&self) -> Drawing {
        grid_across(self.scale, self.area.right, self.area.bottom)
    }

    /// Beside the rows, ending at `left`, or else above them.
    pub fn add_labels(&self, drawing: &mut Drawing, left: f64) {
        if self.headroom == 0.0 {
            return drawing.place(self.labels.beside(self.pitch), (left, 0.0));
        }
        let left = drawing.bounds().left + 2.0;
        for (row, lines) in self.labels.row_lines().into_iter().enumerate() {
            let label = on_patch(lines, Align::Start);
            let y = row as f64 * self.pitch + self.headroom + 2.0 - label.bounds().bottom;
            drawing.place(label, (left, y));
        }
    }

    /// A pointer finds a row's value anywhere along it.
    pub fn target(&self, row: usize) -> (Rect, Address) {
        let middle = (self.area.centre().0, centre(row, self.pitch));
        let band = Rect::around(middle, self.area.right, self.pitch);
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
            drawing.place(on_patch(vec![bar.note.clone()], align), (x, y));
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

/// Text on a patch of paper, which keeps grid lines out of it.
fn on_patch(lines: Vec<String>, align: Align) -> Drawing {
    let text = Drawing::paragraph(lines, align, LABEL);
    let mut drawing = Drawing::default();
    drawing.rect(text.bounds().grown(2.0, -1.0), PAPER);
    drawing.place(text, (0.0, 0.0));
    drawing
}
