//! From a plan's steps to instructions: widths, conversions between them, and masks for loops.

mod branches;
mod loops;
mod operations;

use rustc_hash::FxHashMap;

use super::allocate::{Allocator, VReg};
use super::column::{LARGEST_BATCH, STRIP, Width};
use super::dice::Pairing;
use super::isa::InstructionSet;
use super::lookup;
use super::program::{CheckCode, Input, Instruction, Program, RecordCode, Tests};
use crate::plan::{Binary, ByteTest, Op, Operand, Plan, Range, RecordPair, Reg, Step};
use oddsmith_model::{Error, Result, limits};

/// With fewer trials, making tables and merging steps takes longer than it saves.
const TRIALS_WORTH_OPTIMISING: u64 = 200_000;

struct Compiler<'p> {
    plan: &'p Plan,
    pairing: Pairing,
    allocator: Allocator,
    code: Vec<Instruction>,
    /// For each plan register, its virtual register in each width. Its own width is always there.
    vregs: Vec<[Option<VReg>; 4]>,
    /// The copies in other widths, which are valid only until their loop or branch ends.
    conversions: Vec<(Reg, Width)>,
    /// How often each register is read.
    reads: Vec<u32>,
    active: VReg,
    streams: usize,
    /// Whether some loop or branch may pack its lanes.
    has_stages: bool,
}

impl Program {
    /// For many trials it takes longer than [`compile`](Self::compile), and gives the same counts sooner.
    pub fn for_trials(
        plan: &Plan,
        pairing: Pairing,
        set: InstructionSet,
        trials: u64,
    ) -> Result<Self> {
        let has_loop = plan.has_step(|step| matches!(step, Step::Loop(_)));
        let plain = Self::compile(plan, pairing)?;
        if trials < TRIALS_WORTH_OPTIMISING / if has_loop { 8 } else { 1 } {
            return Ok(plain);
        }
        let tabulated = plan.clone().tabulated(&|entries| lookup::cost(set, entries)).fused();
        Ok(Self::compile(&tabulated, pairing).unwrap_or(plain))
    }

    pub fn compile(plan: &Plan, pairing: Pairing) -> Result<Self> {
        let mut allocator = Allocator::with_room(plan.ranges.len() + 2);
        let (present, passes) = (allocator.fresh(Width::I8), allocator.fresh(Width::I32));
        allocator.end_stage();
        let mut compiler = Compiler {
            plan,
            pairing,
            allocator,
            code: Vec::with_capacity(plan.steps.len()),
            vregs: vec![[None; 4]; plan.ranges.len()],
            conversions: Vec::new(),
            reads: plan.reads(),
            active: present,
            streams: 0,
            has_stages: pairing == Pairing::Independent && plan.has_step(Step::parts_trials),
        };
        compiler.steps(&plan.steps);
        let pairs: Vec<[VReg; 4]> = plan.pairs.iter().map(|pair| compiler.pair(pair)).collect();
        let records = plan.records.iter().map(|record| RecordCode {
            value: compiler.own(record.value),
            range: record.range,
            when: compiler.input(record.when, Width::I8),
        });
        let records: Vec<RecordCode> = records.collect();
        compiler.touch(records.iter().flat_map(|record| [record.value, record.when]));
        let last_read = pairs.iter().flatten().chain([&present, &passes]);
        compiler.push(last_read.map(|vreg| Input::Column(*vreg)), Instruction::Tally);
        let (code, streams) = (in_stages(compiler.code), compiler.streams);
        let layout = compiler.allocator.finish();
        let bytes: usize = layout.columns.iter().map(|(width, _)| width.bytes()).sum();
        if bytes > limits::COLUMN_BYTES / STRIP {
            return Err(Error::input("this rule holds too many values at once to be simulated")
                .help("use fewer or shorter lists"));
        }
        // With one stage, the size of a batch changes no dice.
        let batch = if code.len() == 1 { STRIP } else { batch_size(plan) };
        let labels = plan.labels.clone();
        Ok(Self { pairing, code, present, passes, layout, batch, streams, records, pairs, labels })
    }
}

fn reads_within(step: &Step) -> FxHashMap<Reg, u32> {
    let mut reads = FxHashMap::default();
    step.for_each_read(&mut |reg| *reads.entry(reg).or_default() += 1);
    reads
}

/// As large as memory allows, even if every register had a long column.
fn batch_size(plan: &Plan) -> usize {
    let most = limits::COLUMN_BYTES as u64 / plan.trial_bytes.max(1);
    1 << most.clamp(STRIP as u64, LARGEST_BATCH as u64).ilog2()
}

/// Puts each row of instructions between those that may pack their lanes into a `Strips`.
fn in_stages(code: Vec<Instruction>) -> Vec<Instruction> {
    let packs = |instruction: &Instruction| match instruction {
        Instruction::Loop(inner) => inner.packing.is_some(),
        _ => matches!(instruction, Instruction::Branch(_)),
    };
    if !code.is_empty() && !code.iter().any(packs) {
        return vec![Instruction::Strips(code)];
    }
    let mut stages = Vec::new();
    for instruction in code {
        match stages.last_mut() {
            _ if packs(&instruction) => stages.push(instruction),
            Some(Instruction::Strips(stage)) => stage.push(instruction),
            _ => stages.push(Instruction::Strips(vec![instruction])),
        }
    }
    stages
}

