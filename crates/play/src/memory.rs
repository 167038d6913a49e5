//! The tables of the latest games that took long to solve. A study, and each look that the
//! workbench takes, may ask for the same cell again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use oddsmith_language::rule::Rule;
use oddsmith_model::Value;

use crate::policy::Tables;

const MOST_GAMES: usize = 16;
/// A game with fewer states is solved again in some milliseconds.
const WORTH_KEEPING: usize = 10_000;

static KEPT: Mutex<VecDeque<(Question, Arc<Tables>)>> = Mutex::new(VecDeque::new());

/// All that a policy follows from: the texts, and each parameter's value.
#[derive(PartialEq)]
pub struct Question {
    texts: Vec<String>,
    settings: Vec<(String, Value)>,
}

impl Question {
    pub fn of(rule: &Rule, cell: &[Value]) -> Self {
        let texts = rule.sources().into_iter().flat_map(|it| [it.name.clone(), it.text.clone()]);
        let names = rule.params.iter().map(|param| param.name.clone());
        Self { texts: texts.collect(), settings: names.zip(cell.iter().cloned()).collect() }
    }

    pub fn recall(&self) -> Option<Arc<Tables>> {
        let kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        kept.iter().find(|(question, _)| question == self).map(|(_, tables)| tables.clone())
    }

    pub fn keep(self, tables: &Arc<Tables>, states: usize) {
        if states >= WORTH_KEEPING {
            let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
            kept.push_front((self, tables.clone()));
            kept.truncate(MOST_GAMES);
        }
    }
}
