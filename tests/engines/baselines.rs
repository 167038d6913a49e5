//! The benchmarks' hand-written loops must compute the same thing as the rules they are timed against.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::by_hand::RULES;
use crate::support::{only, rule, solve};

const TRIALS: u64 = 100_000;

#[test]
fn each_hand_written_loop_gives_the_exact_odds() {
    for (name, file, baseline) in RULES {
        let (results, rule) = (solve(file), rule(file));
        let counts = baseline(&mut Xoshiro256PlusPlus::seed_from_u64(1), TRIALS);
        assert_eq!(counts.len(), rule.outputs().count(), "{name}");
        for (output, counts) in rule.outputs().zip(counts) {
            let recorded = counts.iter().sum::<u64>() as f64;
            let mut explained = 0;
            for (position, (value, chance)) in
                only(&results).distribution(output).unwrap().into_iter().enumerate()
            {
                let count = counts[value.parse().unwrap_or(position)];
                let expected = chance.exact.unwrap() * recorded;
                assert!(
                    (count as f64 - expected).abs() < 5.0 * expected.sqrt() + 3.0,
                    "{name}: {output} = {value}"
                );
                explained += count;
            }
            assert_eq!(explained as f64, recorded, "{name}: {output}");
        }
    }
}
