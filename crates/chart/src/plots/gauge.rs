//! Gauges: a dot on each row, over the band in which it should lie.

use oddsmith_model::Estimate;

use super::rows::RowFrame;
use crate::canvas::colour::{BLUE, INK, PAPER, RED, SOFT_INK};
use crate::canvas::drawing::{Align, Drawing};
use crate::canvas::geometry::Rect;
use crate::canvas::text::LABEL;
use crate::model::{Gauge, Panel};
use crate::parts::legend::{Legend, colour_key, key};
use crate::parts::number::{Notation, drawable, drawable_estimate, extent};
use crate::parts::panels::DrawnPlot;
use crate::parts::room::Room;
use crate::parts::scale::Scale;
use crate::parts::slots::SlotAxis;

const WIDTH: f64 = 480.0;
const DOT_RADIUS: f64 = 5.0;

pub fn draw(plot: &Gauge, room: Room) -> DrawnPlot {
    let points: Vec<_> = plot.rows.iter().map(|&(_, point)| drawable_estimate(point)).collect();
    let estimates: Vec<_> = points.iter().flatten().filter_map(|point| point.value).collect();
    let bounds: Vec<_> =
        plot.aim.into_iter().flat_map(|(low, high)| [low, high]).filter_map(drawable).collect();
    let intervals = points.iter().flatten().filter_map(|point| point.interval);
    let mut values = [&estimates[..], &bounds].concat();
    values.extend(intervals.flat_map(|(low, high)| [low, high]));
    let notation = Notation::plain(plot.measure.unit);
    if extent(values.iter().copied()).is_some_and(|(low, _)| low > 0.0) {
        values.push(0.0);
    }
    let labels = SlotAxis::of_rows(plot.rows.iter().map(|(label, _)| label), room);
    let frame = RowFrame::new(labels, Scale::covering(&values, notation), WIDTH, 30.0, room);
    let (area, x) = (frame.area, |value| frame.x(value));

    let mut drawing = frame.grid();
    let mut keys = Vec::new();
    let band = plot.aim.filter(|(low, high)| low < high);
    if let Some((low, high)) = band {
        let shade = BLUE.with_opacity(0.14);
        drawing.rect(Rect::between((x(low), 0.0), (x(high), area.bottom)), shade);
        keys.push(colour_key(shade, "Within the target"));
    } else if plot.aim.is_some() {
        let mut sample = Drawing::default();
        sample.rule((0.0, -6.0), (0.0, 6.0), SOFT_INK);
        keys.push(key(sample, "Target"));
    }
    for bound in bounds {
        drawing.rule((x(bound), 0.0), (x(bound), area.bottom), SOFT_INK);
    }
    let format = notation.fitted_to(&estimates);
    for (row, point) in points.iter().enumerate() {
        let y = frame.y(row);
        let Estimate { value, interval, .. } = point.unwrap_or_default();
        let written = value.map_or("no value".to_owned(), |value| format.write(value));
        drawing.text(written, (area.right + 14.0, y), Align::Start, LABEL);
        let Some(value) = value else { continue };
        if let Some((low, high)) = interval {
            drawing.line(vec![(x(low), y), (x(high), y)], 1.5, INK);
        }
        let is_outside =
            band.is_some_and(|(low, high)| value < low - 1e-12 || value > high + 1e-12);
        drawing.disc((x(value), y), DOT_RADIUS + 1.0, PAPER);
        drawing.disc((x(value), y), DOT_RADIUS, if is_outside { RED } else { BLUE });
        drawing.targets.push(frame.target(row));
    }
    frame.add_labels(&mut drawing, -DOT_RADIUS);
    let (x_name, legend) = (plot.measure.name.clone(), Legend::untitled(keys));
    DrawnPlot { panels: Panel::lone(drawing), area, x_name, legend, ..DrawnPlot::default() }
}
