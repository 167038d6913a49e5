//! The kernel's steps one at a time, each on one batch, for the benchmarks.

use super::column::{Column, Width};
use super::dice::{self, Scheme};
use super::program::Pairing;
use super::random::Stream;
use super::tally::Counts;
use super::{BATCH, InstructionSet};
use crate::plan::Range;

/// A stream and columns to work on.
pub struct SingleSteps {
    set: InstructionSet,
    stream: Stream,
    words: Column,
    faces: Column,
    counts: Counts,
}

impl SingleSteps {
    /// The dice that each step handles.
    pub const DICE: u64 = BATCH as u64;

    /// With a batch of d6 already rolled.
    pub fn new(set: InstructionSet) -> Self {
        let mut steps = Self {
            set,
            stream: Stream::new(1),
            words: Column::new(Width::I64),
            faces: Column::new(Width::I8),
            counts: Counts::default(),
        };
        steps.roll(6);
        steps
    }

    /// Makes the random bits of a batch of d6, and nothing else.
    pub fn generate(&mut self) {
        self.stream.fill(self.set, self.words.lanes_mut(Scheme::TwoFrom16.words(BATCH)));
    }

    /// Rolls a batch of dice with up to 127 sides.
    pub fn roll(&mut self, sides: u64) {
        let scheme = Scheme::for_sides(sides, false, Pairing::Independent);
        dice::roll::<i8>(
            self.set,
            scheme,
            &mut self.stream,
            &mut self.words,
            self.faces.lanes_mut(BATCH),
            sides,
            1,
        );
    }

    /// Counts the faces of the batch of d6.
    pub fn tally(&mut self) {
        self.counts.add_column::<i8>(
            self.set,
            self.faces.lanes(BATCH),
            None,
            Range { low: 1, high: 6 },
            self.words.lanes_mut(BATCH),
        );
    }
}
