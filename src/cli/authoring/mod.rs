//! The commands that set a designer up: `new` and `completions`.

pub mod completions;
pub mod new;
pub mod starter;
