//! The DBA rules that span several battles.

use crate::enumeration::{assert_close, assert_plays_like, grade, intelligence, mean, side};

#[test]
fn pursuit_costs_35_36ths_of_an_element_and_25_36ths_in_a_split_battle() {
    assert_close(mean("dba/pursuit", "", "losses"), 35.0 / 36.0);
    assert_close(mean("dba/pursuit", "split=true", "losses"), 25.0 / 36.0);
}

#[test]
fn a_split_battle_limits_the_pursuit_dice_or_by_the_other_reading_the_total() {
    for edge in [-3, -1, 0, 2] {
        for (limits, on_dice, on_total) in [
            ("split=false", 5, 99),
            ("split=true", 2, 99),
            ("split=true split_limit_on=total", 5, 2),
        ] {
            assert_plays_like("dba/pursuit", &format!("cavalry_edge={edge} {limits}"), |dice| {
                let difference = (dice.d(6) - dice.d(6)).clamp(-on_dice, on_dice);
                record!(losses = (difference + edge).clamp(0, on_total))
            });
        }
    }
}

#[test]
fn more_parts_won_than_lost_win_a_split_battle_and_each_has_its_pursuit() {
    for (sharing, edges) in [("shared", [2, 1]), ("whole", [3, 3])] {
        let settings = format!(
            "rome_prefers=2 enemy_prefers=2 roman_cavalry_edge=3 rome_win_chance=70% \
             edge_in_parts={sharing}"
        );
        assert_plays_like("dba/split_battle", &settings, |dice| {
            let (mut lead, mut pursuit_losses) = (0, 0);
            for edge in edges {
                if dice.happens(0.8) {
                    let sign = if dice.happens(0.7) { 1 } else { -1 };
                    lead += sign;
                    pursuit_losses += ((dice.d(6) - dice.d(6)).clamp(-2, 2) + sign * edge).max(0);
                }
            }
            record!(winner = side(lead), pursuit_losses)
        });
    }
}

#[test]
fn a_battle_is_split_by_agreement_only_when_it_is_large() {
    let three_each = "roman_generals=3 enemy_generals=3 roman_army=36 enemy_army=36";
    for (settings, split) in [
        ("agreed=true".to_owned(), true),
        ("agreed=false".into(), false),
        (three_each.into(), false),
        (format!("{three_each} large_sides=together"), true),
        ("roman_generals=2 enemy_generals=2 roman_army=37 enemy_army=37".into(), true),
        ("roman_generals=1".into(), false),
    ] {
        assert_plays_like("dba/split_battle", &settings, |_| record!(split));
    }
}

#[test]
fn the_initiative_forces_a_split_and_a_barred_ally_is_not_counted() {
    let settings = "agreed=false rome_insists=true roman_lh=1 enemy_allied_generals=1 \
                    rome_prefers=6 enemy_prefers=2 roman_aggression=1";
    assert_plays_like("dba/split_battle", settings, |dice| {
        let (rome, enemy) = (dice.d(6) + 1, dice.d(6));
        let barred = grade(rome, enemy) == 2 && dice.d(6) + rome - 2 * enemy >= 6;
        let scouting = intelligence(dice, 1, 0);
        if grade(rome, enemy) < 2 && scouting < 2 {
            return record!(split = false, battles = 1);
        }
        record!(
            split = true,
            battles = if rome > enemy { 4 - i32::from(barred) } else { 2 },
            allocates_first = if scouting > 0 { "enemy" } else { "rome" },
        )
    });
}

#[test]
fn a_war_moves_into_the_losers_land_and_the_leader_strikes_for_cities() {
    // Rome's chance in a battle that is not drawn, when it is behind, level and ahead.
    let chances = [2, 0, -2].map(|territory| {
        let worth = |roll: i32| match grade(roll / 6 + 2 + territory, roll % 6 + 1) {
            grade @ (2 | -2) => 0.075 * f64::from(grade),
            grade => 0.05 * f64::from(grade),
        };
        0.5 + (0..36).map(worth).sum::<f64>() / 36.0
    });
    for (strikes, allowed) in [
        ("", [0, 0]),
        ("rome_strikes=true enemy_strikes=true major_campaign=true", [2, 1]),
        ("rome_strikes=true enemy_strikes=true two_enemy_armies=true", [1, 2]),
    ] {
        let settings = format!("roman_lh=1 battles=6 battles_per_turn=3 {strikes}");
        assert_plays_like("dba/war", &settings, |dice| {
            let (mut leads, mut cities) = (vec![0_i32], [0, 0]);
            for _turn in 0..2 {
                let mut left = allowed;
                for _battle in 0..3 {
                    let lead = leads[leads.len() - 1];
                    let (ahead, leader) = (lead.signum(), usize::from(lead < 0));
                    let strikes = i32::from(lead != 0 && left[leader] > 0);
                    left[leader] -= strikes;
                    let chance = chances[(ahead + 1) as usize] - 0.1 * f64::from(strikes * ahead);
                    let won =
                        i32::from(dice.happens(0.9)) * if dice.happens(chance) { 1 } else { -1 };
                    cities[leader] += strikes * i32::from(won == ahead);
                    leads.push(lead + won);
                }
            }
            let mut record = record!(
                winner = side(leads[6]),
                final_lead = leads[6],
                cities_taken = cities[0],
                cities_lost = cities[1],
            );
            if leads[1] != 0 {
                record.extend(record!(comeback = leads[6].signum() != leads[1]));
            }
            record
        });
    }
}
