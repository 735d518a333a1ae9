//! Runs the user's clang, within limits of time and memory.

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use super::{COMPILE_SECONDS, PARSE_SECONDS, Source};
use crate::{hardware::target::Target, support::limits::Limit};

/// The first clang that declares the built-in functions without its long header.
const OLDEST: u32 = 14;
const MAX_LOG_BYTES: u64 = 1 << 20;

/// What clang made of the input.
pub struct Output {
    /// The IR, or why there is none if the log does not say.
    pub ir: Result<String, Option<String>>,
    pub log: String,
    /// The paths of the user's headers that it read.
    pub headers: Vec<String>,
}

/// A clang on this machine.
pub struct Clang(pub OsString);

impl Clang {
    /// The one in `GENPLAY_CLANG`, or else the newest `clang-N` on the PATH, or else `clang`.
    pub fn find() -> Result<Self, String> {
        if let Some(chosen) = env::var_os("GENPLAY_CLANG").filter(|name| !name.is_empty()) {
            return Ok(Self(chosen));
        }
        Self::all().into_iter().next().ok_or_else(|| {
            format!(
                "this needs clang {OLDEST} or later, and none is on the PATH: install it (`apt \
                 install clang`, `brew install llvm`, `winget install LLVM.LLVM`), or name one in \
                 GENPLAY_CLANG"
            )
        })
    }

    /// Those on the PATH, in the order of preference.
    pub fn all() -> Vec<Self> {
        let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        let versioned = (OLDEST..40).rev().map(|version| format!("clang-{version}"));
        let locate = |name: String| {
            let mut paths =
                folders.iter().map(|it| it.join(name.clone() + env::consts::EXE_SUFFIX));
            paths.find(|path| path.is_file()).map(|path| Self(path.into()))
        };
        versioned.chain(["clang".into()]).filter_map(locate).collect()
    }

    /// It is an error if clang could not be asked at all.
    pub fn compile(&self, source: &Source, target: Target) -> Result<Output, String> {
        let invocation = source.invocation(target)?;
        let work = |folder: &Path| {
            let (mut arguments, list) = (invocation.arguments, folder.join("headers"));
            // clang reads these texts in place of the files, which need not exist.
            for (index, (name, text)) in invocation.files.iter().enumerate() {
                let path = folder.join(index.to_string());
                fs::write(&path, text)?;
                arguments.extend(["-remap-file".into(), format!("{name};{}", path.display())]);
            }
            arguments.extend(["-header-include-file".into(), list.display().to_string()]);
            let output = self.supervise(&arguments, folder)?;
            let listed = fs::read_to_string(list).unwrap_or_default();
            Ok(Output { headers: listed.lines().map(String::from).collect(), ..output })
        };
        self.in_a_folder(work)
    }

    pub fn disassemble(&self, bitcode: &[u8]) -> Result<Output, String> {
        self.in_a_folder(|folder| {
            let path = folder.join("kernel.bc");
            fs::write(&path, bitcode)?;
            let arguments = super::bitcode_arguments(&path.to_string_lossy());
            let output = self.supervise(&arguments, folder)?;
            Ok(Output { ir: output.ir.map(|ir| super::bitcode_text(&ir)), ..output })
        })
    }

    fn in_a_folder(
        &self,
        work: impl FnOnce(&Path) -> io::Result<Output>,
    ) -> Result<Output, String> {
        let output = TempDir::new().and_then(|folder| work(folder.path()));
        output.map_err(|error| format!("cannot run {}: {error}", self.0.display()))
    }

    fn supervise(&self, arguments: &[String], folder: &Path) -> io::Result<Output> {
        let [ir, log] = ["ir", "log"].map(|name| folder.join(name));
        let mut compile = self.start(arguments, File::create(&ir)?, File::create(&log)?)?;
        let mut status = compile.wait(1)?;
        let mut complaint = super::too_slow_to_compile();
        if status.is_none() {
            // A second clang tells a source that never ends from one that is slow to optimise.
            let parse = [arguments, &["-fsyntax-only".into()]].concat();
            match self.start(&parse, Stdio::null(), Stdio::null())?.wait(PARSE_SECONDS)? {
                Some(_) => status = compile.wait(COMPILE_SECONDS)?,
                None => (status, complaint) = (compile.wait(0)?, super::too_slow_to_parse()),
            }
        }
        drop(compile);
        let (ir, log) = match status {
            Some(status) if status.success() => {
                (Ok(read(ir, Limit::Input.most() + 1)?), read(log, MAX_LOG_BYTES)?)
            }
            Some(status) if status.code() == Some(1) => (Err(None), read(log, MAX_LOG_BYTES)?),
            // A crash leaves a backtrace in the log, which says nothing to a user.
            Some(_) => (Err(Some(super::CRASHED.into())), String::new()),
            None => (Err(Some(complaint)), String::new()),
        };
        Ok(Output { ir, log, headers: Vec::new() })
    }

    fn start(
        &self,
        arguments: &[String],
        out: impl Into<Stdio>,
        log: impl Into<Stdio>,
    ) -> io::Result<Running> {
        let mut command = Command::new(&self.0);
        command.args(arguments).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let child = command.stdin(Stdio::null()).stdout(out).stderr(log).spawn()?;
        #[cfg(target_os = "linux")]
        {
            use rustix::process::{Pid, Resource, Rlimit, prlimit};
            // This fails only if clang has ended, or if a lower limit holds already.
            let limit = Rlimit { current: Some(2 << 30), maximum: Some(2 << 30) };
            let _ = prlimit(Some(Pid::from_child(&child)), Resource::Data, limit);
        }
        Ok(Running(child))
    }
}

fn read(path: PathBuf, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// A process that is ended when it is dropped.
struct Running(Child);

impl Running {
    fn wait(&mut self, seconds: u64) -> io::Result<Option<ExitStatus>> {
        // Waiting with a time limit would take a signal handler, which is not a library's to set.
        let start = Instant::now();
        while self.0.try_wait()?.is_none() && start.elapsed().as_secs() < seconds {
            thread::sleep(Duration::from_millis(1).max(start.elapsed() / 50));
        }
        self.0.try_wait()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
