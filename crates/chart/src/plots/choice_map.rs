//! Maps of which option is best, by one or two variables.

use super::cells::CellLayout;
use crate::canvas::colour::{self, Colour};
use crate::canvas::drawing::Align;
use crate::canvas::text::SMALL;
use crate::model::{Address, ChoiceMap, Outcomes};
use crate::parts::legend::{Legend, keys, square};
use crate::parts::panels::DrawnPlot;
use crate::parts::room::Room;
use crate::parts::slots::SlotAxis;

const WIDTH: f64 = 700.0;
const HEIGHT: f64 = 420.0;
/// How far a cell that best play never reaches is faded.
const UNREACHED: f64 = 0.4;

pub fn draw(plot: &ChoiceMap, room: Room) -> DrawnPlot {
    let (columns, rows) = (SlotAxis::of(&plot.x.values, room), SlotAxis::of(&plot.y.values, room));
    let width = room.across(WIDTH, plot.panels.len()) / columns.count().max(1) as f64;
    let height = HEIGHT * room.shrinkage(plot.panels.len()) / rows.count().max(1) as f64;
    let wanted_width = if width < 4.0 { width } else { width.min(88.0).floor() };
    let cell_width = columns.column_width(wanted_width, (width * room.stretch()).min(150.0));
    let cell_height = rows.row_height(height.clamp(3.0, 40.0).ceil());
    let x_labels = columns.below(cell_width);
    let layout = CellLayout { columns: columns.count(), x_labels, rows, cell_width, cell_height };
    let (fills, labels) = (fills(&plot.options), &plot.options.labels);
    let is_lettered = SMALL.widest(labels.iter().cloned()) + 4.0 <= cell_width
        && SMALL.line_height() + 2.0 <= cell_height;
    let bleed = if cell_width.min(cell_height) < 8.0 { 0.0 } else { -0.5 };
    let drawn = layout.plot(&plot.panels, |drawing, cell, address, best| {
        let Some(best) = best.filter(|best| best.option < fills.len()) else { return };
        let fill = fills[best.option];
        drawing.targets.push((cell, Address { outcome: best.option, ..address }));
        let opacity = if best.is_reached { 1.0 } else { UNREACHED };
        drawing.rect(cell.grown(bleed, bleed), fill.with_opacity(opacity));
        if is_lettered {
            let style = if best.is_reached {
                SMALL.coloured(fill.legible_ink())
            } else {
                SMALL.coloured(colour::INK)
            };
            drawing.text(labels[best.option].clone(), cell.centre(), Align::Middle, style);
        }
    });
    let legend = Legend {
        title: plot.options.name.clone(),
        keys: keys(fills.iter().copied().map(square), labels),
    };
    DrawnPlot { x_name: plot.x.name.clone(), y_name: plot.y.name.clone(), legend, ..drawn }
}

/// Numbers darken as they rise. Other options have no order.
fn fills(Outcomes { labels, .. }: &Outcomes) -> Vec<Colour> {
    let are_numbers = labels.len() > 2 && labels.iter().all(|label| label.parse::<f64>().is_ok());
    let fill = if are_numbers { colour::of_amount } else { colour::of_series };
    // Of two, the second is “yes”, and gets the blue.
    let place = |index: usize| if labels.len() == 2 { 1 - index } else { index };
    (0..labels.len()).map(|index| fill(place(index), labels.len())).collect()
}
