//! TOML values that know their place, so that every complaint can mark it.

use clap::ValueEnum;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::{Error, Result, Span};

#[derive(Clone)]
pub struct Node<'a> {
    pub key: &'a str,
    pub key_span: Span,
    pub span: Span,
    value: &'a DeValue<'a>,
}

/// The entries of a table whose keys are all known.
pub struct Fields<'a> {
    entries: Vec<Node<'a>>,
    span: Span,
}

pub fn parse(file: &Span) -> Result<Spanned<DeValue<'_>>> {
    let table = DeTable::parse(file.text()).map_err(|error| {
        let place =
            error.span().filter(|range| file.text().get(range.clone()).is_some()).unwrap_or(0..0);
        Error::at(&file.at(place), format!("this is not valid TOML: {}", error.message()))
            .help("text, ranges and percentages take quotes, as in \"0..4\"; a measure with labels takes 'single' ones")
    })?;
    Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

impl<'a> Node<'a> {
    pub fn root(file: &Span, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key: "", key_span: file.at(0..0), span: file.at(0..0), value: value.get_ref() }
    }

    fn expected(&self, what: &str) -> Error {
        Error::at(&self.span, format!("`{}` takes {what}", self.key))
    }

    /// Blames this value for a failure. One with a place of its own gets a note of where it came from.
    pub fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| {
            if error.has_place() {
                error.note(format!("from `{}` at {:?}", self.key, self.span))
            } else {
                error.or_at(&self.span)
            }
        })
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    /// The value as it would be typed on the command line.
    pub fn spelling(&self) -> Result<String> {
        Ok(match self.value {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(number) if number.radix() == 10 => number.as_str().to_owned(),
            DeValue::Float(number) => number
                .as_str()
                .parse::<f64>()
                .ok()
                .filter(|_| number.as_str().contains(['e', 'E']))
                .map_or(number.as_str().to_owned(), |number| number.to_string()),
            DeValue::Boolean(truth) => truth.to_string(),
            DeValue::Array(_) => format!(
                "[{}]",
                self.list().iter().map(Self::spelling).collect::<Result<Vec<_>>>()?.join(",")
            ),
            _ => {
                return Err(
                    self.expected("a number, true or false, text in quotes, or a list of those")
                );
            }
        })
    }

    /// Its items, or itself if it is no list.
    pub fn list(&self) -> Vec<Self> {
        let item = |item: &'a Spanned<DeValue<'a>>| Self {
            span: self.span.at(item.span()),
            value: item.get_ref(),
            ..self.clone()
        };
        self.value
            .as_array()
            .map_or_else(|| vec![self.clone()], |items| items.iter().map(item).collect())
    }

    pub fn is_list(&self) -> bool {
        self.value.is_array()
    }

    pub fn choice<T: ValueEnum>(&self) -> Result<T> {
        let text = self.text()?;
        let names = T::value_variants()
            .iter()
            .filter_map(T::to_possible_value)
            .map(|value| value.get_name().to_owned());
        T::from_str(text, false).map_err(|_| {
            Error::at(&self.span, format!("`{}` cannot be `{text}`", self.key)).suggest(text, names)
        })
    }

    /// A table's entries, in the order written.
    pub fn entries(&self) -> Result<Vec<Self>> {
        let table = self
            .value
            .as_table()
            .ok_or_else(|| self.expected("a table of `name = value` entries"))?;
        let entries = table.iter().map(|(key, value)| Self {
            key: key.get_ref(),
            key_span: self.span.at(key.span()),
            span: self.span.at(value.span()),
            value: value.get_ref(),
        });
        Ok(entries.collect())
    }

    pub fn fields(&self, known: &[&str]) -> Result<Fields<'a>> {
        let entries = self.entries()?;
        match entries.iter().find(|entry| !known.contains(&entry.key)) {
            Some(entry) => {
                Err(Error::at(&entry.key_span, format!("`{}` is no key here", entry.key))
                    .suggest(entry.key, known))
            }
            None => Ok(Fields { entries, span: self.span.clone() }),
        }
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn required(&self, key: &str, example: &str) -> Result<&Node<'a>> {
        self.get(key).ok_or_else(|| {
            Error::at(&self.span, format!("the key `{key}` is missing"))
                .help(format!("add a line such as `{key} = {example}`"))
        })
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key).map(|node| node.text().map(str::to_owned)).transpose()
    }

    /// The items under a key, of which there may be none, one or a list.
    pub fn list(&self, key: &str) -> Vec<Node<'a>> {
        self.get(key).map(Node::list).unwrap_or_default()
    }

    /// The entries of the table under a key, if there is one.
    pub fn entries(&self, key: &str) -> Result<Vec<Node<'a>>> {
        self.get(key).map_or(Ok(Vec::new()), Node::entries)
    }
}
