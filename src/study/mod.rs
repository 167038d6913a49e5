//! Questions put to a rule: what a change does ([`Compare`]), which parameters matter
//! ([`Sensitivity`]), what to set them to ([`Tune`]), and whether the balance holds ([`Check`]).
//!
//! Each starts from a [`Sweep`](crate::Sweep), which gives the rule and the cells. Where a study
//! takes a measure, that is the name of one of the sweep's, or an expression.

mod aim;
mod bounds;
mod change;
mod check;
mod climb;
mod compare;
mod exchange;
mod paired;
mod race;
mod sameness;
mod search;
mod sensitivity;
mod setup;
mod sobol;
mod steps;
mod tune;
mod widest;

pub(crate) use aim::{Aim, parse_number};
pub use check::{Check, Judgement, Verdict};
pub use compare::{Compare, Comparison, ComparisonRow};
pub use exchange::Worth;
pub use paired::Difference;
pub use sensitivity::{Effect, Influence, Sensitivity};
pub(crate) use setup::find_measure;
pub use sobol::SobolIndex;
pub use tune::{Reach, Setting, Tune, Tuning};
pub use widest::Widest;
