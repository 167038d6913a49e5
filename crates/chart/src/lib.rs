//! Charts: plain data in, SVG or PNG out.
//!
//! A [`Chart`] passes through these modules:
//!
//! 1. `limits` refuses more data than can be read or drawn quickly.
//! 2. `plots` draws the panels of each kind of plot, from shared `parts` such as axes and legends.
//! 3. `parts::page` sets the titles and the footer around them. The result is a list of the marks
//!    that `canvas` defines. The picture grows to fit its text, so that none is clipped.
//! 4. `output` writes the marks as SVG with plotters, and makes the PNG from the SVG with resvg.
//!
//! The font is bundled, so the files are the same on every computer. Only a PNG with letters that it
//! lacks takes those from the computer's fonts.

#![forbid(unsafe_code)]

mod canvas;
mod limits;
mod model;
mod output;
mod parts;
mod plots;
#[cfg(test)]
mod tests;

pub use limits::ChartError;
pub use model::*;
pub use output::svg::dark_style;

use canvas::drawing::Picture;
use parts::room::Room;

/// A plot is drawn again, narrower, at most so many times to make it fit.
const MOST_SQUEEZES: usize = 6;

/// A plot for a web page, from [`Chart::plot_for_page`].
#[derive(Clone, Debug, PartialEq)]
pub struct HintedSvg {
    pub svg: String,
    /// In pixels.
    pub width: f64,
    /// Whether at least one hint was written.
    pub has_hints: bool,
}

/// A chart as files.
#[derive(Default)]
pub struct ChartFiles {
    pub svg: String,
    /// It has twice the SVG's width and height.
    pub png: Vec<u8>,
    /// The letters that the PNG shows as boxes, as no font has them.
    pub missing_letters: String,
}

impl Chart {
    /// The chart as an SVG document. The same chart always gives the same text.
    pub fn svg(&self) -> Result<String, ChartError> {
        output::svg::render(&self.lay_out()?).map_err(ChartError::of_output)
    }

    /// The plot and its legend alone, as a page sets the titles and the footer itself. It is no wider
    /// than `width` if it can be read that way.
    ///
    /// Each value lies under a clear `<rect>` with its hint as `data-hint`. A plot of more than
    /// `most_hints` values gets none.
    pub fn plot_for_page(
        &self,
        width: f64,
        most_hints: usize,
        hint: &dyn Fn(Address) -> Option<String>,
    ) -> Result<HintedSvg, ChartError> {
        let picture = self.lay_out_within(width)?;
        let all = &picture.drawing.targets;
        let targets = all.iter().filter(|_| all.len() <= most_hints);
        let hints: Vec<_> =
            targets.filter_map(|&(rect, address)| Some((rect, hint(address)?))).collect();
        let svg = output::svg::render(&picture).map_err(ChartError::of_output)?;
        let svg = output::svg::with_hints(&svg, &hints);
        Ok(HintedSvg { svg, width: picture.width, has_hints: !hints.is_empty() })
    }

    pub fn files(&self) -> Result<ChartFiles, ChartError> {
        let svg = self.svg()?;
        let (png, missing) = output::png::render(&svg).map_err(ChartError::of_output)?;
        Ok(ChartFiles { svg, png, missing_letters: missing.into_iter().collect() })
    }

    fn lay_out(&self) -> Result<Picture, ChartError> {
        limits::check_data(&self.plot)?;
        let picture = parts::page::compose(self, plots::draw(&self.plot, Room::FILE));
        limits::check_area(picture.width, picture.height).map(|()| picture)
    }

    /// How much room the labels take is known only once they are drawn.
    fn lay_out_within(&self, width: f64) -> Result<Picture, ChartError> {
        limits::check_data(&self.plot)?;
        let draw = |room| {
            let plot = plots::draw(&self.plot, room);
            (plot.area.width(), parts::page::bare(plot, room))
        };
        let mut room = Room::of(width - 2.0 * parts::page::BARE_MARGIN);
        let (mut taken, mut picture) = draw(room);
        for _ in 0..MOST_SQUEEZES {
            let excess = Some(picture.width - width).filter(|excess| *excess > 0.0);
            let Some(less) = excess.and_then(|excess| room.squeezed(taken, excess)) else { break };
            room = less;
            (taken, picture) = draw(room);
        }
        limits::check_area(picture.width, picture.height).map(|()| picture)
    }
}
