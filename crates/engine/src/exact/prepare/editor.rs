//! Replaces a plan's steps one by one.

use crate::plan::{Binary, Op, Operand, Plan, Range, Reg, Step};

pub struct Editor<'p> {
    pub ranges: &'p mut Vec<Range>,
    /// Those of the block so far.
    pub steps: Vec<Step>,
}

/// `replace` gets each step, those within it first, and pushes what takes its place.
pub fn rewrite(plan: &mut Plan, replace: &mut dyn FnMut(Step, &mut Editor<'_>)) {
    let steps = std::mem::take(&mut plan.steps);
    plan.steps = rewritten(steps, plan, replace);
}

fn rewritten(
    old: Vec<Step>,
    plan: &mut Plan,
    replace: &mut dyn FnMut(Step, &mut Editor<'_>),
) -> Vec<Step> {
    let mut steps = Vec::with_capacity(old.len());
    for mut step in old {
        if matches!(step, Step::Set(..) | Step::Check(_)) {
            steps.push(step);
            continue;
        }
        for block in step.blocks_mut() {
            *block = rewritten(std::mem::take(block), plan, replace);
        }
        let origin = step.results().first().and_then(|reg| plan.origins.of(*reg)).cloned();
        let mut editor = Editor { ranges: &mut plan.ranges, steps };
        replace(step, &mut editor);
        steps = editor.steps;
        origin.into_iter().for_each(|origin| plan.origins.claim(plan.ranges.len(), origin));
    }
    steps
}

impl Editor<'_> {
    pub fn range(&self, operand: Operand) -> Range {
        operand.range(self.ranges)
    }

    pub fn register(&mut self, range: Range) -> Reg {
        self.ranges.push(range);
        Reg(self.ranges.len() as u32 - 1)
    }

    pub fn binary(&mut self, binary: Binary, a: Operand, b: Operand) -> Operand {
        match (binary, a, b) {
            (_, Operand::Const(a), Operand::Const(b)) => Operand::Const(binary.apply(a, b)),
            (Binary::Add | Binary::Subtract, kept, Operand::Const(0))
            | (Binary::Add, Operand::Const(0), kept) => kept,
            _ => {
                let reg = self.register(Range::of(binary, self.range(a), self.range(b)));
                self.steps.push(Step::Set(reg, Op::Binary(binary, a, b)));
                Operand::Reg(reg)
            }
        }
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Operand>) -> Operand {
        terms.into_iter().fold(Operand::Const(0), |sum, term| self.binary(Binary::Add, sum, term))
    }

    pub fn set(&mut self, reg: Reg, value: Operand) {
        self.steps.push(Step::Set(reg, Op::Binary(Binary::Add, value, Operand::Const(0))));
    }
}
