//! Loops: a mask of the trials still inside, and the cheapest way to carry each variable.

use super::{Compiler, in_stages, reads_within};
use crate::kernel::allocate::{Mark, VReg};
use crate::kernel::column::Width;
use crate::kernel::dice::Pairing;
use crate::kernel::program::{Input, Instruction, LoopCode, Packing};
use crate::plan::{Binary, ByteTest, Carried, Loop, Op, Operand, Range, Reg, Step};

/// A variable that a pass only adds to.
struct Sum {
    carried: Carried,
    addend: Operand,
    /// What has been added since the latest flush, if that is kept apart.
    bytes: Option<VReg>,
}

impl Compiler<'_> {
    pub(super) fn compile_loop(&mut self, step: &Step, inner: &Loop) {
        for carried in &inner.carried {
            let vreg = self.copy(self.own(carried.first), self.width(Operand::Reg(carried.reg)));
            self.define(carried.reg, vreg);
        }
        let cost = inner.cost.filter(|_| self.pairing == Pairing::Independent);
        let may_pack = cost.is_some();
        let mut sums: Vec<_> =
            inner.body.iter().filter_map(|step| self.running_sum(step, inner)).collect();
        if may_pack {
            self.keep_in_bytes(step, &mut sums);
        }
        let active =
            self.make_binary(Width::I8, Binary::Min, self.active, self.own(inner.live), false);
        let (outer, before) =
            (std::mem::replace(&mut self.active, active), std::mem::take(&mut self.code));
        let (conversions, start) = (self.conversions.len(), self.allocator.mark());
        let end_stage = |compiler: &mut Self| {
            if may_pack {
                compiler.allocator.end_stage()
            }
        };

        end_stage(self);
        self.head(inner);
        end_stage(self);
        let (head, middle) = (std::mem::take(&mut self.code), self.allocator.mark());
        let results = self.read_after(step, inner.carried.iter().map(|carried| carried.reg));
        self.body(inner, &sums, &results, start, !may_pack);
        end_stage(self);
        let flush = self.flush(&sums);
        end_stage(self);

        let packing = cost.map(|cost| {
            let outputs: Vec<_> = results.iter().map(|reg| self.own_column(*reg)).collect();
            outputs.iter().for_each(|vreg| self.allocator.touch(*vreg));
            let mut inputs = [start, middle].map(|mark| self.allocator.taken_since(mark)).concat();
            inputs.sort_unstable();
            inputs.dedup();
            inputs
                .retain(|vreg| *vreg != active && sums.iter().all(|sum| sum.bytes != Some(*vreg)));
            Packing { cost, active, inputs, outputs }
        });
        self.allocator.hold_since(start);
        self.drop_conversions(conversions);
        self.active = outer;
        let [head, body] = [head, std::mem::replace(&mut self.code, before)]
            .map(|code| if may_pack { in_stages(code) } else { code });
        let (&Loop { passes, stride, weight, .. }, span) = (inner, inner.span.clone());
        let code = LoopCode { active, passes, head, body, flush, stride, weight, span, packing };
        self.code.push(Instruction::Loop(code.into()));
        // A variable that is swapped must stay in a short column, so later stages read a copy.
        if !may_pack && self.has_stages {
            for reg in results {
                let vreg = self.copy(self.own(Operand::Reg(reg)), self.width(Operand::Reg(reg)));
                self.define(reg, vreg);
            }
        }
    }

    /// The head's steps, and then the trials that fail the condition leave.
    fn head(&mut self, inner: &Loop) {
        let tests = match (inner.head.split_last(), inner.condition) {
            (
                Some((Step::Set(last, Op::Count { base: Operand::Const(0), tests }), earlier)),
                Operand::Reg(reg),
            ) if *last == reg && self.reads[reg.index()] == 1 => {
                self.steps(earlier);
                self.tests(*tests)
            }
            (_, condition) => {
                self.steps(&inner.head);
                let reg =
                    (condition != Operand::Const(1)).then(|| self.column(condition, Width::I8));
                self.touch(reg.map(Input::Column));
                [reg.map(|reg| ByteTest { reg, first: 1, more: 0 }), None]
            }
        };
        let mask = self.active;
        self.push([Input::Column(mask)], Instruction::Narrow { mask, tests });
    }

    /// The body's steps, and then what carries each variable into the next pass.
    fn body(
        &mut self,
        inner: &Loop,
        sums: &[Sum],
        results: &[Reg],
        start: Mark,
        is_in_strip: bool,
    ) {
        let active = self.active;
        let is_sum = |reg: Reg| sums.iter().any(|sum| sum.carried.next == Operand::Reg(reg));
        self.steps(
            inner.body.iter().filter(|step| !matches!(step, Step::Set(reg, _) if is_sum(*reg))),
        );
        let moved = inner.carried.iter().filter(|carried| {
            carried.next.reg().is_none_or(|next| next != carried.reg && !is_sum(next))
        });
        let moves = self.parallel_moves(moved, start);
        for Sum { carried, addend, bytes } in sums {
            let to = bytes.unwrap_or_else(|| self.own_column(carried.reg));
            let width = if self.width(*addend) == Width::I8 { Width::I8 } else { to.width };
            let from = self.input(*addend, width);
            self.push(
                [Input::Column(to), from, Input::Column(active)],
                Instruction::Accumulate { to, mask: active, from },
            );
        }
        for (reg, from) in moves {
            let to = self.own_column(reg);
            // A trial that has left must keep its values only if something reads them later.
            let is_kept = results.contains(&reg);
            let instruction = match is_kept {
                true if inner.condition != Operand::Const(1) => {
                    Instruction::Blend { to, mask: active, from }
                }
                _ if is_in_strip => Instruction::Swap(to, from),
                _ => Instruction::Convert { to, from },
            };
            self.push([to, from, active].map(Input::Column), instruction);
        }
    }

    /// The variable and what is added to it, if that is all that a step is for.
    fn running_sum(&self, step: &Step, inner: &Loop) -> Option<Sum> {
        let Step::Set(sum, Op::Binary(Binary::Add, Operand::Reg(base), addend)) = *step else {
            return None;
        };
        let carried = inner
            .carried
            .iter()
            .find(|carried| carried.reg == base && carried.next == Operand::Reg(sum))?;
        let is_carried = inner.carried.iter().any(|carried| addend == Operand::Reg(carried.reg));
        (self.reads[sum.index()] == 1 && !is_carried).then_some(Sum {
            carried: *carried,
            addend,
            bytes: None,
        })
    }

    /// The passes after which a byte might not hold a sum.
    fn passes_in_a_byte(&self, sum: &Sum) -> u64 {
        let Range { low, high } = self.range(sum.addend);
        127 / low.unsigned_abs().max(high.unsigned_abs()).max(1)
    }

    /// Gives a byte to each wide sum that grows slowly, and that the loop itself does not read.
    fn keep_in_bytes(&mut self, step: &Step, sums: &mut [Sum]) {
        let reads = reads_within(step);
        for sum in sums {
            let reg = sum.carried.reg;
            if reads[&reg] == 1
                && self.width(Operand::Reg(reg)) > Width::I16
                && self.passes_in_a_byte(sum) >= 8
            {
                sum.bytes = Some(self.copy(Input::Const(0), Width::I8));
            }
        }
    }

    fn flush(&mut self, sums: &[Sum]) -> Option<(Vec<Instruction>, u64)> {
        let kept = sums.iter().filter_map(|sum| Some((sum, sum.bytes?)));
        let passes = kept.clone().map(|(sum, _)| self.passes_in_a_byte(sum)).min()?;
        let body = std::mem::take(&mut self.code);
        for (sum, from) in kept {
            let to = self.own_column(sum.carried.reg);
            self.push([to, from].map(Input::Column), Instruction::Drain { to, from });
        }
        Some((in_stages(std::mem::replace(&mut self.code, body)), passes))
    }

    /// Prepares a parallel move: each new value gets its own column before any old one is
    /// overwritten.
    fn parallel_moves<'c>(
        &mut self,
        moved: impl Iterator<Item = &'c Carried>,
        start: Mark,
    ) -> Vec<(Reg, VReg)> {
        let mut moves: Vec<(Reg, VReg)> = Vec::new();
        for carried in moved {
            let width = self.width(Operand::Reg(carried.reg));
            let from = match self.input(carried.next, width) {
                Input::Column(vreg)
                    if self.allocator.is_made_since(vreg, start)
                        && moves.iter().all(|(_, other)| *other != vreg) =>
                {
                    vreg
                }
                shared => self.copy(shared, width),
            };
            moves.push((carried.reg, from));
        }
        moves
    }
}
