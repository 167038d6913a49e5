//! Limits on one cell's work and memory. They count values, not seconds, so results never depend
//! on the machine.

use oddsmith_model::{Cancellation, Fractions};

use super::stop::Stop;

/// One unit here takes about as long as this many of the kernel's, which it does 64 at a time.
const KERNEL_WORK_PER_UNIT: u64 = 100;
const SIMULATIONS_WORTH: u64 = 4;
/// Small problems are solved however few trials were asked for.
const LEAST: u64 = 5_000_000;
const MOST: u64 = 5_000_000_000;
/// The most work that goes into long numbers unless they are insisted on: a few tenths of a second.
const USUAL_LONG_WORK: u64 = 150_000_000;

#[derive(Debug, Clone)]
pub struct Budget {
    /// Values that may still be computed or moved.
    work: u64,
    /// Values that one distribution may hold.
    memory: u64,
    /// The same as `work`, for ways past 128 bits. Once it runs out, floats take over.
    long_work: u64,
    fractions: Fractions,
    /// No simulation waits to take over, or only one that would take minutes.
    is_last_resort: bool,
    /// It stops, rather than go on in floats.
    insists: bool,
    cancellation: Option<Cancellation>,
}

impl Budget {
    /// Some ten seconds, and under a gigabyte.
    pub const LARGE: Self = Self::of(MOST, 30_000_000);
    /// The least that any cell gets.
    pub const SMALL: Self = Self::of(LEAST, LEAST);

    const fn of(work: u64, memory: u64) -> Self {
        let long_work = if 2 * work < USUAL_LONG_WORK { 2 * work } else { USUAL_LONG_WORK };
        Self {
            work,
            memory,
            long_work,
            fractions: Fractions::Auto,
            insists: false,
            is_last_resort: work == MOST,
            cancellation: None,
        }
    }

    /// A few times the cost of a simulation that does `kernel_work`.
    pub fn like_simulating(kernel_work: u64) -> Self {
        let work =
            (kernel_work / KERNEL_WORK_PER_UNIT * SIMULATIONS_WORTH).clamp(LEAST, Self::LARGE.work);
        Self::of(work, work.min(Self::LARGE.memory / 3))
    }

    pub fn with_fractions(self, fractions: Fractions) -> Self {
        let long_work = match fractions {
            Fractions::Never => 0,
            Fractions::Always => Self::LARGE.work,
            _ => self.long_work,
        };
        Self { long_work, fractions, ..self }
    }

    pub fn stopped_by(self, cancellation: &Cancellation) -> Self {
        Self { cancellation: Some(cancellation.clone()), ..self }
    }

    pub fn is_small(&self) -> bool {
        self.work == LEAST
    }

    pub(super) fn is_last_resort(&self) -> bool {
        self.is_last_resort
    }

    pub(super) fn left(&self) -> u64 {
        self.work
    }

    pub(super) fn wants_fractions(&self) -> bool {
        self.fractions != Fractions::Never
    }

    pub(super) fn has_long_work(&self) -> bool {
        self.long_work > 0
    }

    /// Sets this share of the work aside, for the case that an attempt fails.
    pub(super) fn reserve(&mut self, share: f64) -> u64 {
        let reserved = (self.work as f64 * share) as u64;
        self.work -= reserved;
        reserved
    }

    pub(super) fn refund(&mut self, work: u64) {
        self.work += work;
    }

    /// For solving again only to find fractions: all of that counts as long work.
    pub(super) fn for_fractions<T>(
        &mut self,
        solve: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let mut own = Self { work: self.long_work, insists: true, ..self.clone() };
        let solved = solve(&mut own);
        self.long_work = own.long_work.saturating_sub(self.long_work - own.work);
        if matches!(solved, Err(Stop::OverBudget(_))) {
            self.long_work = 0;
        }
        solved
    }

    /// Turns long numbers off, or on again with what this returned.
    pub(super) fn swap_long_work(&mut self, long_work: u64) -> u64 {
        std::mem::replace(&mut self.long_work, long_work)
    }

    /// Pays for work on long numbers that take up so many words, if it can.
    pub(super) fn affords_long(&mut self, work: usize, words: usize) -> bool {
        let fits = words as u64 <= self.memory;
        self.long_work = if fits { self.long_work.saturating_sub(work as u64) } else { 0 };
        self.has_long_work()
    }

    /// A cost that is not bounded by a table's size must be a `u64`, as it may not fit a `usize`.
    pub(super) fn spend(&mut self, work: impl TryInto<u64>) -> Result<(), Stop> {
        let work = work.try_into().unwrap_or(u64::MAX);
        self.work = self.work.checked_sub(work).ok_or_else(Stop::over_budget)?;
        if self.insists && self.long_work == 0 {
            return Err(Stop::NoFraction);
        }
        self.check_cancellation()
    }

    pub(super) fn check_cancellation(&self) -> Result<(), Stop> {
        self.cancellation.iter().try_for_each(Cancellation::check).map_err(Stop::Fault)
    }

    /// Pays for a table before it is made. A weight takes the memory of two values.
    pub(super) fn spend_on_table(&mut self, rows: usize, columns: usize) -> Result<(), Stop> {
        self.spend(self.check_table(rows, columns)?)
    }

    /// The values in such a table, if it can be afforded. Nothing is spent.
    pub(super) fn check_table(&self, rows: usize, columns: usize) -> Result<usize, Stop> {
        let values = rows.saturating_mul(columns + 2);
        if self.has_room_for(values) { Ok(values) } else { Err(Stop::over_budget()) }
    }

    pub(super) fn has_room_for(&self, values: usize) -> bool {
        values as u64 <= self.memory
    }
}

/// How many cases are solved together: enough to fill the columns, few enough to stay in the cache.
///
/// In a batch all values hang on the case, and so on one another. Where they have parts that are
/// independent in each case, one case at a time is quicker.
pub struct BatchSize {
    size: usize,
    /// The latest work for each case: alone, and in a batch.
    costs: [u64; 2],
    turns: u64,
}

impl BatchSize {
    const WORK: u64 = 400_000;

    pub fn new() -> Self {
        Self { size: 32, costs: [0; 2], turns: 0 }
    }

    pub fn next(&self) -> usize {
        let [alone, together] = self.costs;
        let is_in_doubt = together > Self::WORK / 64;
        let tries_the_other = self.turns.is_multiple_of(if alone < together { 64 } else { 8 });
        if is_in_doubt && (alone < together) != tries_the_other { 1 } else { self.size }
    }

    /// Learns from a batch of so many cases.
    pub fn adjust(&mut self, cases: usize, work: u64) {
        let cost = work / cases as u64;
        (self.costs[usize::from(cases > 1)], self.turns) = (cost, self.turns + 1);
        if cases > 1 {
            self.size = saturating_usize(Self::WORK / cost.max(1))
                .clamp(2, 4 * self.size.max(8))
                .min(4_096);
        }
    }
}

/// `usize::MAX` for a value that does not fit, where `as` would wrap it to a small size or index.
pub fn saturating_usize(value: impl TryInto<usize>) -> usize {
    value.try_into().unwrap_or(usize::MAX)
}
