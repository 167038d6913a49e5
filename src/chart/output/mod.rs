//! Pictures as files, through plotters' back ends.

mod glyphs;
mod mask;
pub mod png;
pub mod svg;

use plotters::style::{FontStyle, RGBAColor};

use super::canvas::colour::Colour;
use super::canvas::font::Weight;
use super::canvas::geometry::Xy;

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn paint(Colour { rgb, opacity }: Colour) -> RGBAColor {
    RGBAColor(rgb[0], rgb[1], rgb[2], opacity)
}

fn font_style(weight: Weight) -> FontStyle {
    match weight {
        Weight::Regular => FontStyle::Normal,
        Weight::Bold => FontStyle::Bold,
    }
}

/// A point in the whole numbers that plotters takes, at `scale` of them to a pixel.
fn whole((x, y): Xy, scale: f64) -> (i32, i32) {
    ((x * scale).round() as i32, (y * scale).round() as i32)
}
