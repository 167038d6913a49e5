//! The DBA rules for one battle.

use crate::enumeration::{
    Dice, assert_close, assert_plays_like, grade, intelligence, mean, measure, side,
};

const RESULTS: [&str; 5] =
    ["enemy_initiative", "enemy_insight", "tie", "rome_insight", "rome_initiative"];

#[test]
fn each_reading_of_intelligence_changes_the_scores_as_it_says() {
    // Modifiers and floors are in half points.
    let rough = "hilly_or_wooded=true roman_ps=3 enemy_ps=5";
    for (settings, roman, enemy, floor) in [
        ("roman_lh=1 enemy_lh=3 light_troops=netted".to_owned(), -4, 0, -99),
        ("roman_ps=3 enemy_ps=5".into(), 0, 0, -99),
        (format!("{rough} half_psiloi=down"), 2, 4, -99),
        (format!("{rough} half_psiloi=up"), 4, 6, -99),
        (format!("{rough} half_psiloi=keep"), 3, 5, -99),
        ("territory=enemy lowest_score=zero".into(), -4, 0, 0),
        ("territory=enemy lowest_score=one".into(), -4, 0, 2),
        ("territory=province improved=true".into(), 8, 0, -99),
    ] {
        assert_plays_like("dba/intelligence", &settings, |dice| {
            let [rome, enemy] = [roman, enemy].map(|added| (2 * dice.d(6) + added).max(floor));
            record!(
                result = RESULTS[(grade(rome, enemy) + 2) as usize],
                rome_score = f64::from(rome) / 2.0,
                enemy_score = f64::from(enemy) / 2.0,
            )
        });
    }
}

#[test]
fn exactly_double_is_only_insight_when_more_than_double_is_needed() {
    assert_plays_like("dba/intelligence", "doubling=more_than", |dice| {
        let (rome, enemy) = (dice.d(6), dice.d(6));
        let exactly_double = rome == 2 * enemy || enemy == 2 * rome;
        let grade = if exactly_double { (rome - enemy).signum() } else { grade(rome, enemy) };
        record!(result = RESULTS[(grade + 2) as usize])
    });
}

/// Who is delayed (1 for the enemy, -1 for Rome), with the winner's and the loser's scores.
fn delay(dice: &mut Dice, roman_modifier: i32) -> (i32, i32, i32) {
    let (rome, enemy) = (dice.d(6) + roman_modifier, dice.d(6));
    let (high, low) = (rome.max(enemy), rome.min(enemy));
    let succeeds = dice.d(6) + high - 2 * low >= 6;
    (if succeeds { grade(rome, enemy) / 2 } else { 0 }, high, low)
}

#[test]
fn each_reading_of_the_delay_margin_gives_its_lateness() {
    for reading in ["winner", "excess", "rome_only"] {
        let settings = format!("roman_lh=1 nightfall_dice=2 delay_margin={reading}");
        assert_plays_like("dba/delay", &settings, |dice| {
            let margin = match (delay(dice, 1), reading) {
                ((0, ..), _) => return record!(delayed = "nobody"),
                ((by, high, low), "excess") => (by, high - 2 * low),
                ((-1, ..), "rome_only") => (-1, 0),
                ((by, high, low), _) => (by, high - low),
            };
            let turns_late = dice.d(10) + margin.1;
            record!(
                delayed = side(-margin.0),
                turns_late,
                misses_day = turns_late >= dice.sum(2, 10)
            )
        });
    }
}

#[test]
fn delay_bars_an_ally_and_holds_up_a_command_that_is_not_the_commanders() {
    for (army, barred, late) in [
        ("enemy_elements=17", 0, 5),
        ("enemy_elements=24 enemy_commands=2", 0, 12),
        ("enemy_elements=24 enemy_commands=2 enemy_allies=1", 12, 0),
        ("enemy_elements=36 enemy_commands=3 enemy_allies=1", 12, 12),
        ("enemy_elements=36 enemy_commands=3 enemy_allies=1 delay_effects=one", 12, 0),
        ("enemy_elements=36 enemy_commands=3 enemy_allies=1 command_share=75%", 9, 9),
    ] {
        assert_plays_like("dba/delay", &format!("roman_lh=2 {army}"), |dice| {
            let hit = i32::from(delay(dice, 2).0 == 1);
            record!(elements_barred = hit * barred, elements_late = hit * late)
        });
    }
}

#[test]
fn the_better_scout_gets_fords_switches_and_ground() {
    let settings = "roman_lh=1 enemy_cavalry=5 table_depth=32 defender=enemy";
    assert_plays_like("dba/scouting", settings, |dice| {
        let (rome_score, enemy_score) = (dice.d(6) + 1, dice.d(6) + 2);
        let lead = (rome_score - enemy_score).signum();
        record!(
            rome_score,
            enemy_score,
            winner = side(lead),
            outmanoeuvres = grade(rome_score, enemy_score).abs() == 2,
            fords = 2 * lead.abs(),
            switches = 2 - lead,
            deployment_shift = 2 * lead.abs(),
        )
    });
    assert_close(mean("dba/scouting", "table_depth=24", "deployment_shift"), 30.0 / 36.0);
}

