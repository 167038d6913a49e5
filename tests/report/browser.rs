//! The pages in a real browser.

use serde_json::json;

use crate::chromium::Browser;
use crate::common::{Row, Sandbox, csv_rows, number};
use crate::watching::Watch;
use crate::{DUEL_ANALYSIS, DUEL_RULE, duel};

fn open(browser: &mut Browser, sandbox: &Sandbox, page: &str) -> String {
    let url = format!("file://{}", sandbox.path(page).display());
    browser.visit(&url);
    url
}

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
    let url = open(&mut browser, &sandbox, "output/duel/report.html");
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
    for target in ["rect", "td"] {
        browser.point_at(&format!("{target}[data-hint^='attack=2 defence=1']"));
        assert_shows(&browser.text("#hint"), &measure, ["estimate", "ci_low", "ci_high"]);
    }
    browser.press_right_arrow_on("figure");
    assert!(browser.text("#hint").starts_with("attack=0 defence=0"));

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
        "title = \"{markup}\"\nrule = \"r.rule\"\ntrials = 100\n[sweep]\nside = \"all\"\nn = \"all\"\n\
         [measures]\n\"{markup}\" = 'chance(result == \"a\")'\n"
    );
    sandbox.write("r.rule", &rule).write("a #&%.toml", analysis).ok(&["run", "a #&%.toml"]);

    open(&mut browser, &sandbox, "output/index.html");
    assert_eq!(browser.text("li strong"), markup);
    assert_eq!(browser.evaluate("document.querySelector('li img').naturalWidth > 0"), true);
    browser.evaluate("document.querySelector('li a').click()");
    browser.wait_for_load();
    assert_eq!(browser.text("h1"), markup);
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

    sandbox.write("next", DUEL_ANALYSIS.replace("Who wins?", "And now?"));
    std::fs::rename(sandbox.path("next"), sandbox.path("duel.toml")).unwrap();
    browser.wait_for_load();
    assert_eq!([browser.text("h1"), browser.text("#setting-0")], ["And now?", "1"]);

    sandbox.write("duel.rule", DUEL_RULE.replace("d6 + attack", "d6 + atack"));
    browser.evaluate(
        "new Promise(done => setInterval(() => live.textContent.includes('atack') && done(), 20))",
    );
    assert_eq!(browser.evaluate("live.hidden"), false);
    assert_eq!(browser.text("h1"), "And now?");
    assert_eq!(browser.complaints(), Vec::<&serde_json::Value>::new());
}
