//! Solves a plan exactly by variable elimination, carrying distributions over the live registers.
//!
//! For `d6 + d6 > 7`, each die starts as a factor of its own with 6 rows. The sum joins them into
//! 36 rows; the dice are then no longer needed, and the rows merge into 11, and after the
//! comparison into 2. Values that never meet stay in separate factors and never multiply.

mod attempts;
mod blame;
mod budget;
mod cases;
mod chain;
mod completion;
mod deepening;
mod die;
mod draws;
mod exits;
mod factor;
mod loops;
mod pools;
mod prepare;
mod schedule;
mod solution;
mod solver;
mod sources;
mod state;
mod stop;
mod totals;
mod weights;

pub use attempts::solve;
pub use budget::Budget;
pub use solution::{Failure, FractionsGiven, Solution};
