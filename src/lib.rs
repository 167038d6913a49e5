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
//! The same can be asked as plain data: [`execute`] answers a [`Request`] with a [`Response`].
//!
//! The default feature `cli` adds the command line, and a response's JSON and report.

#![deny(missing_docs)]
#![forbid(unsafe_code)]

mod built_in;
mod disk;
mod library;
pub mod study;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod store;

#[cfg(any(test, feature = "internals"))]
#[doc(hidden)]
pub mod internals;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use disk::Files;
pub use library::{
    Cell, Options, Response, Results, Rule, Sweep, execute, read_analysis, read_request,
};
pub use oddsmith_engine::kernel::InstructionSet;
pub use oddsmith_model::{
    Cancellation, ChartKind, ChartRequest, Dialect, Effort, Error, ErrorKind, Estimate, Fractions,
    Literal, Method, ParameterInfo, Part, Place, Play, Request, Result, Table, View,
};
pub use oddsmith_study::{Control, Progress};
