//! Shapes, colours and measured text, in pixels with y downwards. Nothing here knows of charts.

pub mod colour;
pub mod drawing;
pub mod font;
pub mod geometry;
mod labels;
pub mod text;
