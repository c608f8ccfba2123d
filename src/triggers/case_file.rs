//! Reading a file of trigger cases, in the shapes that authors write.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::cases::Case;
use crate::exit::{Answer, Refusal};
use crate::format;
use crate::fs::{Disk, Files, paths};
use crate::syntax::text;

const SHOULD_TRIGGER: &str = "should_trigger";
const EXPECT: &str = "expect";
const QUERY_KEYS: [&str; 3] = ["query", "prompt", "question"];
/// Under this key a runner stores the cases again, with what became of them.
const RESULTS: &str = "results";
/// What a refusal says that a file should look like.
pub const SHAPE: &str =
    r#"Cases are JSON: [{"query": "sort these logs", "should_trigger": true}]."#;

/// One case, as it is written.
pub struct Written {
    pub query: String,
    pub label: Label,
}

/// What a case expects.
pub enum Label {
    /// Whether the skill that the file is about triggers.
    Triggers(bool),
    /// This skill is picked.
    Picks(String),
    PicksNone,
}

/// The cases in `file`, as they apply to the skill `name`. There is at least one.
pub fn read(file: &Path, name: &str, plugin: Option<&str>) -> Answer<Vec<Case>> {
    let written = value(&Disk, file)
        .and_then(|value| cases(&value))
        .map_err(|cause| Refusal::new(format!("{} {cause}", paths::show(file)), SHAPE))?;
    let mut cases = Vec::new();
    for Written { query, label } in written {
        let should_trigger = match label {
            Label::Triggers(should_trigger) => should_trigger,
            Label::Picks(picked) => is_name_of(&picked, name, plugin),
            Label::PicksNone => false,
        };
        cases.push(Case {
            query,
            should_trigger,
        });
    }
    Ok(cases)
}

/// A skill that is in no known plugin answers to its name after any prefix.
pub fn is_name_of(written: &str, name: &str, plugin: Option<&str>) -> bool {
    match written.split_once(':') {
        Some((prefix, rest)) if rest == name => plugin.is_none_or(|plugin| plugin == prefix),
        _ => written == name,
    }
}

/// Here and below, an `Err` goes on from the file's name.
pub fn value(files: &dyn Files, file: &Path) -> Result<Value, String> {
    json(&source(files, file)?)
}

pub fn source(files: &dyn Files, file: &Path) -> Result<String, String> {
    files
        .read(file)
        .and_then(text::from_bytes_exactly)
        .map_err(|error| format!("cannot be read: {}", format::cause(&error)))
}

pub fn json(source: &str) -> Result<Value, String> {
    serde_json::from_str(source).map_err(|error| format!("is not valid JSON: {error}"))
}

/// The name of the skill that the file says it is about.
pub fn declared_skill(file: &Value) -> Option<&str> {
    file["skill_name"].as_str().or(file["skill"].as_str())
}

/// Whether any case is about triggering. Other evals use `expect` for the answer that they want.
pub fn is_about_triggers(file: &Value, is_skill: impl Fn(&str) -> bool) -> bool {
    items(file).into_iter().any(|item| {
        item.get(SHOULD_TRIGGER).is_some()
            || (query(item).is_some() && item[EXPECT].as_str().is_some_and(&is_skill))
    })
}

/// The same for a file that does not parse.
pub fn seems_about_triggers(source: &str) -> bool {
    let has_key = |key: &str| source.contains(&format!("\"{key}\""));
    source.contains(SHOULD_TRIGGER) || (has_key(EXPECT) && QUERY_KEYS.into_iter().any(has_key))
}

/// Whether the file is what is left when its last case is deleted.
pub fn is_emptied(file: &Value) -> bool {
    let is_empty_list = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
    let holds_objects = |value: &Value| value.is_object() || value[0].is_object();
    match file.as_object() {
        Some(object) => object.values().any(is_empty_list) && !object.values().any(holds_objects),
        None => is_empty_list(file),
    }
}

/// Every text in the file, in whatever shape, but for those in a runner's results.
pub fn texts(file: &Value) -> HashSet<&str> {
    let mut texts = HashSet::new();
    let mut pending = vec![file];
    while let Some(value) = pending.pop() {
        match value {
            Value::String(text) => _ = texts.insert(text.as_str()),
            Value::Array(items) => pending.extend(items),
            Value::Object(object) => {
                let own = object.iter().filter(|(key, _)| *key != RESULTS);
                pending.extend(own.map(|(_, value)| value));
            }
            _ => {}
        }
    }
    texts
}

/// There is at least one, and none has an empty query.
pub fn cases(file: &Value) -> Result<Vec<Written>, String> {
    let mut cases = Vec::new();
    for (index, item) in items(file).into_iter().enumerate() {
        cases.push(case(item).map_err(|fault| format!("has {fault} in case {}", index + 1))?);
    }
    if cases.is_empty() {
        return Err("holds no case".into());
    }
    Ok(cases)
}

/// The items of a list, or of those lists in an object that hold cases.
fn items(file: &Value) -> Vec<&Value> {
    let Some(object) = file.as_object() else {
        return file.as_array().into_iter().flatten().collect();
    };
    let mut items = Vec::new();
    for (key, value) in object {
        if let Some(list) = value.as_array()
            && key != RESULTS
            && list.iter().any(has_label)
        {
            items.extend(list);
        }
    }
    items
}

fn has_label(item: &Value) -> bool {
    item.get(SHOULD_TRIGGER).or(item.get(EXPECT)).is_some()
}

fn query(item: &Value) -> Option<&str> {
    QUERY_KEYS.iter().find_map(|key| item[key].as_str())
}

fn case(item: &Value) -> Result<Written, &'static str> {
    let query = query(item).ok_or("no `query`, `prompt` or `question`")?;
    if query.trim().is_empty() {
        return Err("an empty query");
    }
    let label = match (item.get(SHOULD_TRIGGER), item.get(EXPECT)) {
        (Some(Value::Bool(should_trigger)), _) => Label::Triggers(*should_trigger),
        (Some(_), _) => return Err("a `should_trigger` that is neither true nor false"),
        (None, Some(Value::Null)) => Label::PicksNone,
        (None, Some(Value::String(name))) if name == "none" => Label::PicksNone,
        (None, Some(Value::String(name))) => Label::Picks(name.clone()),
        (None, Some(_)) => return Err("an `expect` that is neither a skill's name nor null"),
        (None, None) => return Err("no `should_trigger` or `expect`"),
    };
    Ok(Written {
        query: query.to_owned(),
        label,
    })
}
