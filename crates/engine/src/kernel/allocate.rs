//! Linear-scan register allocation. The column freed last is reused first, as it is still cached.
//!
//! A stage is a row of instructions that is run strip by strip. A register that only one stage uses
//! gets a short column, which serves each strip in turn. The others get long ones, for a whole batch.

use super::column::Width;

/// A virtual register. Those that are not live at the same time share a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VReg {
    pub index: u32,
    pub width: Width,
}

#[derive(Clone, Copy, Default)]
pub struct Place {
    pub column: u32,
    pub is_long: bool,
}

pub struct Layout {
    /// That of each virtual register.
    pub places: Vec<Place>,
    /// Each column's width, and whether it is long.
    pub columns: Vec<(Width, bool)>,
}

struct Interval {
    width: Width,
    /// The times of its first and last use.
    first: usize,
    last: usize,
    is_long: bool,
}

#[derive(Default)]
pub struct Allocator {
    intervals: Vec<Interval>,
    /// Every use so far, in order.
    uses: Vec<VReg>,
    time: usize,
    stage_start: usize,
}

/// A point between two instructions.
#[derive(Clone, Copy)]
pub struct Mark {
    time: usize,
    uses: usize,
}

impl Allocator {
    pub fn with_room(registers: usize) -> Self {
        let (intervals, uses) = (Vec::with_capacity(registers), Vec::with_capacity(2 * registers));
        Self { intervals, uses, ..Self::default() }
    }

    /// Moves on to the next instruction.
    pub fn tick(&mut self) {
        self.time += 1;
    }

    pub fn end_stage(&mut self) {
        self.tick();
        self.stage_start = self.time;
    }

    pub fn fresh(&mut self, width: Width) -> VReg {
        self.intervals.push(Interval { width, first: self.time, last: self.time, is_long: false });
        VReg { index: self.intervals.len() as u32 - 1, width }
    }

    pub fn touch(&mut self, vreg: VReg) {
        let interval = &mut self.intervals[vreg.index as usize];
        interval.last = self.time;
        interval.is_long |= interval.first < self.stage_start;
        self.uses.push(vreg);
    }

    pub fn mark(&mut self) -> Mark {
        self.tick();
        Mark { time: self.time, uses: self.uses.len() }
    }

    pub fn is_made_since(&self, vreg: VReg, mark: Mark) -> bool {
        self.intervals[vreg.index as usize].first >= mark.time
    }

    /// The registers from before the mark that have been used since.
    pub fn taken_since(&self, mark: Mark) -> Vec<VReg> {
        let mut taken = self.uses[mark.uses..].to_vec();
        taken.retain(|vreg| !self.is_made_since(*vreg, mark));
        taken.sort_unstable();
        taken.dedup();
        taken
    }

    /// What a loop or a branch takes from outside must last until it ends.
    pub fn hold_since(&mut self, mark: Mark) {
        for vreg in &self.uses[mark.uses..] {
            let interval = &mut self.intervals[vreg.index as usize];
            if interval.first < mark.time {
                interval.last = self.time;
            }
        }
        self.tick();
    }

    /// Gives a register a column from the mark on, so that nothing else in a branch has used it.
    pub fn reserve_from(&mut self, mark: Mark, vreg: VReg) {
        let first = &mut self.intervals[vreg.index as usize].first;
        *first = mark.time.min(*first);
    }

    pub fn finish(self) -> Layout {
        let intervals = &self.intervals;
        let [by_start, by_end] = [|it: &Interval| it.first, |it: &Interval| it.last].map(|time| {
            let mut order: Vec<usize> = (0..intervals.len()).collect();
            order.sort_unstable_by_key(|index| time(&intervals[*index]));
            order
        });
        let mut ending = by_end.into_iter().peekable();
        let (mut places, mut columns) = (vec![Place::default(); intervals.len()], Vec::new());
        let mut free: [Vec<u32>; 8] = Default::default();
        let class = |it: &Interval| 2 * it.width as usize + usize::from(it.is_long);
        for index in by_start {
            let interval @ &Interval { width, first, is_long, .. } = &intervals[index];
            while let Some(ended) = ending.next_if(|index| intervals[*index].last < first) {
                free[class(&intervals[ended])].push(places[ended].column);
            }
            let column = free[class(interval)].pop().unwrap_or_else(|| {
                columns.push((width, is_long));
                columns.len() as u32 - 1
            });
            places[index] = Place { column, is_long };
        }
        Layout { places, columns }
    }
}
