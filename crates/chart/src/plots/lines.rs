//! Line charts.

use oddsmith_model::{Estimate, Unit};

use super::curve::{self, BAND_OPACITY, Join, RING_RADIUS};
use super::frame::SeriesFrame;
use super::pen::Pens;
use crate::canvas::colour::{self, SOFT_INK};
use crate::canvas::drawing::{Align, Drawing};
use crate::canvas::text::SMALL;
use crate::model::{AxisValues, Lines, Series};
use crate::parts::legend::{colour_key, key};
use crate::parts::number::{Notation, drawable_estimate, extent};
use crate::parts::panels::DrawnPlot;
use crate::parts::room::Room;
use crate::parts::scale::Scale;

pub fn draw(plot: &Lines, room: Room) -> DrawnPlot {
    let panels = &plot.panels;
    let values = panels.iter().flat_map(|panel| &panel.data).flat_map(|series| &series.values);
    let points: Vec<_> = values.filter_map(|point| drawable_estimate((*point)?)).collect();
    let pens = Pens::for_series(panels);
    // Shades of one scale are too alike to be looked up in the legend alone.
    let names_at_ends = !colour::are_distinct(pens.count())
        && panels.len() == 1
        && !room.is_narrow()
        && matches!(plot.x.values, AxisValues::Numbers(..));
    let names = if names_at_ends { pens.count() } else { 0 };
    let least_height = names as f64 * (SMALL.line_height() + 2.0);
    let frame =
        SeriesFrame::new(&plot.x.values, panels, scale(plot, &points), least_height, false, room);

    let mut legend =
        pens.legend(&plot.legend_title, |pen| pen.sample(frame.is_numeric, frame.has_markers()));
    if points.iter().any(|point| point.interval.is_some()) {
        legend.keys.push(interval_key(frame.is_numeric));
    }
    if points.iter().any(|point| point.exact.is_some()) {
        let mut ring = Drawing::default();
        ring.ring((0.0, 0.0), RING_RADIUS, SOFT_INK);
        legend.keys.push(key(ring, "Exact value"));
    }
    let drawn = frame.plot(panels, |all| {
        let mut plotted = curve::draw(&frame, all, &pens, Join::Straight);
        if names_at_ends {
            name_ends(&mut plotted, &frame, all, &pens);
        }
        plotted
    });
    DrawnPlot { x_name: plot.x.name.clone(), y_name: plot.measure.name.clone(), legend, ..drawn }
}

/// A scale that covers all that is drawn, and 0 too when that costs little room.
fn scale(plot: &Lines, points: &[Estimate]) -> Scale {
    let mut values = Vec::new();
    for point in points {
        values.extend(point.value);
        values.extend(point.exact);
        let ends = point.interval.iter().flat_map(|&(low, high)| [low, high]);
        // An approximate interval may overshoot what a chance can be.
        let is_chance = plot.measure.unit == Unit::Chance
            && point.value.is_some_and(|value| (0.0..=1.0).contains(&value));
        values.extend(ends.map(|end| if is_chance { end.clamp(0.0, 1.0) } else { end }));
    }
    if extent(values.iter().copied()).is_some_and(|(low, high)| low < high / 3.0) {
        values.push(0.0);
    }
    Scale::covering(&values, Notation::plain(plot.measure.unit))
}

fn interval_key(is_band: bool) -> Drawing {
    if is_band {
        return colour_key(SOFT_INK.with_opacity(BAND_OPACITY), "95% interval");
    }
    let mut whisker = Drawing::default();
    curve::whisker(&mut whisker, 0.0, [-6.0, 6.0], SOFT_INK);
    key(whisker, "95% interval")
}

/// Names each line to the right of the frame, as near to its end as the other names allow.
fn name_ends(drawing: &mut Drawing, frame: &SeriesFrame, all: &[Series], pens: &Pens) {
    let end = |series| {
        let (_, point) = frame.along(series).last()?;
        Some((frame.y(point?.value?), &series.name))
    };
    let mut ends: Vec<_> = all.iter().filter_map(end).collect();
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (line, right) = (SMALL.line_height(), frame.area.right);
    let mut above = f64::NEG_INFINITY;
    let labels = SMALL.wrap_apart(&Vec::from_iter(ends.iter().map(|end| end.1)), 170.0, 1);
    for (index, (&(end, name), label)) in ends.iter().zip(labels).enumerate() {
        let lowest = frame.area.bottom - (ends.len() - 1 - index) as f64 * line;
        let y = end.max(above + line).min(lowest);
        let leader =
            vec![(right - 6.0, end), (right + 2.0, end), (right + 26.0, y), (right + 30.0, y)];
        drawing.line(leader, 0.75, pens.of(name).colour);
        let label = Drawing::paragraph(label, Align::Start, SMALL);
        drawing.place(label, (right + 34.0, y));
        above = y;
    }
}
