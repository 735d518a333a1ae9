//! The command line, run as a user runs it.

use std::{
    io::Write,
    process::{Command, Stdio},
};

pub const GENPLAY: &str = env!("CARGO_BIN_EXE_genplay");

/// What the command line did.
#[derive(Debug)]
pub struct Exit {
    /// -1 after a signal.
    pub code: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Exit {
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        // A command that refuses its flags reads nothing.
        let _ = child.stdin.take().unwrap().write_all(stdin);
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Self { code: output.status.code().unwrap_or(-1), stdout: output.stdout, stderr }
    }

    /// The output of a command that must have succeeded.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.code, 0, "{}", self.stderr);
        str::from_utf8(&self.stdout).unwrap()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).unwrap_or_else(|_| panic!("{}", self.stderr))
    }

    #[track_caller]
    pub fn refuses(&self, code: i32, cause: &str) {
        assert!(self.code == code && self.stderr.contains(cause), "{}: {}", self.code, self.stderr);
    }
}

/// Runs in `tests/corpus`. The words of `line` come first, and then `more` as they are.
pub fn genplay_with(line: &str, more: &[&str], stdin: &[u8]) -> Exit {
    let mut command = Command::new(GENPLAY);
    command.args(line.split_whitespace()).args(more);
    Exit::of(command.current_dir(crate::corpus::root().join("tests/corpus")), stdin)
}

pub fn genplay(line: &str) -> Exit {
    genplay_with(line, &[], b"")
}

/// The command line, in a process that cannot have more than so much address space.
pub fn genplay_within(megabytes: u32) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -v {} && exec \"$0\" \"$@\"", megabytes << 10), GENPLAY]);
    shell
}
