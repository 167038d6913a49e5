//! A checked rule and one cell's values to a plan: steps on whole numbers.
//!
//! With `bonus` = 0.5, `d6 + bonus > 4` becomes `r0 = roll 6`, `r1 = r0 * 2`, `r2 = r1 + 1`,
//! `r3 = 8 < r2`. The parameter is folded in, and the sum is held in halves. Each register has a
//! range, from which the kernel picks its width.
//!
//! Branches are if-converted: both sides are computed, and a `Select` takes one. If a trial does
//! not take a side, that side's registers hold junk: don't-care values, which may lie outside
//! their ranges. So every step must be harmless on junk, and each check says where it counts.
//! A costly side is also marked as a `Branch`, which the kernel may run on just the trials that take it.

mod binary;
mod builder;
mod building;
mod cards;
mod choices;
mod comprehension;
mod costs;
mod dice;
mod equivalence;
mod facts;
mod fingerprint;
mod fixed_point;
mod flow;
mod fusion;
mod invariant;
mod kinds;
mod layout;
mod list_code;
mod list_functions;
mod lists;
mod loops;
mod lower;
mod merging;
mod numbers;
mod origins;
mod places;
mod pools;
mod prune;
mod range;
mod reach;
mod shuffles;
mod steps;
mod tables;
mod tabulation;
mod tallies;
mod traversal;
mod values;
mod whole;

use std::sync::Arc;

use builder::{Builder, Int};
use flow::Slots;
use oddsmith_language::rule::code::SPARE_SLOTS;
use oddsmith_language::rule::{CellParams, Output, Rule, Term, Unordered};
use oddsmith_model::{Kind, Result, Span, Value};
use values::{Scaled, Symbolic};

pub(crate) use binary::Binary;
pub use equivalence::are_equivalent;
pub(crate) use equivalence::are_rolled_alike;
pub use list_code::ListCode;
pub(crate) use origins::Origin;
pub(crate) use prune::{drop_dead_steps, needed_for};
pub(crate) use range::Range;
pub use shuffles::Reading;
pub(crate) use steps::*;
pub use steps::{Operand, Plan, Record};

/// How a plan holds terms of several dice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pools {
    /// Die by die, for the kernel.
    Rolled,
    /// As one `Pool` or `Deal` step where possible, for the exact solver.
    Whole(Guesses),
    /// Die by die, and with endless loops taken to make so many passes. Only its ranges are of use.
    ShortLoops(u64),
    /// Likewise, with just the first passes of each long loop, one by one.
    FewPasses,
}

/// What the solver hopes of a rule. It plans again if it finds otherwise.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Guesses {
    pub shuffles: Reading,
    /// The loops whose ranges may not rest on the limit on passes, each by its mark.
    pub long_loops: u64,
}

impl Guesses {
    /// A loop's bit. If two share one, a short loop is only planned as a long one.
    pub fn mark(span: &Span) -> u64 {
        1 << (xxhash_rust::xxh3::xxh3_64(span.text().as_bytes()) % 64)
    }
}

/// Builds a plan: one or more trials, each followed by what to record of it.
pub struct Planner<'r> {
    pools: Pools,
    builder: Builder,
    slots: Slots,
    cell: &'r [Value],
    cell_params: &'r CellParams,
    cells_read: Vec<usize>,
    unordered: &'r Unordered,
    /// The text that is blamed for a fault in the steps being built.
    site: &'r Span,
    labels: Vec<Arc<str>>,
    /// Inside a call that depends on parameters alone, whose loops are run here and now.
    folding: bool,
    folded_passes: u64,
    /// How many loops lie around, and what the passes of the unrolled ones add to stream keys.
    loop_depth: u64,
    pass_key: u64,
    /// Passes of unrolled loops that every pass of the innermost `Loop` step makes.
    unrolled_passes: u64,
    records: Vec<Record>,
    pairs: Vec<RecordPair>,
    has_open_list: bool,
    trial_bytes: u64,
    shuffles: shuffles::Shuffles,
}

/// Plans one trial that records every output.
pub fn plan_outputs(rule: &Rule, cell: &[Value], pools: Pools) -> Result<Plan> {
    let mut planner = Planner::new(rule, cell, pools)?;
    rule.outputs.iter().try_for_each(|output| planner.record_output(output))?;
    Ok(planner.finish())
}

