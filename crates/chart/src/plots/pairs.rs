//! Two bars on each row, such as before and after.

use super::rows::{self, Bar, Lanes};
use crate::canvas::colour::{BLUE, PAPER, RULE};
use crate::model::PairedBars;
use crate::parts::legend::{Legend, colour_key};
use crate::parts::number::{Notation, drawable_estimate};
use crate::parts::panels::DrawnPlot;
use crate::parts::slots::SlotAxis;

pub fn draw(plot: &PairedBars) -> DrawnPlot {
    let colours = [RULE.towards(PAPER, 0.3), BLUE];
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
    let labels = SlotAxis::named(plot.rows.iter().map(|(label, _)| label));
    let drawn = rows::bars(
        labels,
        &Vec::from_iter(bars),
        Lanes::Always,
        Some(plot.baseline),
        None,
        notation,
    );
    let keys = colours.into_iter().zip(&plot.names).map(|(colour, name)| colour_key(colour, name));
    DrawnPlot {
        x_name: plot.measure.name.clone(),
        legend: Legend::untitled(keys.collect()),
        ..drawn
    }
}
