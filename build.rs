//! Makes a constant of each word list in `src/words.txt`.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const LISTS: &str = "src/words.txt";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={LISTS}");
    let text = fs::read_to_string(LISTS)?
        .replace('\r', "")
        .replace("\n    ", " ");
    let mut code = String::new();
    for line in text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let (name, entries) = line
            .split_once(':')
            .ok_or_else(|| format!("no name in: {line}"))?;
        let entries: Vec<&str> = entries.split('|').map(str::trim).collect();
        code += &format!("pub const {name}: &[&str] = &{entries:?};\n");
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("words.rs"), code)?;
    Ok(())
}
