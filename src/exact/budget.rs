//! Limits on one cell's work and memory. They count values, not seconds, so results never depend
//! on the machine.

use super::Failure;

/// About as long as the kernel takes for this many of its own units, which it does 64 at a time.
const KERNEL_WORK_PER_UNIT: u64 = 100;
const SIMULATIONS_WORTH: u64 = 4;
/// Small problems are solved however few trials were asked for.
const LEAST: u64 = 5_000_000;

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    /// Values that may still be computed or moved.
    work: u64,
    /// Values that one distribution may hold.
    room: u64,
}

impl Budget {
    /// Some ten seconds, and some hundred megabytes.
    pub const LARGE: Self = Self { work: 5_000_000_000, room: 30_000_000 };
    /// What every cell gets.
    pub const SMALL: Self = Self { work: LEAST, room: LEAST };

    /// A few times the cost of a simulation that does `kernel_work`.
    pub fn like_simulating(kernel_work: u64) -> Self {
        let work =
            (kernel_work / KERNEL_WORK_PER_UNIT * SIMULATIONS_WORTH).clamp(LEAST, Self::LARGE.work);
        Self { work, room: work.min(Self::LARGE.room / 3) }
    }

    pub fn is_small(self) -> bool {
        self.work == LEAST
    }

    pub(super) fn spend(&mut self, work: usize) -> Result<(), Failure> {
        self.work = self.work.checked_sub(work as u64).ok_or(Failure::OverBudget(None))?;
        Ok(())
    }

    /// To be called before a table is made. A weight takes the room of two values.
    pub(super) fn spend_on_table(&mut self, rows: usize, columns: usize) -> Result<(), Failure> {
        let values = rows.saturating_mul(columns + 2);
        if values as u64 > self.room { Err(Failure::OverBudget(None)) } else { self.spend(values) }
    }
}
