//! `report.html`.

use oddsmith_chart::HintedSvg;
use oddsmith_model::studies::StudyResults;
use oddsmith_model::words::counted;
use oddsmith_model::{Design, LazyTable, Response, Result, Role};
use serde_json::{Value as Json, json};

use super::{explorer, tables, template};
use crate::document::{Document, Figure, Section};
use crate::{captions, method};

pub const REPORT_FILE: &str = "report.html";
/// A browser is slow with more SVG than this.
const MOST_CHART_BYTES: usize = 6 << 20;
const MOST_HINTS: usize = 4_000;
/// The CSV of all its tables together.
const MOST_DOWNLOAD_BYTES: usize = 6 << 20;
/// No row of any table is shorter, so a longer table need not be written to find that it is too large.
const LEAST_ROW_BYTES: usize = 24;
/// The text of one rule, table or analysis.
const MOST_SOURCE_BYTES: usize = 200_000;

/// A study that is run alone may share its folder with a sweep, and with studies of other kinds.
pub fn study_report_file(study: &str) -> String {
    format!("{study}-{REPORT_FILE}")
}

pub struct Report<'a> {
    pub response: &'a Response,
    /// The response as it has been arranged, and its tables.
    pub document: &'a Document<'a>,
    pub tables: &'a [(String, LazyTable)],
    /// Writes a table for download.
    pub csv: fn(&LazyTable) -> Option<Vec<u8>>,
    /// The command that repeats the run, if there was one.
    pub command: Option<&'a str>,
}

impl Report<'_> {
    pub fn html(&self) -> Result<String> {
        let Response { title, description, rule, sweep, .. } = self.response;
        let (of_sweep, studies) = self.document.sections.split_at(usize::from(sweep.is_some()));
        let (mut room, mut left_out) = (MOST_CHART_BYTES, Vec::new());
        let mut charts = |section: &Section<'_>| {
            section
                .figures()
                .filter_map(|figure| chart(figure, &mut room, &mut left_out))
                .collect::<Json>()
        };
        let of_sweep = of_sweep.first().map(&mut charts);
        let study = |section: &Section<'_>| {
            let table = self.tables.iter().find(|(name, _)| *name == section.name);
            let table = table.map(|(_, table)| tables::table(&table.whole()));
            json!({"title": section.title, "findings": prose(&section.findings), "charts": charts(section), "table": table})
        };
        let studies: Json = studies.iter().map(study).collect();
        let grids = sweep.as_ref().map(|results| tables::grids(results, &mut left_out));
        let (explorer, data) =
            sweep.as_ref().map(|it| explorer::explorer(it, &mut left_out)).unzip();
        let (downloads, sources) = (self.downloads(&mut left_out), self.sources(&mut left_out));
        let notes = sweep.iter().flat_map(|it| [it.design.conditions(), it.warnings()].concat());
        let notes: Vec<_> =
            notes.chain(self.response.cross_check()?).map(|it| it.to_string()).collect();
        let of_study = self.response.studies.first().and_then(|it| it.found.answer.design());
        let design = sweep.as_ref().map(|results| &results.design).or(of_study);
        // A page of one study is called after it.
        let is_lone = sweep.is_none() && self.response.studies.len() == 1;
        let title = if is_lone { &self.document.sections[0].title } else { title };
        let description = if description.is_empty() { &rule.description } else { description };
        let paragraphs =
            description.split("\n\n").filter(|text| text.trim_end_matches('.') != title);
        template::render(
            "report.html",
            json!({
                "title": title,
                "description": prose(&paragraphs.collect::<Vec<_>>()),
                "rule": captions::source_title(&rule.name),
                "method": sweep.as_deref().map(method::of_sweep),
                "is_lone": is_lone,
                "cells": sweep.as_ref().map(|results| counted(results.cells.indices().count(), "cell")),
                "charts": of_sweep,
                "explorer": explorer,
                "data": data.as_deref().map(template::for_script),
                "grids": grids,
                "sections": studies,
                "premises": design.map(premises),
                "notes": prose(&notes),
                "left_out": prose(&left_out),
                "downloads": downloads,
                "sources": sources,
                "command": self.command,
            }),
        )
    }

    /// As many tables as fit, the shortest first.
    fn downloads(&self, left_out: &mut Vec<String>) -> Json {
        let rows = |table: &LazyTable| table.rows_up_to(MOST_DOWNLOAD_BYTES / LEAST_ROW_BYTES);
        let mut tables: Vec<_> =
            self.tables.iter().map(|(name, it)| (name, it, rows(it))).collect();
        tables.sort_by_key(|(.., rows)| *rows);
        let (mut room, mut downloads) = (MOST_DOWNLOAD_BYTES, Vec::new());
        for (name, table, rows) in tables.into_iter().filter(|(.., rows)| *rows > 0) {
            let csv = (rows * LEAST_ROW_BYTES <= room).then(|| (self.csv)(table)).flatten();
            let Some(csv) = csv.filter(|csv| csv.len() <= room) else {
                left_out.push(format!(
                    "The table `{name}` is too large for this page. It is in the results folder."
                ));
                continue;
            };
            room -= csv.len();
            downloads.push(json!({
                "file": format!("{name}.csv"),
                "rows": counted(rows, "row"),
                "csv": template::for_script(&json!(String::from_utf8_lossy(&csv)).to_string()),
            }));
        }
        for (name, text) in self.response.studies.iter().filter_map(StudyResults::file) {
            let text = template::for_script(&json!(text).to_string());
            downloads.push(json!({"file": name, "rows": "with the new values", "csv": text}));
        }
        downloads.into()
    }

    fn sources(&self, left_out: &mut Vec<String>) -> Json {
        let mut shown = Vec::new();
        for source in self.response.sources.all() {
            let name = captions::source_title(&source.name);
            if source.text.len() <= MOST_SOURCE_BYTES {
                shown.push(json!({"name": name, "text": source.text}));
            } else {
                left_out.push(format!(
                    "The text of `{name}` is too long for this page. It is in `manifest.json`."
                ));
            }
        }
        shown.into()
    }
}

