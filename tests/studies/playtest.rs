use oddsmith::study::PlaytestRequest;
use oddsmith::{Control, Files, Request};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::Sandbox;
use crate::*;

#[derive(Clone, Copy, PartialEq)]
enum Play {
    Honest,
    ForgetsThePenalty,
    /// The bonus and the penalty change places, which leaves the totals nearly as they were.
    SwapsTheLands,
    WantsMoreThanDouble,
    NetsAndWantsMore,
}

/// Intelligence rolls in mixed circumstances, with the dice rolled here.
fn log(rows: usize, seed: u64, play: Play) -> String {
    let (mut dice, mut log) = (
        Xoshiro256PlusPlus::seed_from_u64(seed),
        String::from("roman_lh,enemy_lh,territory,result\n"),
    );
    for _ in 0..rows {
        let (own, others): (i32, i32) = (dice.random_range(0..3), dice.random_range(0..3));
        let (land, bonus) =
            [("border", 0), ("province", 2), ("enemy", -2)][dice.random_range(0..3)];
        let bonus = match play {
            Play::ForgetsThePenalty => bonus.max(0),
            Play::SwapsTheLands => -bonus,
            _ => bonus,
        };
        let netted = if play == Play::NetsAndWantsMore { others } else { 0 };
        let rome = dice.random_range(1..=6) + own + bonus - netted;
        let enemy = dice.random_range(1..=6) + others - netted;
        let needed = 2 * rome.min(enemy)
            + i32::from(matches!(play, Play::WantsMoreThanDouble | Play::NetsAndWantsMore));
        let how = if rome.max(enemy) >= needed { "initiative" } else { "insight" };
        let result = if rome == enemy {
            "tie".into()
        } else {
            format!("{}_{how}", if rome > enemy { "rome" } else { "enemy" })
        };
        log += &format!("{own},{others},{land},{result}\n");
    }
    log
}

/// What is found, in sentences.
fn findings(log: &str, seed: u64, method: Method) -> String {
    let (mut request, mut study) =
        (Request::new("dba/intelligence").file("log.csv", log), PlaytestRequest::default());
    study.log = Some("log.csv".into());
    (request.playtest, request.only) = (vec![study], Some(oddsmith::Part::Studies));
    (request.seed, request.method, request.trials) = (Some(seed), Some(method), Some(1.into()));
    request.trials = request.trials.filter(|_| method == Method::Simulate);
    let response =
        oddsmith::execute(&request, &Files::without_disk(), &Control::new(Some(1), None).unwrap());
    let json: serde_json::Value = serde_json::from_str(&response.unwrap().to_json()).unwrap();
    json["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{}\n", it["message"].as_str().unwrap()))
        .collect()
}

fn false_alarms(rows: usize, logs: u64, method: Method) -> usize {
    let alarms = (0..logs).map(|seed| findings(&log(rows, seed, Play::Honest), seed, method));
    alarms.filter(|found| found.starts_with("The log does not fit")).count()
}

/// The stated rate is 1 in 20. A test that never cried would keep that too, so there is a floor.
#[test]
fn a_thousand_honest_logs_of_20_rows_raise_few_false_alarms() {
    let alarms = false_alarms(20, 1_000, Method::Exact);
    assert!((8..=50).contains(&alarms), "{alarms}");
}

#[test]
fn a_thousand_honest_logs_of_500_rows_raise_few_false_alarms() {
    let alarms = false_alarms(500, 1_000, Method::Exact);
    assert!((8..=50).contains(&alarms), "{alarms}");
}

#[test]
fn nor_do_they_if_the_rules_odds_are_simulated_with_the_fewest_trials() {
    assert!(false_alarms(60, 200, Method::Simulate) <= 10);
}

#[test]
fn misplays_are_found_in_500_rows_and_the_reading_that_was_played_is_named() {
    for (seed, method) in (0..10).zip([Method::Exact, Method::Simulate].into_iter().cycle()) {
        let found = |play| findings(&log(500, seed, play), seed, method);
        assert!(found(Play::ForgetsThePenalty).starts_with("The log does not fit"));
        assert_says(&found(Play::SwapsTheLands), "furthest off with territory=");
        assert_says(&found(Play::WantsMoreThanDouble), "clearly better: `doubling=more_than`.");
    }
    let both = findings(&log(5_000, 1, Play::NetsAndWantsMore), 1, Method::Exact);
    let better = both.lines().nth(1).unwrap();
    assert!(
        better.contains("light_troops=netted") && better.contains("doubling=more_than"),
        "{both}"
    );
}

