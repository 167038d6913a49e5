//! Branches that are worth running on only the trials that take them.

use super::{Compiler, in_stages};
use crate::kernel::column::Width;
use crate::kernel::dice::Pairing;
use crate::kernel::program::{BranchCode, Input, Instruction, Packing};
use crate::plan::{Branch, Step};

impl Compiler<'_> {
    pub(super) fn compile_branch(&mut self, step: &Step, branch: &Branch) {
        if self.pairing == Pairing::Paired {
            return self.steps(&branch.steps);
        }
        let masks = [self.active, self.column(branch.live, Width::I8)];
        let active = self.allocator.fresh(Width::I8);
        self.allocator.end_stage();
        self.touch(masks.map(Input::Column));
        let outer = std::mem::replace(&mut self.active, active);
        let before = std::mem::take(&mut self.code);
        let (conversions, start) = (self.conversions.len(), self.allocator.mark());
        self.allocator.end_stage();
        self.steps(&branch.steps);
        self.allocator.end_stage();

        let mut made = Vec::new();
        step.for_each(&mut |step| made.extend(step.results()));
        let outputs = self.read_after(step, made.into_iter());
        let outputs: Vec<_> = outputs.into_iter().map(|reg| self.own_column(reg)).collect();
        let mut inputs = self.allocator.taken_since(start);
        inputs.retain(|vreg| *vreg != active);
        for vreg in outputs.iter().chain([&active]) {
            self.allocator.touch(*vreg);
            self.allocator.reserve_from(start, *vreg);
        }
        self.allocator.hold_since(start);
        self.drop_conversions(conversions);
        self.active = outer;
        let body = in_stages(std::mem::replace(&mut self.code, before));
        let packing = Packing { cost: branch.cost, active, inputs, outputs };
        self.code.push(Instruction::Branch(BranchCode { masks, body, packing }.into()));
    }
}
