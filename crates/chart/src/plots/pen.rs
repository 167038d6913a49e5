//! The colour and marker of each series. Markers differ in shape, for print in black and white.

use crate::canvas::colour::{self, Colour};
use crate::canvas::drawing::Drawing;
use crate::canvas::geometry::Xy;
use crate::model::{Panel, Series};
use crate::parts::legend::{Legend, keys};

/// The corners of each marker, sized to match a disc of radius 1. The empty list is the disc.
const SHAPES: [&[Xy]; 5] = [
    &[],
    &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    &[(0.0, -1.35), (1.25, 0.85), (-1.25, 0.85)],
    &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
    &[(0.0, 1.35), (1.25, -0.85), (-1.25, -0.85)],
];

#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: Colour,
    pub line_width: f64,
    shape: &'static [Xy],
}

impl Pen {
    pub fn mark(self, drawing: &mut Drawing, (x, y): Xy) {
        let radius = self.line_width + 1.25;
        if self.shape.is_empty() {
            drawing.disc((x, y), radius, self.colour);
        } else {
            let corners = self.shape.iter().map(|(dx, dy)| (x + dx * radius, y + dy * radius));
            drawing.polygon(corners.collect(), self.colour);
        }
    }

    /// A sample for the legend.
    pub fn sample(self, with_line: bool, with_marker: bool) -> Drawing {
        let mut drawing = Drawing::default();
        if with_line {
            drawing.line(vec![(-10.0, 0.0), (10.0, 0.0)], self.line_width, self.colour);
        }
        if with_marker {
            self.mark(&mut drawing, (0.0, 0.0));
        }
        drawing
    }
}

/// The names of a plot's series over all its panels, in order of first appearance.
pub struct Pens<'a> {
    names: Vec<&'a str>,
    line_width: f64,
}

impl<'a> Pens<'a> {
    pub fn for_series(panels: &'a [Panel<Vec<Series>>]) -> Self {
        let mut names = Vec::new();
        for series in panels.iter().flat_map(|panel| &panel.data) {
            if !names.contains(&series.name.as_str()) {
                names.push(series.name.as_str());
            }
        }
        let has_room = colour::are_distinct(names.len()) && panels.len() <= 4;
        Self { names, line_width: if has_room { 2.0 } else { 1.5 } }
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn of(&self, name: &str) -> Pen {
        let index = self.names.iter().position(|known| *known == name).unwrap_or(0);
        Pen {
            colour: colour::of_series(index, self.count()),
            line_width: self.line_width,
            shape: SHAPES[index % SHAPES.len()],
        }
    }

    pub fn legend(&self, title: &str, sample: impl Fn(Pen) -> Drawing) -> Legend {
        let named: Vec<_> = self.names.iter().filter(|name| !name.is_empty()).collect();
        let keys = keys(named.iter().map(|name| sample(self.of(name))), &named);
        let title = if keys.is_empty() { "" } else { title };
        Legend { title: title.to_owned(), keys }
    }
}
