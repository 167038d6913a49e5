//! Chooses between the kernel and the exact solver for one plan, and holds what they found.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::simulate::{check_variety, simulate};
use super::{Effort, Method, Options};
use crate::base::{Error, Result, limits};
use crate::exact::{self, Budget, Failure, Solution};
use crate::kernel::{BATCH, CHUNK, InstructionSet, Joint, Machine, Pairing, Program, Tallies};
use crate::plan::{Plan, Pools};
use crate::rule::Kind;
use crate::stats::{Distribution, Evidence, Sample};

/// The planner and the solver recurse as deeply as a rule may nest.
const STACK_BYTES: usize = 32 << 20;

/// Options that have been checked, with the threads to run on.
pub struct Run<'a> {
    pub options: &'a Options,
    pub instruction_set: InstructionSet,
    pool: rayon::ThreadPool,
    cells: AtomicU64,
}

/// What the engines found for the records of one plan.
#[derive(Default)]
pub struct Findings {
    pub simulated: Option<(Plan, Tallies)>,
    pub solved: Option<Solved>,
    /// The precision that was asked for was not reached within the limit on trials.
    pub imprecise: bool,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        options.effort.checked()?;
        let threads = options
            .threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        if !(1..=limits::THREADS).contains(&threads) {
            return Err(Error::input(format!("cannot run on {threads} threads"))
                .help(format!("give a number from 1 to {}", limits::THREADS)));
        }
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| {
            Error::machine(format!("cannot start {threads} threads: {error}"))
                .help("ask for fewer with `--threads`")
        })?;
        let instruction_set =
            options.instruction_set.map_or_else(InstructionSet::from_environment, Ok)?;
        Ok(Self { options, instruction_set, pool, cells: AtomicU64::new(1) })
    }

    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    pub(super) fn cells(&self) -> u64 {
        self.cells.load(Relaxed)
    }

    /// Whether progress is counted trial by trial, and not cell by cell.
    fn counts_trials(&self) -> bool {
        matches!(self.options.effort, Effort::Trials(_)) && self.options.method != Method::Exact
    }

    fn cell_progress(&self) -> u64 {
        if self.counts_trials() { self.options.effort.most_trials() } else { 1 }
    }

    fn advance(&self, by: u64) {
        self.options.progress.iter().for_each(|progress| _ = progress.done.fetch_add(by, Relaxed));
    }

    pub(super) fn expect_cells(&self, cells: usize) {
        self.cells.store(cells as u64, Relaxed);
        let total = (cells as u64).saturating_mul(self.cell_progress());
        self.options
            .progress
            .iter()
            .for_each(|progress| _ = progress.total.fetch_add(total, Relaxed));
    }

    pub(super) fn skip_cell(&self) {
        self.advance(self.cell_progress());
    }

    pub(super) fn count_trials(&self, trials: u64) {
        if self.counts_trials() {
            self.advance(trials);
        }
    }

    /// Runs the engines that the method asks for. To a precision, `margin` gives the widest so far.
    pub fn find(
        &self,
        plan: &dyn Fn(Pools) -> Result<Plan>,
        pairing: Pairing,
        margin: &dyn Fn(&Findings) -> f64,
    ) -> Result<Findings> {
        let mut findings = Findings::default();
        match self.options.method {
            Method::Simulate => findings = self.simulate(plan(Pools::Rolled)?, pairing, margin)?,
            Method::Exact => {
                findings.solved =
                    Some(solve(plan(Pools::Whole)?, Budget::LARGE)?.map_err(too_large)?)
            }
            Method::Both => {
                findings = self.simulate(plan(Pools::Rolled)?, pairing, margin)?;
                let work = findings.simulated.as_ref().map_or(0, |(_, tallies)| tallies.work);
                findings.solved = solve(plan(Pools::Whole)?, Budget::like_simulating(work))?.ok();
                findings.align_units();
            }
            Method::Auto => {
                findings.solved = solve(plan(Pools::Whole)?, Budget::SMALL)?.ok();
                if findings.solved.is_none() {
                    let rolled = plan(Pools::Rolled)?;
                    let budget = Budget::like_simulating(self.expected_work(&rolled, pairing)?);
                    findings.solved = if budget.is_small() {
                        None
                    } else {
                        solve(plan(Pools::Whole)?, budget)?.ok()
                    };
                    if findings.solved.is_none() {
                        findings = self.simulate(rolled, pairing, margin)?;
                    }
                }
            }
        }
        if findings.simulated.is_none() || !self.counts_trials() {
            self.skip_cell();
        }
        Ok(findings)
    }

    /// What simulating would cost, going by one batch.
    fn expected_work(&self, plan: &Plan, pairing: Pairing) -> Result<u64> {
        let program = Program::compile(plan, pairing)?;
        let mut machine = Machine::new(&program, self.instruction_set, self.options.seed);
        machine.run_chunk(0, BATCH as u64)?;
        let trials = match self.options.effort {
            Effort::Trials(trials) => trials,
            Effort::Precision(precision) => precision.powi(-2) as u64,
        };
        Ok((machine.tallies().work / BATCH as u64).saturating_mul(trials))
    }

    /// A precision is judged only at powers of two, so that the trials rolled are reproducible.
    fn simulate(
        &self,
        plan: Plan,
        pairing: Pairing,
        margin: &dyn Fn(&Findings) -> f64,
    ) -> Result<Findings> {
        let program = Program::compile(&plan, pairing)?;
        let (first, precision) = match self.options.effort {
            Effort::Trials(trials) => (trials, None),
            Effort::Precision(precision) => (CHUNK, Some(precision)),
        };
        let mut findings = Findings::of(Some((plan, simulate(&program, 0..first, self)?)), None);
        while precision.is_some_and(|precision| margin(&findings) > precision) {
            let Some((_, tallies)) = findings
                .simulated
                .as_mut()
                .filter(|(_, tallies)| tallies.trials < self.options.effort.most_trials())
            else {
                findings.imprecise = true;
                break;
            };
            tallies.merge(&simulate(&program, tallies.trials..2 * tallies.trials, self)?);
            check_variety(tallies)?;
        }
        Ok(findings)
    }
}

