//! How a skill is started, and the agents and skills that it starts.

mod agents;
mod hook_scripts;
mod invocation;
mod marketplace;
mod removed;
mod skills;

pub use self::agents::AGENT_NOT_USED;
pub use self::invocation::{BUILT_IN_HIDDEN, INVOCATION_BLOCKED, PATHS_NEVER_MATCH};
pub use self::removed::renamed_to;
pub use self::skills::CALL_BROKEN;
