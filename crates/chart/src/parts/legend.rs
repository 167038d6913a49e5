//! Legends: a title, then keys in a row, or in columns when they are many.

use super::axis;
use super::scale::Scale;
use crate::canvas::colour::Colour;
use crate::canvas::drawing::{Align, Drawing};
use crate::canvas::geometry::Rect;
use crate::canvas::text::{HEADING, LABEL};

/// With its sample, a key fits on a phone.
const LABEL_WIDTH: f64 = 290.0;
const KEY_SPACING: f64 = 18.0;
const ROW_SPACING: f64 = 4.0;

#[derive(Default)]
pub struct Legend {
    pub title: String,
    /// Each key is centred vertically on its own origin.
    pub keys: Vec<Drawing>,
}

/// A sample, drawn around its origin, followed by what it stands for.
pub fn key(sample: Drawing, label: &str) -> Drawing {
    keys([sample], &[label]).remove(0)
}

/// Keys whose labels stay distinct, however long they are.
pub fn keys(
    samples: impl IntoIterator<Item = Drawing>,
    labels: &[impl AsRef<str>],
) -> Vec<Drawing> {
    let key = |(mut sample, lines): (Drawing, _)| {
        let after_sample = sample.bounds().right + 6.0;
        sample.place(Drawing::paragraph(lines, Align::Start, LABEL), (after_sample, 0.0));
        sample
    };
    samples.into_iter().zip(LABEL.wrap_apart(labels, LABEL_WIDTH, 4)).map(key).collect()
}

pub fn colour_key(colour: Colour, label: &str) -> Drawing {
    key(square(colour), label)
}

/// The sample for anything filled with a colour.
pub fn square(colour: Colour) -> Drawing {
    let mut sample = Drawing::default();
    sample.rect(Rect::around((0.0, 0.0), 14.0, 14.0), colour);
    sample
}

/// A key to a continuous scale.
pub fn colour_bar(scale: Scale, width: f64, colour_at: fn(f64) -> Colour) -> Drawing {
    const SHADES: u32 = 60;
    const HALF_HEIGHT: f64 = 6.0;
    let mut bar = Drawing::default();
    for shade in 0..SHADES {
        let at = |shades: f64| (f64::from(shade) + shades) / f64::from(SHADES);
        // Each shade runs under the next, so that no seam shows when the SVG is scaled.
        let (left, right) = (at(0.0) * width, at(1.5).min(1.0) * width);
        bar.rect(Rect::between((left, -HALF_HEIGHT), (right, HALF_HEIGHT)), colour_at(at(0.5)));
    }
    let ticks = axis::ticks_across(scale, width);
    bar.place(axis::below(&ticks, width), (0.0, HALF_HEIGHT));
    bar
}

impl Legend {
    pub fn untitled(keys: Vec<Drawing>) -> Self {
        Self { title: String::new(), keys }
    }

    /// Laid out to the right of the origin, within `width`.
    pub fn draw(mut self, width: f64) -> Drawing {
        let mut drawing = Drawing::default();
        if self.keys.is_empty() {
            return drawing;
        }
        let title = Drawing::paragraph(HEADING.wrap(&self.title, width, 6), Align::Start, HEADING);
        let span = |key: &Drawing| key.bounds().width().ceil() + KEY_SPACING;
        let room = width + KEY_SPACING;
        let one_row: f64 = self.keys.iter().map(span).sum();
        let mut top = 0.0;
        if !title.is_empty() && span(&title) + one_row <= room {
            self.keys.insert(0, title);
        } else {
            top = drawing.hang(title, 0.0, 0.0) + ROW_SPACING;
        }
        let widest = self.keys.iter().map(span).fold(0.0, f64::max);
        let column = if one_row <= room { 0.0 } else { widest };
        let (mut row, mut x) = (Drawing::default(), 0.0);
        for key in self.keys {
            let (span, left) = (span(&key), key.bounds().left);
            if x + span.max(column) > room {
                top += drawing.hang(std::mem::take(&mut row), 0.0, top) + ROW_SPACING;
                x = 0.0;
            }
            row.place(key, ((x - left).ceil(), 0.0));
            x += span.max(column);
        }
        drawing.hang(row, 0.0, top);
        drawing
    }
}
