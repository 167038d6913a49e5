//! Axes that give each value an equal slot: the rows and columns of tables and bars.

use super::axis::{LABEL_GAP, LABEL_SPACING};
use super::number;
use super::room::Room;
use crate::canvas::drawing::{Align, Drawing};
use crate::canvas::text::{BREAKS, LABEL};
use crate::model::AxisValues;

const ROW_LABEL_WIDTH: f64 = 250.0;
const NARROW_ROW_LABEL_WIDTH: f64 = 96.0;
const MOST_ROW_LINES: usize = 6;
const TURNED_LABEL_LENGTH: f64 = 170.0;
const MOST_LINES: usize = 3;

/// The labels of a run of slots.
pub struct SlotAxis {
    labels: Vec<String>,
    /// Numbers may go unlabelled when crowded, since the reader can fill them in.
    numbers: Option<Vec<f64>>,
    /// What a row's label is wrapped to.
    row_width: f64,
}

impl SlotAxis {
    pub fn of(values: &AxisValues, room: Room) -> Self {
        let row_width = if room.is_narrow() { NARROW_ROW_LABEL_WIDTH } else { ROW_LABEL_WIDTH };
        match values {
            AxisValues::Categories(labels) => {
                Self { labels: labels.clone(), numbers: None, row_width }
            }
            AxisValues::Numbers(numbers, unit) => Self {
                labels: number::labels(numbers, *unit),
                numbers: Some(numbers.clone()),
                row_width,
            },
        }
    }

    /// For rows across a scale. Where room is short, their labels stand above them and take all of it.
    pub fn of_rows<'a>(labels: impl IntoIterator<Item = &'a String>, room: Room) -> Self {
        let row_width = if room.is_narrow() { room.width - 6.0 } else { 1.3 * ROW_LABEL_WIDTH };
        Self { labels: labels.into_iter().cloned().collect(), numbers: None, row_width }
    }

    pub fn row_lines(&self) -> Vec<Vec<String>> {
        LABEL.wrap_apart(&self.labels, self.row_width, MOST_ROW_LINES)
    }

    pub fn count(&self) -> usize {
        self.labels.len()
    }

    /// The row height nearest to `wanted` that has room for the labels.
    pub fn row_height(&self, wanted: f64) -> f64 {
        if self.numbers.is_some() {
            return wanted;
        }
        let lines = self.row_lines().iter().map(Vec::len).max();
        wanted.max(lines.unwrap_or(1) as f64 * (LABEL.line_height() + 1.0) + 3.0)
    }

    /// The column width nearest to `wanted` that has room for the labels. Columns widen up to
    /// `widest` if that saves turning their labels.
    pub fn column_width(&self, wanted: f64, widest: f64) -> f64 {
        let mut widths = (wanted as u32..=widest as u32).step_by(4).map(f64::from);
        let least = if self.numbers.is_some() { 1.0 } else { LABEL.line_height() };
        widths.find(|&width| self.level_lines(width).is_some()).unwrap_or(wanted.max(least))
    }

    /// Labels to the left of rows that run down from the origin.
    pub fn beside(&self, height: f64) -> Drawing {
        let (mut drawing, lines) = (Drawing::default(), self.row_lines());
        for index in self.labelled(LABEL.line_height() / height) {
            let label = Drawing::paragraph(lines[index].clone(), Align::End, LABEL);
            drawing.place(label, (-LABEL_GAP, centre(index, height)));
        }
        drawing
    }

    /// Labels under columns that run right from the origin: wrapped, thinned or turned to fit.
    pub fn below(&self, width: f64) -> Drawing {
        let mut drawing = Drawing::default();
        let mut hang = |index, label| drawing.hang(label, centre(index, width), LABEL_GAP - 2.0);
        let level = |lines| Drawing::paragraph(lines, Align::Middle, LABEL);
        if self.numbers.is_some() {
            for index in self.labelled((LABEL.widest(&self.labels) + LABEL_SPACING) / width) {
                hang(index, level(vec![self.labels[index].clone()]));
            }
        } else if let Some(labels) = self.level_lines(width) {
            for (index, lines) in labels.into_iter().enumerate() {
                hang(index, level(lines));
            }
        } else {
            let most_lines = (((width - 4.0) / LABEL.line_height()) as usize).min(MOST_LINES);
            let labels = LABEL.wrap_apart(&self.labels, TURNED_LABEL_LENGTH, most_lines);
            for (index, lines) in labels.into_iter().enumerate() {
                hang(index, Drawing::paragraph(lines, Align::End, LABEL).with_text_turned());
            }
        }
        drawing
    }

    /// Every label wrapped to a column, if that cuts no word and takes few lines.
    fn level_lines(&self, width: f64) -> Option<Vec<Vec<String>>> {
        let room = width - LABEL_SPACING;
        let most_lines = if self.numbers.is_some() { 1 } else { MOST_LINES + 1 };
        let wrap = |label: &String| {
            let lines = LABEL.wrap(label, room, most_lines + 1);
            let words_fit = LABEL.widest(label.split_inclusive(BREAKS).map(str::trim_end)) <= room;
            (words_fit && lines.len() <= most_lines).then_some(lines)
        };
        self.labels.iter().map(wrap).collect()
    }

    /// The slots to label when a label takes up `span` of them, preferring round numbers.
    fn labelled(&self, span: f64) -> impl Iterator<Item = usize> {
        let (mut first, mut stride) = (0, 1);
        if let Some(numbers) = self.numbers.as_ref().filter(|_| span > 1.0) {
            let mut strides = [2, 5, 10, 20, 50, 100, 200].into_iter();
            stride = strides.find(|&stride| stride as f64 >= span * 1.2).unwrap_or(500);
            let step = numbers.get(1).map_or(1.0, |second| second - numbers[0]) * stride as f64;
            let is_round = |value: &f64| (value / step - (value / step).round()).abs() < 1e-6;
            first = numbers.iter().take(stride).position(is_round).unwrap_or(0);
        }
        (first..self.count()).step_by(stride)
    }
}

/// The middle of a slot.
pub fn centre(index: usize, size: f64) -> f64 {
    (index as f64 + 0.5) * size
}
