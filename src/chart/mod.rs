//! Charts: plain data in, SVG or PNG out.
//!
//! A [`Chart`] is checked against the `limits`. One of the `plots` draws its panels from shared
//! `parts` (scales, axes, legends), and the page sets titles and a footer around them. The result
//! is a list of marks on a `canvas`, which `output` hands to plotters' SVG or bitmap back end, so
//! both formats have one layout. The picture grows to fit its text, so that none is clipped.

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

use canvas::drawing::Picture;

impl Chart {
    /// The chart as an SVG document. The same chart always gives the same text.
    pub fn svg(&self) -> Result<String, ChartError> {
        output::svg::render(&self.lay_out()?).map_err(ChartError::Output)
    }

    /// The chart for a web page: its SVG, where each value lies under a clear `<rect>` with the
    /// value's hint as `data-hint`. A chart of more than `most_hints` values gets none.
    pub fn svg_with_hints(
        &self,
        most_hints: usize,
        hint: &dyn Fn(Address) -> Option<String>,
    ) -> Result<String, ChartError> {
        let picture = self.lay_out()?;
        let targets = picture.targets.iter().filter(|_| picture.targets.len() <= most_hints);
        let hints = targets.filter_map(|&(rect, address)| Some((rect, hint(address)?)));
        let svg = output::svg::render(&picture).map_err(ChartError::Output)?;
        Ok(output::svg::with_hints(&svg, hints))
    }

    /// The chart as a PNG file, with twice the SVG's width and height.
    pub fn png(&self) -> Result<Vec<u8>, ChartError> {
        output::png::render(&self.lay_out()?).map_err(ChartError::Output)
    }

    fn lay_out(&self) -> Result<Picture, ChartError> {
        limits::check_data(&self.plot)?;
        let picture = parts::page::compose(self, plots::draw(&self.plot));
        limits::check_area(picture.width, picture.height)?;
        Ok(picture)
    }
}
