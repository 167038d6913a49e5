//! The best option in each situation, and a check of its worth by trials that follow it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use oddsmith_language::rule::{Aim, Measure};
use oddsmith_model::studies::{Answer, CellPolicy, Found, Policy, PolicyAnswer, PolicyRequest};
use oddsmith_model::{
    Error, ErrorCode, Estimate, Kind, Method, Note, Result, Value, limits, words,
};

use crate::entry::Study;
use crate::run::Run;
use crate::sweep::{Sweep, Visit, Visited, no_choices, plan_records};

/// A simulated mean this many margins away, of so many trials, is no matter of chance.
const WILD_MARGINS: f64 = 4.0;
const TELLING_TRIALS: u64 = 10_000;

pub struct BestPlay {
    sweep: Sweep,
    aim: Aim,
}

impl BestPlay {
    pub(crate) fn of_request(request: &PolicyRequest, sweep: &Sweep) -> Result<Self> {
        let sweep = sweep.at(&request.at)?;
        let aim = sweep.rule.aim.clone().ok_or_else(|| no_choices(&sweep.rule))?;
        let output = &sweep.rule.outputs[aim.output];
        let term = if output.kind == Kind::Truth { "chance" } else { "mean" };
        let measure = Measure::parse(&sweep.rule, &format!("{term}({})", output.name.text()))?;
        sweep.grid.checked_len()?;
        Ok(Self { sweep: sweep.measuring(vec![measure]), aim })
    }

    fn solve(&self, values: &[Value], run: Run<'_>) -> Result<Option<(Policy, Estimate, u64)>> {
        let Self { sweep, aim } = self;
        let (rule, policy) =
            oddsmith_play::with_policy(&sweep.rule, aim, values, &run.control.cancellation)?;
        let Some(policy) = policy else {
            run.count_cell();
            return Ok(None);
        };
        let estimate = |findings: &_| sweep.estimates(findings, 0, values)[0];
        let plan = |pools| plan_records(&rule, &[], &sweep.measures, values, pools);
        let size = policy.value.abs().max(1.0);
        let findings = run.find(&plan, &|found| estimate(found).margin().unwrap_or(0.0) / size)?;
        let followed = estimate(&findings);
        check_agreement(&policy, &followed, findings.trials())?;
        Ok(Some((policy, followed, findings.trials())))
    }
}

fn check_agreement(policy: &Policy, followed: &Estimate, trials: u64) -> Result<()> {
    let slack = policy.error + 1e-6 * policy.value.abs().max(1e-3);
    let (found, margin) = match followed.exact {
        Some(exact) => (Some(exact), Some(0.0)),
        None if followed.is_doubtful() || trials < TELLING_TRIALS => return Ok(()),
        None => (followed.value, followed.margin()),
    };
    match found.zip(margin) {
        Some((found, margin)) if (found - policy.value).abs() > slack + WILD_MARGINS * margin => {
            let message = format!(
                "best play was solved as worth {}, but following it gives {found}",
                policy.value
            );
            let error = Error::machine(message);
            Err(match followed.exact {
                Some(_) => {
                    error.help("oddsmith is at fault; trust no figure of this rule's best play")
                }
                None => error.coded(ErrorCode::EnginesDisagree),
            })
        }
        _ => Ok(()),
    }
}

impl Study for BestPlay {
    fn answer(&self, run: Run<'_>) -> Result<Found> {
        // It is solved in any case, so only trials have anything to add.
        let is_open = run.settings.method == Method::Auto;
        let run = if is_open { run.with_method(Method::Simulate) } else { run }.without_fractions();
        let rows = AtomicUsize::new(0);
        let visit = |cell, run: Run<'_>| {
            let solved = match self.sweep.visit(cell, run, |values, run| self.solve(values, run))? {
                Visit::Found(Some(solved)) => solved,
                Visit::Found(None) => {
                    return Ok(Visit::Skipped("neither side plays its best".into()));
                }
                Visit::Skipped(reason) => return Ok(Visit::Skipped(reason)),
            };
            let own: usize = solved.0.choices.iter().map(|choice| choice.situations()).sum();
            if rows.fetch_add(own, Relaxed) + own > limits::RESULT_ROWS {
                let message = format!(
                    "the policies have more than {} rows",
                    words::thousands(limits::RESULT_ROWS)
                );
                return Err(Error::input(message).help("give fewer parameters several values"));
            }
            Ok(Visit::Found(solved))
        };
        let none = Error::input("there is no best play to list")
            .help("let a side play its best, with values that the rule allows");
        let visited = Visited::of(run.each(self.sweep.grid.len(), visit)?, none)?;
        let (mut notes, mut trials) = (visited.notes(), 0);
        let cells = visited.into_found().map(|(cell, (policy, followed, own))| {
            trials += u128::from(own);
            CellPolicy { cell, policy, followed }
        });
        let cells: Vec<CellPolicy> = cells.collect();
        notes.extend(cells.iter().any(|it| it.policy.is_cut_off).then_some(Note::RemoteSituations));
        let aim = self.sweep.rule.outputs[self.aim.output].name.text().to_owned();
        let answer =
            PolicyAnswer { design: self.sweep.design(), aim, maximises: self.aim.maximises, cells };
        Ok(run.found(Answer::Policy(answer), trials, notes))
    }
}
