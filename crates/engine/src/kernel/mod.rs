//! Runs a plan over columns of trials.
//!
//! `d6 + 2 > 4` becomes two passes over a strip of 4,096 trials, a byte each: roll, and compare. The
//! operation is chosen outside each pass, so the pass itself is a plain loop that the compiler
//! vectorises, once for each instruction set.
//!
//! A loop or a costly branch takes a whole batch of strips. Once enough of its lanes are idle, the
//! others are packed together and run as a shorter batch, and their results go back where they were.
//!
//! Counts are reproducible because nothing that shapes the dice depends on the machine or on what
//! is recorded. Each die has its own stream, keyed by seed, chunk and
//! [`StreamKey`](oddsmith_language::rule::code::StreamKey), and when to pack follows from the
//! trials themselves and the costs of the whole rule.

#![allow(unsafe_code)]

#[macro_use]
mod isa;
mod allocate;
mod column;
mod compile;
mod counts;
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
