//! Pictures as files. plotters writes the SVG, and resvg makes the PNG from it.

mod fallback_fonts;
pub mod png;
pub mod svg;
