use crate::*;

const KNIGHT: &str = "duel.rule a=Knight b=Guard --measure chance(won)";

/// Of a knight against a guard.
fn wins(strength: f64, cost: f64) -> f64 {
    strength / cost / (strength / cost + 0.2)
}

#[test]
fn a_cell_is_swept_in_any_spelling_and_by_both_engines() {
    let sandbox = with_duel();
    for name in
        ["units.Knight.Cost", "units[Knight,Cost]", "'units[\"knight\", \"cost\"]=10,12.5,15'"]
    {
        let setting =
            if name.contains('=') { name.to_owned() } else { format!("{name}=10..15:2.5") };
        let found = rows(&sandbox, &format!("sweep {KNIGHT} {setting} --method both --trials 20k"));
        assert_eq!(numbers(&found, "units.Knight.Cost"), [10.0, 12.5, 15.0]);
        assert_all_near(
            &numbers(&found, "exact"),
            &[10.0, 12.5, 15.0].map(|cost| wins(3.0, cost)),
            1e-12,
        );
    }
    assert_says(
        &sandbox.ok(&words("explain duel.rule a=Knight units.Knight.Cost=77")).stdout,
        "30/107",
    );
}

#[test]
fn a_cell_that_a_die_chooses_changes_too() {
    let sandbox = common::Sandbox::new();
    sandbox.write(
        "loot.rule",
        "table loot {\n| d6 | gold |\n| 1..5 | 0 |\n| 6 | 12 |\n}\noutput gold = loot[d6]",
    );
    let found = rows(
        &sandbox,
        "sweep loot.rule loot.6=12,600 loot[1..5]=6 --measure mean(gold) --method both",
    );
    assert_all_near(&numbers(&found, "exact"), &[7.0, 105.0], 1e-12);
}

#[test]
fn a_cell_can_be_changed_tuned_followed_and_measured() {
    let sandbox = with_duel();
    let change = rows(&sandbox, &format!("compare {KNIGHT} --change units.Knight.Strength+=1"));
    assert_all_near(&numbers(&change, "difference"), &[wins(4.0, 10.0) - wins(3.0, 10.0)], 1e-12);
    let best = rows(&sandbox, &format!("tune {KNIGHT} --target 50% units.Knight.Cost=1..40"));
    assert_eq!(best[0]["units.Knight.Cost"], "15");
    let tied = rows(
        &sandbox,
        &format!(
            "sweep {KNIGHT} units.Knight.Cost=5,50 units.Guard.Cost=@units.Knight.Cost --method exact"
        ),
    );
    assert_all_near(&numbers(&tied, "exact"), &[0.6, 0.6], 1e-12);
    for cost in ["units.Knight.Cost", "units[a,\"Cost\"]"] {
        let command = format!(
            "sweep duel.rule a=Knight b=Guard units.Knight.Cost=15 --measure chance(won)/{cost} --method exact"
        );
        assert_eq!(rows(&sandbox, &command)[0]["fraction"], "1/30");
    }
}

#[test]
fn a_search_under_a_budget_knows_that_a_cell_is_still_open() {
    let sandbox = with_duel();
    sandbox.write(
        "duel.rule",
        format!("{DUEL} require units[a].cost + units.Guard.Cost == 50, \"budget\""),
    );
    let best = rows(
        &sandbox,
        &format!("tune {KNIGHT} --target 50% units.Knight.Cost=1..40 units.Guard.Cost=1..40"),
    );
    assert_eq!(best[0]["units.Knight.Cost"], "30");
}

#[test]
fn analyses_cases_and_used_rules_take_cells() {
    let sandbox = with_duel();
    sandbox.write("twice.rule", "use \"duel\"\ntable mine from \"units.csv\"\noutput won = duel().won\noutput price = mine.Knight.Cost");
    sandbox.write("cases.csv", "case,units.knight.cost\ncheap,5\ndear,30\n");
    let analysis = "rule = 'twice.rule'\nmethod = 'exact'\ncases = 'cases.csv'\n\
        [sweep]\na = 'Knight'\nb = 'Guard'\nunits.Knight.Strength = '3..4'\n\
        [measures]\nwins = 'chance(won)'\npaid = 'mean(price)'\n\
        [[chart]]\nkind = 'lines'\nmeasure = 'wins'\nx = 'units[Knight,Strength]'\nseries = 'case'\n\
        [[compare]]\nchange = 'units.Guard.Cost=20'\nat = { units.Knight.Strength = 1 }\n";
    sandbox.write("a.toml", analysis).ok(&["run", "a.toml"]);
    let found = numbers(&common::csv_rows(&sandbox.read("output/a/measures.csv")), "exact");
    let expected = [5.0, 30.0].map(|cost| [wins(3.0, cost), cost, wins(4.0, cost), cost]);
    assert_all_near(&found, expected.as_flattened(), 1e-12);
    assert_near(
        numbers(&common::csv_rows(&sandbox.read("output/a/compare.csv")), "after")[0],
        2.0 / 3.0,
    );
}

/// A knight with a third less strength is as one at half as much again.
#[test]
fn knobs_try_a_tables_numbers_and_price_them() {
    let sandbox = with_duel();
    let ran = sandbox.ok(&words(&format!(
        "sensitivity {KNIGHT} --knobs units --unit units.Knight.Cost --format csv"
    )));
    let steps = ran.rows();
    let weaker =
        steps.iter().find(|row| row["parameter"] == "units.Knight.Strength" && row["to"] == "2");
    assert_near(common::number(weaker.unwrap(), "worth"), 5.0);
    assert_eq!(steps.len(), 8);
    assert_says(&ran.stderr, "Left out 8 numbers");
    let strengths =
        rows(&sandbox, &format!("sensitivity {KNIGHT} --knobs units.Strength --knobs b"));
    assert_eq!(strengths.len(), 4 + 3);
}

/// At 15 points a figure more doubles the chance, so a tenth more is a tenth of those 5 points.
#[test]
fn a_cost_that_acts_in_jumps_is_spread_over_them() {
    let sandbox = common::Sandbox::new();
    let rule = "table t {\n| Unit | Cost | Aim |\n| A | 20 | 10 |\n}\noutput hit = d100 <= floor(30 / t.A.Cost) * t.A.Aim";
    let steps = rows(
        sandbox.write("a.rule", rule),
        "sensitivity a.rule --measure chance(hit) --knobs t.Aim --unit t.A.Cost",
    );
    assert_all_near(&numbers(&steps, "worth")[1..], &[-0.5], 1e-9);
}

#[test]
fn a_wrong_cell_is_refused_and_an_unread_one_is_remarked_on() {
    let sandbox = with_duel();
    for (setting, message) in [
        ("units.Knigt.Cost=1", "has no row `Knigt`"),
        ("units.Knight.Price=1", "has no column `Price`"),
        ("units.Cost.Knight=1", "name the row first"),
        ("unit.Knight.Cost=1", "did you mean `units`?"),
        ("units.Cost=1", "more than one cell"),
        ("units.Knight.Kind=foot", "holds a label"),
        ("units.Knight.Cost=cheap", "cannot be `cheap`"),
        ("units.Knight.Cost=1 units[Knight,Cost]=2", "set twice"),
    ] {
        assert_says(&sandbox.refused(&words(&format!("sweep duel.rule {setting}"))), message);
    }
    let ran = sandbox.ok(&words("sweep duel.rule units.Knight.shoe_size=1 --method exact"));
    assert_says(&ran.stderr, "no output depends on `units.Knight.Shoe Size`");
}
