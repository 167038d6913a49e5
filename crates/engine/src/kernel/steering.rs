//! The instructions that hold others: strips, branches and loops.

use oddsmith_model::limits;

use super::column::{GRANULE, STRIP};
use super::lanes::LaneSet;
use super::machine::{Machine, Stop};
use super::program::{BranchCode, Instruction, LoopCode, Packing};
use super::{ops, packing};

/// A loop that has made so many passes finishes a few of its trials ahead of the rest. If it never
/// ends, that shows much sooner.
const SUSPICIOUS_PASSES: u64 = 4_096;

impl<'p> Machine<'p> {
    pub(super) fn run_strips(&mut self, code: &'p [Instruction]) -> Result<(), Stop<'p>> {
        let (len, before, mut most) = (self.columns.len, self.batch_passes, self.batch_passes);
        let ran = (0..len).step_by(STRIP).try_for_each(|start| {
            (self.columns.start, self.columns.len) = (start, STRIP.min(len - start));
            self.batch_passes = before;
            self.run(code).map(|()| most = most.max(self.batch_passes))
        });
        (self.columns.start, self.columns.len, self.batch_passes) = (0, len, most);
        ran
    }

    pub(super) fn run_branch(&mut self, branch: &'p BranchCode) -> Result<(), Stop<'p>> {
        let BranchCode { masks, body, packing } = branch;
        let (len, lanes) = (self.columns.len, self.columns.lanes_in(*masks));
        if lanes.count() == 0 {
            self.columns.clear(&packing.outputs);
            return Ok(());
        }
        if packing::pays(packing.cost, len, lanes.count(), idle_lanes(len, lanes.count())) {
            return self.packed(lanes, packing, |machine| machine.run(body));
        }
        self.columns.write(packing.active, |columns, active| {
            let [a, b] = masks.map(|mask| columns.lanes(mask));
            ops::zip(columns.set, active, a, b, i8::min)
        });
        self.run(body)
    }

    fn packed(
        &mut self,
        lanes: LaneSet,
        packing: &Packing,
        run: impl FnOnce(&mut Self) -> Result<(), Stop<'p>>,
    ) -> Result<(), Stop<'p>> {
        let passes = self.counts_each_trial.then_some(self.program.passes);
        let unpacked = self.columns.pack(lanes, packing, passes);
        let ran = run(self);
        self.columns.unpack(unpacked);
        ran
    }

    /// Says how many trials go on to the body.
    fn run_head(&mut self, inner: &'p LoopCode) -> Result<usize, Stop<'p>> {
        // The head of a loop around this one may be halfway through its strips.
        let outer = std::mem::take(&mut self.narrowed);
        self.run(&inner.head)?;
        Ok(std::mem::replace(&mut self.narrowed, outer))
    }

    pub(super) fn run_loop(&mut self, inner: &'p LoopCode) -> Result<(), Stop<'p>> {
        let (outer_key, mut passes) = (self.pass_key, 0);
        let result =
            self.run_head(inner).and_then(|inside| self.run_passes(inner, inside, &mut passes));
        self.pass_key = outer_key;
        result.map_err(|stop| match stop {
            Stop::TooManyPasses { passes: most, .. } if inner.weight > 0 && passes > most => {
                Stop::TooManyPasses { span: &inner.span, passes }
            }
            stop => stop,
        })
    }

    /// Goes on from the start of a body, with so many trials inside, until the last has left.
    fn run_passes(
        &mut self,
        inner: &'p LoopCode,
        mut inside: usize,
        passes: &mut u64,
    ) -> Result<(), Stop<'p>> {
        let (len, mut idle, mut unflushed) = (self.columns.len, 0, 0);
        while inside > 0 {
            if let Some(packing) = &inner.packing {
                idle += idle_lanes(len, inside);
                if packing::pays(packing.cost, len, inside, idle) {
                    self.flush(inner, unflushed)?;
                    let lanes = self.columns.lanes_in([inner.active; 2]);
                    return self.packed(lanes, packing, |it| it.run_passes(inner, inside, passes));
                }
            }
            (*passes, unflushed) = (*passes + 1, unflushed + 1);
            self.count_pass(inner, *passes)?;
            self.run(&inner.body)?;
            self.pass_key = self.pass_key.wrapping_add(inner.stride);
            if inner.flush.as_ref().is_some_and(|(_, every)| *every == unflushed) {
                self.flush(inner, std::mem::take(&mut unflushed))?;
            }
            inside = match inner.passes {
                Some(all) if all == *passes => 0,
                Some(_) => inside,
                None => self.run_head(inner)?,
            };
            if let Some(packing) = &inner.packing
                && *passes == SUSPICIOUS_PASSES
                && inner.passes.is_none()
                && inside > GRANULE
            {
                self.flush(inner, std::mem::take(&mut unflushed))?;
                inside -= self.finish_a_few(inner, packing, passes)?;
            }
        }
        self.flush(inner, unflushed)
    }

    fn flush(&mut self, inner: &'p LoopCode, unflushed: u64) -> Result<(), Stop<'p>> {
        inner.flush.iter().filter(|_| unflushed > 0).try_for_each(|(code, _)| self.run(code))
    }

    /// Runs the trials of the first granule to their end, and says how many they were.
    fn finish_a_few(
        &mut self,
        inner: &'p LoopCode,
        packing: &Packing,
        passes: &mut u64,
    ) -> Result<usize, Stop<'p>> {
        let few = LaneSet::of(self.columns.set, [&self.columns.lanes(inner.active)[..GRANULE]; 2]);
        let (inside, so_far) = (few.count(), *passes);
        self.packed(few, packing, |it| it.run_passes(inner, inside, passes))?;
        self.columns.write(inner.active, |_, mask: &mut [i8]| mask[..GRANULE].fill(0));
        *passes = so_far;
        Ok(inside)
    }

    /// Only if a batch as a whole passes the limit need each trial's own passes be counted.
    fn count_pass(&mut self, inner: &'p LoopCode, passes: u64) -> Result<(), Stop<'p>> {
        self.batch_passes += inner.weight;
        let most = if self.counts_each_trial {
            self.columns.write(self.program.passes, |columns, trials| {
                let active = columns.lanes(inner.active);
                ops::count_passes(columns.set, trials, active, inner.weight as i32) as u64
            })
        } else if self.batch_passes > limits::PASSES && passes * inner.weight <= limits::PASSES {
            return Err(Stop::CountEachTrial);
        } else {
            passes * inner.weight
        };
        if most > limits::PASSES {
            Err(Stop::TooManyPasses { span: &inner.span, passes })
        } else {
            Ok(())
        }
    }
}

/// The lanes that packing would save.
fn idle_lanes(len: usize, inside: usize) -> u64 {
    (len - inside.next_multiple_of(GRANULE)) as u64
}
