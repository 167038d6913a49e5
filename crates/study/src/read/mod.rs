//! Requests from text. TOML and JSON become the same tree, which serde then reads.

mod deserializer;
mod json;
mod toml;
pub mod typography;

use std::sync::Arc;

use oddsmith_model::outline::{Content, Node, RequestText};
use oddsmith_model::{Request, Result, Source, Span};
use serde::Deserialize;

use deserializer::Reader;

/// The keys of a request that an analysis does not have.
const ONLY_IN_JSON: [&str; 6] = ["files", "roll", "beside", "dialect", "only", "name"];

/// Reads an analysis. Curly quotes and the like are straightened.
pub fn analysis(source: &Arc<Source>) -> Result<Request> {
    let straightened = Source::new(&*source.name, typography::straightened(&source.text));
    request(toml::parse(&Span::whole(&straightened))?, source, &ONLY_IN_JSON)
}

pub fn json(source: &Arc<Source>) -> Result<Request> {
    request(json::parse(&Span::whole(source))?, source, &[])
}

pub(crate) fn is_analysis_key(name: &str) -> bool {
    let keys = serde_json::to_value(Request::default()).unwrap_or_default();
    keys.get(name).is_some() && !ONLY_IN_JSON.contains(&name)
}

fn request(mut root: Node, source: &Arc<Source>, withheld: &[&str]) -> Result<Request> {
    join_dotted_names(&mut root);
    let mut request =
        Request::deserialize(Reader { node: &root, withheld }).map_err(|error| error.0)?;
    request.text = Some(RequestText { source: source.clone(), root }.into());
    Ok(request)
}

/// TOML reads `units.Knight.Cost = 20` as tables in one another. Among parameters it is one name.
fn join_dotted_names(node: &mut Node) {
    fn joined(mut entry: Node) -> Vec<Node> {
        match entry.content {
            Content::Table(ref mut inner) if !inner.is_empty() => {
                let within =
                    |inner: Node| Node { key: format!("{}.{}", entry.key, inner.key), ..inner };
                inner.drain(..).flat_map(joined).map(within).collect()
            }
            _ => vec![entry],
        }
    }
    match &mut node.content {
        Content::Table(entries) if matches!(&*node.key, "sweep" | "at") => {
            *entries = entries.drain(..).flat_map(joined).collect();
        }
        Content::Table(inner) | Content::List(inner) => {
            inner.iter_mut().for_each(join_dotted_names)
        }
        _ => {}
    }
}
