//! Tornado charts.

use super::rows::{self, Bar, Lanes};
use crate::canvas::colour::{BLUE, Colour, RED};
use crate::canvas::text::LABEL;
use crate::model::{Swing, SwingEnd, Tornado};
use crate::parts::legend::{Legend, colour_key};
use crate::parts::number::{Notation, NumberFormat, drawable};
use crate::parts::panels::DrawnPlot;
use crate::parts::room::Room;
use crate::parts::slots::SlotAxis;

/// A longer setting belongs in the row's label.
const CAPTION_WIDTH: f64 = 60.0;

pub fn draw(plot: &Tornado, room: Room) -> DrawnPlot {
    let mut values = vec![plot.baseline];
    values.extend(plot.rows.iter().flat_map(ends).filter_map(|(end, _)| end.value.best()));
    let notation = Notation::plain(plot.measure.unit);
    let format = notation.fitted_to(&values);
    let baseline = drawable(plot.baseline);
    let caption = baseline.map(|value| format!("Baseline {}", format.write(value)));
    let labels = SlotAxis::of_rows(plot.rows.iter().map(|row| &row.label), room);
    let pair = |swing| ends(swing).filter_map(|(end, colour)| bar(end, colour, format)).collect();
    let bars: Vec<_> = plot.rows.iter().map(pair).collect();
    let drawn = rows::bars(labels, &bars, Lanes::IfOnOneSide, baseline, caption, notation, room);
    let has_lower = plot.rows.iter().any(|row| row.low.is_some());
    let keys = [colour_key(RED, "Lower setting"), colour_key(BLUE, "Higher or other setting")];
    let keys = keys.into_iter().filter(|_| has_lower).collect();
    DrawnPlot { x_name: plot.measure.name.clone(), legend: Legend::untitled(keys), ..drawn }
}

fn ends(swing: &Swing) -> impl Iterator<Item = (&SwingEnd, Colour)> {
    let ends = [(&swing.low, RED), (&swing.high, BLUE)];
    ends.into_iter().filter_map(|(end, colour)| Some((end.as_ref()?, colour)))
}

fn bar(end: &SwingEnd, colour: Colour, format: NumberFormat) -> Option<Bar> {
    let value = drawable(end.value.best()?)?;
    let mut note = LABEL.wrap(&end.caption, CAPTION_WIDTH, 1);
    note.push(format.write(value));
    Some(Bar { value, interval: None, colour, note: note.join(" → ") })
}
