use crate::common::Sandbox;
use crate::*;

const BALANCE: &str = "balance duel.rule a=all b=all --measure chance(won) --adjust units.Cost";

#[test]
fn fair_costs_are_in_proportion_to_strength() {
    let sandbox = with_duel();
    for method in ["exact", "simulate"] {
        let prices = rows(&sandbox, &format!("{BALANCE} --keep Guard --method {method}"));
        assert_eq!(numbers(&prices, "after"), [5.0, 10.0, 15.0, 30.0]);
        assert_all_near(&numbers(&prices, "score_after"), &[0.5; 4], 0.001);
        assert_all_near(
            &numbers(&prices, "score_before")[3..],
            &[(6.0 / 7.0 + 6.0 / 8.0 + 6.0 / 9.0) / 3.0],
            0.001,
        );
    }
    let halves = rows(&sandbox, &format!("{BALANCE} --keep Giant units.Giant.Cost=15 --step 0.5"));
    assert_eq!(numbers(&halves, "after"), [2.5, 5.0, 7.5, 15.0]);
    let wide = rows(&sandbox, &format!("{BALANCE} --keep Peasant --range 1..100"));
    assert_eq!(numbers(&wide, "after"), [10.0, 20.0, 30.0, 60.0]);
}

#[test]
fn without_an_anchor_the_costs_keep_their_level_and_fair_ones_stay() {
    let sandbox = with_duel();
    let costs = numbers(&rows(&sandbox, BALANCE), "after");
    assert!((3.0..=5.0).contains(&costs[0]), "{costs:?}");
    assert_eq!(costs, [1.0, 2.0, 3.0, 6.0].map(|strength| strength * costs[0]));
    sandbox.write("units.csv", "Unit,Strength,Cost\nPeasant,1,700\nGuard,2,1400\nKnight,3,2100\n");
    assert_says(
        &sandbox.ok(&words(&format!("{BALANCE} --method simulate"))).stdout,
        "Change nothing",
    );
}

#[test]
fn a_large_roster_gets_its_known_costs() {
    let units: String = (2..=20).map(|strength| format!("U{strength},{strength},30\n")).collect();
    let sandbox = with_duel();
    sandbox.write("units.csv", format!("Unit,Strength,Cost\nPeasant,1,3\n{units}"));
    let costs = numbers(&rows(&sandbox, &format!("{BALANCE} --keep Peasant")), "after");
    assert_eq!(costs, Vec::from_iter((1..=20).map(|strength| f64::from(3 * strength))));
}

#[test]
fn a_bonus_is_adjusted_as_well_as_a_cost_and_in_the_rules_own_table() {
    let rule = "table units {\n| Unit | Skill | Handicap |\n| A | 0 | 0 |\n| B | 3 | 0 |\n| C | -2 | -1 |\n}
        param a = \"A\" in rows(units)  param b = \"A\" in rows(units)
        let lead = d20 + units[a].skill + units[a].handicap - d20 - units[b].skill - units[b].handicap
        output won = lead > 0 or (lead == 0 and d2 == 1)";
    let sandbox = Sandbox::new();
    let command = "a=all b=all --measure chance(won) --adjust units.Handicap --keep A";
    sandbox.write("duel.rule", rule).ok(&words(&format!("balance duel.rule {command} --out out")));
    assert_eq!(
        sandbox.read("out/balance-units.rule"),
        rule.replace("3 | 0", "3 | -3").replace("-2 | -1", "-2 |  2")
    );
    assert_says(
        &sandbox.ok(&words(&format!("balance out/balance-units.rule {command}"))).stdout,
        "Change nothing",
    );
    let again = format!("balance out/balance-units.rule {command} --out out");
    assert_says(&sandbox.refused(&words(&again)), "is read by this run");
}

/// Twelve points buy whole figures, and a squad's power is the fourth power of its strength.
const SQUADS: &str = r#"
    table units from "units.csv"
    param a = "Peasant" in rows(units)
    param b = "Peasant" in rows(units)
    fn strength(unit) = floor(12 / units[unit, "Cost"]) * units[unit, "Strength"]
    fn power(unit) = strength(unit) * strength(unit) * strength(unit) * strength(unit)
    output won = if power(a) + power(b) == 0 then d2 == 1 else happens(power(a) / (power(a) + power(b)))
"#;

