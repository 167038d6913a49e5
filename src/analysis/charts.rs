//! The `[[chart]]` entries of an analysis.

use super::node::Node;
use crate::base::{Error, Result};
use crate::figure::{ChartKind, Figure, Subject};
use crate::stats::View;
use crate::sweep::Sweep;

const KEYS: [&str; 11] =
    ["kind", "title", "name", "measure", "output", "x", "y", "series", "panels", "at", "view"];

pub fn figure(node: &Node<'_>, sweep: &Sweep, view: View) -> Result<Figure> {
    let fields = node.fields(&KEYS)?;
    let dimension = |node: &Node<'_>| node.blame(sweep.grid.dimension(node.text()?));
    let axis = |key| fields.get(key).map(dimension).transpose();
    let measures = fields
        .list("measure")
        .into_iter()
        .map(|name| name.blame(sweep.measure_position(name.text()?)).map(Subject::Measure));
    let outputs = fields
        .list("output")
        .into_iter()
        .map(|name| name.blame(sweep.output_position(name.text()?)).map(Subject::Output));
    let mut figure = Figure {
        kind: fields.required("kind", "\"heatmap\"")?.choice()?,
        subjects: measures.chain(outputs).collect::<Result<_>>()?,
        x: axis("x")?,
        y: axis("y")?,
        series: axis("series")?,
        panels: fields.list("panels").iter().map(dimension).collect::<Result<_>>()?,
        held: fields
            .entries("at")?
            .iter()
            .map(|setting| position(setting, sweep))
            .collect::<Result<_>>()?,
        view: fields.get("view").map_or(Ok(view), Node::choice)?,
        title: fields.text("title")?,
        name: fields.text("name")?,
    };
    if figure.subjects.is_empty() {
        return Err(Error::at(&node.span, "this chart does not say what it shows")
            .help("add `measure = \"name\"` or `output = \"name\"`"));
    }
    // Bars have one axis, by whichever name it is given.
    if figure.kind == ChartKind::Bars && figure.y.is_none() {
        figure.y = figure.x.take();
    }
    node.blame(figure.check(sweep))?;
    Ok(figure)
}

/// The dimension that `name = value` names, and where the value stands in it.
pub fn position(setting: &Node<'_>, sweep: &Sweep) -> Result<(usize, usize)> {
    let dimension =
        sweep.grid.dimension(setting.key).map_err(|error| error.or_at(&setting.key_span))?;
    let position = sweep.grid.dimensions[dimension].position(sweep.rule(), &setting.spelling()?);
    Ok((dimension, setting.blame(position)?))
}
