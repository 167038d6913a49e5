//! Merges comparing and counting into one step for the kernel. No value changes.

use rustc_hash::FxHashMap;

use super::binary::Binary;
use super::prune::drop_dead_steps;
use super::range::Range;
use super::steps::{ByteTest, Op, Operand, Plan, Reg, Step};

struct Fuser<'f> {
    ranges: &'f mut Vec<Range>,
    reads: Vec<u32>,
    /// The steps so far of the row that is being gone through.
    ops: FxHashMap<Reg, Op>,
}

impl Plan {
    pub(crate) fn fused(mut self) -> Self {
        let reads = self.reads();
        Fuser { ranges: &mut self.ranges, reads, ops: FxHashMap::default() }.fuse(&mut self.steps);
        drop_dead_steps(&mut self);
        self
    }
}

impl Fuser<'_> {
    fn fuse(&mut self, steps: &mut Vec<Step>) {
        let outer = std::mem::take(&mut self.ops);
        for mut step in std::mem::take(steps) {
            step.blocks_mut().into_iter().for_each(|block| self.fuse(block));
            match step {
                Step::Set(reg, op) => {
                    let op = self.as_sum(reg, &op, steps).unwrap_or(op);
                    self.set(reg, op, steps);
                }
                Step::Loop(mut inner) => {
                    // The kernel tests such a condition as it takes trials out of the loop.
                    if let Some(Step::Set(_, op)) = inner.head.last_mut()
                        && let Some(test) = self.comparison(op)
                    {
                        *op = Op::Count { base: Operand::Const(0), tests: [Some(test), None] };
                    }
                    steps.push(Step::Loop(inner));
                }
                _ => steps.push(step),
            }
        }
        self.ops = outer;
    }

    fn set(&mut self, reg: Reg, op: Op, steps: &mut Vec<Step>) {
        let op = self.as_count(&op).filter(|_| self.is_byte(reg)).unwrap_or(op);
        self.ops.insert(reg, op.clone());
        steps.push(Step::Set(reg, op));
    }

    /// A `Count` works only in bytes.
    fn is_byte(&self, reg: Reg) -> bool {
        self.ranges[reg.index()].bytes() == 1
    }

    /// The step behind an operand that nothing else reads.
    fn private(&self, operand: Operand) -> Option<&Op> {
        self.ops.get(&operand.reg().filter(|reg| self.reads[reg.index()] == 1)?)
    }

    /// `if c then x + y else x` is `x + (if c then y else 0)`, where the choice is in narrower lanes.
    fn as_sum(&mut self, result: Reg, op: &Op, steps: &mut Vec<Step>) -> Option<Op> {
        let Op::Select(condition, then, otherwise) = *op else { return None };
        let (chosen, added) = match *self.private(then)? {
            Op::Binary(Binary::Add, base, added) if base == otherwise => {
                (Op::Select(condition, added, Operand::Const(0)), added.range(self.ranges))
            }
            Op::Count { base, tests: [test, None] }
                if base == otherwise && self.is_byte(result) =>
            {
                let tests = [test, Some(self.test(condition)?)];
                return Some(Op::Count { base, tests });
            }
            _ => return None,
        };
        let reg = Reg(self.ranges.len() as u32);
        self.ranges.push(added.join(Range::exactly(0)));
        self.reads.push(1);
        self.set(reg, chosen, steps);
        Some(Op::Binary(Binary::Add, otherwise, Operand::Reg(reg)))
    }

    fn as_count(&self, op: &Op) -> Option<Op> {
        let is_compared =
            |operand| self.private(operand).is_some_and(|op| self.comparison(op).is_some());
        match *op {
            Op::Binary(Binary::Min, a, b) | Op::Select(a, b, Operand::Const(0))
                if is_compared(a) || is_compared(b) =>
            {
                let tests = [Some(self.test(a)?), Some(self.test(b)?)];
                Some(Op::Count { base: Operand::Const(0), tests })
            }
            Op::Binary(Binary::Add, a, b) => {
                [(a, b), (b, a)].into_iter().find_map(|(base, added)| {
                    let tests = match *self.private(added)? {
                        Op::Count { base: Operand::Const(0), tests } => tests,
                        ref other => [Some(self.comparison(other)?), None],
                    };
                    Some(Op::Count { base, tests })
                })
            }
            _ => None,
        }
    }

    /// What a truth says of some byte.
    fn test(&self, truth: Operand) -> Option<ByteTest> {
        let reg = truth.reg().filter(|reg| self.ranges[reg.index()] == Range::TRUTH)?;
        let compared = self.ops.get(&reg).and_then(|op| self.comparison(op));
        compared.or(Some(ByteTest { reg, first: 1, more: 0 }))
    }

    fn comparison(&self, op: &Op) -> Option<ByteTest> {
        use Operand::{Const, Reg};
        let (reg, first, last) = match *op {
            Op::Binary(Binary::Less, Reg(reg), Const(to)) => (reg, -128, to - 1),
            Op::Binary(Binary::AtMost, Reg(reg), Const(to)) => (reg, -128, to),
            Op::Binary(Binary::Less, Const(from), Reg(reg)) => (reg, from.checked_add(1)?, 127),
            Op::Binary(Binary::AtMost, Const(from), Reg(reg)) => (reg, from, 127),
            Op::Binary(Binary::Equal, Reg(reg), Const(value)) => (reg, value, value),
            Op::Binary(Binary::NotEqual, Reg(reg), Const(value @ -128..127)) => {
                (reg, value + 1, value + 255)
            }
            _ => return None,
        };
        let (first, more) =
            (i8::try_from(first).ok()?, u8::try_from(last.checked_sub(first)?).ok()?);
        (self.is_byte(reg) && more < u8::MAX).then_some(ByteTest { reg, first, more })
    }
}
