//! A program that depends on the packaged crate.

use std::io::{self, Write};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = io::read_to_string(io::stdin())?;
    let kernel = genplay::compile(&source, &genplay::Options::new("skl")?)?;
    Ok(io::stdout().write_all(kernel.code())?)
}
