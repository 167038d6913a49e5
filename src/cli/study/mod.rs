//! The study commands.

mod answering;
pub mod check;
pub mod compare;
pub mod playtest;
pub mod policy;
pub mod roster;
pub mod sensitivity;
pub mod tune;
