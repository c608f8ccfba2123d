//! How much a finding matters, in the four grades that a reviewer chooses from.

use serde::Serialize;

use crate::check::Severity;

/// The `headings` standard prints these. The others print only the [`Severity`].
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rating {
    Low,
    Medium,
    High,
    Critical,
}

impl Rating {
    /// A reviewer may use the words of any standard, or those of `lint`.
    pub fn parse(word: &str) -> Option<Self> {
        match word.trim().to_lowercase().replace('-', " ").as_str() {
            "critical" | "error" => Some(Self::Critical),
            "high" => Some(Self::High),
            "medium" | "warning" | "important" | "recommendation" => Some(Self::Medium),
            "low" | "note" | "nice to have" | "quick fix" => Some(Self::Low),
            _ => None,
        }
    }

    pub fn of(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Critical,
            Severity::Warning => Self::Medium,
            Severity::Note => Self::Low,
        }
    }

    pub fn severity(self) -> Severity {
        match self {
            Self::Critical | Self::High => Severity::Error,
            Self::Medium => Severity::Warning,
            Self::Low => Severity::Note,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Critical => "Critical",
            Self::High => "High",
            Self::Medium => "Medium",
            Self::Low => "Low",
        }
    }
}
