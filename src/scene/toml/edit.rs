//! Changes to a scene's values. `--set` and the inspector both make them, and saving writes them into the file.

use super::reader::find_key;
use miette::{Result, miette};
use std::str::FromStr;
use toml_edit::{Item, Key, Table, Value};

#[derive(Clone, Debug)]
pub struct Edit {
    /// Keys from the top of the file down. A number picks from a list, counting from 0.
    pub path: Vec<String>,
    pub value: Value,
}

impl FromStr for Edit {
    type Err = String;

    /// `KEY=VALUE`. A shell eats quotes and brackets are a chore, so both may be left out.
    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = "write it as KEY=VALUE, such as material.wood._AoTu=2";
        let (key, value) = text.split_once('=').ok_or(wrong)?;
        let path = Key::parse(key).map_err(|_| wrong)?.iter().map(|key| key.get().into()).collect();
        let value = value.trim();
        let parsed = value.parse().ok().or_else(|| format!("[{value}]").parse().ok().filter(|_| value.contains(',')));
        Ok(Self { path, value: parsed.unwrap_or_else(|| value.into()) })
    }
}

/// With the digits of the `f32`: 0.3, not 0.30000001192.
pub fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().unwrap_or_default().into()
}

pub fn list(values: &[f32]) -> Value {
    values.iter().copied().map(number).collect()
}

impl Edit {
    /// Whether making this edit leaves nothing of `earlier`.
    pub fn replaces(&self, earlier: &Self) -> bool {
        let is_same_step = |(step, other): (&String, &String)| step.eq_ignore_ascii_case(other);
        self.path.len() <= earlier.path.len() && self.path.iter().zip(&earlier.path).all(is_same_step)
    }

    pub fn apply(&self, root: &mut Item) -> Result<()> {
        let cannot = |why: &str| miette!("cannot set `{}`: {why}", self.path.join("."));
        let mut item = root;
        for step in &self.path {
            if item.is_none() {
                let mut table = Table::new();
                table.set_implicit(true);
                *item = Item::Table(table);
            }
            item = match (item.as_table_like(), step.parse::<usize>()) {
                (Some(table), _) => {
                    let spelling = find_key(table, step).map_or(step.as_str(), |(key, _)| key).to_owned();
                    &mut item[&spelling]
                }
                (None, Ok(index)) => {
                    item.get_mut(index).ok_or_else(|| cannot(&format!("there is no entry {index}")))?
                }
                (None, Err(_)) => {
                    return Err(cannot(&format!(
                        "what comes before `{step}` is not a table; for a list, give a number from 0"
                    )));
                }
            };
        }
        *item = Item::Value(self.value.clone());
        Ok(())
    }
}
