//! The commands and their flags.

use std::{ffi::OsString, path::PathBuf};

use clap::{
    Arg, ArgAction, ArgMatches,
    builder::{PossibleValuesParser, TypedValueParser},
    value_parser,
};

use super::terminal::{self, Failure, Result};
use crate::{
    driver::clang,
    hardware::{isa::text::Syntax, target::Target},
    support::options::{self, SETTINGS, Simd},
};

/// Where `./x serve` puts the playground.
const LOCAL_PLAYGROUND: &str = "http://127.0.0.1:4173/";

#[derive(Clone, Copy)]
pub enum Command {
    Compile,
    Run,
    Disasm,
    Asm,
    Link,
    Reduce,
    Bisect,
    Launch,
    Stats,
}

/// What `--emit` writes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Asm,
    Ir,
    Selection,
    Bin,
    Image,
    Zebin,
    Dot,
    Svg,
    Json,
}

/// Each format with its name, and whether only a compile can give it.
const FORMATS: [(Format, &str, bool); 9] = [
    (Format::Asm, "asm", false),
    (Format::Ir, "ir", true),
    (Format::Selection, "selection", true),
    (Format::Bin, "bin", false),
    (Format::Image, "image", false),
    (Format::Zebin, "zebin", true),
    (Format::Dot, "dot", false),
    (Format::Svg, "svg", false),
    (Format::Json, "json", false),
];

const COMPILE: &[&str] = &["target", "simd", "kernel", "set", "options", "spec"];
const LAUNCH: &[&str] = &["launch", "order", "expect"];

/// Each command's name, its help, and its groups of flags.
const COMMANDS: [(Command, &str, &str, &[&[&str]]); 9] = [
    (
        Command::Compile,
        "compile",
        "Compile OpenCL C, SPIR-V, LLVM IR, Gen IR or genplay's own IR",
        &[COMPILE, &["emit", "syntax", "stage", "block", "output"]],
    ),
    (
        Command::Run,
        "run",
        "Run a kernel in the simulator or the interpreter",
        &[
            COMPILE,
            LAUNCH,
            &["interpret", "trace", "profile", "numbers", "save", "max-steps", "groups", "strict"],
        ],
    ),
    (
        Command::Disasm,
        "disasm",
        "Show machine code, a kernel image or a program binary",
        &[&["target", "kernel", "emit", "syntax", "block", "output"]],
    ),
    (
        Command::Asm,
        "asm",
        "Assemble text in the syntax of iga64 or of Mesa",
        &[&["target", "kernel", "output"]],
    ),
    (
        Command::Link,
        "link",
        "Make a link that opens the input in the playground",
        &[COMPILE, LAUNCH, &["pin", "base"]],
    ),
    (
        Command::Reduce,
        "reduce",
        "Shrink a kernel while it fails in the same way",
        &[COMPILE, LAUNCH, &["output"]],
    ),
    (
        Command::Bisect,
        "bisect",
        "Name the first pass after which the results differ",
        &[COMPILE, LAUNCH],
    ),
    (
        Command::Launch,
        "launch",
        "Propose a launch, or write the given one as hex",
        &[COMPILE, &["launch", "output"]],
    ),
    (
        Command::Stats,
        "stats",
        "Give the figures of every kernel in the inputs",
        &[COMPILE, &["json", "baseline"]],
    ),
];

/// What was typed. A flag that the command lacks is absent.
#[derive(Clone)]
pub struct Arguments {
    pub input: OsString,
    /// All of them, for the command that takes several.
    pub inputs: Vec<OsString>,
    /// The command works on every kernel of an input.
    pub takes_all: bool,
    pub target: Option<Target>,
    /// The target as it was typed, which may name one product of several.
    pub product: String,
    pub simd: Option<Simd>,
    pub kernel: Option<String>,
    pub settings: Vec<(String, String)>,
    /// OpenCL's build options.
    pub options: Option<String>,
    /// Values for SPIR-V's specialisation constants, by their ids.
    pub specs: Vec<(u32, String)>,
    pub emit: Format,
    pub syntax: Syntax,
    pub stage: Option<String>,
    pub block: Option<u32>,
    pub output: Option<PathBuf>,
    pub launch: Option<PathBuf>,
    pub order: Option<u32>,
    pub expect: Option<PathBuf>,
    pub interpret: bool,
    pub trace: bool,
    pub profile: Option<PathBuf>,
    pub numbers: bool,
    /// The names of buffers, and their files.
    pub saves: Vec<(String, PathBuf)>,
    pub max_steps: Option<u64>,
    pub groups: Option<u32>,
    pub strict: bool,
    pub json: bool,
    pub baseline: Option<PathBuf>,
    pub pin: bool,
    pub base: String,
}

