//! Numbers the states: each is a step, and a code for the value of each slot that it needs.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use oddsmith_model::Value;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A small whole number stands for itself. Any other value is kept once, and numbered.
pub type Code = u32;

pub const UNSET: Code = 0;
/// The codes of the two truths follow it.
const FALSE: Code = 1;
const FIRST_WHOLE: Code = 1 << 31;
const MOST_WHOLE: i64 = 1 << 30;
pub const ZERO: Code = FIRST_WHOLE + MOST_WHOLE as Code;
/// No value has this code.
pub const UNCODED: Code = FIRST_WHOLE - 1;

pub fn truth_code(truth: bool) -> Code {
    FALSE + Code::from(truth)
}

pub fn whole_code(whole: i64) -> Option<Code> {
    (whole.abs() < MOST_WHOLE).then(|| FIRST_WHOLE + (whole + MOST_WHOLE) as Code)
}

pub fn small_code(value: &Value) -> Option<Code> {
    match value {
        Value::Truth(truth) => Some(truth_code(*truth)),
        Value::Number(number) => whole_code(number.to_whole()?),
        _ => None,
    }
}

/// The number that a code stands for by itself. A truth is 0 or 1.
pub fn small(code: Code) -> Option<i64> {
    match code {
        FIRST_WHOLE.. => Some(i64::from(code - FIRST_WHOLE) - MOST_WHOLE),
        _ => Some(i64::from(code.wrapping_sub(FALSE))).filter(|truth| *truth <= 1),
    }
}

pub struct States {
    /// State after state: the step, and then the codes.
    words: Vec<u32>,
    starts: Vec<u32>,
    /// Each state's number, with enough of its hash to spare most looks at its words.
    known: HashTable<(u32, u32)>,
    /// Each with how many items and fields it holds. The first stands for no value.
    values: Vec<(Value, u32)>,
    codes: FxHashMap<Value, Code>,
    /// The items and fields of all the values.
    pub held: usize,
}

impl States {
    pub fn new() -> Self {
        let values = [false, false, true].map(|truth| (Value::Truth(truth), 0)).into();
        let (known, codes) = Default::default();
        Self { words: Vec::new(), starts: vec![0], known, values, codes, held: 0 }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn words(&self) -> usize {
        self.words.len()
    }

    fn key(&self, state: u32) -> &[u32] {
        &self.words[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
    }

    pub fn step(&self, state: u32) -> usize {
        self.words[self.starts[state as usize] as usize] as usize
    }

    pub fn codes(&self, state: u32) -> &[Code] {
        &self.key(state)[1..]
    }

    /// A state that is never looked for.
    pub fn add(&mut self, key: &[u32]) -> u32 {
        self.words.extend_from_slice(key);
        self.starts.push(self.words.len() as u32);
        self.count() as u32 - 1
    }

    pub fn number(&mut self, key: &[u32]) -> u32 {
        let hash = FxBuildHasher.hash_one(key) as u32;
        let spread =
            |hash: u32| u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        let is_it = |(state, own): &(u32, u32)| *own == hash && self.key(*state).iter().eq(key);
        if let Some((state, _)) = self.known.find(spread(hash), is_it) {
            return *state;
        }
        let state = self.add(key);
        self.known.insert_unique(spread(hash), (state, hash), |(_, hash)| spread(*hash));
        state
    }

    pub fn code(&mut self, value: Option<&Value>, is_unordered: bool) -> Code {
        let Some(value) = value else { return UNSET };
        if let Some(code) = small_code(value) {
            return code;
        }
        let value = if is_unordered { sorted(value) } else { value.clone() };
        *self.codes.entry(value).or_insert_with_key(|value| {
            let size = size(value);
            self.held += size + 8;
            self.values.push((value.clone(), size as u32));
            self.values.len() as Code - 1
        })
    }

    pub fn value(&self, code: Code) -> Option<Value> {
        match code {
            UNSET => None,
            FIRST_WHOLE.. => small(code).map(Value::whole),
            _ => Some(self.values[code as usize].0.clone()),
        }
    }

    /// The items and fields in a state's values.
    pub fn size(&self, state: u32) -> u64 {
        let values = self.codes(state).iter().filter_map(|code| self.values.get(*code as usize));
        values.map(|(_, size)| u64::from(*size)).sum()
    }
}

/// Lists within a list's items keep their order, as the analysis of order takes them to.
fn sorted(value: &Value) -> Value {
    match value {
        Value::List(items) if !items.is_sorted_by(|a, b| a >= b) => {
            let mut items = items.to_vec();
            items.sort_by(|a, b| b.cmp(a));
            Value::List(items.into())
        }
        Value::Record(fields) => Value::Record(
            fields.iter().map(|(name, field)| (name.clone(), sorted(field))).collect(),
        ),
        _ => value.clone(),
    }
}

fn size(value: &Value) -> usize {
    let parts = value.items().iter().chain(value.fields().iter().map(|(_, field)| field));
    parts.map(|part| 1 + size(part)).sum()
}
