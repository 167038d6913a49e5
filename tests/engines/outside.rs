//! Mechanics that people ask about in public, as first written and in the forms for whole games.
//! Each right value was worked out apart from this program.

use oddsmith::{Estimate, Method};

use crate::support::{only, options, sweep};

const CASES: [(&str, &str, &str, f64); 12] = [
    ("wh_lethal_sustained", "attacks=40", "mean(wounds)", 80.0 / 9.0),
    ("shadowrun", "", "chance(glitch)", 0.001_575_849_385_08),
    ("shadowrun", "pool=4", "chance(glitch)", 0.022_147_919_52),
    ("neon_city", "", "chance(best == 5)", 2_922_554_066_061_019.0 / 10_968_475_320_188_928.0),
    ("snake_draft", "", "mean(second)", 13.798_770_886_428),
    ("wildcard_deck", "", "chance(made)", 3.134_256_881_676_241 / 32.371_548_326_350_47),
    ("gloomhaven", "", "chance(total >= 35)", 0.131_904_820_384),
    ("aa_big", "", "chance(win)", 0.576_906_614_458),
    ("pig_game", "", "chance(first_wins)", 0.534_698_326_165),
    ("savage", "", "chance(total >= 12)", 83.0 / 720.0),
    ("genesys", "", "chance(success and advantage > 0)", 0.261_832_476_643),
    ("threes", "", "mean(cost)", 504_205_555.0 / 80_621_568.0),
];

fn measured(file: &str, settings: &str, measure: &str, method: Method) -> Estimate {
    let sweep =
        sweep(&format!("tests/rules/outside/{file}.rule"), settings).measure(measure).unwrap();
    only(&sweep.run(&options(method, 40_000)).unwrap()).measure(measure).unwrap()
}

#[test]
fn each_simulates_to_its_right_value() {
    for folder in ["as_asked", "rewritten"] {
        for (name, settings, measure, right) in CASES {
            let found = measured(&format!("{folder}/{name}"), settings, measure, Method::Simulate);
            let miss = (found.value.unwrap() - right).abs();
            assert!(
                miss < 2.0 * found.margin().unwrap(),
                "{folder}/{name}: {found:?}, not {right}"
            );
        }
    }
}

#[test]
fn each_is_solved_to_its_right_value() {
    for folder in ["as_asked", "rewritten"] {
        for (name, settings, measure, right) in CASES {
            let found = measured(&format!("{folder}/{name}"), settings, measure, Method::Exact);
            assert!((found.exact.unwrap() - right).abs() < 1e-11, "{folder}/{name}: {found:?}");
        }
    }
}

#[test]
fn the_known_fractions_come_out_in_both_forms() {
    for (name, settings, measure, right) in [
        ("wh_lethal_sustained", "attacks=40", "mean(wounds)", "80/9"),
        ("neon_city", "", "chance(best == 5)", "2922554066061019/10968475320188928"),
        ("wildcard_deck", "", "chance(made)", "313425688167624075526/3237154832635047406115"),
        ("savage", "", "chance(total >= 12)", "83/720"),
        ("threes", "", "mean(cost)", "504205555/80621568"),
        // Each die has a hit in 3, and a sixth as many again.
        ("shadowrun", "", "mean(hits)", "24/5"),
    ] {
        for folder in ["as_asked", "rewritten"] {
            let sweep = sweep(&format!("tests/rules/outside/{folder}/{name}.rule"), settings);
            let results = sweep.measure(measure).unwrap().run(&options(Method::Exact, 1)).unwrap();
            assert_eq!(
                only(&results).measure_fraction(measure).unwrap().unwrap(),
                right,
                "{folder}/{name}"
            );
        }
    }
}

#[test]
fn the_skirmish_is_the_same_game_in_both_forms() {
    for measure in ["chance(result == \"win\")", "mean(rounds)"] {
        for sides in ["a=Knight b=Spearman", "a=Archer b=Ogre"] {
            let [old, new] = ["as_asked/fight", "rewritten/fight"]
                .map(|file| measured(file, sides, measure, Method::Exact).exact.unwrap());
            let rolled = measured("rewritten/fight", sides, measure, Method::Simulate);
            assert!((old - new).abs() < 1e-10, "{sides}: {old}, {new}");
            assert!(
                (rolled.value.unwrap() - new).abs() < 2.0 * rolled.margin().unwrap(),
                "{rolled:?}"
            );
        }
    }
}
