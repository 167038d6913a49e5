//! Runs a plan over columns of trials.
//!
//! `d6 + 2 > 4` becomes three passes over 2,048 trials, a byte each: roll, add, compare. The
//! operation is chosen outside each pass, so the pass itself is a plain loop that the compiler
//! vectorises, once for each instruction set.
//!
//! Counts are reproducible because nothing that shapes the dice depends on the machine or on what
//! is recorded: batches, chunks and generator lanes have fixed sizes, and each die has its own
//! stream, keyed by seed, chunk and [`StreamKey`](oddsmith_language::rule::code::StreamKey).

#![allow(unsafe_code)]

#[macro_use]
mod isa;
mod allocate;
mod column;
mod compile;
mod dice;
mod execute;
mod lanes;
mod lookup;
mod machine;
mod ops;
mod packing;
mod positions;
mod program;
mod random;
pub mod single_steps;
mod steering;
mod tally;
mod words;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use column::STRIP;
pub use dice::Pairing;
pub use isa::InstructionSet;
pub use machine::{CHUNK, Machine};
pub use program::Program;
pub use tally::{Joint, Tallies};
