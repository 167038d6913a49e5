//! Single steps of the engines, for this project's benchmarks and fuzzers. No stable interface.

pub mod readers;

pub use crate::kernel::single_steps::SingleSteps;
use crate::kernel::{Pairing, Program};
use crate::plan::{Planner, Pools};
use crate::{Result, Rule};

/// Plans and compiles a rule's default cell, and says how many steps it has.
pub fn plan_cell(rule: &Rule) -> Result<usize> {
    let cell = rule.defaults();
    let mut planner = Planner::new(rule, &cell, Pools::Rolled)?;
    rule.outputs.iter().for_each(|output| _ = planner.record_output(output));
    let plan = planner.finish();
    Program::compile(&plan, Pairing::Independent).map(|_| plan.steps.len())
}
