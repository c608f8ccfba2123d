//! The skill that a call with another plugin's prefix means, in the caller's marketplace.

use std::path::PathBuf;
use std::sync::Arc;

use crate::workspace::{Item, Names};

/// The name and the names of each plugin in the caller's marketplace that `is_wanted` by its name.
fn offered(item: &Item<'_>, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, Arc<Names>)> {
    let Some(own) = item.location.plugin() else {
        return Vec::new();
    };
    let mut plugins = Vec::new();
    for root in item.workspace.offered_with(own).iter() {
        if let Some(plugin) = root
            .plugin
            .as_ref()
            .filter(|plugin| is_wanted(&plugin.name))
        {
            plugins.push((plugin.name.clone(), item.workspace.names_of(root)));
        }
    }
    plugins
}

/// Whether `written` has the prefix of a plugin in the marketplace, and that has no such name.
pub fn is_absent_from_its_plugin(item: &Item<'_>, written: &str) -> bool {
    let Some((prefix, name)) = written.split_once(':') else {
        return false;
    };
    let plugins = offered(item, |plugin| plugin == prefix);
    plugins
        .iter()
        .any(|(_, names)| !names.has_workflows() && !names.has(name))
}

/// Whether the caller is in a marketplace, and nothing in that goes by `name`.
pub fn is_absent_from_all(item: &Item<'_>, name: &str) -> bool {
    let plugins = offered(item, |_| true);
    !plugins.is_empty()
        && !plugins
            .iter()
            .any(|(plugin, names)| plugin == name || names.has(name))
}

/// The body of the skill that `written` means, and the name that reaches it. `/ops:ship` is also
/// how some write the skill `ops-ship`.
pub fn callee(item: &Item<'_>, written: &str) -> Option<(PathBuf, String)> {
    let (prefix, name) = written.split_once(':')?;
    let mut plugins = vec![(item.location.plugin()?.name.clone(), item.names())];
    plugins.extend(offered(item, |plugin| plugin.starts_with(prefix)));
    let skill_in = |(plugin, names): &(String, Arc<Names>), name: &str| {
        // A command of that name is run in the skill's place.
        let body = names
            .plugin_skill(name)
            .filter(|_| names.command(name).is_none())?;
        Some((body, format!("{plugin}:{name}")))
    };
    match plugins.iter().find(|(plugin, _)| plugin == prefix) {
        Some(named) => skill_in(named, name),
        None => plugins
            .iter()
            .find_map(|plugin| skill_in(plugin, &format!("{prefix}-{name}"))),
    }
}
