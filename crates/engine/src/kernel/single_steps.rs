//! The kernel's steps one at a time, each on one strip, for the benchmarks.

use super::column::{Column, STRIP, Width};
use super::counts::Counts;
use super::dice::{Pairing, Scheme};
use super::isa::InstructionSet;
use super::random::Stream;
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
    pub const DICE: u64 = STRIP as u64;

    /// Starts with a strip of d6 already rolled.
    pub fn new(set: InstructionSet) -> Self {
        let mut steps = Self {
            set,
            stream: Stream::new(1),
            words: Column::new(Width::I64, STRIP),
            faces: Column::new(Width::I8, STRIP),
            counts: Counts::default(),
        };
        steps.roll(6);
        steps
    }

    /// Makes the random bits of a strip of d6, and nothing else.
    pub fn generate(&mut self) {
        Scheme::TwoFrom16.draw(self.set, &mut self.stream, &mut self.words, STRIP);
    }

    /// Rolls a strip of dice with up to 127 sides.
    pub fn roll(&mut self, sides: u64) {
        let scheme = Scheme::for_sides(sides, false, Pairing::Independent);
        let draws = scheme.draw(self.set, &mut self.stream, &mut self.words, STRIP);
        draws.roll::<i8>(self.faces.lanes_mut(), sides, 1);
    }

    /// Counts the faces of the strip of d6.
    pub fn tally(&mut self) {
        self.counts.add_column::<i8>(
            self.set,
            self.faces.lanes(),
            None,
            Range { low: 1, high: 6 },
            self.words.lanes_mut(),
        );
    }
}
