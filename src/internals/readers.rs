//! Each reader on any text. Most texts are refused; none may panic or hang.

use std::sync::{Arc, LazyLock};

use crate::base::{Result, Source, Span};
use crate::exact::{self, Budget, Failure};
use crate::kernel::{InstructionSet, Machine, Pairing, Program};
use crate::plan::{Planner, Pools};
use crate::rule::Rule;
use crate::sweep::engines::Findings;
use crate::sweep::{Effort, Sweep};
use crate::syntax::{sheet_table, typography};
use crate::trace;

static EVERY_KIND: LazyLock<Arc<Rule>> = LazyLock::new(|| {
    let text = "param horse = 0 in -2..9  param morale = 1 in 1..4 step 0.5  param share = 50% in 0%..100%  param any = 0
        param spies = false  param land = \"open\" in [\"open\", \"=1\"]  param picks = [\"a\", \"b\"]
        output y = d6 > horse  output x = d4 when y  output label = land";
    Rule::parse("kinds", text).expect("it is a valid rule")
});

/// Writing an error out is part of the job.
fn finish<T>(result: Result<T>) {
    if let Err(error) = result {
        assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
}

/// Checks a rule, and takes it through both engines.
pub fn rule(text: &str) {
    finish(Rule::parse("fuzzed", text).and_then(|rule| {
        let cell = rule.defaults();
        trace::unmet_requirement(&rule, &cell)?;
        let plan = |pools| {
            let mut planner = Planner::new(&rule, &cell, pools)?;
            rule.outputs.iter().for_each(|output| _ = planner.record_output(output));
            Ok(planner.finish())
        };
        let (rolled, whole) = (plan(Pools::Rolled)?, plan(Pools::Whole)?);
        let solved = match exact::solve(&whole, Budget::SMALL) {
            Ok(solutions) => Some((whole, solutions)),
            Err(Failure::Fault(error)) => return Err(error),
            Err(Failure::OverBudget(_)) => None,
        };
        let program = Program::compile(&rolled, Pairing::Independent)?;
        let mut machine = Machine::new(&program, InstructionSet::from_environment()?, 1);
        machine.run_chunk(0, 100)?;
        let findings = Findings::of(Some((rolled, machine.into_tallies())), solved);
        for (record, output) in rule.outputs.iter().enumerate() {
            assert!(
                findings
                    .distribution(record, &output.kind)
                    .agreement(100)
                    .is_none_or(|p_value| p_value > 1e-15),
                "the engines disagree"
            );
        }
        Ok(())
    }));
}

/// Reads each line as a setting, a measure, a number of trials and a precision.
pub fn values(text: &str) {
    let mut sweep = Sweep::new(EVERY_KIND.clone());
    for line in text.lines().take(8) {
        finish(sweep.clone().vary(line).map(|varied| sweep = varied));
        finish(Sweep::new(EVERY_KIND.clone()).measure(line));
        finish(Effort::parse_trials(line));
        finish(Effort::parse_precision(line));
    }
    finish(sweep.grid.checked_len().and_then(|cells| sweep.grid.values(cells - 1)));
}

/// Reads a spreadsheet as cases and as a table.
pub fn sheet(text: &str) {
    let (file, mut sweep) = (Source::new("fuzzed.csv", text), Sweep::new(EVERY_KIND.clone()));
    finish(sweep.grid.add_cases(&file).and_then(|()| sweep.grid.values(sweep.grid.len() - 1)));
    finish(sheet_table::read(&Span::whole(&Source::new("fuzzed", "crt \"AE\"")), &file));
}

/// Straightens an analysis's text, which leaves plain ASCII as it is.
pub fn typography(text: &str) {
    let straightened = typography::straightened(text);
    assert!(!text.is_ascii() || straightened == text);
}
