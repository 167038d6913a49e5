//! Brute force, the exact solver, the interpreter and the kernel, held to one another on random rules.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::UBig;
use rayon::prelude::*;

use super::brute_force::{self, Enumerated};
use super::figures;
use super::mechanics::mechanic;
use super::random_rule::Writer;
use oddsmith_engine::Findings;
use oddsmith_engine::exact::{self, Budget, Failure};
use oddsmith_engine::kernel::{InstructionSet, Machine, Pairing, Program};
use oddsmith_engine::plan::{Plan, Planner, Pools, Record, plan_outputs};
use oddsmith_engine::stats::agreement;
use oddsmith_language::rule::Rule;
use oddsmith_language::trace::{SeededDice, Trial};
use oddsmith_model::limits::FALSE_ALARMS;
use oddsmith_model::{
    Distribution, Error, ErrorCode, Estimate, Fraction, Outcome, Result, Value, View,
};

const KERNEL_TRIALS: u64 = 9_001;
const TRACED_TRIALS: u64 = 500;

/// How far the comparison of a rule got.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reached {
    TooLarge,
    /// The kernel was held only to the interpreter.
    Unsolved,
    Fault,
    Samples,
    EqualFractions,
}

fn distributions(rule: &Rule, findings: &Findings) -> Vec<Distribution> {
    rule.outputs
        .iter()
        .enumerate()
        .map(|(record, output)| findings.distribution(record, &output.kind))
        .collect()
}

/// `None` if it is too large.
fn solve(rule: &Rule, plan: &dyn Fn(Pools) -> Result<Plan>) -> Result<Option<Vec<Distribution>>> {
    match exact::solve(plan, Budget::SMALL) {
        Ok(solved) => Ok(Some(distributions(rule, &Findings::of(None, Some(solved))))),
        Err(Failure::OverBudget(_)) => Ok(None),
        Err(Failure::Fault(error)) => Err(error),
    }
}

type ValueCounts = Vec<BTreeMap<Value, u64>>;

/// Without an instruction set, its steps are run as they were planned.
fn simulate(
    rule: &Rule,
    cell: &[Value],
    set: Option<InstructionSet>,
    pairing: Pairing,
    seed: u64,
) -> Result<ValueCounts> {
    let plan = plan_outputs(rule, cell, Pools::Rolled)?;
    let (set, trials) =
        (set.map_or_else(InstructionSet::from_environment, Ok)?, set.map_or(0, |_| u64::MAX));
    let program = Program::for_trials(&plan, pairing, set, trials)?;
    let mut machine = Machine::new(&program, set, seed);
    machine.run_chunk(0, KERNEL_TRIALS)?;
    let findings = Findings::of(Some((plan, machine.into_tallies())), None);
    Ok(distributions(rule, &findings)
        .into_iter()
        .map(|found| {
            found.outcomes.into_iter().map(|outcome| (outcome.value, outcome.count)).collect()
        })
        .collect())
}

/// An output has the same counts when it is the only one that is recorded.
fn assert_same_alone(rule: &Rule, seed: u64, together: &ValueCounts) -> Result<()> {
    let (index, cell) = (seed as usize % rule.outputs.len(), rule.defaults());
    let mut planner = Planner::new(rule, &cell, Pools::Rolled)?;
    planner.record_output(&rule.outputs[index])?;
    let plan = planner.finish();
    let program = Program::compile(&plan, Pairing::Independent)?;
    let mut machine = Machine::new(&program, InstructionSet::from_environment()?, seed);
    machine.run_chunk(0, KERNEL_TRIALS)?;
    let alone = Findings::of(Some((plan, machine.into_tallies())), None);
    let outcomes = alone.distribution(0, &rule.outputs[index].kind).outcomes.into_iter();
    let alone: BTreeMap<_, _> = outcomes.map(|outcome| (outcome.value, outcome.count)).collect();
    assert_eq!(alone, together[index], "output {index} has other counts alone");
    Ok(())
}

