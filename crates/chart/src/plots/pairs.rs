//! Two bars on each row, such as before and after.

use super::rows::{self, Bar, Lanes};
use crate::canvas::colour::{BLUE, MUTED};
use crate::model::PairedBars;
use crate::parts::legend::{Legend, keys, square};
use crate::parts::number::{Notation, drawable_estimate};
use crate::parts::panels::DrawnPlot;
use crate::parts::room::Room;
use crate::parts::slots::SlotAxis;

pub fn draw(plot: &PairedBars, room: Room) -> DrawnPlot {
    let colours = [MUTED, BLUE];
    let values: Vec<_> =
        plot.rows.iter().flat_map(|(_, pair)| pair).filter_map(|it| it.value).collect();
    let notation = Notation::plain(plot.measure.unit);
    let format = notation.fitted_to(&values);
    let bar = |(estimate, colour)| {
        let estimate = drawable_estimate(estimate)?;
        let value = estimate.value?;
        Some(Bar { value, interval: estimate.interval, colour, note: format.write(value) })
    };
    let bars = plot
        .rows
        .iter()
        .map(|(_, pair)| pair.iter().copied().zip(colours).filter_map(bar).collect());
    let labels = SlotAxis::of_rows(plot.rows.iter().map(|(label, _)| label), room);
    let drawn = rows::bars(
        labels,
        &Vec::from_iter(bars),
        Lanes::Always,
        Some(plot.baseline),
        None,
        notation,
        room,
    );
    let keys = keys(colours.map(square), &plot.names);
    DrawnPlot { x_name: plot.measure.name.clone(), legend: Legend::untitled(keys), ..drawn }
}
