//! The message for a rule that is too large: its line, its variables, and what would help.

use oddsmith_model::{Error, ErrorCode, words};

use super::stop::{Overrun, Stop};
use crate::plan::{Origin, Plan, Step};

const MESSAGE: &str = "this rule is too large to solve exactly";
const MOST_NAMED: usize = 6;

/// A variable, or the nameless values of one line.
struct Culprit {
    name: String,
    parts: usize,
    values: usize,
}

pub fn too_large(plan: &Plan, stop: &Stop) -> Error {
    let overrun = if let Stop::OverBudget(overrun) | Stop::LongLoop { overrun, .. } = stop {
        &**overrun
    } else {
        &Overrun::default()
    };
    let origin = overrun.at.and_then(|reg| plan.origins.of(reg));
    let mut error = origin
        .map_or_else(|| Error::input(MESSAGE), |origin| Error::at(&origin.statement, MESSAGE));
    let culprits = culprits(plan, overrun);
    if !culprits.is_empty() {
        let named: Vec<String> = culprits.iter().take(MOST_NAMED).map(Culprit::described).collect();
        let more = if culprits.len() > MOST_NAMED {
            format!(", and {} more", culprits.len() - MOST_NAMED)
        } else {
            String::new()
        };
        let what = if matches!(&culprits[..], [Culprit { parts: 1, .. }]) {
            "every value"
        } else {
            "every combination"
        };
        error =
            error.note(format!("here the solver must follow {what} of {}{more}", named.join(", ")));
    }
    let error =
        overrun.remark.iter().fold(error, Error::note).note(remedy(plan, overrun, &culprits));
    error.help("simulate it, or record fewer outputs").coded(ErrorCode::TooLargeToSolve)
}

/// The largest first.
fn culprits(plan: &Plan, overrun: &Overrun) -> Vec<Culprit> {
    let mut culprits: Vec<Culprit> = Vec::new();
    for (reg, values) in
        overrun.crowd.iter().filter(|(reg, values)| *values > 1 && reg.index() < plan.ranges.len())
    {
        let name = match plan.origins.of(*reg) {
            Some(Origin { variable: Some(variable), .. }) => format!("`{}`", variable.one_line()),
            Some(Origin { statement, .. }) => format!("the working of line {}", statement.line()),
            None => continue,
        };
        match culprits.iter_mut().find(|culprit| culprit.name == name) {
            Some(culprit) => {
                (culprit.parts, culprit.values) = (culprit.parts + 1, culprit.values.max(*values))
            }
            None => culprits.push(Culprit { name, parts: 1, values: *values }),
        }
    }
    culprits.sort_by(|a, b| b.bits().total_cmp(&a.bits()));
    culprits
}

impl Culprit {
    fn bits(&self) -> f64 {
        self.parts as f64 * (self.values as f64).log2()
    }

    fn described(&self) -> String {
        let values = words::thousands(self.values as u64);
        match self.parts {
            1 => format!("{} ({values} values so far)", self.name),
            parts => format!("{} ({parts} numbers with up to {values} values each)", self.name),
        }
    }
}

fn remedy(plan: &Plan, overrun: &Overrun, culprits: &[Culprit]) -> &'static str {
    let deals = plan.has_step(|step| matches!(step, Step::Deal(_)));
    match culprits.first() {
        _ if overrun.may_never_end => {
            "it would help to count its passes, and to stop after so many"
        }
        _ if overrun.has_long_tail => "it would help to cap the counter, as in `min(turns, 1000)`",
        Some(Culprit { parts: 3.., .. }) if deals => {
            "it would help to deal fewer cards, or to tell fewer kinds of card apart"
        }
        Some(Culprit { parts: 3.., .. }) => {
            "it would help to use fewer dice or items, or to read fewer things of them"
        }
        Some(_) => {
            "it would help to cap these with `min`, to round them, or to keep fewer of them at once"
        }
        None => "it would help to roll fewer dice, or dice with fewer sides",
    }
}
