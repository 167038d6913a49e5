//! The choice between the kernel and the exact solver.

use oddsmith_engine::Findings;
use oddsmith_engine::exact::{self, Budget, Failure, Solution};
use oddsmith_engine::kernel::{CHUNK, Machine, Pairing, Program};
use oddsmith_engine::plan::{Plan, Pools};
use oddsmith_model::{Method, Result};

use crate::run::Run;

/// Enough to show at once that a fault is no rare one, even if it is a loop that never ends.
const PROBING_TRIALS: u64 = 64;
const MEASURING_TRIALS: u64 = 2_048;

/// Makes the plan of the same records for either engine.
pub type Planning<'a> = &'a dyn Fn(Pools) -> Result<Plan>;

type PlanWithSolutions = (Plan, Vec<Solution>);

impl Run<'_> {
    /// Runs the engines that the method asks for. To a precision, `margin` gives the widest so far.
    pub(crate) fn find(
        self,
        plan: Planning<'_>,
        margin: &dyn Fn(&Findings) -> f64,
    ) -> Result<Findings> {
        if let Some(solved) = self.solve_instead(plan, Pairing::Independent)? {
            if self.wants_trials_beside(&solved)
                && let Ok(rolled) = self.simulate(plan, Pairing::Independent, margin)
            {
                return Ok(Findings::of(rolled.simulated, solved.solved));
            }
            self.control.cancellation.check()?;
            self.count_cell();
            return Ok(solved);
        }
        let rolled = self.simulate(plan, Pairing::Independent, margin)?;
        if self.settings.method != Method::Both {
            return Ok(rolled);
        }
        let work = self.work_per_trial(plan, Pairing::Independent, rolled.trials())?;
        let work = work.saturating_mul(rolled.trials());
        let solved = self.try_solving(plan, Budget::like_simulating(work)).ok();
        Ok(Findings::of(rolled.simulated, solved))
    }

    /// Trials can estimate a mean that the solver could only bound.
    pub(crate) fn wants_trials_beside(self, solved: &Findings) -> bool {
        self.settings.method == Method::Auto && solved.has_unsettled_mean()
    }

    /// The exact solution, if the method takes that in place of a simulation.
    pub(crate) fn solve_instead(
        self,
        plan: Planning<'_>,
        pairing: Pairing,
    ) -> Result<Option<Findings>> {
        let solved = match self.settings.method {
            Method::Exact => self.solve(plan, Budget::LARGE).map_err(Failure::into_error)?,
            Method::Auto => return self.solve_if_affordable(plan, pairing),
            _ => return Ok(None),
        };
        Ok(Some(Findings::of(None, Some(solved))))
    }

    /// A solution that lacks a mean for want of budget is worse than a simulation.
    fn solve_if_affordable(self, plan: Planning<'_>, pairing: Pairing) -> Result<Option<Findings>> {
        let mut budget = Budget::SMALL;
        for is_last in [false, true] {
            match self.try_solving(plan, budget).map(|solved| Findings::of(None, Some(solved))) {
                Ok(found) if !found.is_cut_short_of_a_mean() => return Ok(Some(found)),
                Err(Failure::Fault(error)) => {
                    let trials = PROBING_TRIALS.min(self.settings.effort.most_trials());
                    // Of the two engines' messages, the solver's says more.
                    return self.work_per_trial(plan, pairing, trials).map(|_| None).or(Err(error));
                }
                _ if is_last => break,
                _ => {}
            }
            let work = self.work_per_trial(plan, pairing, self.settings.effort.most_trials())?;
            budget =
                Budget::like_simulating(work.saturating_mul(self.settings.effort.usual_trials()));
            if budget.is_small() {
                break;
            }
        }
        Ok(None)
    }

    fn solve(self, plan: Planning<'_>, budget: Budget) -> Result<PlanWithSolutions, Failure> {
        let budget = budget.with_fractions(self.settings.fractions);
        exact::solve(plan, budget.stopped_by(&self.control.cancellation))
    }

    /// For methods that can simulate instead. A fault is noted, for the case that they then succeed.
    fn try_solving(self, plan: Planning<'_>, budget: Budget) -> Result<PlanWithSolutions, Failure> {
        let solved = self.solve(plan, budget);
        if let Err(Failure::Fault(error)) = &solved {
            self.note_rare_fault(error);
        }
        solved
    }

    pub(crate) fn machine<'p>(&'p self, program: &'p Program) -> Machine<'p> {
        let machine = Machine::new(program, self.control.instruction_set(), self.settings.seed);
        machine.stopped_by(&self.control.cancellation)
    }

    /// What simulating costs, going by up to so many trials. It is the same on every machine.
    fn work_per_trial(self, plan: Planning<'_>, pairing: Pairing, trials: u64) -> Result<u64> {
        let program = Program::compile(&plan(Pools::Rolled)?, pairing)?;
        let (mut machine, trials) = (self.machine(&program), trials.min(MEASURING_TRIALS));
        machine.run_chunk(0, trials)?;
        Ok(machine.into_tallies().work / trials)
    }

    pub(crate) fn compile(
        self,
        planning: Planning<'_>,
        pairing: Pairing,
    ) -> Result<(Plan, Program)> {
        let mut plan = planning(Pools::Rolled)?;
        plan.narrow_reach(planning);
        let (trials, set) = (self.settings.effort.usual_trials(), self.control.instruction_set());
        Program::for_trials(&plan, pairing, set, trials).map(|program| (plan, program))
    }

    /// A precision is judged only at powers of two, so that the trials rolled are reproducible.
    /// It is given up at the limit on trials.
    pub(crate) fn simulate(
        self,
        planning: Planning<'_>,
        pairing: Pairing,
        margin: &dyn Fn(&Findings) -> f64,
    ) -> Result<Findings> {
        let ((plan, program), effort) = (self.compile(planning, pairing)?, self.settings.effort);
        let first = effort.precision().map_or(effort.most_trials(), |_| CHUNK);
        let tallies = match self.ahead.filter(|ahead| ahead.trials <= first) {
            Some(ahead) if ahead.trials == first => ahead.clone(),
            ahead => {
                self.tally(&program, ahead.map_or(0, |it| it.trials)..first, ahead.cloned())?
            }
        };
        let mut findings = Findings::of(Some((plan, tallies)), None);
        while findings.trials() < effort.most_trials()
            && effort.precision().is_some_and(|precision| margin(&findings) > precision)
            && let Some((plan, tallies)) = findings.simulated.take()
        {
            let more = tallies.trials..2 * tallies.trials;
            findings.simulated = Some((plan, self.tally(&program, more, Some(tallies))?));
        }
        if !self.counts_trials() {
            self.count_cell();
        }
        Ok(findings)
    }
}
