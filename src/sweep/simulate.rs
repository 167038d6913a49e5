//! Spreads one cell's chunks of trials over the threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::engines::Run;
use crate::base::{Error, Result, limits, words};
use crate::kernel::{CHUNK, Machine, Program, Tallies};

/// Chunks that one task runs in a row: enough to pay for its columns, few enough to share out.
const MOST_CHUNKS_IN_A_TASK: u64 = 32;
const TASKS_PER_THREAD: u64 = 8;

/// Tallies a stretch of trials that starts with a chunk. An error is that of the first chunk with one.
pub fn simulate(program: &Program, trials: Range<u64>, run: &Run<'_>) -> Result<Tallies> {
    let chunks = trials.start / CHUNK..trials.end.div_ceil(CHUNK);
    let first_failure = AtomicU64::new(u64::MAX);
    let task = |own: Range<u64>| {
        let mut machine = Machine::new(program, run.instruction_set, run.options.seed);
        for chunk in own.take_while(|chunk| *chunk < first_failure.load(Relaxed)) {
            let length = CHUNK.min(trials.end - chunk * CHUNK);
            machine
                .run_chunk(chunk, length)
                .and_then(|()| check_variety(machine.tallies()))
                .inspect_err(|_| _ = first_failure.fetch_min(chunk, Relaxed))?;
            run.count_trials(length);
        }
        Ok(machine.into_tallies())
    };
    let count = chunks.end - chunks.start;
    let length = (count * run.cells() / (TASKS_PER_THREAD * run.threads() as u64))
        .clamp(1, MOST_CHUNKS_IN_A_TASK);
    if count <= length {
        return task(chunks);
    }
    let tasks = (0..count.div_ceil(length) as usize).into_par_iter().with_max_len(1);
    let tallies = tasks.map(|number| {
        let start = chunks.start + number as u64 * length;
        task(start..chunks.end.min(start + length))
    });
    let merged = tallies.reduce_with(|earlier: Result<Tallies>, later| {
        let mut tallies = earlier?;
        tallies.merge(&later?);
        check_variety(&tallies).map(|()| tallies)
    });
    merged.expect("there are several tasks")
}

pub fn check_variety(tallies: &Tallies) -> Result<()> {
    if tallies.counts.iter().any(|counts| counts.scattered_values() > limits::DISTINCT_VALUES) {
        return Err(Error::input(format!(
            "an output takes more than {} different values",
            words::thousands(limits::DISTINCT_VALUES)
        ))
        .help("group them, as in `floor(x / 1000)`, or leave it out with `--output`"));
    }
    Ok(())
}
