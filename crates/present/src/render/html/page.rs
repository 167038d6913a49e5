//! `report.html`.

use oddsmith_model::studies::StudyResults;
use oddsmith_model::words::counted;
use oddsmith_model::{Design, LazyTable, Parameter, Response, Result, Role};
use serde_json::{Value as Json, json};

use super::figures::Gallery;
use super::{explorer, tables, template};
use crate::document::{Block, Document, Section};
use crate::{answer, captions, method};

pub const REPORT_FILE: &str = "report.html";
/// The CSV of all its tables together.
const MOST_DOWNLOAD_BYTES: usize = 6 << 20;
/// No row of any table is shorter, so a longer table need not be written to find that it is too large.
const LEAST_ROW_BYTES: usize = 24;
/// The text of one rule, table or analysis.
const MOST_SOURCE_BYTES: usize = 200_000;

/// So many findings of a study that is run alone stand under the title.
const LEADING_FINDINGS: usize = 2;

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
    /// Whether its folder lies in one with an index.
    pub has_index: bool,
}

impl Report<'_> {
    pub fn html(&self) -> Result<String> {
        let Response { title, description, rule, sweep, charts, .. } = self.response;
        let (of_sweep, studies) = self.document.sections.split_at(usize::from(sweep.is_some()));
        // A page of one study is called after it.
        let lone = studies.first().filter(|_| sweep.is_none() && self.response.studies.len() == 1);
        let title = lone.map_or(title, |study| &study.title);
        let leading =
            lone.map_or(&[][..], |it| &it.findings[..it.findings.len().min(LEADING_FINDINGS)]);
        let mut gallery = Gallery::new();
        let of_sweep: Json = of_sweep
            .iter()
            .flat_map(Section::figures)
            .filter_map(|it| gallery.add(it, title))
            .collect();
        let section = |(at, section)| {
            study(section, if at == 0 { leading.len() } else { 0 }, self.tables, &mut gallery)
        };
        let studies: Json = studies.iter().enumerate().map(section).collect();
        let mut left_out = gallery.left_out;
        let grids = sweep.as_ref().map(|results| tables::grids(results, charts, &mut left_out));
        let (explorer, data) =
            sweep.as_ref().map(|it| explorer::explorer(it, &mut left_out)).unzip();
        let (downloads, sources) = (self.downloads(&mut left_out), self.sources(&mut left_out));
        let notes = sweep.iter().flat_map(|it| [it.design.conditions(), it.warnings()].concat());
        let notes: Vec<_> =
            notes.chain(self.response.cross_check()?).map(|it| it.to_string()).collect();
        let of_study = self.response.studies.first().and_then(|it| it.found.answer.design());
        let design = sweep.as_ref().map(|results| &results.design).or(of_study);
        let about = rule.description.split("\n\n").take(1).chain(description.split("\n\n"));
        let paragraphs = about.filter(|text| text.trim_end_matches('.') != title);
        let answer = answer(self.response).unwrap_or_else(|| leading.join(" "));
        template::render(
            "report.html",
            json!({
                "title": title,
                "answer": prose(&answer.split("\n\n").collect::<Vec<_>>()),
                "guesses": design.and_then(guesses),
                "description": prose(&paragraphs.collect::<Vec<_>>()),
                "rule": captions::source_title(&rule.name),
                "method": sweep.as_deref().map(method::of_sweep),
                "is_lone": lone.is_some(),
                "has_index": self.has_index,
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

/// Without so many findings as have been `told` under the title.
pub(super) fn study(
    section: &Section<'_>,
    told: usize,
    all: &[(String, LazyTable)],
    gallery: &mut Gallery,
) -> Json {
    let listings = section.blocks.iter().filter_map(|block| {
        if let Block::Table(table) = block { Some(tables::listing(table)) } else { None }
    });
    let mut listings: Vec<Json> = listings.collect();
    let own = all.iter().find(|(name, _)| *name == section.name && listings.is_empty());
    listings.extend(own.map(|(_, table)| tables::listing(&tables::rounded(&table.whole()))));
    json!({
        "title": section.title,
        "findings": prose(&section.findings[told..]),
        "charts": section.figures().filter_map(|it| gallery.add(it, &section.title)).collect::<Json>(),
        "tables": listings,
        "notes": prose(&section.notes[0]),
        "basis": prose(&section.notes[1]),
    })
}

/// Each text as pieces, of which every second stood in backticks and is set as code.
pub(super) fn prose(texts: &[impl AsRef<str>]) -> Json {
    let pieces = |text: &str| match text.matches('`').count() % 2 {
        0 => text.split('`').collect(),
        _ => json!([text]),
    };
    texts.iter().map(AsRef::as_ref).filter(|text| !text.is_empty()).map(pieces).collect()
}

/// As in `2 assumed numbers and 1 reading of an unclear text`, so that no guess passes for a fact.
pub(super) fn guesses(design: &Design) -> Option<String> {
    let kinds =
        [(Role::Assumption, "assumption", ""), (Role::Reading, "reading", " of unclear rules")];
    let counts = kinds.map(|(role, noun, of)| (design.resting_on(role).len(), noun, of));
    let counts =
        counts.iter().filter(|it| it.0 > 0).map(|(count, noun, of)| counted(*count, noun) + of);
    counts.reduce(|first, second| format!("{first} and {second}"))
}

/// The readings and assumptions that the results rest on, and the other parameters.
fn premises(design: &Design) -> Json {
    let groups = [
        (Role::Reading, "Readings", "Where the game's text can be read in more than one way."),
        (Role::Assumption, "Assumptions", "Numbers that the game's text does not give."),
        (Role::Param, "Parameters", "The settings behind these results."),
    ];
    let group = |(role, title, about)| {
        let row = |(param, value): (&Parameter, Option<String>)| json!({"name": param.name, "value": value, "doc": prose(&[&param.doc])});
        let rows: Vec<Json> = design.resting_on(role).into_iter().map(row).collect();
        (!rows.is_empty()).then(|| json!({"title": title, "about": about, "rows": rows, "is_open": role != Role::Param}))
    };
    groups.into_iter().filter_map(group).collect()
}
