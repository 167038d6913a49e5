//! Studies of a roster: two sides, each with its choices, and a measure that is the first side's share.

mod balance;
mod matchups;
mod share;
mod sides;

pub use balance::Balance;
pub use matchups::Matchups;
