//! The instruction for each operation, in the narrowest lanes that are right.

use oddsmith_language::rule::code::StreamKey;

use super::Compiler;
use crate::kernel::allocate::VReg;
use crate::kernel::column::Width;
use crate::kernel::dice::Scheme;
use crate::kernel::lookup::ByteTable;
use crate::kernel::program::{Input, Instruction, RollCode};
use crate::plan::{Binary, Op, Operand, Range};

impl Compiler<'_> {
    pub(super) fn op(&mut self, op: &Op, width: Width) -> VReg {
        match *op {
            Op::Binary(binary, a, b) => self.binary(binary, a, b, width),
            Op::Select(mask, then, otherwise) => {
                let (mask, then, otherwise) = (
                    self.column(mask, Width::I8),
                    self.input(then, width),
                    self.input(otherwise, width),
                );
                let select = |to| Instruction::Select { to, mask, then, otherwise };
                self.make(width, [Input::Column(mask), then, otherwise], select)
            }
            Op::Lookup { index, first, ref values } => self.lookup(index, first, values.clone()),
            Op::Count { base, tests } => {
                assert_eq!(width, Width::I8, "only bytes are counted");
                let (base, tests) = (self.input(base, Width::I8), self.tests(tests));
                self.make(Width::I8, [base], |to| Instruction::Count { to, base, tests })
            }
            Op::Index(parts) => {
                let parts =
                    parts.map(Operand::Reg).map(|it| (self.column(it, Width::I8), self.range(it)));
                let inputs = parts.map(|(vreg, _)| Input::Column(vreg));
                self.make(Width::I8, inputs, |to| Instruction::Index { to, parts })
            }
            Op::Roll { sides, key } => self.roll(sides, key, 1),
            Op::Happens { hits, of, key } => {
                let face = self.roll(of, key, 1);
                let width = face.width.max(self.width(hits));
                let a =
                    if face.width == width { face } else { self.copy(Input::Column(face), width) };
                let b = self.input(hits, width);
                self.make_binary(Width::I8, Binary::AtMost, a, b, false)
            }
        }
    }

    fn binary(&mut self, binary: Binary, a: Operand, b: Operand, result: Width) -> VReg {
        use Binary::*;
        if let (Divide, Operand::Const(divisor), range) = (binary, b, self.range(a))
            && range.size() <= ByteTable::MOST as u64
            && result == Width::I8
        {
            let quotients = (range.low..=range.high).map(|top| Divide.apply(top, divisor));
            return self.lookup(a, range.low, quotients.collect());
        }
        // No instruction set multiplies bytes.
        let (binary, b) =
            if (binary, b) == (Multiply, Operand::Const(2)) { (Add, a) } else { (binary, b) };
        let widest = self.width(a).max(self.width(b));
        let (width, result) = match binary {
            // These are right modulo the width, even if a side does not fit it.
            Add | Subtract | Multiply => (result, result),
            Divide | Min | Max => (widest, widest),
            Less | AtMost | Equal | NotEqual => (widest, Width::I8),
            SumFits | DifferenceFits | ProductFits => (Width::I64, Width::I8),
        };
        let mirrored = a.reg().is_none() && matches!(binary, Subtract | Less | AtMost);
        let (a, b) = if mirrored { (b, a) } else { (a, b) };
        let (a, b) = (self.column(a, width), self.input(b, width));
        self.make_binary(result, binary, a, b, mirrored)
    }

    fn lookup(&mut self, index: Operand, first: i64, values: std::sync::Arc<[i64]>) -> VReg {
        let width = Width::of(Range::spanning(&values));
        if width == Width::I8 && values.len() <= ByteTable::MOST {
            let (index, table) =
                (self.column(index, Width::I8), ByteTable::new(first, &values).into());
            let shuffle = |to| Instruction::Shuffle { to, index, table };
            return self.make(width, [Input::Column(index)], shuffle);
        }
        let index = self.column(index, Width::I32);
        let gather = |to| Instruction::Gather { to, index, first, values };
        self.make(width, [Input::Column(index)], gather)
    }

    pub(super) fn roll(&mut self, sides: Operand, key: StreamKey, lowest: i64) -> VReg {
        let most_sides = self.range(sides).high.max(1) as u64;
        let scheme = Scheme::for_sides(most_sides, sides.reg().is_some(), self.pairing);
        let (stream, width, sides) = (self.streams, self.width(sides), self.own(sides));
        self.streams += 1;
        self.make(width, [sides], |to| {
            Instruction::Roll(RollCode { to, sides, lowest, key, scheme, stream })
        })
    }
}
