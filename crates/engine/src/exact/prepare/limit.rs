//! Whether a plan has left out steps because no loop makes more passes than the limit.
//!
//! `n > 2000000` is false in every simulated trial, but the solver goes on where those are stopped.

use oddsmith_model::limits;

use super::editor::rewrite;
use crate::plan::{Plan, Step, drop_dead_steps};

pub fn may_rest_on_limit(plan: &Plan) -> bool {
    // The counter itself may be gone with the steps, but not its range.
    plan.steps.iter().any(Step::has_endless_loop)
        && plan.ranges.iter().any(|range| range.size() > limits::PASSES)
}

/// Wider ranges bring more checks, and else more steps only where the narrow ones had decided some.
pub fn size_without_checks(mut plan: Plan) -> usize {
    rewrite(&mut plan, &mut |mut step, editor| {
        step.blocks_mut()
            .into_iter()
            .for_each(|block| block.retain(|it| !matches!(it, Step::Check(_))));
        editor.steps.push(step);
    });
    plan.steps.retain(|step| !matches!(step, Step::Check(_)));
    drop_dead_steps(&mut plan);
    let mut size = 0;
    plan.for_each_step(&mut |step| size += 1 + step.results().len());
    size
}