impl Compiler<'_> {
    fn range(&self, operand: Operand) -> Range {
        match operand {
            Operand::Reg(reg) => self.plan.ranges[reg.index()],
            Operand::Const(value) => Range::exactly(value),
        }
    }

    fn width(&self, operand: Operand) -> Width {
        Width::of(self.range(operand))
    }

    fn touch(&mut self, inputs: impl IntoIterator<Item = Input>) {
        for input in inputs {
            if let Input::Column(vreg) = input {
                self.allocator.touch(vreg);
            }
        }
    }

    fn push(&mut self, inputs: impl IntoIterator<Item = Input>, instruction: Instruction) {
        self.touch(inputs);
        self.code.push(instruction);
        self.allocator.tick();
    }

    /// Emits an instruction that fills a new column.
    fn make(
        &mut self,
        width: Width,
        inputs: impl IntoIterator<Item = Input>,
        instruction: impl FnOnce(VReg) -> Instruction,
    ) -> VReg {
        let to = self.allocator.fresh(width);
        self.push(inputs, instruction(to));
        to
    }

    fn make_binary(
        &mut self,
        width: Width,
        binary: Binary,
        a: VReg,
        b: Input,
        mirrored: bool,
    ) -> VReg {
        let instruction = |to| Instruction::Binary { to, binary, a, b, mirrored };
        self.make(width, [Input::Column(a), b], instruction)
    }

    fn copy(&mut self, input: Input, width: Width) -> VReg {
        self.make(width, [input], |to| match input {
            Input::Column(from) => Instruction::Convert { to, from },
            Input::Const(value) => Instruction::Fill { to, value },
        })
    }

    fn own(&self, operand: Operand) -> Input {
        match operand {
            Operand::Reg(reg) => Input::Column(
                self.vregs[reg.index()][self.width(operand) as usize]
                    .expect("set before it is read"),
            ),
            Operand::Const(value) => Input::Const(value),
        }
    }

    fn input(&mut self, operand: Operand, width: Width) -> Input {
        let Operand::Reg(reg) = operand else { return self.own(operand) };
        Input::Column(self.vregs[reg.index()][width as usize].unwrap_or_else(|| {
            let vreg = self.copy(self.own(operand), width);
            self.vregs[reg.index()][width as usize] = Some(vreg);
            self.conversions.push((reg, width));
            vreg
        }))
    }

    fn column(&mut self, operand: Operand, width: Width) -> VReg {
        match self.input(operand, width) {
            Input::Column(vreg) => vreg,
            constant => self.copy(constant, width),
        }
    }

    fn define(&mut self, reg: Reg, vreg: VReg) {
        let width = self.width(Operand::Reg(reg));
        let vreg = if vreg.width == width { vreg } else { self.copy(Input::Column(vreg), width) };
        self.vregs[reg.index()][width as usize] = Some(vreg);
    }

    /// Forgets the conversions past the first so many.
    fn drop_conversions(&mut self, kept: usize) {
        for (reg, width) in self.conversions.drain(kept..) {
            self.vregs[reg.index()][width as usize] = None;
        }
    }

    /// The registers that a loop or a branch leaves for the steps after it.
    fn read_after(&self, step: &Step, regs: impl Iterator<Item = Reg>) -> Vec<Reg> {
        let within = reads_within(step);
        regs.filter(|reg| self.reads[reg.index()] > *within.get(reg).unwrap_or(&0)).collect()
    }

    fn own_column(&mut self, reg: Reg) -> VReg {
        self.column(Operand::Reg(reg), self.width(Operand::Reg(reg)))
    }

    fn tests(&mut self, tests: [Option<ByteTest>; 2]) -> Tests {
        let tests = tests.map(|test| {
            test.map(|ByteTest { reg, first, more }| ByteTest {
                reg: self.own_column(reg),
                first,
                more,
            })
        });
        self.touch(tests.iter().flatten().map(|test| Input::Column(test.reg)));
        tests
    }

    fn steps<'s>(&mut self, steps: impl IntoIterator<Item = &'s Step>) {
        let mut steps = steps.into_iter().peekable();
        while let Some(step) = steps.next() {
            match step {
                Step::Set(reg, op) => {
                    // A die with a modifier is a die with another lowest face.
                    if let Op::Roll { sides: sides @ Operand::Const(_), key } = *op
                        && let Some(&&Step::Set(
                            sum,
                            Op::Binary(Binary::Add, die, Operand::Const(modifier)),
                        )) = steps.peek()
                        && die == Operand::Reg(*reg)
                        && self.reads[reg.index()] == 1
                        && self.width(Operand::Reg(sum)) == self.width(sides)
                    {
                        steps.next();
                        let vreg = self.roll(sides, key, modifier.wrapping_add(1));
                        self.define(sum, vreg);
                    } else {
                        let vreg = self.op(op, self.width(Operand::Reg(*reg)));
                        self.define(*reg, vreg);
                    }
                }
                Step::Check(check) => {
                    let inputs: Vec<_> =
                        check.operands().map(|operand| (operand, self.own(operand))).collect();
                    self.touch(inputs.iter().map(|(_, input)| *input));
                    let code = CheckCode { check: (**check).clone(), active: self.active, inputs };
                    self.push([Input::Column(self.active)], Instruction::Check(code.into()));
                }
                Step::Loop(inner) => self.compile_loop(step, inner),
                Step::Branch(branch) => self.compile_branch(step, branch),
                Step::Pool(_) | Step::Deal(_) | Step::Sort(_) => {
                    unreachable!("the kernel's plans go die by die")
                }
            }
        }
    }

    fn pair(&mut self, pair: &RecordPair) -> [VReg; 4] {
        let ([a, b], [a_when, b_when]) =
            (pair.values, pair.records.map(|record| self.plan.records[record].when));
        let width = self.width(a).max(self.width(b));
        [a, b, a_when, b_when].map(|operand| self.column(operand, width))
    }
}
