//! Stream compaction: the active lanes of a batch are moved together, and later back.
//!
//! No trial is dropped or replaced, so neither short nor long ones are favoured.

use super::allocate::VReg;
use super::column::{Column, GRANULE, Lane, Width, with_lane};
use super::execute::Columns;
use super::lanes::LaneSet;
use super::program::Packing;
use crate::plan::Cost;

/// What packing takes for each column, in additions of bytes: at all, for each lane that it looks
/// at, and for each that it moves. They shape the dice, so they are the same on every machine.
const FIXED_COST: u64 = 3_000;
const COST_PER_LANE: u64 = 4;
const COST_PER_MOVE: u64 = 8;

/// Whether to pack `inside` of `len` lanes, after `idle` lanes have been run for nothing.
///
/// As in the ski-rental problem, it pays once as much has been wasted as it would cost.
pub fn pays(Cost { work, columns }: Cost, len: usize, inside: usize, idle: u64) -> bool {
    let per_column = FIXED_COST + COST_PER_LANE * len as u64 + COST_PER_MOVE * inside as u64;
    8 * inside.next_multiple_of(GRANULE) <= 7 * len
        && idle.saturating_mul(work) >= (columns + 1) * per_column
}

/// What a batch was before it was packed.
pub struct Unpacked {
    lanes: LaneSet,
    len: usize,
    /// Each column that was set aside, and what is to become of it.
    columns: Vec<(VReg, Column, Return)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Return {
    AsItWas,
    Updated,
    /// Only the packed lanes have values.
    Made,
}

impl Columns<'_> {
    /// The lanes that are in both masks.
    pub fn lanes_in(&self, masks: [VReg; 2]) -> LaneSet {
        LaneSet::of(self.set, masks.map(|mask| self.lanes(mask)))
    }

    /// Goes on with only these lanes. `extra` is one more input and output.
    pub fn pack(&mut self, lanes: LaneSet, packing: &Packing, extra: Option<VReg>) -> Unpacked {
        let active = packing.active;
        let (count, len) = (lanes.count(), lanes.count().next_multiple_of(GRANULE));
        let is_input = |vreg: &VReg| packing.inputs.binary_search(vreg).is_ok();
        let kept = packing.inputs.iter().map(|vreg| match packing.outputs.contains(vreg) {
            true => (*vreg, Return::Updated),
            false => (*vreg, Return::AsItWas),
        });
        let made = packing.outputs.iter().filter(|it| !is_input(it)).map(|it| (*it, Return::Made));
        let all = kept.chain(made).chain(extra.map(|vreg| (vreg, Return::Updated)));
        let set_aside = |(vreg, fate): (VReg, Return)| {
            let mut packed = Column::new(vreg.width, count + LaneSet::SLACK.max(len - count));
            with_lane!(vreg.width, T => if fate != Return::Made {
                lanes.gather::<T>(self.lanes(vreg), packed.lanes_mut());
                packed.lanes_mut()[count..len].fill(T::wrap(0));
            });
            (vreg, std::mem::replace(self.column(vreg), packed), fate)
        };
        let mut columns: Vec<_> = all.map(set_aside).collect();
        let mut mask = Column::new(Width::I8, len);
        mask.lanes_mut::<i8>()[..count].fill(1);
        mask.lanes_mut::<i8>()[count..len].fill(0);
        columns.push((active, std::mem::replace(self.column(active), mask), Return::AsItWas));
        Unpacked { lanes, len: std::mem::replace(&mut self.len, len), columns }
    }

    /// Leaves these columns as a branch does that no trial takes.
    pub fn clear(&mut self, outputs: &[VReg]) {
        for vreg in outputs {
            with_lane!(vreg.width, T => self.write(*vreg, |_, lanes: &mut [T]| lanes.fill(0)));
        }
    }

    pub fn unpack(&mut self, Unpacked { lanes, len, columns }: Unpacked) {
        self.len = len;
        for (vreg, column, fate) in columns {
            let packed = std::mem::replace(self.column(vreg), column);
            with_lane!(vreg.width, T => if fate != Return::AsItWas {
                let whole = &mut self.column(vreg).lanes_mut::<T>()[..len];
                if fate == Return::Made {
                    whole.fill(0);
                }
                lanes.scatter(packed.lanes(), whole);
            });
            packed.give_back();
        }
    }
}
