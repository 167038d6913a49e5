//! The Empires in Arms rules for raising, leading and paying for forces.

use crate::enumeration::{Dice, assert_close, assert_plays_like, mean};

/// The change in tenths for each row of morale and each roll.
const MORALE_CHANGE: [[i32; 10]; 3] = [
    [-1, 0, 0, 1, 1, 1, 1, 1, 2, 3],
    [-1, 0, 0, 0, 1, 1, 1, 1, 1, 1],
    [-1, 0, 0, 0, 0, 1, 1, 1, 1, 1],
];

fn morale_check(dice: &mut Dice, tenths: i32, repeats: i32, penalty: i32) -> i32 {
    if tenths == 40 {
        return 40;
    }
    let roll = (dice.d(10) - penalty).max(1);
    let after = (tenths + MORALE_CHANGE[tenths as usize / 10 - 1][roll as usize - 1]).max(10);
    let again = roll == 10 && tenths >= 20 && repeats > 0;
    if again { morale_check(dice, after, repeats - 1, penalty) } else { after }
}

#[test]
fn each_reading_of_morale_rolls_on_the_row_that_it_has_reached() {
    for (reading, repeats, penalty) in [
        ("roll_again=repeat", 99, 0),
        ("roll_again=once", 1, 0),
        ("roll_again=ignore", 0, 0),
        ("leader=true guard=true", 99, 0),
        ("leader=true guard=true modifiers_apply=true", 99, 2),
    ] {
        for start in [10, 19, 29, 38] {
            let settings = format!("morale={} checks=2 {reading}", f64::from(start) / 10.0);
            assert_plays_like("eia/morale", &settings, |dice| {
                let end = (0..2).fold(start, |now, _| morale_check(dice, now, repeats, penalty));
                record!(
                    final_morale = f64::from(end) / 10.0,
                    change = f64::from(end - start) / 10.0
                )
            });
        }
    }
}

#[test]
fn morale_climbs_from_1_to_4_in_51_checks_or_55_without_rolling_again() {
    assert!((mean("eia/morale_climb", "", "checks_needed") - 51.1).abs() < 0.05);
    assert!((mean("eia/morale_climb", "roll_again=ignore", "checks_needed") - 55.3).abs() < 0.05);
    assert_close(mean("eia/morale_climb", "morale=3 goal=2", "checks_needed"), 0.0);
}

#[test]
fn a_climb_that_is_given_up_has_no_count_of_checks() {
    assert_plays_like("eia/morale_climb", "morale=1.6 goal=2 max_checks=4", |dice| {
        let mut tenths = 16;
        for checks_needed in 1..=4 {
            tenths = morale_check(dice, tenths, 0, 0);
            if tenths >= 20 {
                return record!(reached = true, checks_needed);
            }
        }
        record!(reached = false)
    });
}

#[test]
fn militia_are_two_d6_or_a_minors_one_and_a_d4_for_each_province() {
    assert_plays_like("eia/militia", "provinces=3", |dice| {
        record!(factors = dice.sum(2, 6) + dice.sum(3, 4), pp_spent = 2)
    });
    let minor = "provinces=3 major=false province_rolls=one stands_down=false";
    assert_plays_like("eia/militia", minor, |dice| {
        record!(factors = dice.d(6) + 3 * dice.d(4), pp_spent = 3)
    });
}

#[test]
fn well_fed_mercenaries_cost_their_price_and_upkeep() {
    for (terms, cost, months_to_form) in [
        ("arm=infantry", 5 * 3 + 4 * 2, 1),
        ("arm=infantry upkeep_rounding=down", 5 * 3 + 4, 1),
        ("arm=cavalry", 5 * 10 + 4 * 10, 2),
        ("arm=cavalry cavalry_paid_each=quarter", 5 * 10 + 2 * 10, 2),
    ] {
        let settings = format!("hired=5 months=4 forage_failure=0 {terms}");
        assert_plays_like("eia/mercenaries", &settings, |_| {
            record!(cost, months_to_form, remaining = 5)
        });
    }
}

