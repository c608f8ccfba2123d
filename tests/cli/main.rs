//! Every test here runs the real binary on real files.

mod audit;
#[cfg(unix)]
mod checkouts;
#[cfg(unix)]
mod denied;
mod diff;
mod diff_gate;
mod diff_powers;
mod diff_ranges;
mod drift;
#[cfg(unix)]
mod drift_filters;
#[cfg(unix)]
mod drift_links;
mod drift_options;
mod drift_refs;
mod evals;
mod fix;
#[cfg(unix)]
mod fix_history;
mod fix_lookalikes;
#[cfg(unix)]
mod fix_rules;
#[cfg(unix)]
mod gates;
mod gitignore;
mod hook;
mod hook_chained;
mod hook_firing;
mod hook_loads;
#[cfg(unix)]
mod hook_route;
mod hook_settings;
mod house_rules;
mod limits;
mod lint;
mod lint_adoption;
mod lint_agents;
mod lint_calls;
mod lint_ci;
mod lint_false_alarms;
mod lint_file_names;
mod lint_hidden;
mod lint_history;
mod lint_invocation;
mod lint_machine_paths;
mod lint_notes;
mod lint_other_plugins;
mod lint_pages;
mod lint_plugin_parts;
mod lint_plugins;
mod lint_scope;
mod lint_scripts;
mod lint_severity;
mod lint_steps;
mod lint_subagents;
mod lint_upload;
mod lint_versions;
mod list;
mod matching;
mod powers;
#[cfg(unix)]
mod quoting;
#[cfg(unix)]
mod recorded;
mod recorded_manifests;
mod review;
mod rule_examples;
mod rules;
mod status;
mod support;
mod usage;
