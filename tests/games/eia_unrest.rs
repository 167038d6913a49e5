//! The Empires in Arms rules for revolts, piracy, peasants and spies.

use crate::enumeration::{assert_close, assert_plays_like, mean, sweep};

#[test]
fn each_reading_of_revolts_gives_its_modifiers() {
    // The modifier of the first try, and what each of this run's failures takes off it.
    for (case, first, letdown) in [
        ("target=minor earlier_failures=1", 0, 1),
        ("target=minor earlier_failures=1 letdown=suppressed_revolt", 0, 0),
        ("target=province earlier_failures=1", 1, 0),
        ("target=ceded_province", 2, 0),
        ("target=ceded_province ceded_bonus=added", 4, 0),
    ] {
        let settings = format!(
            "national_modifier=2 status_modifier=-1 owner_status_modifier=2 max_tries=3 {case}"
        );
        assert_plays_like("eia/revolt", &settings, |dice| {
            let modifiers: Vec<i32> = (0..3)
                .map(|failed| first - letdown * failed)
                .filter(|added| *added >= -1)
                .collect();
            match modifiers.iter().position(|added| dice.d(6) + added >= 5) {
                Some(failed) => {
                    record!(revolt = true, pp_spent = failed + 1, strength = (dice.d(6) - 1).max(2))
                }
                None => record!(revolt = false, pp_spent = modifiers.len()),
            }
        });
    }
}

#[test]
fn an_insurgency_grows_with_aid_and_shrinks_when_hunted() {
    let settings = "aid=3 guard=true cavalry=true quarters_left=4 income=7";
    assert_plays_like("eia/insurgency", settings, |dice| {
        if dice.d(6) < 5 {
            return record!(breaks_out = false);
        }
        let (mut strength, mut quarters) = (dice.d(6).max(2), 0);
        while strength > 0 && quarters < 4 {
            quarters += 1;
            strength = (strength + i32::from(dice.happens(0.3))).min(6);
            strength -= 2 * i32::from(dice.happens(4.0 / 6.0));
        }
        record!(
            breaks_out = true,
            quarters,
            crushed = strength <= 0,
            money_denied = 7 * quarters,
            manpower_denied = 2 * quarters,
            aid_paid = 3 * quarters,
        )
    });
}

#[test]
fn each_reading_of_piracy_gives_its_takings() {
    // Raids a month, the patrol's number, and what a hit pays before the second die.
    for (case, raids, patrol, sure) in [
        ("patrol_ships=8", 1, 2.0, 0),
        ("patrol_ships=8 middling_patrol=fleet", 1, 3.0, 0),
        ("patrol_ships=6 middling_patrol=fleet prize=extra", 1, 2.0, 1),
        ("patrol_ships=1 raid_rolls=per_ship", 2, 1.0, 0),
    ] {
        let settings = format!("ships=2 months=3 fight_ends_cruise=25% {case}");
        assert_plays_like("eia/piracy", &settings, |dice| {
            let (mut victim_loss, mut pirate_gain, mut months_at_sea) = (0, 0, 0);
            let mut intercepted = false;
            while months_at_sea < 3 {
                months_at_sea += 1;
                for _ in 0..raids {
                    if dice.happens(2.0 / 6.0) {
                        victim_loss += 1;
                        pirate_gain += sure + i32::from(dice.happens(2.0 / 6.0));
                    }
                }
                let caught = dice.happens(patrol / 6.0);
                intercepted |= caught;
                if caught && dice.happens(0.25) {
                    break;
                }
            }
            record!(victim_loss, pirate_gain, intercepted, months_at_sea, profit = pirate_gain - 20)
        });
    }
}

#[test]
fn a_march_is_secret_if_it_is_unseen_unreported_and_not_truly_betrayed() {
    let settings = "peasant_morale=3 corps=2 farmlands=2 forage_value=4 towers=3 bribe=50%";
    assert_plays_like("eia/stealth", settings, |dice| {
        let sighted = dice.happens(0.3);
        let bribed = (0..3).filter(|_| dice.happens(0.5 * 0.85)).count() as i32;
        let informer = match (dice.happens(1.0 - 0.9_f64.powi(bribed)), dice.d(10)) {
            (true, 1 | 2) => "lying",
            (true, _) => "truthful",
            (false, 1) => "false_alarm",
            (false, _) => "nobody",
        };
        record!(
            sighted,
            informer,
            secret = !sighted && bribed == 3 && informer != "truthful",
            tipped_off = dice.happens(1.0 - 0.95_f64.powi(bribed)),
            bribes_paid = 4 + 4 + 15,
            informer_fee = if informer == "nobody" { 0 } else { 6 },
        )
    });
}

#[test]
fn with_nobody_marching_the_king_pays_only_for_false_alarms() {
    assert_close(mean("eia/stealth", "corps=0 peasant_morale=1", "informer_fee"), 0.2 * 10.0);
}

#[test]
fn a_spy_who_is_gone_is_replaced_only_for_another_mission() {
    for replaced in [true, false] {
        let settings = format!("missions=4 counterspies=2 replace_losses={replaced}");
        assert_plays_like("eia/spy", &settings, |dice| {
            let (mut reports, mut spies_lost, mut bought) = ([0, 0], 0, 1);
            for mission in 1..=4 {
                if dice.happens(0.3) {
                    spies_lost += 1;
                    if !replaced {
                        break;
                    }
                    bought += i32::from(mission < 4);
                } else if dice.happens(0.6) {
                    reports[usize::from(dice.happens(0.2))] += 1;
                }
            }
            record!(
                true_reports = reports[0],
                false_reports = reports[1],
                spies_lost,
                money_spent = 10 * bought,
                manpower_spent = bought,
            )
        });
    }
}

#[test]
fn the_best_sponsor_makes_every_try_that_is_worth_its_price() {
    let mut options = oddsmith::Options::default();
    options.method = oddsmith::Method::Exact;
    let gain = |settings: &str| {
        let results = sweep("eia/revolt_sponsor", settings).unwrap().run(&options).unwrap();
        results.cells().next().unwrap().mean("gain").unwrap().exact.unwrap()
    };
    for (worth, status) in [(1, 0), (5, 0), (9, 0), (5, 2), (13, 2)] {
        // Each failure takes a face off the next try, so once a try does not pay, no later one does.
        let chances = (1..=2 + status).map(|faces| f64::from(faces) / 6.0);
        let best = chances.fold(0.0, |later, chance| {
            (chance * f64::from(worth) - 1.0 + (1.0 - chance) * later).max(0.0)
        });
        assert!(
            (gain(&format!("revolt_worth={worth} status_modifier={status}")) - best).abs() < 1e-12
        );
    }
    // In a province the tries never get harder, and a revolt costs three of them on average.
    assert!((gain("target=province") - 2.0).abs() < 1e-9);
    assert!((gain("play=habit") - (5.0 / 3.0 - 1.0 + 2.0 / 3.0 * (5.0 / 6.0 - 1.0))).abs() < 1e-12);
}
