//! The folders of `tests/cases`: inputs that once went wrong, each with the outcome that it must
//! have on the command line. `GENPLAY_CASES` names another folder of that shape.

mod growth;

use std::{env, fs, path::PathBuf};

use genplay::run::launch::{Buffer, Expected};
use regex_lite::Regex;
use serde::Deserialize;

use crate::harness::{
    Named,
    command::{Exit, genplay_within},
    folders, needs,
};

/// Every case must get by with this much memory.
const MEGABYTES: u32 = 512;

/// A `case.json`. docs/testing.md says what each outcome demands.
#[derive(Deserialize)]
struct Case {
    #[serde(skip)]
    folder: PathBuf,
    outcome: String,
    targets: Vec<Option<String>>,
    options: Option<String>,
    #[serde(default)]
    flags: Vec<String>,
    #[serde(default)]
    may_refuse: bool,
    command: Option<String>,
    instructions: Option<usize>,
    finding: Option<String>,
    listing_has: Option<String>,
    listing_lacks: Option<String>,
    message_names: Option<String>,
    message_lacks: Option<String>,
    igc: Option<Counts>,
}

/// Of the static code.
#[derive(Deserialize)]
struct Counts {
    simd: u32,
    instructions: usize,
    sends: usize,
}

fn cases() -> impl Iterator<Item = (String, PathBuf)> {
    let top = env::var_os("GENPLAY_CASES").unwrap_or("tests/cases".into());
    folders(top).into_iter().flat_map(|kind| {
        folders(&kind).into_iter().map(move |it| (format!("{}::{}", kind.name(), it.name()), it))
    })
}

#[test(each = cases())]
fn outcome((_, folder): (String, PathBuf)) {
    let text = fs::read_to_string(folder.join("case.json")).unwrap();
    let case = Case { folder, ..serde_json::from_str(&text).unwrap() };
    for target in &case.targets {
        case.check(&target.iter().flat_map(|name| ["--target", name]).collect::<Vec<_>>());
    }
    if let "runs" | "results" = &*case.outcome {
        case.check(&["--interpret"]);
    }
}

impl Case {
    /// A large input is not stored, and comes through standard input.
    fn command(&self, line: &str, more: &[&str]) -> Exit {
        let stored =
            ["kernel.ll", "input.txt"].into_iter().find(|it| self.folder.join(it).exists());
        let (input, stdin) = match &*self.outcome {
            "source_compiles" => ("kernel.cl", String::new()),
            _ if let Some(name) = stored => (name, String::new()),
            _ => ("-", growth::input(&self.folder.name())),
        };
        let mut command = genplay_within(MEGABYTES);
        command.args(line.split(' ')).arg(input).args(more).args(&self.flags);
        Exit::of(command.current_dir(&self.folder), stdin.as_bytes())
    }

    /// `on` are the flags that choose the target, or the interpreter.
    fn check(&self, on: &[&str]) {
        let succeeds = |exit: Exit| {
            assert_eq!(exit.code, 0, "with {on:?}: {}", exit.stderr);
            exit
        };
        match &*self.outcome {
            "runs" => {
                succeeds(self.command("run --launch launch.json --expect expected.json", on));
            }
            "clean" => drop(succeeds(self.command("run --launch launch.json", on))),
            "finding" => {
                let findings =
                    self.command("run --launch launch.json", on).json()["findings"].take();
                let words = self.message_names.as_deref().unwrap_or_default();
                let is_it = |it: &serde_json::Value| {
                    it["kind"].as_str() == self.finding.as_deref()
                        && it["message"].as_str().unwrap().contains(words)
                };
                assert!(findings.as_array().unwrap().iter().any(is_it), "with {on:?}: {findings}");
            }
            "results" => {
                let checked = self.check_results(&self.command("run --launch launch.json", on));
                assert_eq!(checked, Ok(()), "with {on:?}");
            }
            "compiles" => {
                let exit = succeeds(self.command("compile", on));
                for (pattern, is_wanted) in
                    [(&self.listing_has, true), (&self.listing_lacks, false)]
                {
                    let Some(pattern) = pattern else { continue };
                    let is_found = Regex::new(pattern).unwrap().is_match(exit.text());
                    assert!(is_found == is_wanted, "{pattern} with {on:?}:\n{}", exit.text());
                }
            }
            "source_compiles" => {
                needs::clangs();
                let options = format!("--options={}", self.options.as_deref().unwrap_or_default());
                succeeds(self.command("compile", &[on, &[&options]].concat()));
            }
            "refused" => {
                // Every case calls its kernel k.
                let line = self.command.as_deref().unwrap_or("compile --kernel k");
                let Exit { code, stderr, .. } = self.command(line, on);
                let has = |words: &String| stderr.to_lowercase().contains(&words.to_lowercase());
                let is_right = self.message_names.as_ref().is_none_or(has)
                    && !self.message_lacks.as_ref().is_some_and(has);
                assert!(code == 1 && is_right && !stderr.contains("internal"), "{code}: {stderr}");
            }
            "lists" => {
                let rows = self.command("disasm --emit json", on).json()["binary"].take();
                assert_eq!(rows.as_array().map(Vec::len), self.instructions);
            }
            "lean" => {
                let igc = self.igc.as_ref().unwrap();
                let exit = succeeds(
                    self.command(&format!("compile --set abi=intel --simd {}", igc.simd), on),
                );
                let count = |pattern| Regex::new(pattern).unwrap().find_iter(exit.text()).count();
                let (instructions, sends) = (count(r"(?m)^[ (]"), count(r" sends? "));
                assert!(
                    instructions * 10 <= igc.instructions * 11
                        && (1..=igc.sends * 11 / 10).contains(&sends),
                    "{}",
                    exit.text()
                );
            }
            "bounded" => match self.command("compile", on) {
                exit if self.may_refuse && exit.code != 0 => exit.refuses(1, "past the limit"),
                exit => drop(succeeds(exit)),
            },
            other => panic!("there is no outcome {other:?}"),
        }
    }

    fn check_results(&self, exit: &Exit) -> Result<(), String> {
        let buffer = |(name, data): (&String, &serde_json::Value)| Buffer {
            name: name.clone(),
            element: Default::default(),
            data: hex::decode(data.as_str().unwrap()).unwrap(),
        };
        let buffers: Vec<_> =
            exit.json()["buffers"].as_object().unwrap().iter().map(buffer).collect();
        let expected = fs::read_to_string(self.folder.join("expected.json")).unwrap();
        Expected::from_json(&expected).unwrap().check(&buffers).map_err(|why| why.to_string())
    }
}
