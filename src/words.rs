//! The word lists of `words.txt`, as constants.

include!(concat!(env!("OUT_DIR"), "/words.rs"));
