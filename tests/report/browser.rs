//! The pages in a real browser.

use serde_json::json;

use crate::chromium::Browser;
use crate::common::{Row, Sandbox, csv_rows, number};
use crate::watching::{Watch, save_by_renaming};
use crate::{DUEL_ANALYSIS, DUEL_RULE, duel};

fn row_where(csv: &str, wanted: &[(&str, &str)]) -> Row {
    csv_rows(csv)
        .into_iter()
        .find(|row| wanted.iter().all(|(column, value)| row[*column] == *value))
        .unwrap()
}

/// The text's figures in per cent, but for the 95 of the interval, are these columns rounded.
fn assert_shows(text: &str, row: &Row, columns: [&str; 3]) {
    let plain = text.replace("95% interval", " ").replace(char::is_alphabetic, " ");
    let figures: Vec<&str> =
        plain.split_whitespace().filter_map(|word| word.strip_suffix('%')).collect();
    assert_eq!(figures.len(), columns.len(), "{text}");
    for (figure, column) in figures.into_iter().zip(columns) {
        let decimals = figure.split_once('.').expect("20,000 trials support a decimal").1.len();
        let error = (figure.parse::<f64>().unwrap() - number(row, column) * 100.0).abs();
        assert!(
            error <= 0.5001 / 10_f64.powi(decimals as i32),
            "{column} in {text:?} against {row:?}"
        );
    }
}

#[test]
fn a_slider_shows_the_numbers_of_the_csv_without_errors_or_network_requests() {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = duel();
    sandbox.ok(&["run", "duel.toml"]);
    browser.use_screen(1280, "light");
    let url = browser.open(&sandbox, "output/duel/report.html");
    let (chances, measures) =
        (sandbox.read("output/duel/probabilities.csv"), sandbox.read("output/duel/measures.csv"));

    for attack in ["1", "2"] {
        browser.press_right_arrow_on("#control-0");
        assert_eq!(browser.text("#setting-0"), attack);
        let cell = [("attack", attack), ("defence", "0")];
        let win = row_where(&chances, &[cell[0], cell[1], ("value", "win")]);
        assert_shows(
            &browser.text("[data-output=result] tr"),
            &win,
            ["probability", "ci_low", "ci_high"],
        );
        let card = browser.evaluate("document.querySelector('.measures').innerText");
        assert_shows(
            card.as_str().unwrap(),
            &row_where(&measures, &cell),
            ["estimate", "ci_low", "ci_high"],
        );
    }

    // A lead of at least 1 is a win.
    browser.evaluate("view.value = 'at-least'; view.dispatchEvent(new Event('input'))");
    let win = row_where(&chances, &[("attack", "2"), ("defence", "0"), ("value", "win")]);
    assert_shows(
        &browser.text("[data-output=lead] tr[data-hint^='≥ 1:']").replacen("≥ 1", "", 1),
        &win,
        ["probability", "ci_low", "ci_high"],
    );

    let measure = row_where(&measures, &[("attack", "2"), ("defence", "1")]);
    for target in [".wide rect", "td"] {
        browser.point_at(&format!("{target}[data-hint*='strength: 2'][data-hint*='strength: 1']"));
        assert_shows(&browser.text("#hint"), &measure, ["estimate", "ci_low", "ci_high"]);
    }
    browser.press_right_arrow_on(".wide .plot");
    assert!(
        browser.text("#hint").starts_with("The attacker's strength: 0\nThe defender's strength: 0")
    );

    let download = browser.evaluate(
        "new Promise(done => {
            URL.createObjectURL = blob => { done(blob.text()); return '' };
            HTMLAnchorElement.prototype.click = () => {};
            document.querySelector('[data-file=\"probabilities.csv\"]').click();
        })",
    );
    assert_eq!(download, chances);

    browser.call(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": true}),
    );
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 360);
    assert_eq!(browser.complaints(), Vec::<&serde_json::Value>::new());
    assert_eq!(browser.requests(), [url]);
}