#[test]
fn hungry_mercenaries_take_half_the_losses_and_desert() {
    for (reading, deserters_each) in [("on_top", 2), ("in_all", 1)] {
        let settings = format!("months=4 forage_failure=25% desertion={reading}");
        assert_plays_like("eia/mercenaries", &settings, |dice| {
            let (mut remaining, mut deserted, mut cost) = (8, 0, 24);
            for _month in 0..4 {
                cost += (remaining + 3) / 4;
                let starved = if dice.happens(0.25) { (dice.d(3) + 1) / 2 } else { 0 };
                remaining = (remaining - starved).max(0);
                let leaving = (starved * deserters_each).min(remaining);
                (remaining, deserted) = (remaining - leaving, deserted + leaving);
            }
            record!(cost, remaining, deserted, saving = 6 * (8 - deserted) - cost)
        });
    }
}

#[test]
fn a_leader_earns_morale_from_the_fourth_win_running_while_he_lives() {
    for weather_breaks in [false, true] {
        let settings = format!("battles=6 win_chance=70% weather_breaks_run={weather_breaks}");
        assert_plays_like("eia/leader", &settings, |dice| {
            let (mut story, mut wounds, mut killed) = (String::new(), 0, false);
            while story.len() < 6 && !killed {
                story.push(if dice.happens(0.1) {
                    '~'
                } else if dice.happens(0.7) {
                    'W'
                } else {
                    'L'
                });
                killed = dice.happens(1.0 / 36.0);
                wounds += i32::from(!killed && dice.happens(5.0 / 35.0));
            }
            let runs = story.split(|battle| battle == 'L' || (weather_breaks && battle == '~'));
            let longest = runs.map(|run| run.matches('W').count()).max().unwrap();
            record!(
                battles_fought = story.len(),
                earns_bonus = longest >= 4,
                best_bonus = longest.saturating_sub(3) as f64 / 10.0,
                wounds,
                killed,
            )
        });
    }
}

#[test]
fn a_college_turns_its_results_into_ratings_or_saves_them_for_a_leader() {
    for (spend_on, price) in [("ratings", 2), ("leader", 6)] {
        assert_plays_like("eia/college", &format!("seasons=5 spend_on={spend_on}"), |dice| {
            let (mut points, mut rewards) = (0, 0);
            for _season in 0..5 {
                points = (points + [-1, 0, 0, 1, 1, 2][dice.d(6) as usize - 1]).max(0);
                if points >= price {
                    (points, rewards) = (points - price, rewards + 1);
                }
            }
            record!(
                ratings_gained = rewards * i32::from(spend_on == "ratings"),
                new_leaders = rewards * i32::from(spend_on == "leader"),
                money_spent = 30,
                manpower_spent = 7,
            )
        });
    }
}

#[test]
fn war_costs_add_up_as_worked_by_hand() {
    let recall = "fleet_recalled=true recall_phases=2";
    for (settings, pp_lost, trade_lost) in [
        ("recall_phases=2".to_owned(), 3, 0),
        ("undeclared=true".into(), 9, 0),
        ("breaks_peace=true declaration_pp=2".into(), 6, 0),
        ("undeclared=true breaks_peace=true".into(), 27, 0),
        ("undeclared=true breaks_peace=true double_treachery=once".into(), 9, 0),
        ("idle_months=2 talks_months=3".into(), 3, 0),
        ("idle_months=5 talks_months=4".into(), 3 + 3 + 1, 0),
        ("idle_months=1 idle_counts=every_month".into(), 3, 0),
        ("idle_months=5 idle_counts=every_month".into(), 3 + 5, 0),
        (recall.into(), 3 + 4, 40),
        (format!("{recall} trade=24"), 7, 28),
        (format!("{recall} trade=8"), 7, 0),
        (format!("{recall} war_with_america=true"), 7, 50),
        (format!("{recall} war_with_america=true trade=24"), 7, 38),
    ] {
        assert_plays_like("eia/war_costs", &settings, |_| record!(pp_lost, trade_lost));
    }
}
