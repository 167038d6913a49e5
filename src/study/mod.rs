//! Questions put to a rule: what a change does ([`Compare`]), which parameters matter
//! ([`Sensitivity`]), what to set them to ([`Tune`]), and whether the balance holds ([`Check`]).
//!
//! Each starts from a [`Sweep`](crate::Sweep), which gives the rule and the cells. Where a study
//! takes a measure, that is the name of one of the sweep's, or an expression.
//!
//! Rosters, logs and best play are studied through a [`Request`](crate::Request): see
//! [`MatchupsRequest`], [`BalanceRequest`], [`PlaytestRequest`] and [`PolicyRequest`].

mod check;
mod compare;
mod sensitivity;
mod tune;

pub use check::Check;
pub use compare::{Compare, Comparison};
pub use oddsmith_model::studies::{
    BalanceRequest, CompareRequest, ComparisonRow, Difference, Judgement, MatchupsRequest,
    PlaytestRequest, PolicyRequest, Reach, SensitivityRequest, Setting, SobolIndex, TargetRequest,
    TuneRequest, Verdict, Widest, Worth,
};
pub use sensitivity::{Effect, Influence, Sensitivity};
pub use tune::{Tune, Tuning};
