//! Heatmaps.

use oddsmith_model::Unit;

use super::cells::{CellLayout, strike_out};
use crate::canvas::colour;
use crate::canvas::drawing::Align;
use crate::canvas::geometry::Rect;
use crate::canvas::text::{LABEL, SMALL, Style};
use crate::model::{Colouring, Heatmap};
use crate::parts::axis::steps_across;
use crate::parts::legend::{Legend, colour_bar};
use crate::parts::number::{Notation, NumberFormat, drawable};
use crate::parts::panels::DrawnPlot;
use crate::parts::room::Room;
use crate::parts::scale::Scale;
use crate::parts::slots::SlotAxis;

const COLOUR_BAR_WIDTH: f64 = 280.0;
/// The size that a lone panel aims for.
const SIZE: (f64, f64) = (700.0, 460.0);
/// A panel may grow to this many times that size, if its values then fit in their cells.
const MOST_GROWTH: f64 = 2.2;
const TEXT_PADDING: f64 = 8.0;
const MARGIN_GAP: f64 = 7.0;

pub fn draw(plot: &Heatmap, room: Room) -> DrawnPlot {
    let cells = plot.panels.iter().flat_map(|panel| &panel.data).flatten();
    let values: Vec<_> = cells.filter_map(|cell| drawable((*cell)?)).collect();
    let notation =
        Notation { unit: plot.measure.unit, difference: plot.colouring == Colouring::Signed };
    let mut covered = values.clone();
    if let (Colouring::Around(middle), false) = (plot.colouring, values.is_empty()) {
        // Nearly even values must not be stretched to the full colours.
        let reach =
            values.iter().fold(middle / 5.0, |reach, value| reach.max((value - middle).abs()));
        covered = vec![middle - reach, middle + reach];
    }
    let scale = Scale::covering(&covered, notation).rounded(steps_across(COLOUR_BAR_WIDTH));
    let colour_at =
        if plot.colouring == Colouring::Rising { colour::sequential } else { colour::diverging };
    let (layout, lettering) = size_cells(plot, &values, notation, room);
    // Small cells overlap instead of leaving gaps, so that no seams show when the SVG is scaled.
    let bleed = if layout.cell_width.min(layout.cell_height) < 12.0 { 0.25 } else { -0.5 };

    let drawn = layout.plot(&plot.panels, |drawing, cell, address, value| {
        let is_margin =
            [address.column + 1 == layout.columns, address.row + 1 == layout.rows.count()];
        let [left, top] = [(0, cell.width()), (1, cell.height())].map(|(side, length)| {
            if plot.margins[side] && is_margin[side] { MARGIN_GAP.min(length / 5.0) } else { 0.0 }
        });
        let cell = Rect {
            left: cell.left + left,
            top: cell.top + top,
            right: cell.right + left,
            bottom: cell.bottom,
        };
        let Some(value) = value.copied().and_then(drawable) else {
            return strike_out(drawing, cell.grown(-1.0, -1.0));
        };
        drawing.targets.push((cell, address));
        let fill = colour_at(scale.fraction(value));
        drawing.rect(cell.grown(bleed, bleed), fill);
        if let Some(lettering) = lettering {
            let style = lettering.style.coloured(fill.legible_ink());
            drawing.text(lettering.write(value), cell.centre(), Align::Middle, style);
        }
    });
    let key = (!values.is_empty()).then(|| colour_bar(scale, COLOUR_BAR_WIDTH, colour_at));
    let legend = Legend { title: plot.measure.name.clone(), keys: key.into_iter().collect() };
    DrawnPlot { x_name: plot.x.name.clone(), y_name: plot.y.name.clone(), legend, ..drawn }
}

/// How the values are written in their cells.
#[derive(Clone, Copy)]
struct Lettering {
    style: Style,
    format: NumberFormat,
    /// Without the unit, which the colour bar shows.
    is_bare: bool,
}

impl Lettering {
    fn write(self, value: f64) -> String {
        let text = self.format.write(value);
        if self.is_bare { text.trim_end_matches(['%', 'p', ' ']).to_owned() } else { text }
    }

    /// The size of a cell that holds any of the values.
    fn needs(self, values: &[f64]) -> (f64, f64) {
        let widest = self.style.widest(values.iter().map(|value| self.write(*value)));
        let padding = if self.is_bare { TEXT_PADDING / 2.0 } else { TEXT_PADDING };
        (widest + padding, self.style.line_height() + 4.0)
    }
}

/// The layout, and the fullest lettering in which all the values fit their cells, if there is one.
fn size_cells(
    plot: &Heatmap,
    values: &[f64],
    notation: Notation,
    room: Room,
) -> (CellLayout, Option<Lettering>) {
    let (columns, rows) = (SlotAxis::of(&plot.x.values, room), SlotAxis::of(&plot.y.values, room));
    let width = room.across(SIZE.0, plot.panels.len()) / columns.count().max(1) as f64;
    let height = SIZE.1 * room.shrinkage(plot.panels.len()) / rows.count().max(1) as f64;
    let full = |style| Lettering { style, format: notation.fitted_to(values), is_bare: false };
    let in_whole_per_cent =
        notation.unit == Unit::Chance && values.iter().any(|it| it.abs() >= 0.2);
    let format = if in_whole_per_cent { notation.to_place(0) } else { notation.fitted_to(values) };
    let brief = Lettering { style: SMALL, format, is_bare: true };
    // On a page the width is given, so cells grow only if no lettering fits otherwise.
    let choices: &[(Lettering, f64)] = match room.is_firm {
        true => &[(full(LABEL), 1.0), (full(SMALL), 1.0), (brief, MOST_GROWTH)],
        false => &[(full(LABEL), 1.3), (full(SMALL), MOST_GROWTH)],
    };
    let fits = |(lettering, growth): &&(Lettering, f64)| {
        let (least_width, least_height) = lettering.needs(values);
        least_width <= width * growth && least_height <= height * MOST_GROWTH
    };
    let lettering = choices.iter().find(fits).map(|(lettering, _)| *lettering);
    let (least_width, least_height) = lettering.map_or((1.0, 1.0), |it| it.needs(values));
    let wanted_width = width.min(88.0).floor().max(least_width.ceil());
    let cell_width = columns.column_width(wanted_width, (width * room.stretch()).min(150.0));
    let cell_height = rows.row_height(height.min(48.0).max(least_height).ceil());
    let x_labels = columns.below(cell_width);
    (CellLayout { columns: columns.count(), x_labels, rows, cell_width, cell_height }, lettering)
}
