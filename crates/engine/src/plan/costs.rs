//! What loops and branches cost the kernel, which goes by this when it packs their lanes.
//!
//! Packing decides which trial gets which dice. So costs are taken before dead steps are dropped,
//! and are the same whatever is recorded.

use super::builder::{Builder, Checkpoint};
use super::steps::{Branch, Cost, Loop, Op, Operand, Step};

/// A loop of unknown length is taken to make so many passes.
const LIKELY_PASSES: u64 = 4;
/// A branch is set apart if it does this much work, and so much more for each column that it shares.
const LEAST_BRANCH_WORK: u64 = 24;
const BRANCH_WORK_PER_COLUMN: u64 = 6;

impl Builder {
    /// Makes the steps since the checkpoint a `Branch` on the current path, if they cost enough.
    pub fn set_apart(&mut self, start: Checkpoint, results: impl FnOnce() -> usize) {
        let work = self.work_of(&self.steps[start.steps..]);
        if work < LEAST_BRANCH_WORK {
            return;
        }
        let steps = self.steps.split_off(start.steps);
        let columns = (Step::inputs_of(&steps).len() + results()) as u64;
        if work < LEAST_BRANCH_WORK + BRANCH_WORK_PER_COLUMN * columns {
            return self.steps.extend(steps);
        }
        self.forget_masks(start);
        let live = self.mask();
        self.steps.push(Step::Branch(Branch { live, steps, cost: Cost { work, columns } }.into()));
    }

    /// That of one pass. There is none if all trials keep in step, in the loop and in all it holds.
    pub fn cost_of_pass(&self, inner: &Loop) -> Option<Cost> {
        let steps = || inner.head.iter().chain(&inner.body);
        (inner.passes.is_none() || steps().any(Step::parts_trials)).then(|| Cost {
            work: self.work_of(steps()) + inner.carried.len() as u64,
            columns: Step::inputs_of(steps()).len().max(inner.carried.len()) as u64,
        })
    }

    fn work_of<'s>(&self, steps: impl IntoIterator<Item = &'s Step>) -> u64 {
        let range = |operand: Operand| match operand {
            Operand::Reg(reg) => self.registers[reg.index()].range,
            Operand::Const(_) => operand.range(&[]),
        };
        let work = |step: &Step| match step {
            Step::Set(_, Op::Roll { sides, .. } | Op::Happens { of: sides, .. }) => {
                4 * range(*sides).bytes()
            }
            Step::Set(reg, _) => range(Operand::Reg(*reg)).bytes(),
            Step::Loop(inner) => {
                inner.passes.unwrap_or(LIKELY_PASSES).min(Cost::MOST_WORK)
                    * self.work_of(step.inner())
            }
            Step::Branch(branch) => branch.cost.work,
            _ => 1,
        };
        steps.into_iter().map(work).sum::<u64>().min(Cost::MOST_WORK)
    }
}
