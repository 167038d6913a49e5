//! The Sobol indices of a sensitivity study.

use super::columns::{table_of, texts};
use super::plots::{chart_of, one_panel};
use crate::chart::{self, Axis, AxisValues, Plot};
use crate::figure::Section;
use crate::study::SobolIndex;
use crate::table::Column;
use crate::terminal::TextTable;

fn per_cent(share: f64) -> String {
    match share {
        0.0 => "0".into(),
        ..0.0005 => "under 0.1%".into(),
        _ => format!("{:.1}%", 100.0 * share),
    }
}

pub fn text(indices: &[SobolIndex]) -> String {
    let mut text =
        TextTable::default().left("share of variance").right("first order").right("total");
    for index in indices {
        text.add([index.parameter.clone(), per_cent(index.first_order), per_cent(index.total)]);
    }
    text.to_string()
}

pub fn section(indices: &[SobolIndex], name: String, title: &str, basis: &[String]) -> Section {
    let first_order = || indices.iter().map(|index| index.first_order);
    let total = || indices.iter().map(|index| index.total);
    let series = |name: &str, shares: Vec<f64>| {
        let point = |estimate| Some(chart::Point { estimate, interval: None, exact: None });
        chart::Series { name: name.into(), values: shares.into_iter().map(point).collect() }
    };
    let names = indices.iter().map(|index| index.parameter.clone());
    let plot = Plot::Lines(chart::Lines {
        x: Axis { name: String::new(), values: AxisValues::Categories(names.clone().collect()) },
        measure: chart::Measure { name: "Share of the variance".into(), unit: chart::Unit::Chance },
        legend_title: String::new(),
        panels: one_panel(vec![
            series("Alone (first order)", first_order().collect()),
            series("Alone or with others (total)", total().collect()),
        ]),
    });
    let findings = indices.iter().take(1).map(|first| {
        let (alone, total) = (per_cent(first.first_order), per_cent(first.total));
        let name = &first.parameter;
        format!("Over the sweep, `{name}` alone gives {alone} of the variance, and has a part in {total}.")
    });
    Section {
        name,
        title: format!("{title}: shares of the variance"),
        findings: findings.collect(),
        table: table_of(vec![
            ("parameter", texts(names)),
            ("first_order", Column::floats(first_order().map(Some))),
            ("total", Column::floats(total().map(Some))),
        ]),
        charts: vec![chart_of(title, "Sobol indices over the swept values".into(), basis, plot)],
    }
}
