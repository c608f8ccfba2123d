//! The commands that a plugin's hooks tell the user or the model to run.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::agent::claude_code::hook_table::Table;
use crate::agent::claude_code::plugin_parts;
use crate::fs::paths;
use crate::rules::prelude::*;
use crate::rules::scripts;

/// Each `/plugin:name` that the plugin does not have, in the scripts of the item's hooks.
pub fn broken_calls(cx: &Context<'_>) -> Vec<Hit> {
    let Some(plugin) = cx.item.location.plugin() else {
        return Vec::new();
    };
    let names = cx.item.names();
    let mut found = Vec::new();
    for script in script_files(cx, &plugin.root) {
        let code = cx.item.workspace.text(&script);
        let mut seen = HashSet::new();
        for span in references::commands_named(&code, &plugin.name) {
            let written = &code[span.clone()];
            if seen.insert(written) && !names.has(written) && !names.has_workflows() {
                let message =
                    format!("the hook names `/{written}`, which the plugin does not have");
                let hit = Hit::on(&script, message, "Name a command or a skill that exists.");
                found.push(Hit { span, ..hit });
            }
        }
    }
    found
}

fn script_files(cx: &Context<'_>, root: &Path) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    for table in &cx.item.hooks().tables {
        for (action, _) in Table::read(table)
            .hooks
            .iter()
            .filter_map(|hook| hook.action())
        {
            let named = plugin_parts::named_in(&action).into_iter();
            let named = named.filter(|path| scripts::may_be_script(path));
            found.extend(named.map(|path| paths::join(root, Path::new(path))));
        }
    }
    found.retain(|script| script.starts_with(root));
    found
}
