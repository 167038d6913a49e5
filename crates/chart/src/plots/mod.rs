//! Each kind of plot, drawn as panels and a legend.
//!
//! They come in three families, each with a module for what its members share: `cells` for cells
//! in rows and columns, `frame` and `curve` for series along an axis, and `rows` for labelled
//! rows across a scale.

mod cells;
mod choice_map;
mod curve;
mod difference;
mod distribution;
mod frame;
mod gauge;
mod heatmap;
mod lines;
mod pairs;
mod pen;
mod rows;
mod stacked;
mod tornado;

use super::model::Plot;
use super::parts::panels::DrawnPlot;
use super::parts::room::Room;

pub fn draw(plot: &Plot, room: Room) -> DrawnPlot {
    match plot {
        Plot::Heatmap(plot) => heatmap::draw(plot, room),
        Plot::Lines(plot) => lines::draw(plot, room),
        Plot::StackedBars(plot) => stacked::draw(plot, room),
        Plot::Distribution(plot) => distribution::draw(plot, room),
        Plot::Tornado(plot) => tornado::draw(plot, room),
        Plot::Difference(plot) => difference::draw(plot, room),
        Plot::Pairs(plot) => pairs::draw(plot, room),
        Plot::ChoiceMap(plot) => choice_map::draw(plot, room),
        Plot::Gauge(plot) => gauge::draw(plot, room),
    }
}
