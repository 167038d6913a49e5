//! Stacked bars of outcomes, in a list or in a grid.

use oddsmith_model::Unit;

use super::cells::{CellLayout, strike_out};
use crate::canvas::colour::{self, Colour, PAPER};
use crate::canvas::drawing::{Align, Drawing};
use crate::canvas::geometry::Rect;
use crate::canvas::text::{LABEL, SMALL, Style, TICK};
use crate::model::{Address, Axis, Outcomes, Shares, StackedBars};
use crate::parts::axis;
use crate::parts::legend::{Legend, keys, square};
use crate::parts::number::{Notation, drawable};
use crate::parts::panels::DrawnPlot;
use crate::parts::room::Room;
use crate::parts::scale::Scale;
use crate::parts::slots::SlotAxis;

const CHANCE: Notation = Notation::plain(Unit::Chance);

pub fn draw(plot: &StackedBars, room: Room) -> DrawnPlot {
    let (rows, fills) = (SlotAxis::of(&plot.y.values, room), fills(&plot.outcomes));
    let mut keys = keys(fills.iter().copied().map(square), &plot.outcomes.labels);
    let drawn = match &plot.x {
        None => in_list(plot, rows, fills, room),
        Some(x) => {
            keys.push(Drawing::paragraph(vec!["Figures are per cent".into()], Align::Start, TICK));
            in_grid(plot, x, rows, fills, room)
        }
    };
    let legend = Legend { title: plot.outcomes.name.clone(), keys };
    DrawnPlot { y_name: plot.y.name.clone(), legend, ..drawn }
}

fn in_list(plot: &StackedBars, rows: SlotAxis, fills: Vec<Colour>, room: Room) -> DrawnPlot {
    let shrinkage = room.shrinkage(plot.panels.len());
    let width = room.across(680.0, plot.panels.len());
    let pitch =
        rows.row_height((480.0 * shrinkage / rows.count() as f64).clamp(22.0, 44.0).round());
    let thickness = 2.0 * (pitch * 0.39).min(17.0).round();
    let ticks = axis::ticks_across(Scale::covering(&[0.0, 1.0], CHANCE), width);
    let x_labels = axis::below(&ticks, width);
    let layout = CellLayout { columns: 1, x_labels, rows, cell_width: width, cell_height: pitch };
    let painter = BarPainter {
        fills,
        style: if pitch < 28.0 || shrinkage < 0.6 { SMALL } else { LABEL },
        wordings: |share| [-1, 0].map(|place| CHANCE.to_place(place).write(share)).into(),
    };
    let drawn = layout.plot(&plot.panels, |drawing, cell, address, shares| {
        painter.draw(drawing, Rect::around(cell.centre(), width, thickness), address, shares)
    });
    DrawnPlot { x_name: "Chance".to_owned(), ..drawn }
}

fn in_grid(
    plot: &StackedBars,
    x: &Axis,
    rows: SlotAxis,
    fills: Vec<Colour>,
    room: Room,
) -> DrawnPlot {
    let columns = SlotAxis::of(&x.values, room);
    let width = room.across(1050.0, plot.panels.len());
    let wanted_width = (width / columns.count() as f64).clamp(44.0, 190.0).floor();
    let cell_width = columns.column_width(wanted_width, wanted_width * room.stretch());
    let cell_height = rows.row_height((wanted_width / 3.0).clamp(24.0, 38.0).round());
    let x_labels = columns.below(cell_width);
    let layout = CellLayout { columns: columns.count(), x_labels, rows, cell_width, cell_height };
    let wordings = |share| vec![CHANCE.to_place(0).write(share).replace('%', "")];
    let painter = BarPainter { fills, style: SMALL, wordings };
    let drawn = layout.plot(&plot.panels, |drawing, cell, address, shares| {
        painter.draw(drawing, cell.grown(-(cell.width() / 16.0).ceil(), -4.0), address, shares)
    });
    DrawnPlot { x_name: x.name.clone(), ..drawn }
}

/// Numbers darken as they rise. Other outcomes run from one side's colour to the other's.
fn fills(Outcomes { labels, .. }: &Outcomes) -> Vec<Colour> {
    let are_numbers = labels.iter().all(|label| label.parse::<f64>().is_ok());
    let fill = if are_numbers { colour::of_amount } else { colour::of_outcome };
    (0..labels.len()).map(|index| fill(index, labels.len())).collect()
}

struct BarPainter {
    /// The colour of each outcome.
    fills: Vec<Colour>,
    style: Style,
    /// Ways to write a share, of which the first to fit is used.
    wordings: fn(f64) -> Vec<String>,
}

impl BarPainter {
    fn draw(&self, drawing: &mut Drawing, bar: Rect, address: Address, shares: Option<&Shares>) {
        let shares = shares.into_iter().flatten().take(self.fills.len());
        let shares: Vec<_> = shares.map(|&share| drawable(share).unwrap_or(0.0).max(0.0)).collect();
        let total: f64 = shares.iter().sum();
        if total == 0.0 {
            return strike_out(drawing, bar);
        }
        // Holds the bar's place in the layout when its shares fall short of the whole.
        if total < 0.999 {
            drawing.rect(bar, PAPER);
        }
        let mut left = bar.left;
        for (index, &share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
            let width = share / total.max(1.0) * bar.width();
            let gap = if width > 3.0 { 0.5 } else { 0.0 };
            let segment = Rect { left, right: left + width - gap, ..bar };
            let fill = self.fills[index];
            drawing.targets.push((segment, Address { outcome: index, ..address }));
            drawing.rect(segment, fill);
            let mut wordings = (self.wordings)(share).into_iter();
            if let Some(text) = wordings.find(|text| self.style.width(text) + 3.5 <= width) {
                let style = self.style.coloured(fill.legible_ink());
                drawing.text(text, segment.centre(), Align::Middle, style);
            }
            left += width;
        }
    }
}
