//! Monte Carlo balance analysis for tabletop game designers.
//!
//! A [`Rule`] describes one trial of a dice mechanic. A [`Sweep`] tries it over many parameter
//! values, simulated on a vectorised kernel or solved exactly, and gives [`Results`].
//!
//! ```
//! use oddsmith::{Method, Options, Rule, Sweep};
//!
//! let rule = Rule::parse("attack", "param bonus = 0  output hit = d6 + bonus >= 5")?;
//! let mut options = Options::default();
//! options.method = Method::Exact;
//! let results = Sweep::new(rule).vary("bonus=0..1")?.run(&options)?;
//! let with_bonus = results.cells().last().unwrap();
//! assert_eq!(with_bonus.probability("hit", "true")?.exact, Some(0.5));
//! # Ok::<(), oddsmith::Error>(())
//! ```
//!
//! The default feature `cli` adds the command line, with its tables and charts.

#![deny(missing_docs, unsafe_code)]
// The engines hold a few things that only the command line uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// In the order in which data flows. Each module imports only from those above it.
mod base;

mod syntax;

mod rule;

mod trace;

mod plan;

mod kernel;

mod exact;

mod stats;

mod sweep;

pub mod study;

#[cfg(feature = "cli")]
mod table;

#[cfg(feature = "cli")]
mod chart;

#[cfg(feature = "cli")]
mod figure;

#[cfg(feature = "cli")]
mod terminal;

#[cfg(feature = "cli")]
mod answer;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
mod store;

#[cfg(feature = "cli")]
mod analysis;

#[cfg(feature = "cli")]
mod cli;

#[cfg(any(test, feature = "internals"))]
#[doc(hidden)]
pub mod internals;

#[cfg(test)]
mod engine_tests;

pub use base::{Error, ErrorKind, Result};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use kernel::InstructionSet;
pub use rule::Rule;
pub use stats::{Estimate, View};
pub use sweep::{Cell, Effort, Method, Options, Results, Sweep};
