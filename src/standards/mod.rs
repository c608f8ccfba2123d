//! Authoring standards, and the registry of every profile.
//!
//! Each house standard has a file with its table of rules and its judgments.

mod aitk;
pub mod checklist;
mod discovery;
mod headings;
mod house;
pub mod rules;
pub mod sections;
pub mod skill_type;
mod xml;

use std::sync::LazyLock;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::check::{Profile, Registry};

/// The loader profiles, and then the standards.
pub static REGISTRY: LazyLock<Registry> =
    LazyLock::new(|| Registry::new(crate::rules::profiles::all().chain(profiles()).collect()));

/// A house standard that `skills review` can report on.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Standard {
    Headings,
    Checklist,
    Discovery,
    Xml,
}

impl Standard {
    pub const ALL: [Self; 4] = [Self::Headings, Self::Checklist, Self::Discovery, Self::Xml];

    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Headings => &headings::PROFILE,
            Self::Checklist => &checklist::PROFILE,
            Self::Discovery => &discovery::PROFILE,
            Self::Xml => &xml::PROFILE,
        }
    }
}

/// Reads the value of `--profile`.
pub fn profile_parser() -> impl TypedValueParser<Value = &'static Profile> {
    PossibleValuesParser::new(REGISTRY.profile_names())
        .try_map(|name| REGISTRY.profile(&name).ok_or("there is no such profile"))
}

/// The profile of each standard, in the order in which they are listed.
pub fn profiles() -> [&'static Profile; 5] {
    [
        &aitk::PROFILE,
        &headings::PROFILE,
        &checklist::PROFILE,
        &discovery::PROFILE,
        &xml::PROFILE,
    ]
}
