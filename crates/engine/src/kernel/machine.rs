//! One thread's working state: it runs a program on batch after batch, with their dice and checks.

use super::column::{Column, GRANULE, Lane, STRIP, Splat, Width, with_lane};
use super::dice::Pairing;
use super::execute::{Columns, with_input};
use super::isa::InstructionSet;
use super::ops;
use super::program::{CheckCode, Input, Instruction, Program, RollCode};
use super::random::{self, Stream};
use super::tally::Tallies;
use crate::plan::Operand;
use oddsmith_language::rule::Fault;
use oddsmith_model::{Cancellation, Error, Result, Span};

/// Trials that share one set of random streams, and so the unit of parallel work.
pub const CHUNK: u64 = 65_536;

pub struct Machine<'p> {
    pub(super) program: &'p Program,
    pub(super) columns: Columns<'p>,
    /// Room for random words, and for the tally's work.
    scratch: Column,
    streams: Vec<Option<Stream>>,
    seed: u64,
    /// The trials in the latest batch.
    present: usize,
    /// The number of the chunk or, in paired mode, of the batch.
    position: u64,
    /// What the running loops add to the stream keys of dice in paired mode.
    pub(super) pass_key: u64,
    /// The passes of the whole batch, which no trial in it can exceed.
    pub(super) batch_passes: u64,
    /// Each trial's own passes are counted only once a batch's have passed the limit.
    pub(super) counts_each_trial: bool,
    /// The lanes that `Narrow` has left, since a loop last asked.
    pub(super) narrowed: usize,
    /// The batch was tallied before, and is run again only to wind the streams on.
    is_repeat: bool,
    tallies: Tallies,
    cancellation: Option<&'p Cancellation>,
}

