//! `report.html`.

use serde_json::{Value as Json, json};

use super::charts::Charts;
use super::{explorer, hints, tables, template};
use crate::base::words::counted;
use crate::base::{Result, Source};
use crate::figure::{Filled, Section, captions};
use crate::rule::Role;
use crate::sweep::{Results, Sweep};
use crate::table::{FileFormat, Table};

/// Of CSV, over all tables.
const MOST_DOWNLOAD_BYTES: usize = 6 << 20;
/// No row of any table is shorter, so a longer table need not be written to find that it is too large.
const LEAST_ROW_BYTES: usize = 24;
/// Of each rule, table or analysis.
const MOST_SOURCE_BYTES: usize = 200_000;

pub struct Report<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub results: &'a Results,
    pub charts: &'a [Filled<'a>],
    pub sections: &'a [Section],
    /// By the names of their files.
    pub tables: &'a [(&'a str, &'a Table)],
    /// The rule first.
    pub sources: &'a [&'a Source],
    pub command: &'a str,
}

impl Report<'_> {
    pub fn html(&self) -> Result<String> {
        let (results, sweep) = (self.results, &self.results.sweep);
        let mut drawn = Charts::default();
        let charts: Json = self
            .charts
            .iter()
            .filter_map(|filled| {
                drawn.add(&filled.chart, &|address| {
                    Some(hints::of_fact(sweep, &filled.fact(address)?))
                })
            })
            .collect();
        let sections: Json = self.sections.iter().map(|section| {
            let charts: Json = section.charts.iter().filter_map(|chart| drawn.add(chart, &|address| hints::of_plot(&chart.plot, address))).collect();
            json!({"title": section.title, "findings": prose(&section.findings), "charts": charts, "table": tables::table(&section.table)})
        }).collect();
        let mut left_out = drawn.left_out;
        let grids = tables::grids(results, &mut left_out);
        let (explorer, data) = explorer::explorer(results, &mut left_out);
        let downloads = self.downloads(&mut left_out);
        let sources = self.sources(&mut left_out);
        let notes =
            [sweep.conditions(), results.warnings(), results.cross_check()?.into_iter().collect()]
                .concat();
        let description =
            if self.description.is_empty() { sweep.rule().description() } else { self.description };
        template::render(
            "report.html",
            json!({
                "title": self.title,
                "description": prose(&description.split("\n\n").filter(|text| text.trim_end_matches('.') != self.title).collect::<Vec<_>>()),
                "rule": captions::source_title(sweep.rule().name()),
                "method": results.method_line(),
                "cells": counted(results.cells().count(), "cell"),
                "charts": charts,
                "explorer": explorer,
                "data": template::for_script(&data),
                "grids": grids,
                "sections": sections,
                "premises": premises(sweep),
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
        let mut tables: Vec<_> = self.tables.iter().filter(|(_, table)| table.rows() > 0).collect();
        tables.sort_by_key(|(_, table)| table.rows());
        let (mut room, mut downloads) = (MOST_DOWNLOAD_BYTES, Vec::new());
        for (name, table) in tables {
            let csv = (table.rows() * LEAST_ROW_BYTES <= room)
                .then(|| table.to_bytes(FileFormat::Csv).ok())
                .flatten();
            let Some(csv) = csv.filter(|csv| csv.len() <= room) else {
                left_out.push(format!(
                    "The table `{name}` is too large for this page. It is in the results folder."
                ));
                continue;
            };
            room -= csv.len();
            downloads.push(json!({
                "file": format!("{name}.csv"),
                "rows": counted(table.rows(), "row"),
                "csv": template::for_script(&json!(String::from_utf8_lossy(&csv)).to_string()),
            }));
        }
        downloads.into()
    }

    fn sources(&self, left_out: &mut Vec<String>) -> Json {
        let (short, long): (Vec<&Source>, Vec<_>) =
            self.sources.iter().partition(|source| source.text.len() <= MOST_SOURCE_BYTES);
        left_out.extend(long.iter().map(|source| {
            format!(
                "The text of `{}` is too long for this page. It is in `manifest.json`.",
                captions::source_title(&source.name)
            )
        }));
        short
            .iter()
            .map(
                |source| json!({"name": captions::source_title(&source.name), "text": source.text}),
            )
            .collect()
    }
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
fn premises(sweep: &Sweep) -> Json {
    let groups = [
        (Role::Reading, "Readings", "Where the game's text can be read in more than one way."),
        (Role::Assumption, "Assumptions", "Numbers that the game's text does not give."),
        (Role::Param, "Parameters", "The settings behind these results."),
    ];
    let group = |(role, title, about)| {
        let rows: Vec<Json> = sweep.resting_on(role).iter().map(|(param, value)| json!({"name": param.name(), "value": value, "doc": prose(&[&param.doc])})).collect();
        (!rows.is_empty()).then(|| json!({"title": title, "about": about, "rows": rows, "is_open": role != Role::Param}))
    };
    groups.into_iter().filter_map(group).collect()
}
