use crate::common::{csv_rows, number};
use crate::*;

const START: &str = "rule = 'attack.rule'\nmethod = 'auto'\n[sweep]\nbonus = '0..2'\n[measures]\nhits = 'chance(hit)'\n";

#[test]
fn each_entry_of_an_analysis_gets_its_table_and_chart() {
    let sandbox = with_attack();
    sandbox.write("d8.rule", ATTACK.replace("d6", "d8"));
    let entries = "
        [[compare]]\nchange = 'bonus+=1'
        [[compare]]\nname = 'bigger-die'\nagainst = 'd8.rule'\nat = { bonus = 0 }
        [[sensitivity]]\nmeasure = 'hits'
        [[tune]]\nmeasure = 'hits'\ntarget = 'min'\nat = { bonus = 'all' }
        [[target]]\nmeasure = 'hits'\nat_most = 0.6";
    sandbox.write("attack.toml", format!("{START}{entries}"));
    sandbox.ok(&["run", "attack.toml"]);
    for (name, column, expected) in [
        ("compare", "difference", 1.0 / 6.0),
        ("bigger-die", "after", 0.5),
        ("sensitivity", "difference", -1.0 / 6.0),
        ("sensitivity-sobol", "total", 1.0),
        ("tune", "bonus", -2.0),
        ("targets", "exact", 1.0 / 3.0),
    ] {
        assert_near(
            number(&csv_rows(&sandbox.read(&format!("output/attack/{name}.csv")))[0], column),
            expected,
        );
        assert_says(&sandbox.read(&format!("output/attack/{name}.svg")), "Hits");
    }
}

#[test]
fn wrong_entries_are_refused_before_anything_is_written() {
    for (entry, advice) in [
        ("[[compare]]", "nothing to compare"),
        ("[[compare]]\nchange = 'bonus=+1'", "ambiguous"),
        ("[[compare]]\nchange = 'bonus=1'\nname = 'summary'", "already called"),
        ("[[compare]]\nchange = 'bonus=1'\nname = 'a/b'", "cannot name a file"),
        ("[[sensitivity]]", "`measure` is missing"),
        ("[[tune]]\nmeasure = 'hits'\ntarget = [0.4, 0.6]", "each measure needs one target"),
        ("[[tune]]\nmeasure = 'hits'\ntarget = 0.4\ntop = 0", "1 or more"),
    ] {
        let sandbox = with_attack();
        sandbox.write("attack.toml", format!("{START}{entry}"));
        assert_says(&sandbox.refused(&["run", "attack.toml"]), advice);
        assert!(!sandbox.path("output").exists());
    }
}

#[test]
fn each_command_prints_json_and_writes_a_folder() {
    for (name, arguments, column) in [
        ("compare", "bonus=0..3 idle=1..5 --change bonus+=1", "difference"),
        ("sensitivity", "--measure chance(hit)", "after"),
        ("tune", "bonus=-2..-1 --measure chance(hit) --target max", "estimate"),
    ] {
        let (sandbox, command) = (with_attack(), format!("{name} attack.rule {arguments}"));
        let json = sandbox.ok(&words(&format!("{command} --format json"))).stdout;
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        assert_near(json[0][column].as_f64().unwrap(), 1.0 / 6.0);
        sandbox.ok(&words(&format!("{command} --out found")));
        for extension in ["csv", "parquet", "svg", "png"] {
            assert!(sandbox.path(&format!("found/{name}.{extension}")).is_file());
        }
        assert_says(&sandbox.read("found/manifest.json"), "d6 + bonus");
    }
}

#[test]
fn studies_and_targets_keep_the_values_of_each_case() {
    let sandbox = with_attack();
    sandbox.write("units.csv", "case,bonus\nlevy,-1\nguard,2\n");
    for change in ["--change idle=1", "--against attack.rule"] {
        let command = format!("compare attack.rule --cases units.csv {change} --format csv");
        let guard = &sandbox.ok(&words(&command)).rows()[1];
        assert_near(number(guard, "after"), 4.0 / 6.0);
    }
    let target = "[[target]]\nmeasure = 'chance(hit)'\nat = { case = 'guard' }\nat_least = 0.6";
    sandbox.write("units.toml", format!("rule = 'attack.rule'\ncases = 'units.csv'\n{target}"));
    assert_says(&sandbox.ok(&["check", "units.toml"]).stdout, "66.67% at case=guard");
}
