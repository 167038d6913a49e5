//! Each kind of plot, drawn as a figure.
//!
//! They come in three families, each with a module for what its members share: `table` for cells
//! in rows and columns, `frame` and `curve` for series along an axis, and `rows` for bars that
//! leave a baseline.

mod curve;
mod difference;
mod distribution;
mod frame;
mod gauge;
mod heatmap;
mod lines;
mod pen;
mod rows;
mod stacked;
mod table;
mod tornado;

use super::model::Plot;
use super::parts::figure::Figure;

pub fn draw(plot: &Plot) -> Figure {
    match plot {
        Plot::Heatmap(plot) => heatmap::draw(plot),
        Plot::Lines(plot) => lines::draw(plot),
        Plot::StackedBars(plot) => stacked::draw_bars(plot),
        Plot::Distribution(plot) => distribution::draw(plot),
        Plot::BarGrid(plot) => stacked::draw_grid(plot),
        Plot::Tornado(plot) => tornado::draw(plot),
        Plot::Difference(plot) => difference::draw(plot),
        Plot::Gauge(plot) => gauge::draw(plot),
    }
}
