//! Rules with choices, through the commands.

use serde_json::{Value as Json, json};

use crate::common::Sandbox;
use crate::{assert_all_near, assert_says, column, numbers, rows, words};

const LAST_OF_THREE: &str = include_str!("../rules/choices/last_of_three.rule");
/// The opponent takes away one of the two dice, and the player may then reroll the other.
const DUEL: &str = r#"let dice = [d2, d2]
    let die = choose(dice, by = "opponent", habit = dice[1])
    let again = choose([false, true], habit = false)
    output score = if again then d2 else die
    maximise score"#;

fn with(rule: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.rule", rule);
    sandbox
}

fn fractions(rule: &str, rest: &str) -> Vec<String> {
    let found = rows(&with(rule), &format!("sweep game.rule --method exact {rest}"));
    column(&found, "fraction").into_iter().map(str::to_owned).collect()
}

#[test]
fn best_play_has_the_published_values() {
    assert_eq!(fractions(LAST_OF_THREE, "--measure mean(score)"), ["14/3"]);
    let yahtzee = include_str!("../rules/choices/yahtzee.rule");
    assert_eq!(fractions(yahtzee, "--measure chance(yahtzee)"), ["347897/7558272"]);
    let threes = include_str!("../rules/choices/threes.rule");
    assert_eq!(fractions(threes, "--measure mean(cost)"), ["504205555/80621568"]);
}

/// Neller and Presser, 2004.
#[test]
fn the_first_player_of_pig_wins_53_per_cent() {
    let ran = with(include_str!("../../benches/rules/pig.rule"))
        .ok(&words("policy game.rule --trials 100000"));
    assert_says(&ran.stdout, "the chance of `first_wins` is 53.05927%");
    assert_says(&ran.stdout, "true until `pot` reaches a threshold");
    assert_says(&ran.stdout, "with `first` at 0 and `second` at 0 it is 21");
}

#[test]
fn each_side_plays_as_it_is_told_by_flag_key_or_setting() {
    let measure = "--measure mean(score)";
    // A 1 is rerolled for 1.5. The opponent leaves a 2 only of two 2s, or by habit half the time.
    assert_eq!(fractions(DUEL, measure), ["13/8"]);
    assert_eq!(fractions(DUEL, &format!("{measure} --opponent habit")), ["7/4"]);
    assert_eq!(fractions(DUEL, &format!("{measure} --play habit")), ["5/4"]);
    assert_eq!(
        fractions(DUEL, &format!("{measure} play=random opponent=best,random")),
        ["11/8", "3/2"]
    );
    let sandbox = with(DUEL);
    let analysis =
        "rule = 'game.rule'\nplay = 'habit'\nmethod = 'both'\n[measures]\nscored = 'mean(score)'";
    sandbox.write("game.toml", analysis).ok(&["run", "game.toml"]);
    assert_says(&sandbox.read("output/game/measures.csv"), "5/4");
}

#[test]
fn compare_gives_what_skill_is_worth_on_the_same_dice() {
    let sandbox = with(LAST_OF_THREE);
    let change = "compare game.rule --change play=habit --output score";
    // By habit: 5 on the first roll or the second, each half the time, and else 3.5.
    assert_all_near(&numbers(&rows(&sandbox, change), "difference"), &[4.625 - 14.0 / 3.0], 1e-12);
    let rolled = rows(&sandbox, &format!("{change} --method simulate --trials 100000"));
    let [low, high] = ["ci_low", "ci_high"].map(|end| numbers(&rolled, end)[0]);
    // Apart, the two sides would give an interval of ±0.013.
    assert!(low < -1.0 / 24.0 && -1.0 / 24.0 < high && high - low < 0.012, "{low} to {high}");
}