/// With aggression 3 against 1, Rome wins 26 of the 36 rolls and loses 6; the 4 ties are rolled again.
fn attacking_side(dice: &mut Dice) -> i32 {
    if dice.happens(26.0 / 32.0) { 1 } else { -1 }
}

#[test]
fn the_initiative_bends_the_table_edge_and_the_river() {
    for big in [false, true] {
        let settings = format!("roman_aggression=3 enemy_aggression=1 roman_lh=1 big_battle={big}");
        assert_plays_like("dba/setup", &settings, |dice| {
            let (intel, attacking) = (intelligence(dice, 1, 0), attacking_side(dice));
            let helped = intel / 2 * attacking;
            let (edge_roll, river_roll) = (dice.d(6), (dice.d(6) - helped).clamp(1, 6));
            let chooser = if big {
                intel / 2 * i32::from(edge_roll >= 4)
            } else {
                attacking * i32::from(edge_roll + helped >= 4)
            };
            record!(
                initiative = side(intel / 2),
                attacker = side(attacking),
                edge_choice = side(chooser),
                river = ["paltry", "ordinary", "difficult"][(river_roll as usize - 1) / 2],
                river_known_to = side(intel),
            )
        });
    }
}

#[test]
fn the_terrain_is_the_defenders_then_the_losers_and_always_the_provinces_against_invaders() {
    for (war, fixed) in [
        ("territory=border", None),
        ("territory=province", Some("province")),
        ("territory=enemy", Some("enemy")),
        ("territory=enemy first_year=true", Some("enemy")),
        ("territory=enemy first_year=true defenders_terrain_for=first_year", None),
        ("territory=enemy invader=true", Some("province")),
    ] {
        let settings = format!("roman_aggression=3 enemy_aggression=1 {war}");
        assert_plays_like("dba/setup", &settings, |dice| {
            let defenders = if attacking_side(dice) == 1 { "enemy" } else { "province" };
            record!(terrain_of = fixed.unwrap_or(defenders))
        });
    }
}

#[test]
fn the_prelude_rolls_intelligence_once_for_all_its_rules() {
    let chance = |event: &str| measure("dba/prelude", "", &format!("chance({event})"));
    assert_close(chance(r#"delayed == "enemy" and initiative == "rome""#), 11.0 / 108.0);
    // The defender has the initiative, and so a sixth pick, in half of the 18 rolls that double.
    assert_close(chance("pieces_chosen == 6"), 9.0 / 36.0);
    assert_close(
        chance(r#"pieces_chosen == 6 and initiative != "nobody" and initiative != attacker"#),
        9.0 / 36.0,
    );
}

#[test]
fn the_prelude_picks_from_the_terrain_of_the_side_that_defends() {
    // A littoral hand has four pieces, and an arable one five.
    let settings =
        "intelligence_counts=false enemy_home=littoral roman_aggression=3 enemy_aggression=1";
    assert_plays_like("dba/prelude", settings, |dice| match attacking_side(dice) {
        1 => record!(terrain_of = "enemy", pieces_chosen = 4),
        _ => record!(terrain_of = "province", pieces_chosen = 5),
    });
}

#[test]
fn the_day_lasts_four_d10_bounds() {
    for rule in ["dba/daylight", "dba/nightfall"] {
        assert_plays_like(rule, "", |dice| record!(bounds = dice.sum(4, 10)));
    }
}

#[test]
fn a_town_falls_only_when_its_army_slips_away_in_the_night() {
    for (town, roman_town, storms_on, if_both_slip) in [
        ("town_holder=rome", true, 5, true),
        ("town_holder=rome artillery_or_elephants=true", true, 4, true),
        ("town_holder=enemy", false, 1, true),
        ("town_holder=enemy falls_if_both_slip=false", false, 1, false),
    ] {
        let settings = format!("nightfall_dice=2 length_spread=1 rome_slip_chance=25% {town}");
        assert_plays_like("dba/nightfall", &settings, |dice| {
            if dice.sum(2, 10) >= 10 + dice.d(3) {
                return record!(cut_short = false, ending = "decided", town_falls = false);
            }
            let (rome, enemy) = (dice.happens(0.25), dice.happens(0.5));
            let endings = [["fight_on", "enemy_slips"], ["rome_slips", "both_slip"]];
            let left = if roman_town { rome } else { enemy } && (if_both_slip || rome != enemy);
            record!(
                cut_short = true,
                ending = endings[usize::from(rome)][usize::from(enemy)],
                town_falls = left && dice.d(6) >= storms_on,
            )
        });
    }
}