fn parse_simd(text: &str) -> std::result::Result<Simd, String> {
    text.trim().parse::<u32>().map_err(|error| error.to_string())?.try_into()
}

fn parse_setting(text: &str) -> std::result::Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, as in compact=off")?;
    options::Options::default().set(key, value)?;
    Ok((key.into(), value.into()))
}

fn parse_save(text: &str) -> std::result::Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once('=').ok_or("write NAME=FILE.npy")?;
    Ok((name.into(), parse_file(path)?))
}

/// An output beside a run's results.
fn parse_file(text: &str) -> std::result::Result<PathBuf, &'static str> {
    Some(text.into()).filter(|_| text != "-").ok_or("standard output has the results; name a file")
}

/// A seed has 32 bits, so that the page can hold it. A longer one is folded.
fn parse_seed(text: &str) -> std::result::Result<u32, std::num::ParseIntError> {
    text.trim().parse().map(|seed: u64| (seed ^ seed >> 32) as u32)
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(move |name| {
        choices.iter().find(|choice| choice.0 == name).expect("clap has checked the name").1
    })
}

fn flag(name: &'static str, command: Command) -> Arg {
    let arg = Arg::new(name).long(name);
    let value =
        |arg: Arg, value: &'static str, help: &'static str| arg.value_name(value).help(help);
    let file = |arg, help| value(arg, "FILE", help).value_parser(value_parser!(PathBuf));
    let switch = |arg: Arg, help: &'static str| arg.action(ArgAction::SetTrue).help(help);
    match name {
        "target" => {
            let names: Vec<_> = Target::ALL.iter().map(|target| target.name).collect();
            let help = format!("{}; by default the input's own, or else skl", names.join(", "));
            arg.value_name("T").help(help).value_parser(|text: &str| text.parse::<Target>())
        }
        "simd" => {
            value(arg, "8|16|32", "The width; by default the one that the timing model favours")
                .value_parser(parse_simd)
        }
        "kernel" => value(arg, "NAME", "The kernel; by default the launch's, or else the first"),
        "set" => {
            let keys = SETTINGS.iter().map(|it| format!("\n{}={}", it.key, it.form.pattern()));
            let help =
                format!("An option, whose first value is its default:{}", keys.collect::<String>());
            arg.value_name("KEY=VALUE")
                .help(help)
                .action(ArgAction::Append)
                .value_parser(parse_setting)
        }
        "options" => {
            value(arg, "TEXT", "For OpenCL C: build options, such as \"-DN=4 -cl-std=CL3.0\"")
                .allow_hyphen_values(true)
                .value_parser(|text: &str| clang::check_options(text).map(|()| text.to_owned()))
        }
        "spec" => value(arg, "ID=VALUE", "For SPIR-V: the value of a specialisation constant")
            .action(ArgAction::Append)
            .value_parser(|text: &str| {
                let pair = text.split_once('=').and_then(|(id, value)| {
                    Some((id.trim().parse::<u32>().ok()?, value.to_owned()))
                });
                pair.ok_or("write ID=VALUE, as in 3=64")
            }),
        "emit" => {
            let compiles = matches!(command, Command::Compile);
            let formats = FORMATS.iter().filter(|(.., needs_ir)| compiles || !needs_ir);
            value(arg, "FORMAT", "What to write; by default asm")
                .value_parser(one_of(formats.map(|&(format, name, _)| (name, format)).collect()))
        }
        "syntax" => value(arg, "NAME", "With --emit asm: whose syntax to write; by default iga")
            .value_parser(one_of(vec![("iga", Syntax::Iga), ("mesa", Syntax::Mesa)])),
        "stage" => value(arg, "NAME", "With --emit ir or selection: the code after this pass"),
        "block" => value(arg, "N", "The block of a graph; by default the largest")
            .value_parser(value_parser!(u32)),
        "output" => file(arg.short('o'), "Write here, not to standard output"),
        "launch" => file(arg, "The work-items and the arguments, as JSON"),
        "profile" => file(arg, "Write the counts for each line and instruction, as JSON")
            .value_parser(parse_file)
            .conflicts_with("interpret"),
        "numbers" => switch(arg, "Print the buffers as numbers, not as hex"),
        "save" => value(arg, "NAME=FILE.npy", "Save a buffer in NumPy's format")
            .action(ArgAction::Append)
            .value_parser(parse_save),
        "max-steps" => value(arg, "N", "Stop after so many instructions")
            .value_parser(value_parser!(u64).range(1..)),
        "groups" => value(arg, "N", "Run only the first work-groups")
            .value_parser(value_parser!(u32).range(1..)),
        "strict" => {
            switch(arg, "Check the whole run for faults of the source, and fail on any finding")
        }
        "json" => switch(arg, "Print JSON, which can serve as a baseline"),
        "baseline" => file(arg, "Show the changes from these figures, and fail if one grew"),
        "order" => {
            value(arg, "SEED", "Shuffle the threads and the groups").value_parser(parse_seed)
        }
        "expect" => file(arg, "The expected results, as JSON"),
        "interpret" => {
            switch(arg, "Run the IR, with no compilation").conflicts_with_all(["target", "trace"])
        }
        "trace" => switch(arg, "List each executed instruction on standard error"),
        "pin" => switch(arg, "Put the compiled kernel image in too"),
        "base" => value(arg, "URL", "The playground's address").default_value(LOCAL_PLAYGROUND),
        _ => unreachable!("the table of commands names a flag {name}"),
    }
}

