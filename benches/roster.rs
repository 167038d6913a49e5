//! How long it takes to rank a roster of 30 units, and to find the fair costs of six.

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use oddsmith::{Control, Files, Request};
use serde_json::{Value, json};

const RULE: &str = include_str!("../tests/rules/outside/as_asked/fight.rule");
const SIX_UNITS: &str = include_str!("../tests/rules/outside/as_asked/units.csv");
const SHARE: &str = r#"chance(result == "win") + chance(result == "draw") / 2"#;

/// The six, and 24 more whose stats run through the same ranges.
fn thirty_units() -> String {
    let unit = |n: usize| {
        let (speed, dice, armour, wounds) = (4 + n % 4, 1 + n % 5, n / 6, 1 + n % 6);
        format!("Unit {n},{speed},{dice},{armour},{wounds},{}\n", 2 * (dice + armour + wounds) + 1)
    };
    SIX_UNITS.to_owned() + &(0..24).map(unit).collect::<String>()
}

fn request(units: &str, mut keys: Value) -> Request {
    keys["rule"] = json!("fight.rule");
    keys["files"] = json!({"fight.rule": RULE, "units.csv": units});
    keys["sweep"] = json!({"a": "all", "b": "all"});
    keys["only"] = json!("studies");
    serde_json::from_value(keys).unwrap()
}

fn rosters(criterion: &mut Criterion) {
    let balance = |keep: &[&str]| {
        let study = json!({"measure": SHARE, "adjust": "units.Cost", "keep": keep});
        request(SIX_UNITS, json!({"balance": [study]}))
    };
    let matchups = json!({"precision": "0.5%", "matchups": [{"measure": SHARE}]});
    let mut group = criterion.benchmark_group("roster");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, request) in [
        ("matchups of 30 units", request(&thirty_units(), matchups)),
        ("balance of 6 units, one kept", balance(&["Spearman"])),
        ("balance of 6 units, none kept", balance(&[])),
    ] {
        let control = Control::new(None, None).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| oddsmith::execute(&request, &Files::without_disk(), &control).unwrap());
        });
    }
    group.finish();
}

criterion_group!(benches, rosters);
criterion_main!(benches);
