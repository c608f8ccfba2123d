//! Which files are programs.

use std::path::Path;

#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "sh", "bash", "zsh", "fish", "py", "js", "mjs", "cjs", "ts", "mts", "cts", "rb", "pl", "php",
    "lua", "r", "ps1", "psm1", "bat", "cmd", "vbs", "applescript", "scpt", "exe", "jar", "wasm",
];
/// How a compiled program starts: ELF, Mach-O alone or bundled, Windows, and WebAssembly.
const COMPILED: &[&[u8]] = &[
    b"\x7FELF",
    b"\xCF\xFA\xED\xFE",
    b"\xCA\xFE\xBA\xBE",
    b"MZ\x90",
    b"\0asm",
];

/// Whether the name of `file` or its first `bytes` show a program. An execute bit does not, since
/// some file systems give one to every file.
pub fn is_program(file: &Path, bytes: &[u8]) -> bool {
    // Rust's inner attributes start as an interpreter line does.
    let has_interpreter_line = bytes.starts_with(b"#!") && !bytes.starts_with(b"#![");
    has_extension(file) || has_interpreter_line || is_compiled(bytes)
}

pub fn has_extension(file: &Path) -> bool {
    let own = file.extension().unwrap_or_default();
    EXTENSIONS
        .iter()
        .any(|known| own.eq_ignore_ascii_case(known))
}

pub fn is_compiled(bytes: &[u8]) -> bool {
    COMPILED.iter().any(|start| bytes.starts_with(start))
}
