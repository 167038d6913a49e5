//! Best play against solutions that share no code with it.

mod brute_force;
mod cycles;
mod random_game;
mod refusals;
mod situations;
mod support;
