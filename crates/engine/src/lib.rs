//! Oddsmith's engines: one cell of a rule to counts or exact chances, and those to estimates.
//!
//! Nothing here starts a thread, opens a file or reads a clock. Programs should use the `oddsmith` crate.

#![deny(unsafe_code)]

mod components;
pub mod exact;
mod findings;
pub mod kernel;
pub mod plan;
pub mod stats;

pub use components::Components;
pub use findings::Findings;
