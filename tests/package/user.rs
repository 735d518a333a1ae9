//! A program that depends on the packaged crate. Its argument is the folder of a corpus case.

use std::{
    env, fs,
    io::{self, Write},
    path::PathBuf,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let case = PathBuf::from(env::args().nth(1).ok_or("name a case")?);
    let options = genplay::Options::new("skl")?;
    let kernel = genplay::compile(&fs::read_to_string(case.join("kernel.gir"))?, &options)?;
    let launch = fs::read_to_string(case.join("launch.json"))?;
    let first = kernel.run(&launch)?;
    assert!(first.buffer("y").is_some());
    for file in ["kernel.cl", "kernel.spv"] {
        let source = fs::read(case.join(file))?;
        for input in [genplay::zebin(&source, &options)?, source] {
            let run = genplay::open(&input, &options)?.run(&launch)?;
            assert_eq!(run.buffer("y"), first.buffer("y"), "{file}");
        }
    }
    Ok(io::stdout().write_all(kernel.code())?)
}
