use crate::common::Sandbox;
use crate::*;

const RANK: &str = "matchups duel.rule a=all b=all --measure chance(won)";

/// A rule whose choices are the rows of a table of the first side's chances.
fn with_chances(table: &str) -> Sandbox {
    let rule = r#"table odds from "odds.csv"
        param a = "A" in rows(odds)
        param b = "A" in columns(odds)
        output won = happens(odds[a, b])"#;
    let sandbox = Sandbox::new();
    sandbox.write("duel.rule", rule).write("odds.csv", table);
    sandbox
}

#[test]
fn strength_in_proportion_gives_the_known_scores_and_a_must_pick() {
    let (sandbox, strengths) = (with_duel(), [6.0, 3.0, 2.0, 1.0]);
    let score = |own: f64| (strengths.iter().map(|it| own / (own + it)).sum::<f64>() - 0.5) / 3.0;
    for (method, within) in [("exact", 1e-12), ("simulate --trials 100k", 0.003)] {
        let ranking = rows(&sandbox, &format!("{RANK} --method {method}"));
        assert_eq!(column(&ranking, "name"), ["Giant", "Knight", "Guard", "Peasant"]);
        assert_all_near(&numbers(&ranking, "score"), &strengths.map(score), within);
        assert_eq!(column(&ranking, "beats"), ["3", "2", "1", "0"]);
        assert_eq!(
            column(&ranking, "dominated_by"),
            ["", "Giant", "Giant, Knight", "Giant, Knight, Guard"]
        );
        assert_eq!(numbers(&ranking, "share"), [1.0, 0.0, 0.0, 0.0]);
    }
    let shown = sandbox.ok(&words(RANK)).stdout;
    assert!(shown.starts_with("Giant is the strongest"), "{shown}");
    assert_says(&shown, "Giant is a must-pick");
    assert_says(&shown, "Knight, Guard and Peasant are never-picks");
    assert!(!shown.contains("circle"));
}

/// Each is fielded in proportion to the margin between the other two: here 10, 20 and 30 points.
#[test]
fn an_uneven_rock_paper_scissors_has_the_known_shares_and_a_circle() {
    let sandbox = with_chances("X,A,B,C\nA,50%,80%,30%\nB,20%,50%,60%\nC,70%,40%,50%\n");
    for (method, within) in [("exact", 1e-6), ("simulate", 0.005)] {
        let ran = sandbox.ok(&words(&format!("{RANK} --method {method} --format csv")));
        let mut ranking = ran.rows();
        ranking.sort_by_key(|row| row["name"].clone());
        let shares = [1.0 / 6.0, 2.0 / 6.0, 3.0 / 6.0];
        assert_all_near(&numbers(&ranking, "share"), &shares, within);
        assert_all_near(&numbers(&ranking, "score"), &[0.55, 0.4, 0.55], within);
        for (row, share) in ranking.iter().zip(shares) {
            let [low, high] = ["share_low", "share_high"].map(|end| common::number(row, end));
            assert!(low - 1e-6 <= share && share <= high + 1e-6 && row["dominated_by"].is_empty());
        }
        assert_says(&ran.stderr, "There is a circle: A beats B beats C beats A.");
        assert!(!ran.stderr.contains("-pick"));
    }
}

#[test]
fn a_circle_of_four_is_found_and_twins_share_equally() {
    let four =
        "X,A,B,C,D\nA,50%,70%,50%,30%\nB,30%,50%,70%,50%\nC,50%,30%,50%,70%\nD,70%,50%,30%,50%\n";
    assert_says(&with_chances(four).ok(&words(RANK)).stdout, "A beats B beats C beats D beats A");
    let twins = with_chances("X,A,B,C\nA,50%,50%,70%\nB,50%,50%,70%\nC,30%,30%,50%\n");
    assert_all_near(&numbers(&rows(&twins, RANK), "share"), &[0.5, 0.5, 0.0], 1e-6);
    assert_says(&twins.ok(&words(RANK)).stdout, "one way of several");
}

#[test]
fn both_seatings_count_and_the_first_sides_advantage_is_told() {
    let sandbox = with_chances("X,A,B\nA,60%,80%\nB,40%,60%\n");
    assert_all_near(&numbers(&rows(&sandbox, RANK), "score"), &[0.7, 0.3], 1e-12);
    let reversed =
        rows(&sandbox, "matchups duel.rule a=A,B b=B,A --measure chance(won) --table matrix");
    assert_eq!(column(&reversed, "b"), ["A", "B", "A", "B"]);
    assert_all_near(&numbers(&reversed, "exact"), &[0.6, 0.8, 0.4, 0.6], 1e-12);
    assert_all_near(&numbers(&reversed, "pairing"), &[0.5, 0.7, 0.3, 0.5], 1e-12);
    assert_says(
        &sandbox.ok(&words(RANK)).stdout,
        "The first side has an advantage: `a` takes 60.0%",
    );
}

