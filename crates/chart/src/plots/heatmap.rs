//! Heatmaps.

use super::cells::{CellLayout, strike_out};
use crate::canvas::colour;
use crate::canvas::drawing::Align;
use crate::canvas::geometry::Rect;
use crate::canvas::text::{LABEL, SMALL, Style};
use crate::model::{Colouring, Heatmap};
use crate::parts::axis::steps_across;
use crate::parts::legend::{Legend, colour_bar};
use crate::parts::number::{Notation, drawable};
use crate::parts::panels::{DrawnPlot, panel_shrinkage};
use crate::parts::scale::Scale;
use crate::parts::slots::SlotAxis;

const COLOUR_BAR_WIDTH: f64 = 330.0;
/// The size that a lone panel aims for.
const SIZE: (f64, f64) = (700.0, 460.0);
/// A panel may grow to this many times that size, if its values then fit in their cells.
const MOST_GROWTH: f64 = 2.2;
const TEXT_PADDING: f64 = 8.0;
const MARGIN_GAP: f64 = 7.0;

pub fn draw(plot: &Heatmap) -> DrawnPlot {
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
    let format = notation.fitted_to(&values);
    let colour_at =
        if plot.colouring == Colouring::Rising { colour::sequential } else { colour::diverging };
    let texts: Vec<_> = values.iter().map(|&value| format.write(value)).collect();
    let (layout, style) = size_cells(plot, &texts);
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
        if let Some(style) = style {
            let style = style.coloured(fill.legible_ink());
            drawing.text(format.write(value), cell.centre(), Align::Middle, style);
        }
    });
    let key = (!values.is_empty()).then(|| colour_bar(scale, COLOUR_BAR_WIDTH, colour_at));
    let legend = Legend { title: plot.measure.name.clone(), keys: key.into_iter().collect() };
    DrawnPlot { x_name: plot.x.name.clone(), y_name: plot.y.name.clone(), legend, ..drawn }
}

/// The layout, and the style in which all the values fit their cells, if there is one.
fn size_cells(plot: &Heatmap, texts: &[String]) -> (CellLayout, Option<Style>) {
    let (columns, rows) = (SlotAxis::of(&plot.x.values), SlotAxis::of(&plot.y.values));
    let shrinkage = panel_shrinkage(plot.panels.len());
    let share = |length: f64, slots: &SlotAxis| length * shrinkage / slots.count().max(1) as f64;
    let (width, height) = (share(SIZE.0, &columns), share(SIZE.1, &rows));
    let needs = |style: Style| (style.widest(texts) + TEXT_PADDING, style.line_height() + 4.0);
    let fits = |&(style, growth): &(Style, f64)| {
        let (least_width, least_height) = needs(style);
        least_width <= width * growth && least_height <= height * growth
    };
    let choices = [(LABEL, 1.3), (SMALL, MOST_GROWTH)];
    let style = choices.into_iter().find(fits).map(|(style, _)| style);
    let (least_width, least_height) = style.map_or((1.0, 1.0), needs);
    let wanted_width = width.min(88.0).max(least_width).ceil();
    let cell_width = columns.column_width(wanted_width, (width * 1.5).min(150.0));
    let cell_height = rows.row_height(height.min(48.0).max(least_height).ceil());
    let x_labels = columns.below(cell_width);
    (CellLayout { columns: columns.count(), x_labels, rows, cell_width, cell_height }, style)
}
