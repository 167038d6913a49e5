//! `index.html`, which leads to every report in a folder of results.

use serde_json::{Value as Json, json};

use super::page::{REPORT_FILE, prose};
use super::template;
use oddsmith_chart::dark_style;
use oddsmith_model::Result;

pub const INDEX_FILE: &str = "index.html";
/// Starts every index, so that a page of the user's is never taken for one.
const MARK: &str = "<!doctype html>\n<!-- oddsmith index: each run rewrites this file. -->\n";

/// One report.
pub struct Listed {
    /// The name of its folder.
    pub name: String,
    pub title: String,
    pub answer: Option<String>,
    /// The folder that its analysis lies in.
    pub group: String,
    /// One of its charts, as SVG.
    pub picture: Option<String>,
}

pub fn is_index(page: &[u8]) -> bool {
    page.starts_with(MARK.as_bytes())
}

/// Reports of one group must stand together.
pub fn index(reports: &[Listed]) -> Result<String> {
    let dark = format!(
        "<style>@media screen and (prefers-color-scheme: dark){{{}}}</style></svg>",
        dark_style()
    );
    let entry = |Listed { name, title, answer, picture, .. }: &Listed| {
        // As an image, an SVG can run no script, whatever has been put into its file.
        let picture =
            picture.as_ref().map(|svg| encoded(&svg.replacen("</svg>", &dark, 1), b" /=:,"));
        let (picture, answer) =
            (picture.map(|svg| format!("data:image/svg+xml,{svg}")), prose(answer.as_slice()));
        json!({"name": name, "title": title, "answer": answer, "link": url_path(name), "picture": picture})
    };
    let group = |all: &[Listed]| json!({"name": all[0].group, "reports": all.iter().map(entry).collect::<Json>()});
    let groups: Json = reports.chunk_by(|a, b| a.group == b.group).map(group).collect();
    let page = template::render("index.html", json!({"title": "Analyses", "groups": groups}))?;
    Ok(page.replacen("<!doctype html>\n", MARK, 1))
}

/// From the index to the report in a folder.
pub fn url_path(folder: &str) -> String {
    format!("{}/{REPORT_FILE}", encoded(folder, b""))
}

/// Percent-encoded, except for what is always safe and the bytes in `kept`.
fn encoded(text: &str, kept: &[u8]) -> String {
    let mut url = String::with_capacity(text.len());
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) || kept.contains(&byte) {
            url.push(byte.into());
        } else {
            url.push_str(&format!("%{byte:02X}"));
        }
    }
    url
}
