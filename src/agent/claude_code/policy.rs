//! The managed settings that allow or block whole marketplaces.

use super::settings::Settings;
use crate::agent::settings_file::last_value;
use crate::agent::setup::Blocked;
use crate::syntax::yaml::Node;

/// What the lists call the plugins that lie in a skills folder.
pub const SKILLS_FOLDER: &str = "skills-dir";

/// What keeps the plugins of a marketplace from loading. `None` is the source of a skills folder.
pub fn ban(settings: &Settings<'_>, source: Option<&Node>) -> Option<Blocked> {
    let fix = "Ask your administrator to allow it.";
    if let Some((file, blocked)) = last_value(settings.managed(), &["blockedMarketplaces"])
        && let Some(rule) = blocked.list().iter().find(|rule| names(rule, source))
    {
        let reason = "a managed setting blocks its plugin's marketplace";
        return Some(Blocked::Disabled(file.setting(rule, reason, fix)));
    }
    let (file, allowed) = last_value(settings.managed(), &["strictKnownMarketplaces"])?;
    if allowed.list().iter().any(|rule| names(rule, source)) {
        return None;
    }
    if source.is_some_and(|source| allowed.list().iter().any(|rule| may_cover(rule, source))) {
        let reason = "a managed setting may allow its plugin's marketplace, in a form that is not \
                      modelled";
        return Some(Blocked::Uncertain(file.setting(allowed, reason, fix)));
    }
    let reason = "a managed setting does not allow its plugin's marketplace";
    Some(Blocked::Disabled(file.setting(allowed, reason, fix)))
}

fn text<'a>(source: &'a Node, key: &str) -> Option<&'a str> {
    source.get(key)?.string()
}

fn names(rule: &Node, source: Option<&Node>) -> bool {
    let Some(source) = source else {
        return text(rule, "source") == Some(SKILLS_FOLDER);
    };
    let keys = ["source", "repo", "url", "path", "ref", "package"];
    keys.iter().all(|key| text(rule, key) == text(source, key))
}

/// A pattern, or the same repository in another spelling or at another ref.
fn may_cover(rule: &Node, source: &Node) -> bool {
    let repository = |node| {
        let address = text(node, "repo").or(text(node, "url"))?;
        let name = address.trim_end_matches('/').rsplit('/').next()?;
        Some(name.trim_end_matches(".git").to_lowercase())
    };
    text(rule, "source").is_some_and(|kind| kind.ends_with("Pattern"))
        || repository(rule).is_some_and(|name| name == "*" || Some(name) == repository(source))
}