#[test]
fn markup_in_a_users_text_is_shown_as_text() {
    let Some(mut browser) = Browser::start() else { return };
    let markup = "</script></pre><!--<img src=x onerror=console.log(1)> & 'é'";
    let sandbox = Sandbox::new();
    let rule = format!(
        "## {markup}\n\n## {markup}\nparam side = \"a\" in [\"a\", \"{markup}\"]\nparam n = 1 in 1..3\n\
         ## {markup}\noutput result = if d6 > n then \"{markup}\" else side\n"
    );
    let analysis = format!(
        "title = \"{markup}\"\nanswer = \"{markup}\"\nrule = \"r.rule\"\ntrials = 100\n[sweep]\nside = \"all\"\nn = \"all\"\n\
         [measures]\n\"{markup}\" = 'chance(result == \"a\")'\n"
    );
    sandbox.write("r.rule", &rule).write("a #&%.toml", analysis).ok(&["run", "a #&%.toml"]);

    browser.open(&sandbox, "output/index.html");
    assert_eq!([browser.text("li strong"), browser.text("li span")], [markup; 2]);
    assert_eq!(browser.evaluate("document.querySelector('li img').naturalWidth > 0"), true);
    browser.evaluate("document.querySelector('li a').click()");
    browser.wait_for_load();
    assert_eq!([browser.text("h1"), browser.text("#answer")], [markup; 2]);
    assert_eq!(browser.text("#control-0 option:last-child"), markup);
    assert_eq!(browser.text("#rule pre"), rule);
    assert!(browser.text("[data-output=result] table").contains(markup));
    assert_eq!(browser.evaluate("document.images.length"), 0);
    assert_eq!(browser.complaints(), Vec::<&serde_json::Value>::new());
}

#[test]
fn a_watched_page_reloads_with_its_sliders_in_place_and_shows_mistakes() {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = duel();
    let watch = Watch::start(&sandbox);
    browser.visit(&watch.url);
    browser.press_right_arrow_on("#control-0");
    browser.evaluate("document.querySelector('#rule summary').click(); document.querySelector('#grids summary').click()");
    browser.evaluate("document.querySelector('nav [href=\"#data\"]').click()");
    browser.wait_until("history.state?.open?.size > 1");

    save_by_renaming(&sandbox, "duel.toml", &DUEL_ANALYSIS.replace("Who wins?", "And now?"));
    browser.wait_for_load();
    assert_eq!([browser.text("h1"), browser.text("#setting-0")], ["And now?", "1"]);
    let unfolded =
        "['#rule', '#grids'].map(part => document.querySelector(part + ' details').open)";
    assert_eq!(browser.evaluate(unfolded), json!([true, false]));

    sandbox.write("duel.rule", DUEL_RULE.replace("d6 + attack", "d6 + atack"));
    browser.wait_until("live.textContent.includes('atack')");
    assert_eq!(browser.evaluate("live.hidden"), false);
    assert_eq!(browser.text("h1"), "And now?");
    assert_eq!(browser.complaints(), Vec::<&serde_json::Value>::new());
}

#[test]
fn a_slow_run_is_shown_as_working_and_a_newer_save_cancels_it() {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = duel();
    let watch = Watch::with_method(&sandbox, "simulate");
    browser.visit(&watch.url);
    let save = |text: &str| save_by_renaming(&sandbox, "duel.toml", text);
    save(&DUEL_ANALYSIS.replace("trials", "trails"));
    browser.wait_until("!live.hidden");
    save(&DUEL_ANALYSIS.replace("20_000", "1e13"));
    browser.wait_until("!working.hidden && live.hidden");
    save(&DUEL_ANALYSIS.replace("Who wins?", "And now?"));
    browser.wait_for_load();
    assert_eq!(browser.text("h1"), "And now?");
    browser.wait_until("working.hidden");
}

