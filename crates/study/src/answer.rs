//! Reads a request's `answer`: text with figures in braces, as in `{repaid at months=132}`.

use oddsmith_model::{AnswerPart, Design, Error, Kind, Result, Subject, words};

use crate::sweep::Sweep;

const EXAMPLE: &str = "{wins at bonus=2}";

pub fn parts(mut text: &str, sweep: &Sweep) -> Result<Vec<AnswerPart>> {
    let (design, mut parts) = (sweep.design(), Vec::new());
    let plain = |text: &str| AnswerPart::Text(text.to_owned());
    text = text.trim();
    while let Some(at) = text.find(['{', '}']) {
        let (before, rest) = text.split_at(at);
        parts.push(plain(before));
        let closed = rest
            .strip_prefix('{')
            .and_then(|rest| rest.split_once('}'))
            .filter(|it| !it.0.contains('{'));
        if rest.starts_with("{{") || rest.starts_with("}}") {
            parts.push(plain(&rest[..1]));
            text = &rest[2..];
        } else if let Some((inside, after)) = closed {
            let figure = figure(&words::one_line(inside), sweep, &design);
            parts.push(figure.map_err(|error| error.note(format!("in `{{{inside}}}`")))?);
            text = after;
        } else {
            return Err(Error::input(format!(
                "the brace in `{}` has no partner",
                words::shortened(rest)
            ))
            .help(format!("write a figure as in `{EXAMPLE}`, and a brace of your own twice")));
        }
    }
    parts.extend((!text.is_empty()).then(|| plain(text)));
    Ok(parts)
}

fn figure(inside: &str, sweep: &Sweep, design: &Design) -> Result<AnswerPart> {
    // A measure's own name may hold the word.
    let splits = inside.match_indices(" at ").map(|(at, _)| (&inside[..at], &inside[at + 4..]));
    let mut readings = splits.chain([(inside, "")]);
    let known = readings.clone().filter(|(name, _)| subject(name, design).is_ok()).last();
    let (name, settings) = known.or(readings.next()).unwrap_or_default();
    Ok(AnswerPart::Figure { subject: subject(name, design)?, cell: cell(settings, sweep)? })
}

/// A measure, or else a recorded output for its mean or its chance.
fn subject(name: &str, design: &Design) -> Result<Subject> {
    if name.contains('=') && !name.contains('(') && design.measure_position(name).is_err() {
        return Err(Error::input(format!("no measure is called `{name}`"))
            .help(format!("put `at` between the measure and its cell, as in `{EXAMPLE}`")));
    }
    design.measure_position(name).map(Subject::Measure).or_else(|error| {
        let names =
            design.measures.iter().map(|it| &*it.name).chain(design.recorded().map(|it| &*it.name));
        let position = design.output_position(name).map_err(|_| error.suggest(name, names))?;
        match design.output(position).kind {
            Kind::Number | Kind::Truth => Ok(Subject::Output(position)),
            _ => Err(Error::input(format!("`{name}` is no number, so it has no one figure"))
                .help("define a measure with `chance(...)`, and name that")),
        }
    })
}

/// A swept parameter that is not named has its default.
fn cell(settings: &str, sweep: &Sweep) -> Result<usize> {
    let grid = &sweep.grid;
    let mut named = vec![None; grid.dimensions.len()];
    for (name, value) in pairs(settings)? {
        let dimension = grid.dimension(name)?;
        if named[dimension].replace(sweep.position(dimension, &value.into())?).is_some() {
            return Err(Error::input(format!("`{name}` is given twice")).help("keep one value"));
        }
    }
    let position = |(dimension, named): (&oddsmith_model::Dimension, Option<usize>)| {
        let (name, values) = (&dimension.name, &dimension.values);
        let default =
            values.iter().position(|value| *value == grid.rule.params[dimension.param].default);
        let default = default.filter(|_| grid.case_param() != Some(dimension.param));
        named.or(default).or((values.len() == 1).then_some(0)).ok_or_else(|| {
            Error::input(format!("`{name}` has several values, and none is its default"))
                .help(format!("say which you mean, as in `at {name}={}`", values[0]))
        })
    };
    let coordinates: Vec<usize> =
        grid.dimensions.iter().zip(named).map(position).collect::<Result<_>>()?;
    let cell = grid.index(&coordinates);
    match sweep.objection(&grid.values(cell)?)? {
        Some(reason) => {
            Err(Error::input(format!("there is no figure {}: {reason}", grid.cell_phrase(cell)))
                .help("name a cell that the rule allows"))
        }
        None => Ok(cell),
    }
}

/// Parted by spaces or commas. A value runs up to the next name, so a label needs no quotes.
fn pairs(mut settings: &str) -> Result<Vec<(&str, &str)>> {
    let mut pairs = Vec::new();
    while !settings.is_empty() {
        let (name, rest) = settings.split_once('=').ok_or_else(|| {
            Error::input(format!("`{settings}` sets no value"))
                .help(format!("write a cell as in `{EXAMPLE}`"))
        })?;
        let (value, rest) = first_value(rest.trim_start());
        pairs.push((name.trim(), value));
        settings = rest.trim_start_matches([' ', ',']).trim_start_matches("and ");
    }
    Ok(pairs)
}

/// With the text after it.
fn first_value(text: &str) -> (&str, &str) {
    let quoted = |quote| text.strip_prefix(quote)?.split_once(quote);
    quoted('"').or_else(|| quoted('\'')).unwrap_or_else(|| {
        let next_name =
            text.split_once('=').and_then(|(start, _)| start.trim_end().rfind([' ', ',']));
        let (value, rest) = text.split_at(next_name.unwrap_or(text.len()));
        (value.trim_end_matches(" and").trim_end_matches([' ', ',']), rest)
    })
}