fn trace(rule: &Rule, cell: &[Value], seed: u64, trials: u64) -> Result<ValueCounts> {
    let mut counts = vec![BTreeMap::new(); rule.outputs.len()];
    for number in 0..trials {
        let mut dice = SeededDice::new(seed, number);
        let mut trial = Trial::new(rule, cell, &mut dice);
        trial.run()?;
        for (counts, value) in counts
            .iter_mut()
            .zip(&rule.outputs)
            .filter_map(|(counts, output)| Some((counts, trial.output(output)?)))
        {
            *counts.entry(value).or_default() += 1;
        }
    }
    Ok(counts)
}

fn assert_sampled_from(exact: &[Distribution], counts: &ValueCounts, trials: u64, engine: &str) {
    for (index, (exact, counts)) in exact.iter().zip(counts).enumerate() {
        let impossible = counts
            .iter()
            .find(|(value, count)| **count > 0 && exact.outcome(value, View::Exactly).exact == 0.0);
        assert!(impossible.is_none(), "{engine} gave output {index} the impossible {impossible:?}");
        let mut both = Distribution { trials: Some(counts.values().sum()), ..exact.clone() };
        both.outcomes
            .iter_mut()
            .for_each(|outcome| outcome.count = counts.get(&outcome.value).copied().unwrap_or(0));
        let p_value = agreement(&both, trials).unwrap();
        assert!(
            p_value > FALSE_ALARMS,
            "{engine} is off on output {index}: p = {p_value}\n{both:?}"
        );
    }
}

/// Kolmogorov and Smirnov's test of two samples of one size.
fn assert_alike(rolled: &ValueCounts, traced: &ValueCounts) {
    let most = (KERNEL_TRIALS as f64 * (2.0 / FALSE_ALARMS).ln()).sqrt();
    for (index, (rolled, traced)) in rolled.iter().zip(traced).enumerate() {
        let mut lead = 0.0_f64;
        for value in rolled.keys().chain(traced.keys()).collect::<BTreeSet<_>>() {
            let count = |counts: &BTreeMap<Value, u64>| *counts.get(value).unwrap_or(&0) as f64;
            lead += count(rolled) - count(traced);
            assert!(lead.abs() < most, "the kernel and the interpreter part on output {index}");
        }
    }
}

/// Says whether it could compare fractions.
fn assert_enumerated(exact: &[Distribution], enumerated: &Enumerated) -> bool {
    let mut as_fractions = enumerated.unfollowed == 0.0;
    for (index, (exact, chances)) in exact.iter().zip(&enumerated.outputs).enumerate() {
        let recorded =
            chances.values().try_fold((0, 1), |sum, chance| brute_force::sum(sum, *chance));
        let recorded =
            recorded.filter(|(_, of)| *of <= u128::from(u64::MAX) && enumerated.unfollowed == 0.0);
        for value in chances.keys().chain(exact.outcomes.iter().map(|outcome| &outcome.value)) {
            let (outcome, (top, bottom)) = (
                exact.outcome(value, View::Exactly),
                chances.get(value).copied().unwrap_or((0, 1)),
            );
            let excess = outcome.exact * exact.solved.as_ref().unwrap().recorded
                - top as f64 / bottom as f64;
            let slack = 1e-11 * top as f64 / bottom as f64;
            assert!(
                (-slack..=enumerated.unfollowed * (1.0 + 1e-11) + slack).contains(&excess),
                "output {index} = {value} is off by {excess}"
            );
            match exact.fraction(&outcome).zip(recorded) {
                Some((fraction, recorded)) => assert_eq!(
                    fraction,
                    Fraction::of_ways(
                        &(UBig::from(top) * recorded.1),
                        &(UBig::from(bottom) * recorded.0)
                    ),
                    "output {index} = {value}"
                ),
                None => as_fractions &= chances.is_empty(),
            }
        }
    }
    as_fractions
}

/// The engines hold numbers differently, so they run out of digits and room at different points.
fn is_about_size(error: &Error) -> bool {
    error.code() == Some(&ErrorCode::OverCapacity)
}