#[test]
fn whole_figures_that_cannot_be_fair_are_shown_not_to_be() {
    let strengths: [f64; 4] = [5.0, 11.0, 17.0, 26.0];
    let worst_miss = |costs: [f64; 4]| {
        let powers = [0, 1, 2, 3].map(|it| ((12.0 / costs[it]).floor() * strengths[it]).powi(4));
        let score = |own: f64| (powers.iter().map(|it| own / (own + it)).sum::<f64>() - 0.5) / 3.0;
        powers.map(|own| (score(own) - 0.5).abs()).into_iter().fold(0.0, f64::max)
    };
    let cost = |list: u32, unit: u32| f64::from(list / 12_u32.pow(unit) % 12 + 1);
    let all = (0..12_u32.pow(4)).map(|list| [0, 1, 2, 3].map(|unit| cost(list, unit)));
    let sandbox = Sandbox::new();
    sandbox.write("duel.rule", SQUADS);
    sandbox.write(
        "units.csv",
        "Unit,Strength,Cost\nPeasant,5,4\nGuard,11,6\nKnight,17,8\nGiant,26,12\n",
    );
    for keep in ["--keep Peasant", "--within 1%"] {
        let allowed = all.clone().filter(|costs| costs[0] == 4.0 || !keep.contains("keep"));
        let least = allowed.map(worst_miss).fold(1.0, f64::min);
        let ran = sandbox.ok(&words(&format!("{BALANCE} {keep} --format csv")));
        let costs = numbers(&ran.rows(), "after");
        assert_near(worst_miss(costs.clone().try_into().unwrap()), least);
        assert!(costs.iter().all(|cost| *cost <= 12.0), "an empty squad draws with another");
        assert_says(&ran.stderr, "all combinations were ruled out");
    }
}

#[test]
fn pairings_that_no_price_mends_are_named() {
    let rule = r#"table units from "units.csv"
        param a = "A" in rows(units)  param b = "A" in rows(units)
        fn power(own, other) = units[own].strength / units[own].cost * (if units[own].prey == other then 4 else 1)
        output won = happens(power(a, b) / (power(a, b) + power(b, a)))"#;
    let sandbox = Sandbox::new();
    sandbox
        .write("duel.rule", rule)
        .write("units.csv", "Unit,Strength,Cost,Prey\nA,1,10,B\nB,2,10,C\nC,3,10,A\n");
    let ran = sandbox.ok(&words(&format!("{BALANCE} --keep A --format csv")));
    assert_eq!(numbers(&ran.rows(), "after"), [10.0, 20.0, 30.0]);
    assert_says(
        &ran.stderr,
        "3 pairings stay lopsided: A takes 80% against B, B takes 80% against C and C takes 80% against A.",
    );
}

#[test]
fn a_pairing_may_read_a_third_price_and_a_requirement_may_forbid_some() {
    let sandbox = with_duel();
    let own = r#"units[unit, "Cost"]"#;
    sandbox.write("duel.rule", DUEL.replace(own, &format!("({own} + units.Knight.Cost)")));
    // (10 + k) : 2k : (g + k) = 2 : 3 : 6.
    let prices = rows(
        &sandbox,
        "balance duel.rule a=Guard,Knight,Giant b=Guard,Knight,Giant --measure chance(won) --adjust units.Cost --keep Guard --range 1..100",
    );
    assert_eq!(numbers(&prices, "after"), [10.0, 30.0, 90.0]);
    sandbox.write("duel.rule", format!("{DUEL} require units[a].cost <= 25, \"too dear\""));
    assert_eq!(numbers(&rows(&sandbox, &format!("{BALANCE} --keep Guard")), "after")[3], 25.0);
}

#[test]
fn the_new_table_is_the_users_with_only_its_costs_changed() {
    let sheet = |costs: [&str; 2]| {
        format!(
            "My årmy;;;\n\nUnit;Strength;Cost;Notes\nPeasant;1;{};\"cheap; weak\"\nGuard;3;{};=cmd|x\n",
            costs[0], costs[1]
        )
    };
    let sandbox = with_duel();
    sandbox
        .write("units.csv", sheet(["2,5", "4"]))
        .ok(&words(&format!("{BALANCE} --keep Peasant --out .")));
    let revised = sheet(["2,5", "7,5"]).replace("=cmd", "'=cmd");
    assert_eq!(sandbox.read("balance-units.csv"), format!("\u{feff}{revised}"));
    assert_eq!(sandbox.read("units.csv"), sheet(["2,5", "4"]));
    assert_says(&sandbox.read("balance-report.html"), "Fair values of");
    sandbox.write("units.csv", sandbox.read("balance-units.csv"));
    assert_says(&sandbox.ok(&words(BALANCE)).stdout, "Change nothing");
}

