//! Gives each name a column, reusing the most recently freed one, which is still in the cache.

use super::column::Width;
use super::program::Name;

#[derive(Default)]
pub struct Allocator {
    /// For each name, its width and the times of its first and last use.
    lives: Vec<(Width, usize, usize)>,
    /// Every use so far, by name.
    uses: Vec<u32>,
    time: usize,
}

/// The start of a loop.
pub struct LoopStart {
    time: usize,
    uses: usize,
}

impl Allocator {
    /// Moves on to the next instruction.
    pub fn tick(&mut self) {
        self.time += 1;
    }

    pub fn fresh(&mut self, width: Width) -> Name {
        self.lives.push((width, self.time, self.time));
        Name { index: self.lives.len() as u32 - 1, width }
    }

    pub fn touch(&mut self, name: Name) {
        self.lives[name.index as usize].2 = self.time;
        self.uses.push(name.index);
    }

    pub fn start_loop(&mut self) -> LoopStart {
        self.tick();
        LoopStart { time: self.time, uses: self.uses.len() }
    }

    pub fn is_made_in(&self, name: Name, start: &LoopStart) -> bool {
        self.lives[name.index as usize].1 >= start.time
    }

    /// What a loop takes from outside must last through all its passes.
    pub fn end_loop(&mut self, start: &LoopStart) {
        for &index in &self.uses[start.uses..] {
            let (_, first, last) = &mut self.lives[index as usize];
            if *first < start.time {
                *last = self.time;
            }
        }
        self.tick();
    }

    /// The column of each name, and the width of each column.
    pub fn finish(self) -> (Vec<usize>, Vec<Width>) {
        let mut by_end: Vec<usize> = (0..self.lives.len()).collect();
        by_end.sort_unstable_by_key(|&index| self.lives[index].2);
        let mut ending = by_end.into_iter().peekable();
        let (mut homes, mut columns) = (Vec::with_capacity(self.lives.len()), Vec::new());
        let mut free: [Vec<usize>; 4] = Default::default();
        for &(width, first, _) in &self.lives {
            while let Some(ended) = ending.next_if(|&index| self.lives[index].2 < first) {
                free[self.lives[ended].0 as usize].push(homes[ended]);
            }
            homes.push(free[width as usize].pop().unwrap_or_else(|| {
                columns.push(width);
                columns.len() - 1
            }));
        }
        (homes, columns)
    }
}