/// A chart, if its SVG fits into the bytes that the page has `room` for.
fn chart(figure: &Figure<'_>, room: &mut usize, left_out: &mut Vec<String>) -> Option<Json> {
    let Figure { chart, hint, .. } = figure;
    let title = &chart.title;
    let reason = match chart.svg_with_hints(MOST_HINTS, &|address| hint(chart, address)) {
        Ok(HintedSvg { svg, width, has_hints }) if svg.len() <= *room => {
            *room -= svg.len();
            return Some(
                json!({"title": title, "width": width, "has_hints": has_hints, "svg": svg}),
            );
        }
        Ok(_) => "is too large for this page. It is in the results folder".to_owned(),
        Err(error) => format!("is left out: {error}"),
    };
    left_out.push(format!("The chart “{title}” {reason}."));
    None
}

/// Each text as pieces, of which every second stood in backticks and is set as code.
fn prose(texts: &[impl AsRef<str>]) -> Json {
    let pieces = |text: &str| match text.matches('`').count() % 2 {
        0 => text.split('`').collect(),
        _ => json!([text]),
    };
    texts.iter().map(AsRef::as_ref).filter(|text| !text.is_empty()).map(pieces).collect()
}

/// The readings and assumptions that the results rest on, and the other parameters.
fn premises(design: &Design) -> Json {
    let groups = [
        (Role::Reading, "Readings", "Where the game's text can be read in more than one way."),
        (Role::Assumption, "Assumptions", "Numbers that the game's text does not give."),
        (Role::Param, "Parameters", "The settings behind these results."),
    ];
    let group = |(role, title, about)| {
        let rows: Vec<Json> = design.resting_on(role).iter().map(|(param, value)| json!({"name": param.name(), "value": value, "doc": prose(&[&param.doc])})).collect();
        (!rows.is_empty()).then(|| json!({"title": title, "about": about, "rows": rows, "is_open": role != Role::Param}))
    };
    groups.into_iter().filter_map(group).collect()
}