pub type Solved = (Plan, Vec<Solution>);

/// The inner error is that of going over the budget.
fn solve(plan: Plan, budget: Budget) -> Result<Result<Solved, Option<String>>> {
    match exact::solve(&plan, budget) {
        Ok(solutions)
            if solutions
                .iter()
                .any(|solution| solution.chances.len() > limits::DISTINCT_VALUES) =>
        {
            Ok(Err(Some("an output has too many different values".into())))
        }
        Ok(solutions) => Ok(Ok((plan, solutions))),
        Err(Failure::OverBudget(remark)) => Ok(Err(remark)),
        Err(Failure::Fault(error)) => Err(error),
    }
}

fn too_large(remark: Option<String>) -> Error {
    let error = Error::input("this rule is too large to solve exactly");
    remark
        .into_iter()
        .fold(error, Error::note)
        .help("simulate it with `--method simulate`, or record less with `--output`")
}

impl Findings {
    pub fn of(simulated: Option<(Plan, Tallies)>, solved: Option<Solved>) -> Self {
        let mut findings = Self { simulated, solved, imprecise: false };
        findings.align_units();
        findings
    }

    /// The two plans may hold a number over different denominators; the simulated one's is used.
    fn align_units(&mut self) {
        let (Some((rolled, _)), Some((whole, solutions))) = (&self.simulated, &mut self.solved)
        else {
            return;
        };
        for ((to, from), solution) in rolled
            .records
            .iter()
            .zip(&whole.records)
            .zip(solutions)
            .filter(|((to, from), _)| to.per != from.per)
        {
            solution.chances.iter_mut().for_each(|(value, _)| {
                *value = (i128::from(*value) * i128::from(to.per) / i128::from(from.per)) as i64
            });
        }
    }

    pub fn trials(&self) -> u64 {
        self.simulated.as_ref().map_or(0, |(_, tallies)| tallies.trials)
    }

    pub fn evidence(&self, record: usize) -> Evidence<'_> {
        let plans = self
            .simulated
            .iter()
            .map(|(plan, _)| plan)
            .chain(self.solved.iter().map(|(plan, _)| plan));
        Evidence {
            record: plans.map(|plan| &plan.records[record]).next().expect("one engine has run"),
            sample: self
                .simulated
                .as_ref()
                .map(|(_, tallies)| Sample::new(tallies.counts[record].sorted())),
            solution: self.solved.as_ref().map(|(_, solutions)| &solutions[record]),
        }
    }

    pub fn distribution(&self, record: usize, kind: &Kind) -> Distribution {
        fn labels<T>(found: &Option<(Plan, T)>) -> &[Arc<str>] {
            found.as_ref().map_or(&[], |(plan, _)| &plan.labels)
        }
        Distribution::of(
            &self.evidence(record),
            kind,
            [labels(&self.simulated), labels(&self.solved)],
        )
    }

    pub fn joint(&self, pair: usize) -> Option<Joint> {
        self.simulated.as_ref()?.1.joints[pair]
    }
}
