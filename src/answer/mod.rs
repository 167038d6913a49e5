//! What a study found, as sentences, tables and charts.

mod check;
mod columns;
mod compare;
mod plots;
mod sensitivity;
mod sobol;
mod tune;
mod wording;

use crate::base::words::counted;
use crate::figure::Section;
use crate::sweep::{Effort, Method, Options, Sweep};
pub use check::{check, check_table};
pub use compare::compare;
pub use sensitivity::sensitivity;
pub use tune::tune;

pub struct Answer {
    /// The first holds the main table.
    pub sections: Vec<Section>,
    /// The tables for people.
    pub text: String,
    /// How it was found, what it rests on, and what was left out.
    pub notes: Vec<String>,
}

/// What to call a study. Without a title, it gets a fitting one.
#[derive(Clone)]
pub struct Heading {
    pub name: String,
    pub title: Option<String>,
}

impl Heading {
    pub fn plain(name: &str) -> Self {
        Self { name: name.to_owned(), title: None }
    }
}

/// How a study's figures were found, and the conditions, readings and assumptions behind them.
fn basis(sweep: &Sweep, options: &Options, trials: u128) -> Vec<String> {
    let effort = match options.effort {
        Effort::Trials(trials) => counted(trials, "trial"),
        Effort::Precision(precision) => format!("to within ±{precision}"),
    };
    let how = match options.method {
        Method::Simulate => "Simulated",
        Method::Both => "Simulated, and solved exactly where affordable",
        _ => "Solved exactly where affordable, else simulated",
    };
    let method = match trials {
        0 => "Solved exactly".into(),
        _ => format!("{how}, {effort}, seed {}; 95% intervals", options.seed),
    };
    [vec![format!("{}. {method}", sweep.rule().name())], sweep.conditions(), sweep.premises()]
        .concat()
}
