//! Why a kernel is slow: profiles and static figures.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use super::{genplay, genplay_with};
use crate::{corpus::root, harness::needs};

/// The output and the profile of an example of the gallery, with one macro changed.
fn profiled(name: &str, (from, to): (&str, &str)) -> (Value, Value) {
    needs::clangs();
    let (example, folder) = (root().join("web/examples").join(name), TempDir::new().unwrap());
    let source = fs::read_to_string(example.with_extension("cl"))
        .unwrap()
        .replace(&format!("#define {from}"), &format!("#define {to}"));
    let paths = [example.with_extension("launch.json"), folder.path().join("profile.json")];
    let [launch, profile] = paths.each_ref().map(|path| path.to_str().unwrap());
    let run = genplay_with(
        "run - --strict",
        &["--launch", launch, "--profile", profile],
        source.as_bytes(),
    );
    (run.text().parse().unwrap(), fs::read_to_string(profile).unwrap().parse().unwrap())
}

const PAIRS: [(&str, (&str, &str, &str)); 5] = [
    (
        "strided",
        ("STRIDE 16", "STRIDE 1", "Line 6 touches 16 cache lines a message, where 1 is possible"),
    ),
    ("banks", ("PAD 0", "PAD 1", "Line 9 has bank conflicts: it takes 16 turns")),
    ("product", ("TILED 0", "TILED 1", "")),
    ("divergent", ("RUN 1", "RUN 32", "% of its lanes on")),
    ("spilling", ("AT_ONCE 96", "AT_ONCE 24", "")),
];

#[test(each = PAIRS.map(|(name, pair)| (name.to_owned(), pair)))]
fn the_textbook_pairs_are_ranked_rightly(
    (name, (slow, fast, advice)): (String, (&str, &str, &str)),
) {
    let ((slow, profile), (fast, better)) =
        (profiled(&name, (slow, slow)), profiled(&name, (slow, fast)));
    assert!(
        slow["cycles"].as_u64() > fast["cycles"].as_u64(),
        "{} and {}",
        profile["units"],
        better["units"]
    );
    assert!(profile["advice"].to_string().contains(advice), "{}", profile["advice"]);
    assert!(
        advice.is_empty() || better["advice"] == Value::Array(Vec::new()),
        "{}",
        better["advice"]
    );
}

#[test]
fn counts_are_exact() {
    let sum = |list: &Value, key: &str| {
        list.as_array().unwrap().iter().filter_map(|it| it[key].as_u64()).sum::<u64>()
    };
    let (run, profile) = profiled("strided", ("", ""));
    assert_eq!(sum(&profile["instructions"], "executed"), run["issued"]);
    assert_eq!(sum(&profile["instructions"], "cache_lines"), 1024 + 1024 / 16);
    assert_eq!(profile["bound"], "global memory");
    let (_, profile) = profiled("banks", ("", ""));
    assert_eq!(sum(&profile["instructions"], "bank_conflicts"), 128 * 15);
}

#[test]
fn a_baseline_fails_when_a_figure_grows() {
    let folder = TempDir::new().unwrap();
    let (path, inputs) =
        (folder.path().join("baseline.json"), "stats saxpy/kernel.ll sobel/kernel.gir");
    let figures = genplay(&format!("{inputs} --json"));
    assert_eq!(
        (&figures.json()[0]["kernel"], &figures.json()[0]["sends"]),
        (&"saxpy".into(), &4.into())
    );
    fs::write(&path, figures.stdout).unwrap();
    let against = |flags: &str| {
        genplay_with(&format!("{inputs} {flags} --baseline"), &[path.to_str().unwrap()], b"")
    };
    assert_eq!(against("").text().lines().count(), 3);
    against("--set compact=off").refuses(1, "grew: bytes of saxpy");
}