#[test]
fn a_misplay_of_the_size_that_is_said_to_show_mostly_does() {
    let sandbox = Sandbox::new();
    let coins = |seed, chance: f64| {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let tosses: String = (0..200).map(|_| format!("{}\n", dice.random_bool(chance))).collect();
        sandbox
            .write("coin.rule", "output heads = d2 == 1")
            .write("log.csv", format!("heads\n{tosses}"));
        sandbox.ok(&["playtest", "coin.rule", "log.csv"]).stdout
    };
    // The normal curve gives (2.24 + 0.84) * sqrt(0.25 / 200), or 11 points.
    let said = coins(0, 0.5)
        .split(" percentage")
        .next()
        .unwrap()
        .rsplit(' ')
        .next()
        .unwrap()
        .parse::<f64>()
        .unwrap();
    assert!((10.0..=13.0).contains(&said), "{said}");
    let found =
        (0..50).filter(|seed| coins(*seed, 0.5 - said / 100.0).contains("does not fit")).count();
    assert!((33..50).contains(&found), "{found}");
}

#[test]
fn the_table_has_the_counts_and_the_exact_p_value_of_a_short_log() {
    let sandbox = with_attack();
    sandbox.write("log.csv", format!("bonus,hit\n{}{}", "1,yes\n".repeat(9), "1,no\n"));
    let table = rows(&sandbox, "playtest attack.rule log.csv");
    assert_eq!(column(&table, "value"), ["false", "true"]);
    assert_eq!(
        [column(&table, "seen"), column(&table, "low"), column(&table, "high")],
        [["1", "9"], ["2", "2"], ["8", "8"]]
    );
    assert_all_near(&numbers(&table, "expected"), &[5.0; 2], 1e-9);
    // The two-sided binomial test: 2 * (1 + 10) / 1024.
    assert_all_near(&numbers(&table, "p_value"), &[22.0 / 1024.0; 2], 0.005);
}

#[test]
fn a_result_that_the_rule_cannot_give_is_named_with_its_row() {
    let sandbox = Sandbox::new();
    let log = "Result,Rome score,Enemy score,Roman LH\ntie,3,3,0\n\nrome_initiative,9,2,0\ntei,2,2,1\nrome_initiative,2,5,0\ntie,2.5,,0\n";
    sandbox.write("log.csv", log);
    for method in ["exact", "simulate"] {
        let ran = sandbox.ok(&words(&format!(
            "playtest dba/intelligence log.csv --method {method} --format csv"
        )));
        assert_says(&ran.stderr, "The log does not fit the rule");
        assert_says(&ran.stderr, "Row 4: the rule cannot give `rome_score=9` at roman_lh=0.");
        assert_says(&ran.stderr, "Row 5: the rule cannot give `result=tei`. Did you mean `tie`?");
        assert_says(
            &ran.stderr,
            "`result=rome_initiative`, `rome_score=2` and `enemy_score=5` together",
        );
        assert_says(&ran.stderr, "Row 7: the rule cannot give `rome_score=2.5`");
        assert!(!ran.stderr.contains("Row 2"));
        let nine = ran.rows().into_iter().find(|row| row["value"] == "9").unwrap();
        assert_eq!(
            ["seen", "expected", "p_value"].map(|it| common::number(&nine, it)),
            [1.0, 0.0, 0.0]
        );
    }
    // An exploding die skips its sixes, and can go on for ever.
    sandbox.write("die.rule", "output total = d6!").write("log.csv", "total\n3\n6\n19\n");
    let shown = sandbox.ok(&["playtest", "die.rule", "log.csv"]).stdout;
    assert!(shown.contains("Row 3:") && !shown.contains("Row 4:"), "{shown}");
}

