//! The kernel beside hand-written Rust, its single steps, and how it scales.
//!
//! `benches/speed.py` runs this and turns its times into the ratios of `docs/performance.md`.

mod by_hand;

use std::sync::Arc;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use oddsmith::{Effort, InstructionSet, Options, Rule, Sweep};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

fn options(trials: u64, threads: usize, set: Option<InstructionSet>) -> Options {
    let mut options = Options::default();
    (options.effort, options.threads, options.instruction_set) =
        (Effort::Trials(trials), Some(threads), set);
    options
}

fn load(file: &str) -> Arc<Rule> {
    Rule::load(&format!("{}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Rules with a feature that could make the kernel slow, each beside a twin without it.
fn cliffs(criterion: &mut Criterion) {
    const TRIALS: u64 = 1 << 22;
    let mut group = criterion.benchmark_group("cliffs");
    group.throughput(Throughput::Elements(TRIALS));
    for name in ["siege", "siege_even", "mishap", "mishap_plain", "counts_sorted", "counts_nested"]
    {
        let sweep = Sweep::new(load(&format!("benches/rules/{name}.rule")));
        let options = options(TRIALS, 1, None);
        group.bench_function(name, |bencher| bencher.iter(|| sweep.run(&options).unwrap()));
    }
}

/// Whole sweeps of one cell, with their planning and statistics, on one thread.
fn rules(criterion: &mut Criterion) {
    for (name, file, baseline) in by_hand::RULES {
        let sweep = Sweep::new(load(file));
        let is_long = matches!(name, "piracy" | "morale" | "risk" | "siege" | "fight");
        let trials: u64 = if is_long { 1 << 21 } else { 1 << 24 };
        let mut group = criterion.benchmark_group(name);
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
        group.throughput(Throughput::Elements(trials / 16));
        group
            .bench_function("by_hand", |bencher| bencher.iter(|| baseline(&mut dice, trials / 16)));
        group.throughput(Throughput::Elements(trials));
        for set in InstructionSet::available() {
            let options = options(trials, 1, Some(set));
            group.bench_function(set.to_string(), |bencher| {
                bencher.iter(|| sweep.run(&options).unwrap())
            });
        }
    }
}

#[cfg(feature = "internals")]
fn steps(criterion: &mut Criterion) {
    use oddsmith::internals::{SingleSteps, plan_cell};
    let mut group = criterion.benchmark_group("steps");
    group.throughput(Throughput::Elements(SingleSteps::DICE));
    for set in InstructionSet::available() {
        let mut steps = SingleSteps::new(set);
        group.bench_function(BenchmarkId::new("generator", set), |bencher| {
            bencher.iter(|| steps.generate())
        });
        group.bench_function(BenchmarkId::new("tally", set), |bencher| {
            bencher.iter(|| steps.tally())
        });
        for sides in [6, 20] {
            group.bench_function(BenchmarkId::new(format!("d{sides}"), set), |bencher| {
                bencher.iter(|| steps.roll(sides))
            });
        }
    }
    group.throughput(Throughput::Elements(1));
    for (name, file, _) in by_hand::RULES {
        let rule = load(file);
        group.bench_function(BenchmarkId::new("plan", name), |bencher| {
            bencher.iter(|| plan_cell(&rule).unwrap())
        });
    }
}

#[cfg(not(feature = "internals"))]
fn steps(_: &mut Criterion) {
    eprintln!("The single steps need `--features internals`.");
}

fn scaling(criterion: &mut Criterion) {
    let one_cell = Sweep::new(load(by_hand::RULES[0].1));
    let many_cells = one_cell
        .clone()
        .vary("rome_bonus=0..99")
        .and_then(|sweep| sweep.vary("enemy_bonus=0..99"))
        .unwrap();
    let mut group = criterion.benchmark_group("scaling");
    for (shape, sweep, cells, trials) in
        [("one_cell", one_cell, 1, 1 << 28), ("many_cells", many_cells, 10_000, 10_000)]
    {
        group.throughput(Throughput::Elements(cells * trials));
        for threads in [1, 2] {
            let options = options(trials, threads, None);
            group.bench_function(BenchmarkId::new(shape, threads), |bencher| {
                bencher.iter_with_large_drop(|| sweep.run(&options).unwrap())
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).nresamples(2_000).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_millis(800));
    targets = rules, cliffs, steps, scaling
}
criterion_main!(benches);
