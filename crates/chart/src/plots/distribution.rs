//! Distributions: bars while they can be told apart, and curves otherwise.

use oddsmith_model::{Unit, View};

use super::curve::{self, Join};
use super::frame::{SeriesFrame, most_series, same_column, sidestep};
use super::pen::Pens;
use crate::canvas::colour::Colour;
use crate::canvas::drawing::{Align, Drawing};
use crate::canvas::geometry::{Rect, Xy};
use crate::canvas::text::SMALL;
use crate::model::{AxisValues, DistributionCurves, Series};
use crate::parts::legend::square;
use crate::parts::number::{Notation, NumberFormat, drawable};
use crate::parts::panels::DrawnPlot;
use crate::parts::room::Room;
use crate::parts::scale::Scale;

const WIDEST_BAR: f64 = 72.0;
/// Narrower bars than this are drawn without gaps.
const NARROWEST_BAR: f64 = 4.0;
/// Numbers are overlaid as curves when they would need more bars side by side than this.
const MOST_GROUPED_BARS: usize = 24;

pub fn draw(plot: &DistributionCurves, room: Room) -> DrawnPlot {
    let panels = &plot.panels;
    let values = panels.iter().flat_map(|panel| &panel.data).flat_map(|series| &series.values);
    let chances: Vec<_> = values.filter_map(|chance| (*chance)?.value).chain([0.0]).collect();
    let notation = Notation::plain(Unit::Chance);
    let (scale, as_bars) = (Scale::covering(&chances, notation), suits_bars(plot));
    let frame = SeriesFrame::new(&plot.x.values, panels, scale, 0.0, as_bars, room);
    let pens = Pens::for_series(panels);

    let drawn = if as_bars {
        let bars = Bars::new(&frame, most_series(panels), &chances, notation);
        frame.plot(panels, |all| bars.draw(all, &pens))
    } else {
        frame.plot(panels, |all| curve::draw(&frame, all, &pens, join(plot.view, &frame)))
    };
    let legend = pens.legend(&plot.legend_title, |pen| {
        if as_bars { square(pen.colour) } else { pen.sample(frame.is_numeric, frame.has_markers()) }
    });
    let y_name = match plot.view {
        View::AtLeast => "Chance of at least this",
        View::AtMost => "Chance of at most this",
        _ => "Chance",
    };
    DrawnPlot { x_name: plot.x.name.clone(), y_name: y_name.to_owned(), legend, ..drawn }
}

fn suits_bars(plot: &DistributionCurves) -> bool {
    let series = most_series(&plot.panels);
    match (&plot.x.values, plot.view) {
        (AxisValues::Categories(labels), _) => series <= 1 || series * labels.len() <= 160,
        (AxisValues::Numbers(numbers, _), View::Exactly) => {
            series <= 1 || series <= 4 && series * numbers.len() <= MOST_GROUPED_BARS
        }
        (AxisValues::Numbers(numbers, _), _) => series <= 1 && numbers.len() <= 60,
    }
}

/// Accumulated chances stay level across values that cannot occur, where a slope would mislead.
fn join(view: View, frame: &SeriesFrame) -> Join {
    let has_gaps = frame.stops.windows(2).any(|pair| pair[1].1 - pair[0].1 > 1.5 * frame.pitch);
    match view {
        View::AtLeast if has_gaps => Join::LevelLast,
        View::AtMost if has_gaps => Join::LevelFirst,
        _ => Join::Straight,
    }
}

struct Bars<'a> {
    frame: &'a SeriesFrame,
    /// The distance from one bar of a group to the next.
    step: f64,
    /// The format of the chances printed over the bars, if they all fit.
    format: Option<NumberFormat>,
}

impl<'a> Bars<'a> {
    fn new(frame: &'a SeriesFrame, series: usize, chances: &[f64], notation: Notation) -> Self {
        let series = series.max(1) as f64;
        let step = (frame.pitch * 0.84 / series).min(WIDEST_BAR);
        let room = if series == 1.0 { frame.pitch } else { step };
        let fits = |format: &NumberFormat| {
            let mut drawn = chances.iter().copied().filter_map(drawable);
            drawn.all(|chance| SMALL.width(&format.write(chance)) + 2.0 <= room)
        };
        let mut formats = vec![notation.fitted_to(chances)];
        if chances.iter().any(|&chance| chance >= 0.1) {
            formats.push(notation.to_place(0));
        }
        let are_apart = frame.stops.windows(2).all(|pair| pair[0].1 < pair[1].1);
        Self { frame, step, format: formats.into_iter().find(fits).filter(|_| are_apart) }
    }

    fn draw(&self, all: &[Series], pens: &Pens) -> Drawing {
        let mut drawing = Drawing { targets: self.frame.targets(all, true), ..Drawing::default() };
        for (index, series) in all.iter().enumerate() {
            let colour = pens.of(&series.name).colour;
            let offset = sidestep(index, all.len(), self.step);
            let along = self.frame.along(series);
            let bars: Vec<_> =
                along.filter_map(|(x, chance)| Some((x + offset, chance?.value?))).collect();
            if self.step < NARROWEST_BAR {
                self.crowded(&mut drawing, &bars, colour, self.frame.pitch / all.len() as f64);
                continue;
            }
            let width = self.step - if all.len() > 1 { 1.0 } else { 0.0 };
            for (x, chance) in bars {
                let bar = self.bar(x, width, chance);
                drawing.rect(bar, colour);
                if let Some(format) = self.format {
                    drawing.text(format.write(chance), (x, bar.top - 9.0), Align::Middle, SMALL);
                }
            }
        }
        drawing
    }

    /// Draws bars so narrow that they touch, keeping only the tallest in each column of pixels.
    fn crowded(&self, drawing: &mut Drawing, bars: &[Xy], colour: Colour, width: f64) {
        for column in bars.chunk_by(same_column) {
            let tallest = column.iter().map(|bar| bar.1).fold(0.0, f64::max);
            let x = if width < 1.0 { column[0].0.floor() + 0.5 } else { column[0].0 };
            drawing.rect(self.bar(x, width.max(1.0) + 0.5, tallest), colour);
        }
    }

    /// Any chance above 0 gets at least half a pixel, so that it can be seen.
    fn bar(&self, x: f64, width: f64, chance: f64) -> Rect {
        let foot = self.frame.y(0.0);
        let top = if chance > 0.0 { self.frame.y(chance).min(foot - 0.5) } else { foot };
        Rect::between((x - width / 2.0, top), (x + width / 2.0, foot))
    }
}
