//! The reference: kernels built for this machine with no optimisation, and run there.

use std::{fmt::Write, fs, path::Path, process::Command};

use genplay::run::launch::{Argument, Buffer, Content, Expected};

use super::{
    Kernel,
    batch::output,
    expression::{BINARY_BUILTINS, UNARY_BUILTINS},
    types::{LANES, Number, WIDTHS},
};

/// Builds what every reference program is linked with.
pub fn prepare(clang: &str, folder: &Path) -> Result<(), String> {
    fs::write(folder.join("host.c"), include_str!("host.c")).map_err(|error| error.to_string())?;
    output(Command::new(clang).args(["-w", "-O1", "-c", "host.c"]).current_dir(folder)).map(drop)
}

fn prelude() -> Result<String, std::fmt::Error> {
    let mut text = String::from(include_str!("host.h"));
    let convert =
        |to: String| format!("#define convert_{to}(x) __builtin_convertvector(x, {to})\n");
    for (bits, is_signed) in WIDTHS.into_iter().flat_map(|bits| [(bits, false), (bits, true)]) {
        let scalar = Number { bits, is_signed, lanes: 1 };
        writeln!(text, "TYPE({scalar})")?;
        for &lanes in &LANES[1..] {
            writeln!(text, "VECTOR({scalar}, {lanes})")?;
            text += &convert(scalar.with_lanes(lanes).to_string());
        }
    }
    text.extend(LANES[1..].iter().map(|lanes| convert(format!("float{lanes}"))));
    for (number, name) in BINARY_BUILTINS.iter().enumerate() {
        writeln!(text, "#define {name}(x, y) apply({number}, x, y)")?;
    }
    for (number, name) in (BINARY_BUILTINS.len()..).zip(UNARY_BUILTINS) {
        writeln!(text, "#define {name}(x) apply({number}, x, x)")?;
    }
    Ok(text)
}

fn program(kernels: &[Kernel]) -> Result<String, std::fmt::Error> {
    let mut text = prelude()? + &kernels.iter().map(Kernel::source).collect::<String>();
    text += "void run(int number, global void *a, global void *b, global uint *in, constant uint *table,
        global uint *out, local void *given, uint u0, ulong u1) {\n";
    for (number, Kernel { launch, .. }) in kernels.iter().enumerate() {
        writeln!(
            text,
            "if (number == {number}) {}(a, b, in, table, out, given, u0, u1);",
            launch.kernel
        )?;
    }
    Ok(text + "}\n")
}

fn data(argument: &Argument) -> &[u8] {
    match &argument.content {
        Content::Buffer(data) | Content::Value(data) => data,
        _ => &[],
    }
}

/// A launch as `host.c` reads it.
fn encoded(Kernel { launch, .. }: &Kernel) -> Vec<u8> {
    let (buffers, values) = (&launch.args[..5], &launch.args[6..]);
    let value = |it| data(it).iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let sizes = [launch.global[0], launch.local[0]].map(u64::from).into_iter();
    let header =
        sizes.chain(values.iter().map(value)).chain(buffers.iter().map(|it| data(it).len() as u64));
    header.flat_map(u64::to_le_bytes).chain(buffers.iter().flat_map(data).copied()).collect()
}

/// Each kernel's results. `folder` has been prepared.
pub fn results(clang: &str, folder: &Path, kernels: &[Kernel]) -> Result<Vec<Expected>, String> {
    let launches: Vec<_> = kernels.iter().flat_map(encoded).collect();
    let written = fs::write(folder.join("reference.cl"), program(kernels).expect("it is a string"))
        .and_then(|()| fs::write(folder.join("launches"), launches))
        .and_then(|()| fs::File::open(folder.join("launches")));
    let launches = written.map_err(|error| error.to_string())?;
    let flags =
        "-w -O0 -cl-std=CL2.0 -cl-no-stdinc -fno-strict-aliasing reference.cl host.o -o reference";
    output(Command::new(clang).args(flags.split(' ')).current_dir(folder))?;
    let all = output(Command::new(folder.join("reference")).stdin(launches))?;

    let mut rest = &all[..];
    let mut buffer = |argument: &Argument| {
        let data = rest.split_off(..data(argument).len()).filter(|data| !data.is_empty())?.to_vec();
        Some(Buffer { name: argument.name.clone(), element: argument.element, data })
    };
    let expected = |kernel: &Kernel| {
        Expected::exactly(
            &kernel.launch.args[..5].iter().filter_map(&mut buffer).collect::<Vec<_>>(),
        )
    };
    let expected = kernels.iter().map(expected).collect::<Vec<_>>();
    let is_whole = rest.is_empty() && expected.iter().all(|it| it.buffers.contains_key("out"));
    if is_whole { Ok(expected) } else { Err("the reference wrote the wrong amount".into()) }
}
