//! The LLVM IR reader and the library of built-in functions.

mod accuracy;
mod corpus;
mod files;
mod header;
mod input;
mod integers;
mod kernels;
mod pointers;
mod worst_case;

use std::{
    io::Write,
    process::{Command, Stdio},
};

use genplay::{
    driver::pipeline,
    hardware::target::Target,
    ir::{self, Function},
    run::{
        interpret,
        launch::{Buffer, Expected, Launch},
        sim,
    },
    support::diagnostic::Diagnostic,
};

/// The message, and the text that it points to.
fn explain(text: &str, error: &Diagnostic) -> String {
    format!("{error}, at `{}`", &text[error.span.start as usize..error.span.end as usize])
}

/// Every kernel of the text, verified. None may be left out.
fn kernels(text: &str) -> Result<Vec<Function>, String> {
    let mut warnings = Vec::new();
    let kernels = read_llvm(text, &mut warnings).map_err(|error| explain(text, &error))?;
    if let Some(warning) = warnings.iter().find(|warning| warning.message.contains("left out")) {
        return Err(explain(text, warning));
    }
    for kernel in &kernels {
        ir::verify(kernel).map_err(|error| explain(text, &error))?;
    }
    Ok(kernels)
}

fn kernel_for(text: &str, launch: &Launch) -> Result<Function, String> {
    let named = kernels(text)?.into_iter().find(|kernel| kernel.signature.name == launch.kernel);
    named.ok_or_else(|| format!("there is no kernel {}", launch.kernel))
}

fn interpreted(kernel: &Function, launch: &Launch) -> Result<Vec<Buffer>, String> {
    let outcome = interpret::run(kernel, launch, Default::default()).map_err(|error| error.0)?;
    outcome.faults.first().map_or(Ok(outcome.buffers.clone()), |fault| Err(fault.message.clone()))
}

fn simulated(kernel: &Function, launch: &Launch, target: Target) -> Result<sim::Outcome, String> {
    let compiled =
        pipeline::compile_checked(kernel.clone(), target, &Default::default(), &mut |_, _| {});
    let image = compiled.map_err(|error| error.message)?.image;
    let outcome = sim::run(&image, launch, &Default::default()).map_err(|error| error.0)?;
    match outcome.findings.first() {
        Some(finding) => Err(format!("{finding:?}")),
        None => Ok(outcome),
    }
}

/// In the interpreter, or on the simulated target that the environment variable `TARGET` names.
fn executed(kernel: &Function, launch: &Launch) -> Result<Vec<Buffer>, String> {
    match std::env::var("TARGET") {
        Ok(target) => simulated(kernel, launch, target.parse()?).map(|outcome| outcome.buffers),
        Err(_) => interpreted(kernel, launch),
    }
}

/// A launch with its results.
struct Trial {
    launch: Launch,
    expected: Expected,
}

impl Trial {
    fn in_folder(folder: &std::path::Path) -> Self {
        let read = |file| std::fs::read_to_string(folder.join(file)).unwrap();
        Self {
            launch: Launch::from_json(&read("launch.json")).unwrap(),
            expected: Expected::from_json(&read("expected.json")).unwrap(),
        }
    }

    fn interpret(&self, text: &str) -> Result<(), String> {
        let buffers = interpreted(&kernel_for(text, &self.launch)?, &self.launch)?;
        self.expected.check(&buffers).map_err(|mismatch| mismatch.to_string())
    }

    /// In the interpreter, and then on each of the targets.
    fn run(&self, text: &str, targets: &[Target]) -> Result<(), String> {
        self.interpret(text)?;
        let kernel = kernel_for(text, &self.launch)?;
        targets.iter().try_for_each(|&target| {
            let buffers = simulated(&kernel, &self.launch, target).map(|outcome| outcome.buffers);
            let check =
                |buffers: Vec<_>| self.expected.check(&buffers).map_err(|why| why.to_string());
            buffers.and_then(check).map_err(|why| format!("on {target}, {why}"))
        })
    }
}

/// The clangs on the PATH, the newest first. With none, the test reports itself as skipped.
fn clangs() -> Vec<String> {
    let names = (14..=22).rev().map(|version| format!("clang-{version}")).chain(["clang".into()]);
    let knows_spir = |name: &String| clang(name, "", "-target spir64").is_ok();
    let found: Vec<_> = names.filter(knows_spir).collect();
    if found.is_empty() {
        eprintln!("skipped: no clang is on the PATH");
    }
    found
}

fn clang(program: &str, source: &str, flags: &str) -> Result<String, String> {
    let mut command = Command::new(program);
    command.args("-x cl -cl-std=CL2.0 -w -S -emit-llvm -o - -".split(' ')).args(flags.split(' '));
    // Only the long header declares Intel's extensions.
    if source.contains("intel_sub_group_") {
        command.args(["-include", "opencl-c.h"]);
    }
    piped(&mut command, source.as_bytes()).map(|output| String::from_utf8(output).unwrap())
}

fn piped(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, String> {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| error.to_string())?;
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
    }
}

/// Gathers failures, so that one run shows them all.
#[derive(Default)]
struct Failures(Vec<String>);

impl Failures {
    fn note(&mut self, what: impl std::fmt::Display, outcome: Result<(), String>) {
        self.0.extend(outcome.err().map(|why| format!("{what}: {why}")));
    }

    fn assert_none(self) {
        assert!(self.0.is_empty(), "{} failed:\n{}", self.0.len(), self.0.join("\n"));
    }
}

/// Every kernel of the text that is not refused.
fn read_llvm(
    text: &str,
    warnings: &mut Vec<genplay::support::diagnostic::Diagnostic>,
) -> genplay::support::diagnostic::Result<Vec<genplay::ir::Function>> {
    use genplay::frontend::{Program, Remarks, llvm::File};
    let mut remarks = Remarks::default();
    let kernels = Program::Llvm(File::new(text.into(), &mut remarks)?).kernels(
        text,
        usize::MAX,
        &mut remarks,
    );
    warnings.append(&mut remarks.warnings);
    kernels
}
