//! The words around a chart, taken from the rule's own descriptions.

use std::collections::HashSet;
use std::path::Path;

use oddsmith_chart::{Axis, AxisValues, Quantity};
use oddsmith_model::{
    Design, Dimension, Grid, Interface, Kind, MeasureInfo, Parameter, Subject, Unit, Value, View,
    words,
};

use crate::voice::capitalised;

/// A first sentence of more letters than this is cut at a colon.
const LONG_SENTENCE: usize = 60;
const BETWEEN_SETTINGS: &str = " · ";

/// A description's first sentence.
fn opening(doc: &str) -> &str {
    let sentence = words::first_sentence(doc);
    let is_long = sentence.chars().count() > LONG_SENTENCE;
    sentence.split_once(": ").filter(|_| is_long).map_or(sentence, |(start, _)| start)
}

/// `Rome's light horse`. The name is added where another's description starts alike.
fn described<'a>(name: &str, doc: &str, all_docs: impl Iterator<Item = &'a str>) -> String {
    // Finding a sentence's end is slow, and most descriptions differ long before it.
    fn first_word(doc: &str) -> impl Iterator<Item = char> {
        doc.trim_start().chars().filter(|it| *it != '`').take_while(|it| it.is_alphanumeric())
    }
    let all_docs = all_docs.filter(|other| first_word(other).eq(first_word(doc)));
    match &*without_backticks(opening(doc)) {
        "" => name.to_owned(),
        sentence
            if all_docs.filter(|doc| without_backticks(opening(doc)) == sentence).count() > 1 =>
        {
            format!("{sentence} ({name})")
        }
        sentence => sentence.to_owned(),
    }
}

fn param_title(rule: &Interface, param: &Parameter) -> String {
    match param.name.split('.').collect::<Vec<_>>()[..] {
        [_, row, column] => format!("{column} of {row}"),
        _ => described(&param.name, &param.doc, rule.params.iter().map(|param| param.doc.as_str())),
    }
}

pub fn dimension_title(grid: &Grid, dimension: &Dimension) -> String {
    param_title(&grid.rule, &grid.rule.params[dimension.param])
}

pub fn output_title(design: &Design, position: usize) -> String {
    let (output, all) = (design.output(position), &design.grid.rule.outputs);
    described(output.name.as_str(), &output.doc, all.iter().map(|output| output.doc.as_str()))
}

/// Of a parameter or an output. Any other name stays as it is.
pub fn title_of(rule: &Interface, name: &str) -> String {
    let docs = rule.outputs.iter().map(|output| output.doc.as_str());
    let of_output =
        || Some(described(name, &rule.outputs.iter().find(|it| it.name == name)?.doc, docs));
    let param = rule.params.iter().find(|param| param.name == name);
    param.map(|param| param_title(rule, param)).or_else(of_output).unwrap_or(name.to_owned())
}

/// A value for readers of a rulebook, who say yes and no, and put spaces between words.
pub fn spoken(value: &Value) -> String {
    let is_joined = |text: &str| {
        text.split('_').all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric))
    };
    match value {
        Value::Truth(truth) => if *truth { "yes" } else { "no" }.to_owned(),
        Value::Label(label) if is_joined(label) => label.replace('_', " "),
        _ => value.to_string(),
    }
}

/// Each value as it is spoken, unless two would then be the same.
pub fn all_spoken(values: &[Value]) -> Vec<String> {
    let all: Vec<String> = values.iter().map(spoken).collect();
    let are_distinct = all.iter().collect::<HashSet<_>>().len() == all.len();
    if are_distinct { all } else { values.iter().map(Value::to_string).collect() }
}

/// One of a parameter's values, in per cent if the rule writes it so.
pub fn said(param: &Parameter, value: &Value) -> String {
    match (value, &param.kind, spoken(value)) {
        (Value::Number(_), ..) => param.spelt(value),
        (_, Kind::Label(labels), said) if labels.iter().any(|label| **label == said) => {
            value.to_string()
        }
        (.., said) => said,
    }
}

/// All of a dimension's values.
pub fn labels(grid: &Grid, dimension: &Dimension) -> Vec<String> {
    dimension.values.iter().map(|value| said(&grid.rule.params[dimension.param], value)).collect()
}