#[test]
fn best_play_adapts_in_each_cell_of_a_study() {
    let rule = "table costs {\n| move | price |\n| bold | 1 |\n| safe | 0 |\n}
        param sides = 6 in 2..12
        let move = choose([\"safe\", \"bold\"])
        output gain = if move == \"bold\" then d(sides) - costs[\"bold\"] else 3
        maximise gain";
    // Bold play gains (sides - 1) / 2, which passes 3 at 8 sides.
    assert_eq!(fractions(rule, "sides=6,8,12 --measure mean(gain)"), ["3", "7/2", "11/2"]);
    assert_eq!(fractions(rule, "costs.bold=0,1 --measure mean(gain)"), ["7/2", "3"]);
    let tuned =
        rows(&with(rule), "tune game.rule sides=all --measure mean(gain) --target 4 --top 1");
    assert_eq!(column(&tuned, "sides"), ["9"]);
    // Best play never looks the price up, but a lower one would change its mind.
    let steps = rows(&with(rule), "sensitivity game.rule --measure mean(gain) --knobs costs");
    assert!(
        column(&steps, "parameter").iter().any(|name| name.starts_with("costs.bold")),
        "{steps:?}"
    );
}

#[test]
fn the_policy_lists_every_situation() {
    let sandbox = with(LAST_OF_THREE);
    let ran = sandbox.ok(&words("policy game.rule --format csv"));
    assert!(ran.stdout.starts_with("choice,score,pass,best,margin,visits\n"), "{}", ran.stdout);
    assert_says(&ran.stderr, "with `pass` at 1, true when `score` is 4 or less, false from 5 up");
    let found = ran.rows();
    // With two rolls left, going on is worth 4.25, and with one 3.5.
    let cases = (1..=6).flat_map(|score| [(score, 4.25, 1.0 / 6.0), (score, 3.5, 4.0 / 36.0)]);
    let (margins, visits): (Vec<f64>, Vec<f64>) = cases
        .clone()
        .map(|(score, later, visits)| ((f64::from(score) - later).abs(), visits))
        .unzip();
    assert_all_near(&numbers(&found, "margin"), &margins, 1e-12);
    assert_all_near(&numbers(&found, "visits"), &visits, 1e-12);
    let best: Vec<String> =
        cases.map(|(score, later, _)| (f64::from(score) < later).to_string()).collect();
    assert_eq!(column(&found, "best"), best);
}

#[test]
fn the_policy_is_drawn_and_can_be_asked_for_in_json() {
    let sandbox = with(DUEL);
    sandbox.ok(&words("policy game.rule --out best"));
    assert_says(&sandbox.read("best/policy-report.html"), "on both sides");
    assert_says(&sandbox.read("best/policy-choice-2.svg"), "The best option");
    let request =
        json!({"rule": "game.rule", "opponent": "random", "only": "studies", "policy": [{}]});
    let answer: Json = serde_json::from_str(
        &sandbox.write("ask.json", request.to_string()).ok(&["ask", "ask.json"]).stdout,
    )
    .unwrap();
    let table = &answer["tables"]["policy"];
    assert_eq!(table["columns"], json!(["opponent", "choice", "die", "best", "margin", "visits"]));
    let best: Vec<&Json> = table["rows"].as_array().unwrap().iter().map(|row| &row[3]).collect();
    assert_eq!(best, [true, false]);
}

#[test]
fn explain_tells_each_choice() {
    let sandbox = with(DUEL);
    let told = sandbox.ok(&words("explain game.rule --opponent habit --where score==1")).stdout;
    assert_says(&told, "the player chooses true from [false,true], as best play");
    assert_says(&told, "by habit");
}

#[test]
fn a_used_rules_choices_are_made_for_the_outer_aim() {
    let sandbox = with(LAST_OF_THREE);
    sandbox.write("low.rule", "use \"game\"  output low = game().score  minimise low");
    let ran = sandbox.ok(&words("sweep low.rule --measure mean(low) --method exact --format csv"));
    assert_eq!(column(&ran.rows(), "fraction"), ["7/3"]);
    assert_says(&ran.stderr, "not for their own");
}

#[test]
fn a_setting_that_cannot_apply_is_refused() {
    let sandbox = with(LAST_OF_THREE);
    sandbox
        .write("plain.rule", "output x = d6")
        .write("outer.rule", "use \"game\"  output x = game(play = \"habit\").score  maximise x");
    sandbox.write("wide.rule", "output x = draw(9, 1..52)[choose([1, 2], habit = 1)]  maximise x");
    for (command, phrase) in [
        ("sweep plain.rule --play habit", "has no choices"),
        ("policy plain.rule", "has no choices"),
        ("sweep game.rule --opponent random", "the opponent makes no choice"),
        ("policy game.rule --play habit", "no best play to list"),
        ("sweep outer.rule", "cannot be set for one call"),
        ("sweep wide.rule", "use `--play habit`"),
    ] {
        let ran = sandbox.run(&words(command));
        assert_eq!(ran.status, 2, "{command}");
        assert_says(&ran.stderr, phrase);
    }
}

#[test]
fn an_option_that_a_used_rule_refuses_is_no_threat() {
    let sandbox = with(
        r#"use "pool"
        var score = 5
        if choose([true, false]) { score = 20 - pool(n = choose(1..5, by = "opponent")).total }
        output score  maximise score"#,
    );
    sandbox.write("pool.rule", "param n = 1 in 1..3  output total = (n)d6");
    assert_says(&sandbox.run(&words("sweep game.rule")).stderr, "`n` cannot be 4");
    let fixed = r#"use "pool"
        param level = 1
        output score = if choose([true, false]) then 10
            else if choose([true, false], by = "opponent") then pool(n = level - 1).total else 20
        maximise score"#;
    sandbox.write("fixed.rule", fixed);
    assert_says(&sandbox.run(&words("sweep fixed.rule")).stderr, "`n` cannot be 0");
    sandbox.write("pool.rule", "param n = 1 in 1..5  output total = (n)d2");
    assert_says(&sandbox.ok(&words("policy game.rule")).stdout, "`score` averages 12.5.");
}

#[test]
fn dice_that_are_rolled_before_they_are_chosen_get_a_note() {
    let note = |body: &str| {
        let sandbox = with(&format!("{body}\nmaximise x"));
        sandbox.ok(&words("sweep game.rule --method exact")).stderr.contains("before choosing")
    };
    assert!(note("output x = choose([d12, 2d6])"));
    assert!(note("output x = choose([3, d6])"));
    assert!(note("let arms = [{harm: d12}, {harm: 2d6}]  output x = choose(arms).harm"));
    assert!(!note("output x = choose([d6, d6])"));
    assert!(!note("output x = choose(1..d6)"));
}

#[test]
fn a_parameter_that_only_a_habit_reads_gets_a_note_under_best_play() {
    let rule = "param nerve = 1 in 1..2  output x = choose([1, 2], habit = nerve)  maximise x";
    let note = |command| with(rule).ok(&words(command)).stderr.contains("only a `habit` reads");
    assert!(note("tune game.rule nerve=all --measure mean(x) --target max"));
    assert!(note("compare game.rule --change nerve+=1"));
    assert!(!note("sweep game.rule nerve=all --play habit"));
    assert!(!note("sweep game.rule"));
}

#[test]
fn a_habit_that_stalls_is_blamed() {
    let sandbox = with(
        "var turns = 0  while choose([false, true], habit = true) { turns += d2 }
        output turns  minimise turns",
    );
    let compared = sandbox.run(&words("compare game.rule --change play=habit --trials 100"));
    assert_says(&compared.stderr, "only after the change: play=habit");
    let told = sandbox.run(&words("explain game.rule --play habit --where turns==0"));
    assert_says(&told.stderr, "Trial 1 goes wrong before any has turns==0");
}

#[test]
fn a_policy_that_goes_by_a_deck_is_mapped_by_its_numbers() {
    let sandbox = with(
        "var deck = [1, 2, 3, 4, 5, 6] * 2  var total = deal(deck)  var dealer = deal(deck)
        while total < 11 and choose([false, true]) { total += deal(deck) }
        while dealer < 8 { dealer += deal(deck) }
        output win = total <= 11 and (dealer > 11 or total > dealer)  maximise win",
    );
    sandbox.ok(&words("policy game.rule --out best --trials 1000"));
    assert_says(&sandbox.read("best/policy.svg"), "what is most often best, with deck left out");
}

/// A mine pays only if it is bought early, so gold alone is no guide.
#[test]
fn no_rule_of_thumb_is_given_that_misses_the_early_turns() {
    let sandbox = with(
        "var gold = 3  var mines = 0
        for turn in 1..6 {
            gold += d3 + 2 * mines
            let buy = choose(0..floor(gold / 4))
            gold -= 4 * buy  mines += buy
        }
        output gold  maximise gold",
    );
    let ran = sandbox.ok(&words("policy game.rule --trials 1000"));
    assert!(
        !ran.stdout.contains("as a rule") && !ran.stdout.contains("no other"),
        "{}",
        ran.stdout
    );
}
