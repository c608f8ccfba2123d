//! How every verb ends: an answer with an [`Exit`], or a [`Refusal`].

use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Answered = 0,
    Refused = 1,
    GateFailed = 2,
}

impl Exit {
    pub fn gate(failed: bool) -> Self {
        if failed { Self::GateFailed } else { Self::Answered }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// A question that could not be answered. A broken skill is a finding, never this.
#[derive(Debug)]
pub struct Refusal {
    pub reason: String,
    pub remedy: String,
}

impl Refusal {
    pub fn new(reason: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { reason: reason.into(), remedy: remedy.into() }
    }
}

pub type Answer<T> = Result<T, Refusal>;
