//! What the kinds of plot have in common.

pub mod axis;
pub mod legend;
pub mod number;
pub mod page;
pub mod panels;
pub mod room;
pub mod scale;
pub mod slots;
