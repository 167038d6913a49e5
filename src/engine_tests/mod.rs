//! Tests that hold the engines to one another, and so need their insides.

mod brute_force;
mod garbled_input;
mod pairing;
mod random_rule;
mod random_rules;
