//! How long `tune` takes to find the one peak among a billion cells.

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use oddsmith::study::Tune;
use oddsmith::{Method, Options, Rule, Sweep};

const PEAK: &str = "
    param a = 0 in 0..999
    param b = 0 in 0..999
    param c = 0 in 0..999
    output hit = d3000 > 300 + abs(a - 613) + abs(b - 27) + abs(c - 840)
";

fn billion_cells(criterion: &mut Criterion) {
    let rule = Rule::parse("peak", PEAK).unwrap();
    let mut ranges = ["a=all", "b=all", "c=all"].into_iter();
    let sweep = ranges.try_fold(Sweep::new(rule), Sweep::vary).unwrap();
    let tune = Tune::new(sweep).target("chance(hit)", "max").unwrap();

    let mut group = criterion.benchmark_group("tune a billion cells");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, method) in [("auto", Method::Auto), ("simulate", Method::Simulate)] {
        let mut options = Options::default();
        options.method = method;
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                assert_eq!(tune.run(&options).unwrap().best[0].settings, "a=613 b=27 c=840");
            });
        });
    }
    group.finish();
}

criterion_group!(benches, billion_cells);
criterion_main!(benches);
