//! Difference charts.

use oddsmith_model::Estimate;

use super::rows::{self, Bar, Lanes};
use crate::canvas::colour::{BLUE, MUTED, RED};
use crate::model::DifferenceBars;
use crate::parts::legend::{Legend, colour_key};
use crate::parts::number::{Notation, NumberFormat, drawable, drawable_interval};
use crate::parts::panels::DrawnPlot;
use crate::parts::room::Room;
use crate::parts::slots::SlotAxis;

pub fn draw(plot: &DifferenceBars, room: Room) -> DrawnPlot {
    let changes = || plot.rows.iter().map(|(_, change)| change);
    let values: Vec<_> = changes().filter_map(|change| change.value).collect();
    let notation = Notation { unit: plot.measure.unit, difference: true };
    let format = notation.fitted_to(&values);
    let labels = SlotAxis::of_rows(plot.rows.iter().map(|(label, _)| label), room);
    let bars: Vec<_> = changes().map(|change| Vec::from_iter(bar(change, format))).collect();
    let drawn = rows::bars(labels, &bars, Lanes::IfOnOneSide, Some(0.0), None, notation, room);
    let meanings = [(RED, "Decrease"), (BLUE, "Increase"), (MUTED, "Interval includes 0")];
    let is_used =
        |colour| bars.iter().flatten().any(|bar| bar.colour == colour && bar.value != 0.0);
    let used = meanings.into_iter().filter(|(colour, _)| is_used(*colour));
    let keys = used.map(|(colour, meaning)| colour_key(colour, meaning)).collect();
    DrawnPlot { x_name: plot.measure.name.clone(), legend: Legend::untitled(keys), ..drawn }
}

fn bar(change: &Estimate, format: NumberFormat) -> Option<Bar> {
    let value = drawable(change.value?)?;
    let interval = drawable_interval(change.interval);
    let colour = match interval {
        Some((low, high)) if low <= 0.0 && high >= 0.0 => MUTED,
        _ if value < 0.0 => RED,
        _ => BLUE,
    };
    Some(Bar { value, interval, colour, note: format.write(value) })
}
