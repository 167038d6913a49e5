//! The engines, through the library.

mod advice;
mod baselines;
#[path = "../../benches/kernel/by_hand.rs"]
mod by_hand;
mod exact;
mod figures;
mod fractions;
mod intervals;
mod language;
mod outside;
mod proofs;
mod rare_events;
mod reproducible;
mod requests;
mod support;
mod whole_games;
