//! Tornado charts.

use super::rows::{self, Bar, Lanes};
use crate::canvas::colour::{BLUE, Colour, RED};
use crate::canvas::text::LABEL;
use crate::model::{Swing, SwingEnd, Tornado};
use crate::parts::legend::{Legend, colour_key};
use crate::parts::number::{Notation, NumberFormat, drawable};
use crate::parts::panels::DrawnPlot;
use crate::parts::slots::SlotAxis;

const CAPTION_WIDTH: f64 = 140.0;

pub fn draw(plot: &Tornado) -> DrawnPlot {
    let mut values = vec![plot.baseline];
    values.extend(plot.rows.iter().flat_map(ends).map(|(end, _)| end.value));
    let notation = Notation::plain(plot.measure.unit);
    let format = notation.fitted_to(&values);
    let baseline = drawable(plot.baseline);
    let caption = baseline.map(|value| format!("Baseline {}", format.write(value)));
    let labels = SlotAxis::named(plot.rows.iter().map(|row| &row.label));
    let pair = |swing| ends(swing).filter_map(|(end, colour)| bar(end, colour, format)).collect();
    let bars: Vec<_> = plot.rows.iter().map(pair).collect();
    let drawn = rows::bars(labels, &bars, Lanes::IfOnOneSide, baseline, caption, notation);
    let keys = vec![colour_key(RED, "Lower setting"), colour_key(BLUE, "Higher setting")];
    DrawnPlot { x_name: plot.measure.name.clone(), legend: Legend::untitled(keys), ..drawn }
}

fn ends(swing: &Swing) -> impl Iterator<Item = (&SwingEnd, Colour)> {
    let ends = [(&swing.low, RED), (&swing.high, BLUE)];
    ends.into_iter().filter_map(|(end, colour)| Some((end.as_ref()?, colour)))
}

fn bar(end: &SwingEnd, colour: Colour, format: NumberFormat) -> Option<Bar> {
    let value = drawable(end.value)?;
    let mut note = LABEL.wrap(&end.caption, CAPTION_WIDTH, 1);
    note.push(format.write(value));
    Some(Bar { value, interval: None, colour, note: note.join(" → ") })
}
