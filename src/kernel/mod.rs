//! Runs a plan over columns of trials.
//!
//! `d6 + 2 > 4` becomes three passes over 2,048 trials, a byte each: roll, add, compare. The
//! operation is chosen outside each pass, so the pass itself is a plain loop that the compiler
//! vectorises, once for each instruction set.
//!
//! Counts are reproducible because nothing that shapes the dice depends on the machine or on what
//! is recorded: batches, chunks and generator lanes have fixed sizes, and each die has its own
//! stream, keyed by seed, chunk and [`Place`](crate::rule::code::Place).

#![allow(unsafe_code)]

#[macro_use]
mod isa;
mod allocate;
mod column;
mod compile;
mod dice;
mod execute;
mod lookup;
mod machine;
mod ops;
mod program;
mod random;
#[cfg(any(test, feature = "internals"))]
pub mod single_steps;
mod tally;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use isa::InstructionSet;
pub use machine::Machine;
pub use program::{Pairing, Program};
pub use tally::{Joint, Tallies};

/// Trials that are run side by side. A few columns of them fit the first-level cache.
pub const BATCH: usize = 2_048;
/// Trials that share one set of random streams, and so the unit of parallel work.
pub const CHUNK: u64 = 65_536;
/// A short batch is padded to a multiple of this, so that no pass needs a scalar tail.
const GRANULE: usize = 256;
