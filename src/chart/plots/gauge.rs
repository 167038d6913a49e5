//! Gauges: a dot on each row, over the band in which it should lie.

use crate::chart::Panel;
use crate::chart::canvas::colour::{BLUE, INK, PAPER, RED, SOFT_INK};
use crate::chart::canvas::drawing::{Align, Drawing};
use crate::chart::canvas::geometry::Rect;
use crate::chart::canvas::text::LABEL;
use crate::chart::model::{Address, Gauge, Interval, Point};
use crate::chart::parts::axis::{grid_across, steps_across};
use crate::chart::parts::figure::{self, Figure};
use crate::chart::parts::legend::{Legend, colour_key, key};
use crate::chart::parts::number::{Notation, drawable, drawable_interval, extent};
use crate::chart::parts::scale::Scale;
use crate::chart::parts::slots::{Slots, centre};

const WIDTH: f64 = 480.0;
const DOT_RADIUS: f64 = 5.0;

pub fn draw(plot: &Gauge) -> Figure {
    let points: Vec<Option<Point>> = plot
        .rows
        .iter()
        .map(|(_, point)| point.filter(|point| drawable(point.estimate).is_some()))
        .collect();
    let estimates: Vec<f64> = points.iter().flatten().map(|point| point.estimate).collect();
    let bounds: Vec<f64> =
        plot.aim.iter().flat_map(|aim| [aim.low, aim.high]).filter_map(drawable).collect();
    let intervals = points.iter().flatten().filter_map(|point| drawable_interval(point.interval));
    let mut values = [&estimates[..], &bounds].concat();
    values.extend(intervals.flat_map(|interval| [interval.low, interval.high]));
    let notation = Notation::plain(plot.measure.unit);
    if extent(values.iter().copied()).is_some_and(|(low, _)| low > 0.0) {
        values.push(0.0);
    }
    let scale = Scale::covering(&values, notation).rounded(steps_across(WIDTH));
    let x = |value: f64| {
        drawable(value).map_or(value, |value| scale.fraction(value)).clamp(0.0, 1.0) * WIDTH
    };
    let labels = Slots::named(plot.rows.iter().map(|(label, _)| label.clone()).collect());
    let pitch = labels.row_height(30.0);
    let area = figure::area(WIDTH, pitch * points.len() as f64);

    let mut drawing = grid_across(scale, WIDTH, area.bottom);
    drawing.place(labels.beside(pitch), (-DOT_RADIUS, 0.0));
    let mut keys = Vec::new();
    let band = plot.aim.filter(|aim| aim.low < aim.high);
    if let Some(Interval { low, high }) = band {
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
        let y = centre(row, pitch);
        let figure = point.map_or("no value".to_owned(), |point| format.write(point.estimate));
        drawing.text(figure, (WIDTH + 14.0, y), Align::Start, LABEL);
        let Some(Point { estimate, interval, .. }) = *point else { continue };
        if let Some(Interval { low, high }) = drawable_interval(interval) {
            drawing.line(vec![(x(low), y), (x(high), y)], 1.5, INK);
        }
        let is_outside =
            band.is_some_and(|band| estimate < band.low - 1e-12 || estimate > band.high + 1e-12);
        drawing.disc((x(estimate), y), DOT_RADIUS + 1.0, PAPER);
        drawing.disc((x(estimate), y), DOT_RADIUS, if is_outside { RED } else { BLUE });
        drawing.targets.push((
            Rect::around((WIDTH / 2.0, y), WIDTH, pitch),
            Address { row, ..Address::default() },
        ));
    }
    Figure {
        panels: vec![Panel { title: String::new(), data: drawing }],
        area,
        x_name: plot.measure.name.clone(),
        y_name: String::new(),
        legend: Legend { keys, ..Legend::default() },
    }
}