fn definition() -> clap::Command {
    let input = Arg::new("input")
        .value_name("INPUT")
        .required(true)
        .value_parser(value_parser!(OsString))
        .help("A file, - for standard input, or a share link");
    let commands = COMMANDS.map(|(command, name, help, flags)| {
        let flags = flags.concat().into_iter().map(|name| flag(name, command));
        clap::Command::new(name)
            .about(help)
            .arg(input.clone().num_args(1..=if name == "stats" { usize::MAX } else { 1 }))
            .args(flags)
            .args_override_self(true)
    });
    clap::Command::new("genplay")
        .version(crate::VERSION)
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(
            "Exits with 1 for rejected input, a fault or a wrong result, and 2 for wrong usage.",
        )
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands)
}

fn get<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Option<T> {
    matches.try_get_one(name).ok().flatten().cloned()
}

fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<T> {
    matches.try_get_many(name).ok().flatten().into_iter().flatten().cloned().collect()
}

/// Does not return after `--help` or `--version`.
pub fn parse() -> Result<(Command, Arguments)> {
    let matches = definition().try_get_matches().map_err(|error| match error.use_stderr() {
        true => Failure::Usage(error.to_string()),
        false => error.exit(),
    })?;
    let (name, matches) = matches.subcommand().expect("a command is required");
    let (command, ..) = COMMANDS.into_iter().find(|row| row.1 == name).expect("it is in the table");

    let (emit, syntax) = (get(matches, "emit").unwrap_or_default(), get(matches, "syntax"));
    let arguments = Arguments {
        input: get(matches, "input").unwrap_or_default(),
        inputs: all(matches, "input"),
        takes_all: matches!(command, Command::Stats) || emit == Format::Zebin,
        target: get(matches, "target"),
        product: matches
            .get_raw("target")
            .into_iter()
            .flatten()
            .map(|it| it.to_string_lossy())
            .collect(),
        simd: get(matches, "simd"),
        kernel: get(matches, "kernel"),
        settings: all(matches, "set"),
        options: get(matches, "options"),
        specs: all(matches, "spec"),
        emit,
        syntax: syntax.unwrap_or_default(),
        stage: get(matches, "stage"),
        block: get(matches, "block"),
        output: get(matches, "output").filter(|path: &PathBuf| path.as_os_str() != "-"),
        launch: get(matches, "launch"),
        order: get(matches, "order"),
        expect: get(matches, "expect"),
        interpret: get(matches, "interpret").unwrap_or_default(),
        trace: get(matches, "trace").unwrap_or_default(),
        profile: get(matches, "profile"),
        numbers: get(matches, "numbers").unwrap_or_default(),
        saves: all(matches, "save"),
        max_steps: get(matches, "max-steps"),
        groups: get(matches, "groups"),
        strict: get(matches, "strict").unwrap_or_default(),
        json: get(matches, "json").unwrap_or_default(),
        baseline: get(matches, "baseline"),
        pin: get(matches, "pin").unwrap_or_default(),
        base: get(matches, "base").unwrap_or_default(),
    };
    let has_graph = matches!(emit, Format::Dot | Format::Svg | Format::Json);
    if arguments.block.is_some() && !has_graph {
        return Err(terminal::usage("--block goes with --emit dot, svg or json"));
    }
    if arguments.stage.is_some() && !matches!(emit, Format::Ir | Format::Selection) {
        return Err(terminal::usage("--stage goes with --emit ir or selection"));
    }
    if syntax.is_some() && emit != Format::Asm {
        return Err(terminal::usage("--syntax goes with --emit asm"));
    }
    Ok((command, arguments))
}