#[test]
fn the_hint_follows_a_slider_and_the_focus_stays_clear_of_the_pinned_controls() {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = duel();
    sandbox.ok(&["run", "duel.toml", "--method", "both"]);
    browser.use_screen(1280, "light");
    browser.open(&sandbox, "output/duel/report.html");
    browser.point_at("[data-output=result] tr");
    assert!(browser.text("#hint").starts_with("win: 41.67%\nexact; simulated 4"));
    browser.press_right_arrow_on("#control-0");
    assert!(browser.text("#hint").starts_with("win: 58.33%"), "{}", browser.text("#hint"));
    assert_eq!(browser.text(".measures b"), "58.33%");
    assert!(browser.text("[data-output=lead] p").starts_with("Mean 1 (exact"));

    browser.use_screen(390, "light");
    browser.evaluate("{ const last = document.querySelector('[data-output=result] .hinted'); last.focus(); scrollBy(0, last.getBoundingClientRect().top - 330) }");
    browser.press_shift_tab();
    browser.wait_until("document.activeElement.matches('[data-output=lead] .hinted')");
    let edge = |of: &str, side: &str| format!("{of}.getBoundingClientRect().{side}");
    let (focus, panel) = (
        edge("document.activeElement", "top"),
        edge("document.querySelector('.controls')", "bottom"),
    );
    browser
        .evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
    assert_eq!(browser.evaluate(&format!("{focus} >= {panel} - 1")), true);
}

#[test]
fn an_outcome_that_came_up_once_is_shown_inside_its_interval() {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    let mut rows = (1..40).map(|seed| {
        let line =
            format!("roll d3000000==1 --method simulate --trials 3M --seed {seed} --out rare");
        sandbox.ok(&line.split(' ').collect::<Vec<_>>());
        row_where(&sandbox.read("rare/probabilities.csv"), &[("value", "true")])
    });
    let row = rows.find(|row| row["count"] == "1").unwrap();
    browser.open(&sandbox, "rare/report.html");
    let shown =
        browser.text("tr[data-hint^='yes'] .chance").trim_end_matches('%').parse::<f64>().unwrap();
    assert!(
        (number(&row, "ci_low")..number(&row, "ci_high")).contains(&(shown / 100.0)),
        "{shown}"
    );
}

#[test]
fn a_thinned_slider_opens_on_the_default() {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = Sandbox::new();
    sandbox.write("wide.rule", "param n = 251 in 1..700  output x = d3000 + n");
    sandbox.ok(&[
        "sweep",
        "wide.rule",
        "n=all",
        "--trials",
        "9000",
        "--format",
        "parquet",
        "--out",
        "wide",
    ]);
    browser.open(&sandbox, "wide/report.html");
    assert!(browser.text("#left-out").contains("of the 700 values"));
    assert_eq!(browser.text("#setting-0"), "251");
}

#[test]
fn tornadoes_and_differences_can_be_pointed_at_and_have_a_footer() {
    let Some(mut browser) = Browser::start() else { return };
    let sandbox = duel();
    let studies = "[[sensitivity]]\nmeasure = 'wins'\n[[compare]]\nchange = 'attack+=1'\n";
    sandbox.write("duel.toml", format!("{DUEL_ANALYSIS}{studies}")).ok(&[
        "run",
        "duel.toml",
        "--method",
        "exact",
    ]);
    browser.use_screen(1280, "light");
    browser.open(&sandbox, "output/duel/report.html");
    for (chart, figure) in [
        ("#study-1 figure", "At 1: 58.33%\nexact"),
        ("#study-3 figure:last-of-type", "16.67 pp\nexact"),
    ] {
        browser.point_at(&format!("{chart} .wide rect[data-hint]"));
        assert!(browser.text("#hint").contains(figure), "{}", browser.text("#hint"));
        assert!(browser.text(&format!("{chart} .small-print")).contains("Solved exactly"));
    }
}
