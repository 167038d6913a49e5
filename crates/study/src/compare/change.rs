//! A change to one parameter: `bonus=2`, `bonus+=1` or `bonus-=1`.

use oddsmith_language::rule::Rule;
use oddsmith_model::{Error, Number, Result, Value};

use crate::sweep::{Sweep, split_setting, split_values};

#[derive(Debug, Clone)]
pub struct Change {
    pub param: usize,
    edit: Edit,
}

#[derive(Debug, Clone)]
enum Edit {
    Set(Value),
    Add(Number),
}

impl Change {
    pub fn parse(sweep: &mut Sweep, text: &str) -> Result<Self> {
        let (target, value) = split_setting(text)
            .map_err(|error| error.help("write `name=3`, `name+=1` or `name-=1`"))?;
        let (name, value) =
            (target.strip_suffix(['+', '-']).unwrap_or(target).trim(), value.trim());
        let index = sweep.param(name)?;
        let param = &sweep.rule.params[index];
        let is_number = param.is_number();
        let edit = match (target.chars().last(), value.strip_prefix('+')) {
            (Some(sign @ ('+' | '-')), _) => {
                let amount =
                    Number::parse_fraction(value).filter(|_| is_number).ok_or_else(|| {
                        Error::input(format!("`{name}` cannot be changed by `{value}`")).help(
                            format!(
                                "`+=` and `-=` add a number to a number, and `{name}` takes {}",
                                param.accepted()
                            ),
                        )
                    })?;
                Edit::Add(if sign == '-' { amount.negated() } else { amount })
            }
            (_, Some(amount)) if is_number => {
                return Err(Error::input(format!("`{text}` is ambiguous")).help(format!(
                    "write `{name}+={amount}` to add {amount}, or `{name}={amount}` to set it"
                )));
            }
            _ if split_values(value).len() > 1 || (is_number && value.contains("..")) => {
                return Err(Error::input(format!("`{text}` changes `{name}` to several values"))
                    .help(format!(
                        "give one, or sweep `{name}={value}` and change it by `{name}+=1`"
                    )));
            }
            _ => Edit::Set(param.parse(value)?),
        };
        Ok(Self { param: index, edit })
    }

    /// The new value, unless it lies outside the parameter's domain.
    pub fn applied(&self, rule: &Rule, old: &Value) -> Option<Value> {
        let new = match &self.edit {
            Edit::Set(value) => value.clone(),
            Edit::Add(amount) => Value::Number(old.as_number()?.plus(*amount)?),
        };
        (matches!(self.edit, Edit::Set(_)) || rule.params[self.param].domain.contains(&new))
            .then_some(new)
    }
}
