//! The Sobol indices of a sensitivity study.

use oddsmith_chart::{self as chart, Axis, AxisValues, Panel, Plot, Quantity};
use oddsmith_model::studies::{SobolIndex, sobol_name};
use oddsmith_model::{Estimate, Grid, Unit};

use super::context::Context;
use crate::captions;
use crate::document::{Block, Listing, Section};
use crate::voice::Voice;

fn per_cent(share: f64) -> String {
    match share {
        0.0 => "0".into(),
        ..0.0005 => "under 0.1%".into(),
        _ => format!("{:.1}%", 100.0 * share),
    }
}

pub fn section(
    indices: &[SobolIndex],
    mut context: Context,
    grid: &Grid,
    voice: Voice,
) -> Section<'static> {
    let mut table =
        Listing::default().of_names("share of variance").right("first order").right("total");
    for index in indices {
        table.add([index.parameter.clone(), per_cent(index.first_order), per_cent(index.total)]);
    }
    let series = |name: &str, share: fn(&SobolIndex) -> f64| {
        let points =
            indices.iter().map(|index| Some(Estimate::simulated(Some(share(index)), None)));
        chart::Series { name: name.into(), values: points.collect() }
    };
    let names = indices.iter().map(|index| captions::title_of(&grid.rule, &index.parameter));
    let plot = Plot::Lines(chart::Lines {
        x: Axis { name: String::new(), values: AxisValues::Categories(names.collect()) },
        measure: Quantity { name: "Share of the variance".into(), unit: Unit::Chance },
        legend_title: String::new(),
        panels: Panel::lone(vec![
            series("Alone (first order)", |index| index.first_order),
            series("Alone or with others (total)", |index| index.total),
        ]),
    });
    let findings = indices.iter().take(1).map(|first| {
        let (alone, total) = (per_cent(first.first_order), per_cent(first.total));
        let name = voice.name(grid, &first.parameter);
        format!(
            "Over the sweep, {name} alone gives {alone} of the variance, and has a part in {total}."
        )
    });
    context.name = sobol_name(&context.name);
    let chart = context.chart("Sobol indices over the swept values".into(), plot, None);
    let title = format!("{}: shares of the variance", context.title);
    let blocks = vec![Block::Gap, Block::Table(table), chart];
    Section {
        name: context.name,
        title,
        findings: findings.collect(),
        blocks,
        ..Section::default()
    }
}
