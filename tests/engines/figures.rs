//! Both engines against published odds, and against odds of the two games worked out by enumeration.

use crate::support::{assert_exactly, assert_figure};

const RESULTS: [&str; 5] =
    ["rome_initiative", "rome_insight", "tie", "enemy_insight", "enemy_initiative"];

fn assert_ways(source: &str, settings: &str, output: &str, ways: &[(String, u32)], of: u32) {
    for (value, ways) in ways {
        assert_exactly(
            source,
            settings,
            &format!("chance({output} == {value})"),
            f64::from(*ways) / f64::from(of),
        );
    }
}

fn labelled(labels: &[&str], ways: &[u32]) -> Vec<(String, u32)> {
    labels.iter().map(|label| format!("\"{label}\"")).zip(ways.iter().copied()).collect()
}

fn numbered(first: u32, ways: &[u32]) -> Vec<(String, u32)> {
    (first..).map(|number| number.to_string()).zip(ways.iter().copied()).collect()
}

/// DBA combat odds, from iandrea.co.uk.
#[test]
fn an_opposed_roll_has_its_published_odds() {
    assert_ways(
        "benches/rules/opposed.rule",
        "rome_bonus=4 enemy_bonus=2",
        "result",
        &labelled(&RESULTS, &[9, 17, 4, 6, 0]),
        36,
    );
}

/// From Höhle's blog (2025), after Osborne (2003).
#[test]
fn risk_battles_have_their_published_odds() {
    for (attackers, defenders, chance, digits) in
        [(10, 10, 0.567_592_9, 5e-8), (3, 3, 0.470, 5e-4), (5, 3, 0.769, 5e-4), (4, 6, 0.253, 5e-4)]
    {
        assert_figure(
            "benches/rules/risk.rule",
            &format!("attackers={attackers} defenders={defenders}"),
            "chance(attacker_wins)",
            chance,
            digits,
        );
    }
}

/// From icepool's notebooks.
#[test]
fn pools_have_their_published_odds() {
    assert_ways(
        "tests/rules/blades.rule",
        "",
        "result",
        &labelled(&["bad", "mixed", "full", "critical"], &[81, 544, 500, 171]),
        1296,
    );
    assert_ways("tests/rules/ironsworn.rule", "", "hits", &numbered(0, &[271, 238, 91]), 600);
    let ability_scores = [1, 4, 10, 21, 38, 62, 91, 122, 148, 167, 172, 160, 131, 94, 54, 21];
    assert_ways("output score = 4d6kh3", "", "score", &numbered(3, &ability_scores), 1296);
}

/// From 40kdice and insomnihack.com.
#[test]
fn overkill_and_exploding_dice_have_their_published_odds() {
    assert_figure("tests/rules/overkill.rule", "", "mean(kills)", 2.265_560, 5e-7);
    assert_exactly("output hit = d8! >= 10", "", "chance(hit)", 7.0 / 64.0);
}

#[test]
fn intelligence_and_delay_have_their_enumerated_odds() {
    let cases = [
        ("", [9, 6, 6, 6, 9], 11.0 / 108.0, 11.0 / 108.0),
        ("improved=true", [15, 11, 4, 5, 1], 2.0 / 9.0, 1.0 / 216.0),
        ("territory=enemy", [4, 2, 4, 5, 21], 7.0 / 216.0, 3.0 / 8.0),
        ("territory=province enemy_lh=4", [0, 6, 4, 17, 9], 0.0, 11.0 / 108.0),
        ("roman_lh=5 enemy_lh=3 enemy_ps=5 hilly_or_wooded=true", [0, 15, 6, 15, 0], 0.0, 0.0),
    ];
    for (settings, ways, enemy_delayed, rome_delayed) in cases {
        assert_ways("dba/intelligence", settings, "result", &labelled(&RESULTS, &ways), 36);
        assert_exactly("dba/delay", settings, "chance(delayed == \"enemy\")", enemy_delayed);
        assert_exactly("dba/delay", settings, "chance(delayed == \"rome\")", rome_delayed);
    }
}

#[test]
fn revolts_and_piracy_have_their_enumerated_odds() {
    assert_exactly("eia/revolt", "max_tries=12", "chance(revolt)", 4.0 / 9.0);
    assert_exactly("eia/revolt", "max_tries=12", "mean(pp_spent) / chance(revolt)", 3.75);
    assert_exactly("eia/revolt", "max_tries=12 national_modifier=2", "chance(revolt)", 49.0 / 54.0);
    assert_exactly("eia/piracy", "", "mean(pirate_gain) / months", 1.0 / 18.0);
}

#[test]
fn pursuit_and_the_climb_of_morale_have_their_enumerated_means() {
    assert_exactly("dba/pursuit", "", "mean(losses)", 35.0 / 36.0);
    assert_exactly("dba/pursuit", "split=true", "mean(losses)", 25.0 / 36.0);
    assert_figure("eia/morale_climb", "morale=1 goal=4", "mean(checks_needed)", 51.1, 0.05);
    assert_figure(
        "eia/morale_climb",
        "morale=1 goal=4 roll_again=ignore",
        "mean(checks_needed)",
        55.3,
        0.05,
    );
    assert_figure("benches/rules/morale.rule", "", "mean(checks)", 55.3, 0.05);
}

/// The sums of the table's rows, with a tenth lost at morale 1 given back.
#[test]
fn one_morale_check_gains_the_mean_of_its_row() {
    assert_exactly("eia/morale", "morale=1", "mean(change)", 0.10);
    assert_exactly("eia/morale", "morale=1.5", "mean(change)", 0.09);
    assert_exactly("eia/morale", "morale=2.5 roll_again=ignore", "mean(change)", 0.05);
    assert_exactly("eia/morale", "morale=2.5 roll_again=once", "mean(change)", 0.055);
    assert_exactly("eia/morale", "morale=4", "mean(change)", 0.0);
}