fn check(seed: u64, text: &str) -> Result<Reached> {
    let rule = Rule::parse(&(), "random", text).unwrap();
    let cell = &rule.defaults();
    let enumerated = brute_force::enumerate(&rule, cell);
    let simulations: Vec<_> = InstructionSet::available()
        .into_iter()
        .map(Some)
        .chain([None])
        .map(|set| simulate(&rule, cell, set, Pairing::Independent, seed))
        .collect();
    let compared = |index: usize| {
        simulations[index].as_ref().map_err(|error| (error.message(), error.place()))
    };
    for index in 1..simulations.len() {
        assert_eq!(compared(index), compared(0), "the instruction sets differ");
    }
    if let Ok(together) = &simulations[0] {
        assert_same_alone(&rule, seed, together)?;
    }
    if let Ok(mut plan) = plan_outputs(&rule, cell, Pools::Rolled) {
        plan.narrow_reach(&|pools| plan_outputs(&rule, cell, pools));
        let is_sound = |it: &Record| it.range.low <= it.reach.low && it.reach.low <= it.reach.high;
        assert!(plan.records.iter().all(is_sound), "a reach is no part of its range");
    }
    let exact = match solve(&rule, &|pools| plan_outputs(&rule, cell, pools)) {
        Ok(Some(exact)) => exact,
        Ok(None) => {
            let Ok(rolled) = &simulations[0] else { return Ok(Reached::TooLarge) };
            assert_alike(rolled, &trace(&rule, cell, seed, KERNEL_TRIALS)?);
            return Ok(Reached::Unsolved);
        }
        Err(error) => {
            let is_sound =
                enumerated.is_some_and(|found| found.fault.is_none() && found.unfollowed == 0.0);
            return if is_sound || is_about_size(&error) { Err(error) } else { Ok(Reached::Fault) };
        }
    };
    let mut reached = Reached::Samples;
    if let Some(enumerated) = enumerated {
        enumerated.fault.clone().map_or(Ok(()), Err)?;
        if assert_enumerated(&exact, &enumerated) {
            reached = Reached::EqualFractions;
        }
        for ((output, exact), chances) in rule.outputs.iter().zip(&exact).zip(&enumerated.outputs) {
            figures::assert_within_ends(exact, chances);
            if enumerated.unfollowed == 0.0 {
                figures::assert_figures(&rule, output.name.text(), exact, chances);
            }
        }
    }
    // The kernel's own plan, solved, finds a planner's mistake however rarely it shows.
    for (whole, rolled) in exact.iter().zip(
        solve(&rule, &|_| plan_outputs(&rule, cell, Pools::Rolled).map(Plan::without_branches))?
            .unwrap_or_default(),
    ) {
        let differ = |a: Estimate, b: Estimate| match (a.solved_ends(), b.solved_ends()) {
            (Some(a), Some(b)) => a.0 - b.1 > 2e-6 * a.0.abs() || b.0 - a.1 > 2e-6 * b.0.abs(),
            _ => false,
        };
        let differs = |outcome: &&Outcome| {
            let twin = whole.outcome(&outcome.value, View::Exactly);
            let [a, b] = [&rolled, whole].map(|it| it.solved.as_ref().unwrap().recorded);
            (outcome.exact * a - twin.exact * b).abs() > 1e-12
                || differ(rolled.chance(outcome), whole.chance(&twin))
        };
        let means = whole.summary.as_ref().zip(rolled.summary.as_ref());
        assert!(means.is_none_or(|(a, b)| !differ(a.mean, b.mean)), "the means differ: {means:?}");
        assert!(
            rolled.outcomes.iter().find(differs).is_none(),
            "the two plans differ:\n{whole:?}\n{rolled:?}"
        );
    }
    assert_sampled_from(
        &exact,
        &trace(&rule, cell, seed, TRACED_TRIALS)?,
        TRACED_TRIALS,
        "the interpreter",
    );
    assert_sampled_from(&exact, &simulations[0].clone()?, KERNEL_TRIALS, "the kernel");
    let best = InstructionSet::from_environment()?;
    assert_sampled_from(
        &exact,
        &simulate(&rule, cell, Some(best), Pairing::Paired, seed)?,
        KERNEL_TRIALS,
        "the paired kernel",
    );
    Ok(reached)
}

