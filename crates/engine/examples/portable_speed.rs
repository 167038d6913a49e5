//! The kernel beside hand-written Rust on one thread, with nothing that WebAssembly lacks.
//!
//! `scripts/check-platforms.sh` runs it under Node, from the project's folder.

#[path = "../../../benches/kernel/by_hand.rs"]
mod by_hand;

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use oddsmith_engine::kernel::{CHUNK, InstructionSet, Machine, Pairing, Program};
use oddsmith_engine::plan::{Pools, plan_outputs};
use oddsmith_language::files::Files;
use oddsmith_language::rule::Rule;
use oddsmith_model::Result;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

/// The spreadsheets that the rules read.
struct Sheets;

impl Files for Sheets {
    fn built_in(&self, _: &str) -> Vec<(String, &'static str)> {
        let units = include_str!("../../../tests/rules/outside/as_asked/units.csv");
        let cards = include_str!("../../../cookbook/rules/example_cards.csv");
        vec![("units".into(), units), ("example_cards".into(), cards)]
    }
}

/// Of the quickest run in a third of a second.
fn seconds(mut run: impl FnMut()) -> f64 {
    let (start, mut least) = (Instant::now(), Duration::MAX);
    while start.elapsed() < Duration::from_millis(333) {
        let before = Instant::now();
        run();
        least = least.min(before.elapsed());
    }
    least.as_secs_f64()
}

fn main() -> Result<()> {
    let (set, mut product) = (InstructionSet::from_environment()?, 1.0);
    for (name, file, baseline) in by_hand::RULES {
        let text =
            std::fs::read_to_string(Path::new(file)).expect("it is run from the project's folder");
        let rule = Rule::parse(&Sheets, name, &text)?;
        let plan = plan_outputs(&rule, &rule.defaults(), Pools::Rolled)?;
        let program = Program::for_trials(&plan, Pairing::Independent, set, u64::MAX)?;
        let (mut machine, mut chunks) = (Machine::new(&program, set, 1), 0..);
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
        let ratio = seconds(|| drop(black_box(baseline(&mut dice, CHUNK))))
            / seconds(|| {
                machine.run_chunk(chunks.next().unwrap_or(0), CHUNK).expect("it has no fault")
            });
        product *= ratio;
        println!("| {name} | {ratio:.1} |");
    }
    println!("| Geometric mean | {:.1} |", product.powf(1.0 / by_hand::RULES.len() as f64));
    Ok(())
}
