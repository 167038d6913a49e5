//! Reads and edits an analysis's text, and keeps its comments and layout.

use oddsmith_study::read::typography::straightened;
use serde::Deserialize;
use serde_json::{Value as Json, json};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

#[derive(Deserialize)]
#[serde(tag = "edit", rename_all = "camelCase")]
pub enum Edit {
    /// A key at the top, or in a table such as `sweep`.
    Set {
        table: Option<String>,
        key: String,
        value: Json,
    },
    Remove {
        key: String,
    },
    /// One entry of several, such as a `[[tune]]`.
    RemoveEntry {
        key: String,
        index: usize,
    },
    /// One more entry, such as a `[[chart]]`.
    Add {
        key: String,
        value: serde_json::Map<String, Json>,
    },
}

/// Nothing, if it cannot be read. Running it says why.
pub fn keys(text: &str) -> Json {
    json!(straightened(text).parse::<toml::Table>().unwrap_or_default())
}

/// One that cannot be read stays as it is.
pub fn edited(text: &str, edits: &[Edit]) -> String {
    let Ok(mut document) = straightened(text).parse::<DocumentMut>() else {
        return text.to_owned();
    };
    let mut orphans = String::new();
    for edit in edits {
        match edit {
            Edit::Set { table: None, key, value } => set(document.as_table_mut(), key, value),
            Edit::Set { table: Some(table), key, value } => {
                let table = document.entry(table).or_insert_with(toml_edit::table);
                table.as_table_like_mut().into_iter().for_each(|table| set(table, key, value));
            }
            Edit::Remove { key } => {
                let removed = document.remove_entry(key);
                orphans.extend(removed.iter().flat_map(|(key, item)| comments(key, item)));
            }
            Edit::RemoveEntry { key, index } => {
                let entries = document.get_mut(key).and_then(Item::as_array_of_tables_mut);
                if let Some(entries) = entries.filter(|entries| *index < entries.len()) {
                    let removed = ArrayOfTables::from_iter([entries.remove(*index)]);
                    orphans.extend(comments(&key.into(), &removed.into()));
                }
            }
            Edit::Add { key, value } => {
                let entry: Table = value.iter().map(|(key, value)| (key, of_json(value))).collect();
                match document.entry(key).or_insert(ArrayOfTables::new().into()) {
                    Item::ArrayOfTables(entries) => entries.push(entry),
                    Item::Value(Value::Array(entries)) => entries.push(entry.into_inline_table()),
                    _ => {}
                }
            }
        }
    }
    if orphans.is_empty() { document.to_string() } else { format!("{document}\n{orphans}") }
}

/// Those of something that is removed, as lines. They are the user's words, so they are kept at the end.
fn comments(key: &toml_edit::Key, item: &Item) -> Vec<String> {
    let mut decors = vec![key.leaf_decor()];
    decors.extend(item.as_value().map(Value::decor));
    for table in item.as_array_of_tables().into_iter().flatten() {
        decors.push(table.decor());
        for (path, value) in table.get_values() {
            decors
                .extend(path.last().map(|key| key.leaf_decor()).into_iter().chain([value.decor()]));
        }
    }
    let texts = decors.into_iter().flat_map(|decor| [decor.prefix(), decor.suffix()]);
    let lines = texts.filter_map(|text| text?.as_str()).flat_map(str::lines).map(str::trim);
    lines.filter(|line| line.starts_with('#')).map(|line| format!("{line}\n")).collect()
}

fn set(table: &mut dyn TableLike, key: &str, value: &Json) {
    let mut new = of_json(value);
    // `units.Knight.Cost` may stand as one quoted key, or as tables in one another.
    if let Some((first, rest)) = key.split_once('.')
        && let Some(inner) = table.get_mut(first).and_then(Item::as_table_like_mut)
    {
        return set(inner, rest, value);
    }
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => _ = table.insert(key, new.into()),
    }
}

fn of_json(value: &Json) -> Value {
    match value {
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) if let Some(whole) = number.as_i64() => whole.into(),
        Json::Array(items) => items.iter().map(of_json).collect::<Array>().into(),
        Json::Object(entries) => {
            entries.iter().map(|(key, it)| (key, of_json(it))).collect::<InlineTable>().into()
        }
        Json::String(text) => text.into(),
        other => other.to_string().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_keep_every_comment() {
        let text = "# Mine.\nrule = 'r'\n\n[sweep]\n# Few.\na = '0..2' # For now.\nunits.Ogre.Cost = 3\n\n# Pretty.\n[[chart]]\nkind = 'bars' # Why not.\n";
        let edits = json!([
            {"edit": "set", "table": "sweep", "key": "a", "value": "1"},
            {"edit": "set", "table": "sweep", "key": "units.Ogre.Cost", "value": "4"},
            {"edit": "set", "table": "measures", "key": "a b", "value": "chance(x == \"y\")"},
            {"edit": "set", "key": "seed", "value": 7},
            {"edit": "remove", "key": "chart"},
            {"edit": "add", "key": "chart", "value": {"kind": "lines"}},
        ]);
        let new = edited(text, &serde_json::from_value::<Vec<Edit>>(edits).unwrap());
        assert!(
            ["# Mine.", "# Few.", "# For now.", "# Pretty.", "# Why not."]
                .iter()
                .all(|it| new.contains(it)),
            "{new}"
        );
        let expected = json!({
            "rule": "r", "seed": 7, "sweep": {"a": "1", "units": {"Ogre": {"Cost": "4"}}},
            "measures": {"a b": "chance(x == \"y\")"}, "chart": [{"kind": "lines"}],
        });
        assert_eq!(keys(&new), expected);
    }
}