#[test]
fn a_log_is_read_as_people_keep_it() {
    let rule = "param bonus = 0 in 0..4  param mood = 0  let roll = d6 + bonus
        output hit = roll >= 5  output damage = d4 when hit  output pair = sorted(2d2)";
    let log = "\u{feff}Tuesday's games;;;;;\n\nPlayer;Bonus;Mood;Hit;Damage;Pair\nAnn;1;;Yes;2;2, 1\nBo;0;;no;-;[2,2]\n\
        Player;Bonus;Mood;Hit;Damage;Pair\nCy;;;yes;?;\nDi;2;1;;4;\nTotal;3;;;6;\n";
    let sandbox = Sandbox::new();
    sandbox.write("attack.rule", rule).write("log.csv", log);
    let ran = sandbox.ok(&words("playtest attack.rule log.csv --format csv"));
    assert_says(&ran.stderr, "The log fits the rule: luck explains its 3 rows");
    for note in [
        "`Player` is skipped",
        "`Total` is skipped",
        "row 7: results are left out here, as `bonus` is empty",
    ] {
        assert_says(&ran.stderr, note);
    }
    let seen = |output: &str| {
        let own = ran.rows().into_iter().filter(|row| row["output"] == output);
        own.map(|row| row["seen"].clone()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!([seen("hit"), seen("damage"), seen("pair")], ["1 1", "0 1 0 1", "0 1 1"]);

    sandbox.write("log.csv", "Try,Hit\n1,x\n2,\n3,\n4,x\n5,\n");
    assert_eq!(column(&rows(&sandbox, "playtest attack.rule log.csv"), "seen"), ["3", "2"]);
}

#[test]
fn an_analysis_keeps_its_log_in_the_manifest_and_its_answer_in_the_report() {
    let sandbox = with_attack();
    let analysis = "rule = 'attack.rule'\ntrials = 1000\n[sweep]\nbonus = '0..2'\n[[playtest]]\nlog = 'log.csv'\n";
    sandbox
        .write("attack.toml", analysis)
        .write("log.csv", "bonus,hit\n0,no\n4,no\n")
        .ok(&["run", "attack.toml"]);
    assert_says(&sandbox.read("output/attack/report.html"), "Row 3: the rule cannot give");
    assert_says(&sandbox.read("output/attack/manifest.json"), "0,no\\n4,no");
    sandbox.write("log.csv", "hit\nno\n");
    assert_says(&sandbox.refused(&["run", "attack.toml"]), "the log does not say which was played");
}

#[test]
fn what_is_no_log_is_refused() {
    let sandbox = with_attack();
    for (log, message) in [
        ("", "head the column of results `hit`"),
        ("bonus,outcome\n1,yes\n", "head the column of results `hit`"),
        ("bonsu,hit\n1,yes\n", "did you mean `bonus`?"),
        ("bonus,hit\n9,yes\n", "row 2, column A"),
        ("bonus,hit\n1,perhaps\n", "row 2, column B"),
        ("hit,Hit\nyes,no\n", "heads two columns"),
        ("bonus,hit\n", "holds no results"),
        ("bonus,hit\n,yes\n,no\n", "no row of `log.csv` can be judged"),
    ] {
        assert_says(
            &sandbox.write("log.csv", log).refused(&["playtest", "attack.rule", "log.csv"]),
            message,
        );
    }
    assert_says(&sandbox.refused(&["playtest", "attack.rule"]), "no log is named");
}

const BLOW: &str = "reading sixes_double = true  let roll = d6  output hit = roll >= 4
    output damage = (if sixes_double and roll == 6 then 2 else 1) when hit  output pool = sorted(2d6)";

fn judged(log: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("blow.rule", BLOW).write("log.csv", log);
    sandbox.ok(&words("playtest blow.rule log.csv")).stdout
}

#[test]
fn a_reading_that_one_output_rules_out_is_no_rival_whatever_the_others_say() {
    let log = format!("hit,damage\n{}", "no,\nno,\nno,\nyes,1\nyes,1\nyes,2\n".repeat(10));
    assert_says(&judged(&log), "No other reading fits better.");
}

#[test]
fn a_tally_counts_as_so_many_rows() {
    assert_says(&judged("Hit,Count\nyes,90\nno,10\n"), "does not fit the rule: its 100 rows");
    assert_says(&judged("Hit,Count\nyes,52\nno,48\n"), "luck explains its 100 rows");
    assert_says(&judged("Hit,Count\nyes,52\nno,48\nno,3\n"), "luck explains its 3 rows");
}

#[test]
fn empty_rows_among_ticks_are_not_guessed_at() {
    let sandbox = Sandbox::new();
    sandbox.write("blow.rule", BLOW).write("log.csv", "Hit\nx\n\nx\n\n\nx\n");
    assert_says(&sandbox.refused(&words("playtest blow.rule log.csv")), "write `no` under `Hit`");
    assert_says(&judged("Roll no,Hit\n1,x\n2,\n\n3,x\n"), "luck explains its 3 rows");
}

#[test]
fn natural_slips_in_writing_a_log_get_a_hint() {
    assert_says(&judged("pool\n6 2\n1 4\n"), "Did you mean `4, 1`?");
    assert_says(&judged("hit,damage\nno,0\nyes,1\n"), "leave it empty rather than 0");
}