/// The shares that were compared at all, by samples and by fractions, and how far each got.
/// `ODDSMITH_RANDOM_RULES=1000..50000` tries other seeds.
fn check_all(write: impl Fn(u64) -> String + Sync, more: fn(u64)) -> ([f64; 3], Vec<Reached>) {
    let seeds = std::env::var("ODDSMITH_RANDOM_RULES").unwrap_or("0..300".into());
    let (first, end) = seeds
        .split_once("..")
        .map(|(first, end)| (first.parse().unwrap(), end.parse::<u64>().unwrap()))
        .unwrap();
    let reached: Vec<Reached> = (first..end)
        .into_par_iter()
        .map(|seed| {
            let text = write(seed);
            let reached = std::panic::catch_unwind(|| {
                more(seed);
                match check(seed, &text) {
                    Err(error) if is_about_size(&error) => Reached::TooLarge,
                    reached => reached.expect("only some engines fail"),
                }
            });
            reached.unwrap_or_else(|_| {
                panic!("seed {seed}:\n{}", &text[text.find("var v1").unwrap_or(0)..])
            })
        })
        .collect();
    let share = |least: Reached| {
        reached.iter().filter(|reached| **reached >= least).count() as f64 / reached.len() as f64
    };
    let shares = [Reached::Unsolved, Reached::Samples, Reached::EqualFractions].map(share);
    println!("compared at all, by samples, by fractions: {shares:?}");
    (shares, reached)
}

/// Holds a chain's floats, fractions and moments to those of the same loop with a limit.
fn assert_chain_is_its_limit(seed: u64) {
    let mechanic = mechanic(seed);
    let solved = |text: &str| {
        let rule = Rule::parse(&(), "random", text).unwrap();
        solve(&rule, &|pools| plan_outputs(&rule, &rule.defaults(), pools)).ok().flatten()
    };
    let both = mechanic.with_limit.and_then(|limited| solved(&mechanic.text).zip(solved(&limited)));
    let is_close = |a: f64, b: f64| (a - b).abs() <= 1e-9 * b.abs() + 1e-11;
    let float = |fraction: &Fraction| fraction.0.to_f64().value();
    for (chain, limited) in
        both.into_iter().flat_map(|(chain, limited)| chain.into_iter().zip(limited))
    {
        if limited.solved.as_ref().unwrap().recorded < 1e-3 {
            continue;
        }
        for view in [View::Exactly, View::AtLeast, View::AtMost] {
            let (chain, limited) = (chain.viewed(view), limited.viewed(view));
            for outcome in &chain.outcomes {
                let right = limited.outcome(&outcome.value, view).exact;
                let found = [Some(outcome.exact), chain.fraction(outcome).as_ref().map(float)];
                assert!(
                    found.iter().flatten().all(|it| is_close(*it, right)),
                    "{outcome:?} is not {right}"
                );
            }
        }
        let Some((found, right)) = chain.summary.zip(limited.summary) else { continue };
        let pairs = [
            (found.mean.exact, right.mean.exact),
            (found.fraction.as_ref().map(float), right.mean.exact),
            (found.deviation.map(|it| it * it), right.deviation.map(|it| it * it)),
        ];
        let differs = |(a, b): &(Option<f64>, Option<f64>)| {
            a.zip(*b).is_some_and(|(a, b)| (a - b).abs() > 1e-6 * (1.0 + b.abs()))
        };
        assert!(!pairs.iter().any(differs), "{found:?} is not {right:?}");
    }
}

#[test]
fn all_engines_agree_on_random_pools_decks_and_loops() {
    let (shares, _) = check_all(|seed| mechanic(seed).text, assert_chain_is_its_limit);
    assert!(shares[1] > 0.85 && shares[2] > 0.15, "too few were compared: {shares:?}");
}

#[test]
fn all_engines_agree_on_random_rules() {
    let (shares, reached) = check_all(Writer::rule, |_| ());
    assert!(
        shares[0] >= 0.95 && shares[1] > 0.7 && shares[2] > 0.2,
        "too few were compared: {shares:?}"
    );
    assert!(reached.contains(&Reached::Fault));
}
