//! Collects the tests and runs them with libtest-mimic, which takes the usual filters and flags.
//!
//! ```ignore
//! #[test]
//! fn one() {}
//!
//! // A test for each file, named `…::compiles::saxpy`.
//! #[test(each = files("tests/backend", "gir"))]
//! fn compiles(path: PathBuf) {
//!     let assembler = needs::program("iga64"); // Without it, the test shows as ignored.
//!     snapshot(&path, &listing); // `./x bless` writes `saxpy.snap` anew.
//! }
//! ```

pub mod command;
pub mod needs;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Arg, CommandFactory, FromArgMatches};
use genplay::hardware::target::Target;
use libtest_mimic::{Arguments, Completion, Trial};

use crate::corpus::{Case, root};

/// One `#[test]` function: its path, and what makes its trials of that path.
pub struct Registered(pub &'static str, pub fn(&str) -> Vec<Trial>);

inventory::collect!(Registered);

macro_rules! register {
    ($test:ident) => {
        $crate::harness::register!($test, |name| vec![$crate::harness::trial(name.into(), $test)]);
    };
    ($test:ident each = $items:expr) => {
        $crate::harness::register!($test, |name| $crate::harness::trials(name, || $items, $test));
    };
    ($test:ident, $trials:expr) => {
        inventory::submit!($crate::harness::Registered(
            concat!(module_path!(), "::", stringify!($test)),
            $trials
        ));
    };
}

pub(crate) use register;

pub fn run() -> ExitCode {
    let of = |Registered(path, trials): &Registered| trials(path.trim_start_matches("suite::"));
    let mut trials: Vec<_> = inventory::iter::<Registered>.into_iter().flat_map(of).collect();
    trials.sort_by(|a, b| a.name().cmp(b.name()));

    // libtest takes any number of filters, and libtest-mimic only one.
    let matches = Arguments::command().arg(Arg::new("more").num_args(1..).hide(true)).get_matches();
    let mut arguments = Arguments::from_arg_matches(&matches).unwrap();
    if let Some(more) = matches.get_many::<String>("more") {
        let filters: Vec<_> = more.cloned().chain(arguments.filter.take()).collect();
        trials.retain(|trial| filters.iter().any(|filter| trial.name().contains(filter)));
    }
    libtest_mimic::run(&arguments, trials).exit_code()
}

pub fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::ignorable_test(name, || {
        Ok(needs::catch(test).map_or_else(Completion::ignored_with, |()| Completion::Completed))
    })
}

/// A trial for each item. If the items cannot be listed, or there are none, one trial says so.
pub fn trials<T: Named + Send + 'static, Items: IntoIterator<Item = T>>(
    name: &str,
    items: fn() -> Items,
    test: fn(T),
) -> Vec<Trial> {
    let of = |item: T| trial(format!("{name}::{}", item.name()), move || test(item));
    match std::panic::catch_unwind(|| items().into_iter().map(of).collect::<Vec<_>>()) {
        Ok(trials) if !trials.is_empty() => trials,
        Ok(_) => vec![trial(name.into(), || panic!("there is nothing to run this test on"))],
        Err(cause) => vec![trial(name.into(), || std::panic::resume_unwind(cause))],
    }
}

/// What `#[test(each = …)]` can go through. The name ends the test's own.
pub trait Named {
    fn name(&self) -> String;
}

impl Named for PathBuf {
    fn name(&self) -> String {
        self.file_stem().unwrap().display().to_string()
    }
}

impl Named for Case {
    fn name(&self) -> String {
        self.name.clone()
    }
}

impl Named for Target {
    fn name(&self) -> String {
        self.to_string()
    }
}

impl Named for &str {
    fn name(&self) -> String {
        self.to_string()
    }
}

/// Anything else is given a name.
impl<T> Named for (String, T) {
    fn name(&self) -> String {
        self.0.clone()
    }
}

/// What lies in a folder, in order. A relative path starts at the repository's root.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(root().join(folder));
    let entries = entries.unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| path.extension().is_some_and(|found| found == extension);
    entries(folder.as_ref()).into_iter().filter(is_wanted).collect()
}

pub fn folders(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    entries(folder.as_ref()).into_iter().filter(|path| path.is_dir()).collect()
}

/// Compares `text` with the snapshot that lies beside `input`, and has its name and `.snap`.
#[track_caller]
pub fn snapshot(input: &Path, text: &str) {
    insta::with_settings!({
        snapshot_path => input.parent().unwrap(),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, { insta::assert_snapshot!(input.to_path_buf().name(), text) });
}

/// Whether this run writes what it finds as the new truth, as insta does with its snapshots.
pub fn is_blessing() -> bool {
    env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always" || mode == "force")
}

/// Checks a generated file that must have no snapshot's header, or blesses it.
#[track_caller]
pub fn generated(path: impl AsRef<Path>, text: &str) {
    let path = root().join(path);
    if is_blessing() {
        fs::write(&path, text).unwrap();
    }
    let is_current = fs::read_to_string(&path).is_ok_and(|stored| stored == text);
    assert!(is_current, "{} is out of date; `./x bless` writes it anew", path.display());
}
