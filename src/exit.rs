//! How every verb ends: an answer with an [`Exit`], or a [`Refusal`].

use std::process::ExitCode;

/// The three exit codes that every verb shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Answered = 0,
    Refused = 1,
    GateFailed = 2,
}

impl Exit {
    /// The code of a verb that is a gate.
    pub fn gate(failed: bool) -> Self {
        if failed {
            Self::GateFailed
        } else {
            Self::Answered
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// A question that could not be answered. A broken skill is a finding, never this.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// Why, as a clause in lower case.
    pub reason: String,
    /// What to do about it, in whole sentences.
    pub remedy: String,
}

impl Refusal {
    pub fn new(reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            remedy: remedy.into(),
        }
    }
}

/// The result of anything that may have to refuse.
pub type Answer<T> = Result<T, Refusal>;
