//! Checks kernels in batches, each of which costs two runs of clang.

use std::{fmt, fs, process::Command, sync::Arc};

use fastrand::Rng;
use genplay::{
    driver::{
        reading::Reading,
        reduce::{Failure, Trial},
    },
    support::text::Text,
};
use tempfile::TempDir;

use super::{Kernel, host};
use crate::{conditions, pick};

/// This many consecutive seeds share a `Build`.
pub const BATCH: u64 = 25;

/// How a batch becomes LLVM IR. These are the flags that users give, with clang's own defaults.
#[derive(Clone)]
pub struct Build {
    pub clang: String,
    flags: String,
}

impl Build {
    /// Eight consecutive batches have every level with both triples.
    pub fn new(seed: u64, clangs: &[String]) -> Self {
        let batch = seed / BATCH;
        let mut rng = Rng::with_seed(batch);
        let (level, triple) = (batch % 4, ["spir64", "spir"][(batch / 4 % 2) as usize]);
        let debug = pick(&mut rng, &["", "", " -gline-tables-only", " -g"]);
        let flags =
            format!("-x cl -cl-std=CL2.0 -target {triple} -O{level}{debug} -w -S -emit-llvm");
        Self { clang: pick(&mut rng, clangs), flags }
    }
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.clang, self.flags)
    }
}

pub struct Failed {
    pub kernel: Kernel,
    /// It has the reference's results.
    pub trial: Trial,
    pub failure: Failure,
}

/// What a command that must succeed prints.
pub(super) fn output(command: &mut Command) -> Result<Vec<u8>, String> {
    let name = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("{name}: {error}"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => {
            Err(format!("{name}: {}: {}", output.status, String::from_utf8_lossy(&output.stderr)))
        }
    }
}

/// One thread's folder, and the clang that builds for this machine.
pub struct Tools {
    folder: TempDir,
    host: String,
}

impl Tools {
    pub fn new(host: &str) -> Result<Self, String> {
        let folder = TempDir::new().map_err(|error| error.to_string())?;
        host::prepare(host, folder.path())?;
        Ok(Self { folder, host: host.into() })
    }

    pub fn ir(&self, kernels: &[Kernel], build: &Build) -> Result<String, String> {
        let source: String = kernels.iter().map(Kernel::source).collect();
        fs::write(self.folder.path().join("batch.cl"), source)
            .map_err(|error| error.to_string())?;
        let mut clang = Command::new(&build.clang);
        clang.args(build.flags.split(' ')).args(["batch.cl", "-o", "-"]).current_dir(&self.folder);
        String::from_utf8(output(&mut clang)?).map_err(|error| error.to_string())
    }

    /// Those that fail. It is an error if clang or the reference does.
    pub fn check(&self, kernels: &[Kernel], build: &Build) -> Result<Vec<Failed>, String> {
        let text = Arc::new(Text::new(self.ir(kernels, build)?));
        let expected = host::results(&self.host, self.folder.path(), kernels)?;
        let mut reading = Reading::new(text, conditions(0).target);
        let check = |(kernel, expected): (&Kernel, _)| {
            let launch = kernel.launch.clone();
            let trial = Trial { launch, expected: Some(expected), ..conditions(kernel.seed) };
            let reading = reading.as_mut().map_err(|error| error.clone());
            let function = reading.and_then(|reading| trial.choose(reading));
            let judged = function.and_then(|function| trial.judge(&function));
            let failure = judged.unwrap_or_else(|error| Some(error.into()))?;
            Some(Failed { kernel: kernel.clone(), trial, failure })
        };
        Ok(kernels.iter().zip(expected).filter_map(check).collect())
    }
}