pub(super) enum Stop<'p> {
    Fault(Error),
    /// It blames the running loop that has made the most passes.
    TooManyPasses {
        span: &'p Span,
        passes: u64,
    },
    CountEachTrial,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, set: InstructionSet, seed: u64) -> Self {
        let layout = &program.layout;
        let column = |&(width, is_long): &(Width, bool)| {
            Column::new(width, if is_long { program.batch } else { STRIP })
        };
        let columns = layout.columns.iter().map(column).collect();
        Self {
            program,
            columns: Columns { set, layout, columns, start: 0, len: 0 },
            scratch: Column::new(Width::I64, STRIP),
            streams: Vec::new(),
            seed,
            present: 0,
            position: 0,
            pass_key: 0,
            batch_passes: 0,
            counts_each_trial: false,
            narrowed: 0,
            is_repeat: false,
            tallies: Tallies::new(program.records.len(), program.pairs.len()),
            cancellation: None,
        }
    }

    pub fn stopped_by(self, cancellation: &'p Cancellation) -> Self {
        Self { cancellation: Some(cancellation), ..self }
    }

    pub fn tallies(&self) -> &Tallies {
        &self.tallies
    }

    pub fn into_tallies(self) -> Tallies {
        self.columns.columns.into_iter().chain([self.scratch]).for_each(Column::give_back);
        self.tallies
    }

    /// Runs and tallies the first `trials` trials of a chunk.
    pub fn run_chunk(&mut self, chunk: u64, trials: u64) -> Result<()> {
        let (size, mut tallied) = (self.program.batch as u64, 0);
        'chunk: loop {
            self.streams.clear();
            self.streams.resize_with(self.program.streams, || None);
            for batch in 0..trials.div_ceil(size) {
                self.position = match self.program.pairing {
                    Pairing::Independent => chunk,
                    Pairing::Paired => chunk * (CHUNK / size) + batch,
                };
                self.is_repeat = batch < tallied;
                match self.run_batch((trials - batch * size).min(size) as usize) {
                    Ok(()) => tallied = tallied.max(batch + 1),
                    Err(Stop::Fault(error)) => return Err(error),
                    Err(Stop::TooManyPasses { span, .. }) => {
                        return Err(Fault::TooManyPasses.error(span, &[]));
                    }
                    Err(Stop::CountEachTrial) => {
                        // The streams can only be wound back to the start of the chunk.
                        self.counts_each_trial = true;
                        continue 'chunk;
                    }
                }
            }
            return Ok(());
        }
    }

    fn run_batch(&mut self, present: usize) -> Result<(), Stop<'p>> {
        (self.columns.start, self.columns.len) = (0, present.next_multiple_of(GRANULE));
        if std::mem::replace(&mut self.present, present) != present {
            self.columns.write(self.program.present, |_, lanes: &mut [i8]| {
                lanes[..present].fill(1);
                lanes[present..].fill(0);
            });
        }
        (self.pass_key, self.batch_passes, self.narrowed) = (0, 0, 0);
        if self.counts_each_trial {
            self.columns.write(self.program.passes, |_, passes: &mut [i32]| passes.fill(0));
        }
        self.run(&self.program.code)
    }

    pub(super) fn run(&mut self, code: &'p [Instruction]) -> Result<(), Stop<'p>> {
        self.cancellation.map_or(Ok(()), Cancellation::check).map_err(Stop::Fault)?;
        self.tallies.work += code.len() as u64 * self.columns.len as u64;
        for instruction in code {
            match instruction {
                Instruction::Roll(die) => self.roll(die),
                Instruction::Check(check) => self.check(check)?,
                Instruction::Loop(inner) => self.run_loop(inner)?,
                Instruction::Branch(branch) => self.run_branch(branch)?,
                Instruction::Strips(code) => self.run_strips(code)?,
                Instruction::Narrow { mask, tests } => {
                    self.narrowed += self.columns.narrow(*mask, *tests)
                }
                Instruction::Tally if self.is_repeat => {}
                Instruction::Tally => {
                    let present = (self.present - self.columns.start).min(self.columns.len);
                    self.tallies.add_strip(self.program, &self.columns, present, &mut self.scratch)
                }
                _ => self.columns.compute(instruction),
            }
        }
        Ok(())
    }

    fn roll(&mut self, die: &RollCode) {
        let (set, stream) = (self.columns.set, &mut self.streams[die.stream]);
        let keyed = |key| Stream::new(random::key([self.seed, self.position, key]));
        let stream = match self.program.pairing {
            Pairing::Independent => stream.get_or_insert_with(|| keyed(die.key.0)),
            Pairing::Paired => stream.insert(keyed(die.key.0.wrapping_add(self.pass_key))),
        };
        let draws = die.scheme.draw(set, stream, &mut self.scratch, self.columns.len);
        with_lane!(die.to.width, T => self.columns.write(die.to, |columns, out: &mut [T]| match die.sides {
            Input::Const(sides) => draws.roll(out, sides.max(1) as u64, die.lowest),
            Input::Column(sides) => draws.roll_varying(out, columns.lanes(sides)),
        }));
    }

    fn check(&self, CheckCode { check, active, inputs }: &CheckCode) -> Result<(), Stop<'p>> {
        let input = |operand: Operand| {
            let found = inputs.iter().find(|(known, _)| *known == operand);
            found.map_or(Input::Const(0), |(_, input)| *input)
        };
        let (columns, live, ok) = (&self.columns, input(check.live), input(check.ok));
        let active = columns.lanes::<i8>(*active);
        if !with_input!(columns, live, i8, live => with_input!(columns, ok, i8, ok => ops::any_fails(columns.set, active, live, ok)))
        {
            return Ok(());
        }
        let fails = |&lane: &usize| {
            active[lane] != 0 && columns.value(live, lane) != 0 && columns.value(ok, lane) == 0
        };
        let lane = (0..columns.len).find(fails).unwrap_or(0);
        Err(Stop::Fault(
            check.error(&self.program.labels, |operand| columns.value(input(operand), lane)),
        ))
    }
}
