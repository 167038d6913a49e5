//! Tests that hold the engines to one another.

mod brute_force;
mod figures;
mod mechanics;
mod packing;
mod pairing;
mod random_rule;
mod random_rules;
mod whole_games;
