//! What a test needs from outside the checkout. Where it is absent the test ends and shows as
//! ignored, unless `GENPLAY_NEEDS` names it: `GENPLAY_NEEDS=shared,clang,iga64` makes those fail.

use std::{
    env,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use genplay::driver::clang::native::Clang;

use crate::corpus::root;

struct Absent(String);

/// Ends the test for want of `what`.
pub fn absent(what: &str) -> ! {
    let demanded = env::var("GENPLAY_NEEDS").unwrap_or_default();
    assert!(demanded.split(',').all(|name| name.trim() != what), "{what} is demanded, and absent");
    panic::resume_unwind(Box::new(Absent(format!("needs {what}"))))
}

/// Runs a test, and gives the reason if it ended in [`absent`].
pub(super) fn catch(test: impl FnOnce()) -> Result<(), String> {
    panic::catch_unwind(AssertUnwindSafe(test)).map_err(|cause| match cause.downcast::<Absent>() {
        Ok(absent) => absent.0,
        Err(failure) => panic::resume_unwind(failure),
    })
}

/// A path in the reference folder `../shared`.
pub fn shared(path: &str) -> PathBuf {
    let folder = root().join("../shared");
    if folder.is_dir() { folder.join(path) } else { absent("shared") }
}

fn is_on_path(name: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|it| it.join(name).is_file())
}

pub fn program(name: &str) -> Command {
    if is_on_path(name) { Command::new(name) } else { absent(name) }
}

/// The system's Python, which is the one that has its packages.
pub fn pyopencl() -> Command {
    let python = || Command::new("/usr/bin/python3");
    let has_it = python().args(["-c", "import pyopencl"]).output();
    if has_it.is_ok_and(|it| it.status.success()) { python() } else { absent("pyopencl") }
}

/// The paths of the clangs on the PATH, the newest first. There is at least one.
pub fn clangs() -> &'static [String] {
    static FOUND: LazyLock<Vec<String>> = LazyLock::new(|| {
        let real = |clang: Clang| Path::new(&clang.0).canonicalize().unwrap().display().to_string();
        let mut found: Vec<String> = Vec::new();
        for path in Clang::all().into_iter().map(real) {
            if !found.contains(&path) {
                found.push(path);
            }
        }
        found
    });
    if FOUND.is_empty() { absent("clang") } else { &FOUND }
}
