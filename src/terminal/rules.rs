//! Descriptions of rules.

use std::sync::Arc;

use super::TextTable;
use crate::base::words;
use crate::rule::{Kind, Role, Rule};

pub fn rule_list(rules: &[Arc<Rule>]) -> String {
    let mut table = TextTable::of_prose().left("rule").right("assumptions").left("about");
    for rule in rules {
        let assumptions = rule.params.iter().filter(|param| param.role == Role::Assumption).count();
        let about = rule.description().split_inclusive(". ").next().unwrap_or_default();
        table.add([
            rule.name().to_owned(),
            if assumptions > 0 { assumptions.to_string() } else { String::new() },
            about.to_owned(),
        ]);
    }
    table.to_string()
}

pub fn rule_details(rule: &Rule) -> String {
    let mut about = TextTable::of_prose().left(rule.name());
    about.add([rule.description().to_owned()]);
    let mut sections = vec![if rule.description().is_empty() {
        format!("{}\n", words::printable(rule.name()))
    } else {
        about.to_string()
    }];
    let roles = [
        (Role::Param, "Parameters"),
        (Role::Reading, "Readings, where the game's text is ambiguous"),
        (Role::Assumption, "Assumptions, where the game's text gives no number"),
    ];
    for (role, heading) in roles {
        let mut table =
            TextTable::of_prose().left("name").left("default").left("takes").left("about");
        for param in rule.params.iter().filter(|param| param.role == role) {
            table.add([
                param.name().to_owned(),
                param.spelt(&param.default),
                param.accepted().replace('`', ""),
                param.doc.clone(),
            ]);
        }
        sections.extend((!table.is_empty()).then(|| format!("{heading}\n{table}")));
    }
    let mut requirements = TextTable::of_prose().left("condition").left("why");
    rule.requirements.iter().for_each(|requirement| {
        requirements.add([requirement.condition.span.one_line(), requirement.reason.to_string()])
    });
    sections.extend((!requirements.is_empty()).then(|| format!("Requirements\n{requirements}")));

    let mut outputs = TextTable::of_prose().left("name").left("values").left("about");
    for output in &rule.outputs {
        let values = match &output.kind {
            Kind::Number => "a number".into(),
            Kind::Truth => "true or false".into(),
            Kind::Label(labels) => labels.join(", "),
        };
        let behind = rule
            .params_behind([output].into_iter(), [].into_iter())
            .into_iter()
            .map(|param| &rule.params[param]);
        let assumed: Vec<&str> = behind
            .filter(|param| param.role == Role::Assumption)
            .map(|param| param.name())
            .collect();
        let when = output
            .when
            .as_ref()
            .map(|when| format!(" Only when {}.", when.span.one_line()))
            .unwrap_or_default();
        let rests = if assumed.is_empty() {
            String::new()
        } else {
            format!(" Rests on the assumed {}.", assumed.join(", "))
        };
        outputs.add([
            output.name.text().to_owned(),
            values,
            format!("{}{when}{rests}", output.doc).trim().to_owned(),
        ]);
    }
    sections.push(format!("Outputs\n{outputs}"));
    sections.join("\n")
}