impl<'r> Planner<'r> {
    /// Starts a plan with a trial of `rule`.
    pub fn new(rule: &'r Rule, cell: &'r [Value], pools: Pools) -> Result<Self> {
        let mut planner = Self {
            pools,
            builder: Builder::new(),
            slots: Slots::default(),
            cell,
            cell_params: &rule.cell_params,
            cells_read: Vec::new(),
            unordered: &rule.unordered,
            site: &rule.outputs[0].name,
            labels: Vec::new(),
            folding: false,
            folded_passes: 0,
            loop_depth: 0,
            pass_key: 0,
            unrolled_passes: 0,
            records: Vec::new(),
            pairs: Vec::new(),
            has_open_list: false,
            trial_bytes: 0,
            shuffles: shuffles::Shuffles::of(rule, pools),
        };
        planner.trial(rule, cell)?;
        planner.trial_bytes = planner.builder.registers.iter().map(|it| it.range.bytes()).sum();
        Ok(planner)
    }

    /// Adds a trial. In the kernel's paired mode, dice with one stream key show the same in both.
    pub fn trial(&mut self, rule: &'r Rule, cell: &'r [Value]) -> Result<()> {
        (self.cell, self.cell_params, self.unordered) = (cell, &rule.cell_params, &rule.unordered);
        self.slots = Slots::new(rule.slots + SPARE_SLOTS);
        self.statements(&rule.body)
    }

    /// Records an output of the latest trial.
    pub fn record_output(&mut self, output: &'r Output) -> Result<()> {
        let when = output.when.as_ref().map_or(Int::TRUE, |when| self.slots.scalar(when.slot).int);
        let (mut value, mut list) = (self.slots.get(output.slot).clone(), None);
        if matches!(output.kind, Kind::List(_)) {
            self.site = &output.name;
            list = Some(ListCode::default());
            value = self.only_when(when, |planner| {
                let (code, number) = planner.encoded(&value);
                list = Some(code);
                Ok(Symbolic::whole(number))
            })?;
        }
        self.claim_registers(&output.name, Some(&output.name));
        let record = self.record(value.scalar(), when, None);
        self.records[record].list = list;
        self.within_limits()
    }

    /// Records a term of a measure over the latest trial, and returns the record's index.
    pub fn record_term(&mut self, term: &'r Term) -> Result<usize> {
        let when = term.when.as_ref().map_or(Ok(Int::TRUE), |when| self.int(when))?;
        let value = self.only_when(when, |planner| planner.expression(&term.value))?;
        self.within_limits()?;
        self.claim_registers(&term.span, None);
        Ok(self.record(value.scalar(), when, Some(term)))
    }

    fn is_for_solver(&self) -> bool {
        matches!(self.pools, Pools::Whole(_))
    }

    fn claim_registers(&mut self, statement: &Span, variable: Option<&Span>) {
        if self.is_for_solver() {
            let origin = Origin { statement: statement.clone(), variable: variable.cloned() };
            self.builder.origins.claim(self.builder.registers.len(), origin);
        }
    }

    fn record(&mut self, value: Scaled, when: Int, term: Option<&Term>) -> usize {
        let (int, when) = (self.builder.current(value.int), self.builder.current(when));
        self.records.push(Record {
            value: int.operand,
            range: int.range,
            reach: int.range,
            scale: value.scale,
            when: when.operand,
            is_term: term.is_some_and(|term| term.quantile.is_none()),
            quantile: term.and_then(|term| term.quantile),
            is_chance_term: term.is_some_and(|term| term.is_chance),
            list: None,
        });
        self.records.len() - 1
    }

    /// Asks the kernel for the covariance of each of these records with each later one.
    pub fn relate_all(&mut self, records: &[usize]) {
        for (position, later) in records.iter().enumerate() {
            records[..position].iter().for_each(|earlier| self.relate(*earlier, *later));
        }
    }

    pub fn relate(&mut self, a: usize, b: usize) {
        let values = [a, b].map(|index| {
            let Record { value, range, when, .. } = self.records[index];
            let when = Int { operand: when, range: Range::TRUTH };
            self.builder.select(when, Int { operand: value, range }, Int::ZERO).operand
        });
        self.pairs.push(RecordPair { records: [a, b], values });
    }

    pub fn finish(self) -> Plan {
        let Self { builder, records, pairs, labels, has_open_list, trial_bytes, .. } = self;
        let ranges = builder.registers.iter().map(|register| register.range).collect();
        let (steps, origins) = (builder.steps, builder.origins);
        let cells_read = self.cells_read;
        let mut plan = Plan {
            steps,
            ranges,
            records,
            pairs,
            labels,
            has_open_list,
            trial_bytes,
            origins,
            cells_read,
        };
        prune::drop_dead_steps(&mut plan);
        plan
    }
}
