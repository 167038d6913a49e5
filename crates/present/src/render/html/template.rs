//! Fills the templates in `assets`.

use minijinja::value::Serde;
use minijinja::{Environment, Value};
use serde_json::{Value as Json, json};

use oddsmith_model::{Error, Result};

/// Those whose names end in `.html` escape whatever is put into them.
const TEMPLATES: [(&str, &str); 8] = [
    ("layout.html", include_str!("assets/layout.html")),
    ("report.html", include_str!("assets/report.html")),
    ("chart.html", include_str!("assets/chart.html")),
    ("study.html", include_str!("assets/study.html")),
    ("pane.html", include_str!("assets/pane.html")),
    ("prose.html", include_str!("assets/prose.html")),
    ("index.html", include_str!("assets/index.html")),
    ("placeholder.html", include_str!("assets/placeholder.html")),
];

const REPORT_SCRIPT: &str = concat!(
    include_str!("assets/numbers.js"),
    include_str!("assets/keeping.js"),
    include_str!("assets/hints.js"),
    include_str!("assets/explorer.js"),
    include_str!("assets/scrolling.js"),
    include_str!("assets/downloads.js"),
);

pub fn render(name: &str, context: Json) -> Result<String> {
    let mut environment = Environment::new();
    environment.add_global("version", env!("CARGO_PKG_VERSION"));
    environment
        .add_global("style", Value::from_safe_string(include_str!("assets/style.css").into()));
    environment.add_global("dark_charts", Value::from_safe_string(oddsmith_chart::dark_style()));
    environment.add_global("script", Value::from_safe_string(REPORT_SCRIPT.into()));
    TEMPLATES
        .into_iter()
        .try_for_each(|(name, source)| environment.add_template(name, source))
        .and_then(|()| environment.get_template(name)?.render(Serde(context)))
        .map_err(|error| Error::machine(format!("cannot make the page `{name}`: {error}")))
}

/// JSON that cannot end its `<script>` element or start a comment in it.
pub fn for_script(json: &str) -> String {
    json.replace('<', "\\u003c")
}

/// A page that asks `state_url` for news, shows any mistake, and reloads once `version` is old.
pub fn live(page: &str, state_url: &str, version: u64) -> String {
    let script = include_str!("assets/live.js");
    let (body, end) = page.rsplit_once("</body>").unwrap_or((page, ""));
    format!(
        "{body}<pre id=\"live\" role=\"alert\" data-state=\"{state_url}\" data-version=\"{version}\" tabindex=\"0\" hidden></pre>\n<p id=\"working\" role=\"status\" hidden>Working on your last save…</p>\n<script type=\"module\">{script}</script></body>{end}"
    )
}

/// Stands in for a page that has not been written yet.
pub fn placeholder() -> Result<String> {
    render("placeholder.html", json!({"title": "No report yet"}))
}