/// Against (p, 1 - p) the columns A and Z give 0.9p + 0.2(1 - p) and 0.3p + 0.6(1 - p): equal at p = 0.4.
#[test]
fn sides_with_other_choices_are_ranked_apart() {
    let sandbox = with_chances("X,A,Y,Z\nA,90%,95%,30%\nB,20%,70%,60%\n");
    let ranking = rows(&sandbox, RANK);
    assert_eq!(column(&ranking, "side"), ["a", "a", "b", "b", "b"]);
    assert_eq!(column(&ranking, "name"), ["A", "B", "Z", "A", "Y"]);
    assert_all_near(&numbers(&ranking, "score"), &[2.15 / 3.0, 0.5, 0.55, 0.45, 0.175], 1e-12);
    assert_all_near(&numbers(&ranking, "share"), &[0.4, 0.6, 0.7, 0.3, 0.0], 1e-6);
    assert_eq!(ranking[4]["dominated_by"], "Z, A");
}

#[test]
fn noise_gives_no_verdict_and_intervals_cover_the_truth() {
    let names = ["A", "B", "C", "D", "E"];
    let body = names.map(|name| format!("{name}{}\n", ",50%".repeat(5))).concat();
    let (sandbox, mut misses) = (with_chances(&format!("X,{}\n{body}", names.join(","))), 0);
    for seed in 0..60 {
        let ran = sandbox.ok(&words(&format!(
            "{RANK} --method simulate --trials 500 --seed {seed} --format csv"
        )));
        for verdict in
            ["-pick", "Dominated", "is a circle", "circles", "has an advantage", "is the strongest"]
        {
            assert!(!ran.stderr.contains(verdict), "{}", ran.stderr);
        }
        assert_says(&ran.stderr, "10 pairings are too close to call");
        let covers = |row: &&common::Row| {
            common::number(row, "ci_low") <= 0.5 && common::number(row, "ci_high") >= 0.5
        };
        misses += 5 - ran.rows().iter().filter(covers).count();
    }
    assert!((5..=27).contains(&misses), "{misses} of 300");
}

#[test]
fn at_does_not_swap_the_sides_of_an_analysis() {
    let sandbox = with_duel();
    let analysis = "rule = 'duel.rule'\nmethod = 'exact'\n[sweep]\na = 'all'\nb = 'all'\n\
        [[matchups]]\nmeasure = 'chance(won)'\nat = { a = ['Peasant', 'Giant'] }\n";
    sandbox.write("duel.toml", analysis).ok(&["run", "duel.toml"]);
    let ranking = common::csv_rows(&sandbox.read("output/duel/matchups.csv"));
    assert_eq!((&*ranking[0]["side"], &*ranking[0]["name"]), ("a", "Giant"));
    assert_says(&sandbox.read("output/duel/report.html"), "Giant is a must-pick");
    assert!(
        sandbox
            .read("output/duel/matchups-matrix.csv")
            .starts_with("a,b,estimate,ci_low,ci_high,exact,")
    );
}

#[test]
fn a_mirror_match_may_be_forbidden_and_a_missing_pairing_leaves_no_shares() {
    let sandbox = with_duel();
    sandbox.write("duel.rule", format!("{DUEL} require a != b, \"no mirrors\""));
    assert_eq!(numbers(&rows(&sandbox, RANK), "share"), [1.0, 0.0, 0.0, 0.0]);
    sandbox.write("duel.rule", format!("{DUEL} require power(a) + power(b) < 0.9, \"too big\""));
    let ran = sandbox.ok(&words(&format!("{RANK} --format csv")));
    assert_near(common::number(&ran.rows()[0], "score"), (6.0 / 7.0 + 6.0 / 8.0) / 2.0);
    assert_says(&ran.stderr, "No shares");
}

#[test]
fn what_cannot_be_ranked_is_refused() {
    let sandbox = with_duel();
    for (arguments, message) in [
        ("a=all b=all --measure 3*chance(won)", "a side's share lies between 0 and 1"),
        ("a=all --measure chance(won)", "two parameters are needed"),
        ("a=Giant b=Guard --measure chance(won)", "nothing to rank"),
        ("a=all b=all units.Giant.Cost=1,2 --measure chance(won)", "has several values too"),
        ("a=all b=all --measure 'chance(won when a != b)'", "has no value"),
    ] {
        assert_says(&sandbox.refused(&words(&format!("matchups duel.rule {arguments}"))), message);
    }
}
