//! Every shipped page, and some hard ones, on a phone and a desktop, in light and in dark.

use std::fs;
use std::io::Write;

use serde_json::json;

use crate::chromium::Browser;
use crate::common::{Sandbox, project_path};

const SCREENS: [(u32, &str); 4] = [(390, "light"), (390, "dark"), (1280, "light"), (1280, "dark")];

/// `npm ci` installs it. Without it, only the layout is checked.
fn axe() -> String {
    fs::read_to_string(project_path("node_modules/axe-core/axe.min.js")).unwrap_or_else(|_| {
        assert!(std::env::var_os("CI").is_none(), "CI needs axe-core: run `npm ci`");
        _ = writeln!(std::io::stderr(), "SKIPPED the checks of axe-core: run `npm ci` for them");
        String::new()
    })
}

fn faults(browser: &mut Browser, sandbox: &Sandbox, pages: &[String]) -> Vec<String> {
    let (scripts, mut faults) = (axe() + include_str!("audit.js"), Vec::new());
    for page in pages {
        for (width, scheme) in SCREENS {
            browser.use_screen(width, scheme);
            let url = browser.open(sandbox, page);
            let found = browser.evaluate(&format!("{scripts}; audit()"));
            let found = found.as_array().unwrap().iter().chain(browser.complaints());
            faults.extend(found.map(|fault| format!("{page} at {width} {scheme}: {fault}")));
            assert_eq!(browser.requests(), [url]);
        }
    }
    faults
}

fn assert_legible(group: &str) {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    sandbox.ok(&["run", group, "--trials", "2000", "--format", "csv"]);
    let folders = sandbox.path("output").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let names =
        folders.filter(|path| path.is_dir()).map(|path| path.file_name().unwrap().to_owned());
    let mut pages: Vec<String> =
        names.map(|name| format!("output/{}/report.html", name.display())).collect();
    assert!(pages.len() > 10);
    pages.push("output/index.html".into());
    assert_eq!(faults(&mut browser, &sandbox, &pages), Vec::<String>::new());
}

#[test]
fn the_roman_campaigns_pages_are_legible() {
    assert_legible("dba");
}

#[test]
fn those_of_empires_in_arms_are_legible() {
    assert_legible("eia");
}

#[test]
fn the_cookbooks_are_legible() {
    assert_legible("cookbook");
}

fn hard_pages() -> (Sandbox, Vec<String>) {
    let long = |word| {
        format!(
            "\"The column is ambushed in the pass by {word} who have waited there since the first light of dawn\""
        )
    };
    let (archers, slingers) = (long("archers"), long("slingers"));
    let rule = format!(
        "## Bonus vs. infantry who stand behind a wall that is at least as high as a mounted man's stirrup.
        param bonus = 0 in 0..9
        param foe = {archers} in [{archers}, {slingers}]
        let roll = d6 + bonus + (foe == {archers})
        output result = if roll > 9 then \"大勝利\" else if roll > 7 then \"जीत हुई 2\" else if roll > 5 then \"هزيمة ساحقة\"
            else if roll > 3 then \"ניצחון\" else if roll > 2 then \"{}\" else foe
        output roll",
        "Donaudampfschiff".repeat(8)
    );
    let sandbox = Sandbox::new();
    sandbox.write("hard.rule", rule).write("log.csv", "roll\n2\n5\n9\n");
    for (command, more) in [
        ("sweep", "bonus=all foe=all"),
        ("compare", "foe=all --change bonus=2 --output result"),
        ("sensitivity", "bonus=all foe=all --measure mean(roll)"),
        ("tune", "bonus=all foe=all --measure mean(roll) --target 7"),
        ("matchups", "bonus=0..3 foe=all --measure chance(roll>5)"),
        ("playtest", "log.csv"),
    ] {
        let line = format!("{command} hard.rule {more} --trials 2000 --out hard");
        sandbox.ok(&line.split(' ').collect::<Vec<_>>());
    }
    let choosing = format!(
        "let foe = roll([{archers}, {slingers}, \"<b>大勝利</b>\"])  let die = d6
        let plan = choose([{archers}, {slingers}, \"<b>大勝利</b>\"])
        output won = plan == (if die > 2 then foe else {archers})  maximise won"
    );
    sandbox.write("choosing.rule", choosing).ok(&["policy", "choosing.rule", "--out", "hard"]);
    let studies = ["compare", "sensitivity", "tune", "matchups", "playtest", "policy"]
        .map(|it| format!("hard/{it}-report.html"));
    (sandbox, [&["hard/report.html".to_owned()][..], &studies].concat())
}

#[test]
fn long_labels_and_other_scripts_are_legible() {
    let Some(mut browser) = Browser::start() else { return };
    let (sandbox, pages) = hard_pages();
    assert_eq!(faults(&mut browser, &sandbox, &pages), Vec::<String>::new());
}

#[test]
fn the_audit_notices_each_kind_of_fault() {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    let page = "<meta name=viewport content='width=device-width'><body style='background: #fff'><p style='font-size: 9px'>tiny
        <svg width=90 height=40><text y=20>over</text><text x=5 y=22>lap</text><text x=70 y=38>clipped</text></svg>
        <div style='width: 2000px; height: 9px'></div>";
    let found =
        faults(&mut browser, sandbox.write("bad.html", page), &["bad.html".into()]).join("\n");
    for fault in ["too small", "is clipped", "overlaps", "scrolls sideways", "wrong shade"] {
        assert!(found.contains(fault), "{fault}: {found}");
    }
}

#[test]
fn a_page_prints_light_and_reads_without_javascript() {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = crate::duel();
    sandbox.ok(&["run", "duel.toml"]);
    browser.use_screen(390, "dark");
    browser.call("Emulation.setScriptExecutionDisabled", json!({"value": true}));
    browser.open(&sandbox, "output/duel/report.html");
    let shown = "['#answer', '.narrow svg', '.grid', 'noscript p'].map(it => document.querySelector(it).checkVisibility())";
    assert_eq!(browser.evaluate(shown), json!([true, true, true, true]));

    let dark = json!([{"name": "prefers-color-scheme", "value": "dark"}]);
    browser.call("Emulation.setEmulatedMedia", json!({"media": "print", "features": dark}));
    let colours = "[getComputedStyle(document.body).backgroundColor, getComputedStyle(document.querySelector('text[fill=\"#1A1D21\"]')).fill]";
    assert_eq!(browser.evaluate(colours), json!(["rgb(255, 255, 255)", "rgb(26, 29, 33)"]));
}