pub fn relation(view: View) -> char {
    match view {
        View::AtLeast => '≥',
        View::AtMost => '≤',
        _ => '=',
    }
}

pub fn axis_of(name: String, values: &[Value], unit: Unit) -> Axis {
    let number = |value: &Value| {
        if let Value::Number(number) = value { Some(number.to_f64()) } else { None }
    };
    let values = match values.iter().map(number).collect() {
        Some(numbers) => AxisValues::Numbers(numbers, unit),
        None => AxisValues::Categories(all_spoken(values)),
    };
    Axis { name, values }
}

/// `Rome wins` for `rome_wins`. A measure without a name keeps its formula.
pub fn measure_title(measure: &MeasureInfo) -> String {
    if measure.name == measure.formula {
        return measure.name.clone();
    }
    capitalised(&measure.name.replace('_', " "))
}

pub fn quantity(design: &Design, subject: Subject) -> Quantity {
    let unit = subject.unit(design);
    let word = if unit == Unit::Chance { "Chance" } else { "Mean" };
    let name = subject.name(design);
    let name = match subject {
        Subject::Measure(position) => measure_title(&design.measures[position]),
        Subject::Output(position) if design.output(position).doc.is_empty() => {
            format!("{word} of {name}")
        }
        Subject::Output(position) => {
            format!("{} ({})", output_title(design, position), word.to_lowercase())
        }
    };
    Quantity { name, unit }
}

/// A built-in rule's name, or a file's without the folders, which are nobody else's business.
pub fn source_title(name: &str) -> String {
    let path = Path::new(name);
    path.extension()
        .and(path.file_name())
        .map_or(name.into(), |file| file.to_string_lossy())
        .into_owned()
}

/// For a medium that cannot set code apart.
pub fn without_backticks(text: &str) -> String {
    text.replace('`', "")
}

/// The small print under a chart.
pub fn footer(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    lines.into_iter().map(|line| without_backticks(&line) + ".").collect()
}

/// `Troops' morale: 2`, or without a description `morale = 2`.
pub fn setting(grid: &Grid, param: usize, value: &Value) -> String {
    let declared = &grid.rule.params[param];
    match said(declared, value) {
        case if grid.case_param() == Some(param) => case,
        value => labelled(&grid.rule, declared, &value),
    }
}

pub fn labelled(rule: &Interface, param: &Parameter, value: &str) -> String {
    match param_title(rule, param) {
        title if title == param.name => format!("{title} = {value}"),
        title if title.ends_with('?') => format!("{title} {}", capitalised(value)),
        title => format!("{title}: {value}"),
    }
}

/// For dimensions, each with a position in it. A default that is not swept goes unsaid.
pub fn settings(grid: &Grid, places: impl Iterator<Item = (usize, usize)>) -> Vec<String> {
    let told = places.filter_map(|(dimension, position)| {
        let Dimension { param, values, .. } = &grid.dimensions[dimension];
        let is_telling = values.len() > 1 || values[0] != grid.rule.params[*param].default;
        is_telling.then(|| setting(grid, *param, &values[position]))
    });
    told.collect()
}

pub fn joined(settings: impl IntoIterator<Item = String>) -> String {
    settings.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(BETWEEN_SETTINGS)
}

/// These settings, and the parameters that follow others.
pub fn held(grid: &Grid, places: impl Iterator<Item = (usize, usize)>) -> String {
    let (rule, params) = (&*grid.rule, &grid.rule.params);
    let tie = |&(follower, other): &(usize, usize)| match param_title(rule, &params[other]) {
        name if name == params[other].name => labelled(rule, &params[follower], &name),
        title => labelled(rule, &params[follower], &format!("the same as “{title}”")),
    };
    joined(settings(grid, places).into_iter().chain(grid.ties.iter().map(tie)))
}

/// What tells a cell from the grid's others.
pub fn of_cell(grid: &Grid, cell: usize) -> Vec<String> {
    let places = grid.coordinates(cell).into_iter().enumerate();
    settings(grid, places.filter(|(dimension, _)| grid.dimensions[*dimension].values.len() > 1))
}
