//! A seed gives these very counts on every instruction set and platform.
//!
//! `scripts/check-platforms.sh` runs this on ARM and as WebAssembly too.

use oddsmith_engine::kernel::{CHUNK, InstructionSet, Machine, Pairing, Program};
use oddsmith_engine::plan::{Pools, plan_outputs};
use oddsmith_language::rule::Rule;
use xxhash_rust::xxh3::xxh3_64;

/// Between them they take each way of rolling dice, each kind of table and each width of lane.
const RULES: [(&str, [u64; 2]); 8] = [
    (
        "output a = d6  output b = d20 + d100  output c = d1000 + d30000  output e = mod(d1000000000, 7)",
        [228_821_023, 40_735_171],
    ),
    (
        "output a = d(d127)  output b = mod(d(d100000), 11)  output c = floor(d1000 / d7)",
        [2_253_475_307, 1_459_945_565],
    ),
    (
        "let a = d10  let b = d12  output c = if a > 2 * b then a else mod(a * b, 7) + b  output e = a * 100 when a == b",
        [3_848_920_719, 1_397_988_387],
    ),
    (
        "var weeks = 0  var cost = 0  while d100 > 2 { weeks += 1  cost += d4 }  output weeks  output cost",
        [2_424_460_007, 1_392_887_163],
    ),
    (
        "var lost = 0  if d1000 == 1 { repeat 12 { if 3d6kh2 < 9 { lost += 1 } } }  output lost",
        [2_671_268_689, 2_921_764_905],
    ),
    (
        "let pool = sorted((d30)d6)  output a = count(pool <= 2)  output b = 5d10!!kh3",
        [1_527_825_612, 1_094_967_801],
    ),
    (
        "let hand = draw(7, [1] * 24 + [2] * 20 + [3] * 16)  output a = count(hand == 1)  output b = sets(hand)[1]",
        [3_833_778_937, 1_537_110_722],
    ),
    (
        "var x = d1000 * 10000000000  while d8 > 1 { if d3 == 1 { x += 6d6kh2 } }  output a = mod(x, 13)",
        [4_206_645_836, 3_029_320_990],
    ),
];

fn hash_of_counts(text: &str, pairing: Pairing, set: InstructionSet, trials: u64) -> u64 {
    let plan =
        plan_outputs(&Rule::parse(&(), "pinned", text).unwrap(), &[], Pools::Rolled).unwrap();
    let program = Program::for_trials(&plan, pairing, set, trials).unwrap();
    let mut machine = Machine::new(&program, set, 1);
    machine.run_chunk(0, CHUNK).and_then(|()| machine.run_chunk(1, 4_321)).unwrap();
    let counts: Vec<_> = machine.tallies().counts.iter().map(|counts| counts.sorted()).collect();
    xxh3_64(format!("{counts:?}").as_bytes()) >> 32
}

#[test]
fn a_seed_gives_its_pinned_counts() {
    for set in InstructionSet::available() {
        // A program for many trials is optimised, and one for few is not.
        for trials in [1, u64::MAX] {
            let found = RULES.map(|(text, _)| {
                [Pairing::Independent, Pairing::Paired]
                    .map(|it| hash_of_counts(text, it, set, trials))
            });
            assert_eq!(found, RULES.map(|(_, pinned)| pinned), "on {set}, for {trials} trials");
        }
    }
}