#[test]
fn a_request_gets_the_prices_and_the_file() {
    let request = serde_json::json!({
        "rule": "duel.rule", "files": {"duel.rule": DUEL, "units.csv": UNITS}, "only": "studies",
        "sweep": {"a": "all", "b": "all"},
        "balance": {"measure": "chance(won)", "adjust": "units.cost", "keep": "guard"},
    });
    let sandbox = Sandbox::new();
    let text =
        sandbox.write("request.json", request.to_string()).ok(&["ask", "request.json"]).stdout;
    let response: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(response["tables"]["balance"]["rows"][3][2], 30);
    assert_says(response["files"]["balance-units.csv"].as_str().unwrap(), "Giant,6,30,30,foot");
    assert_says(
        &oddsmith::Response::from_json(&text).unwrap().report().unwrap(),
        "Giant from 10 to 30",
    );
}

#[test]
fn what_cannot_be_balanced_is_refused() {
    let sandbox = with_duel();
    for (arguments, message) in [
        ("--adjust units.Cots", "did you mean `Cost`?"),
        ("--adjust Cost", "as in `units.Cost`"),
        ("--adjust units.Knight", "is no column"),
        ("--adjust units.Kind", "holds a label"),
        ("--adjust units.Shoe_Size", "changing `units.Shoe Size` does nothing"),
        ("--adjust units.Cost --keep Gaurd", "did you mean `Guard`?"),
        ("--adjust units.Cost --step 0", "is no step"),
        ("--adjust units.Cost --range 9..3", "fewer than two"),
        ("--adjust units.Cost --within 5", "no distance"),
    ] {
        let command = format!("balance duel.rule a=all b=all --measure chance(won) {arguments}");
        assert_says(&sandbox.refused(&words(&command)), message);
    }
}

#[test]
fn a_row_of_the_other_sides_table_with_the_same_name_takes_no_part() {
    let rule = r#"table heroes { | Hero | Level |
        | Ann | 2 |
        | Bob | 2 |
    }
    table monsters { | Monster | Level |
        | Rat | 1 |
        | Bob | 9 |
    }
    param h = "Ann" in rows(heroes)  param m = "Rat" in rows(monsters)
    output won = happens(heroes[h] / (heroes[h] + monsters[m]))"#;
    let sandbox = Sandbox::new();
    sandbox.write("hunt.rule", rule.replace("{ |", "{\n|"));
    let command =
        words("balance hunt.rule h=all m=all --measure chance(won) --adjust monsters.Level");
    assert_says(&sandbox.ok(&command).stdout, "every score of `m` within");
    let table = sandbox.ok(&[&command[..], &["--format", "csv"]].concat()).rows();
    assert_eq!([column(&table, "side"), column(&table, "after")], [["m", "m"], ["2", "2"]]);
}

#[test]
fn units_that_nobody_can_afford_do_not_make_a_roster_fair() {
    let rule = r#"table units {
        | Unit | Cost | Power |
        | Peasant | 5 | 1 |
        | Knight | 10 | 3 |
        | Dragon | 70 | 6 |
        | Titan | 80 | 12 |
    }
    param a = "Peasant" in rows(units)  param b = "Knight" in rows(units)
    fn force(unit) = floor(60 / unit.cost) * unit.power
    let x = force(units[a])  let y = force(units[b])
    output won = happens(if x + y == 0 then 0.5 else x / (x + y))"#;
    let sandbox = Sandbox::new();
    sandbox.write("war.rule", rule);
    let command = "balance war.rule a=all b=all --measure chance(won) --adjust units.Cost";
    assert_says(&sandbox.refused(&words(&format!("{command} --keep Titan"))), "out of the game");
    for more in ["", " --keep Peasant"] {
        let table = rows(&sandbox, &format!("{command}{more}"));
        assert!(numbers(&table, "after").iter().all(|cost| *cost <= 60.0), "{table:?}");
    }
    let with_change = sandbox.ok(&words(&format!("{command} units.Knight.Power=4"))).stderr;
    assert_says(&with_change, "hold only with `units.Knight.Power=4`");
    let reversed = command.replace("a=all b=all", "b=all a=all");
    assert!(
        sandbox
            .ok(&words(&reversed))
            .stdout
            .starts_with("Warning: the measure is taken to be the share of `b`")
    );
}
