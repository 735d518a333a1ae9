//! Input as people paste it, through the command line.

use std::{fs, path::PathBuf};

use serde_json::Value;

use super::genplay_with;
use crate::harness::{folders, needs};

#[test(each = folders(needs::shared("pasted")))]
fn has_its_outcome(folder: PathBuf) {
    let read = |path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    let case = read(folder.join("case.json"));
    let field = |key: &str| case[key].as_str().unwrap_or_default();
    let (target, same_as, input) = (field("target"), field("same_as"), folder.join("input.txt"));
    let command =
        |line: &str| genplay_with(line, &[input.to_str().unwrap(), "--target", target], b"");
    let (exit, code) = match field("outcome") {
        "runs" => (
            command(&format!(
                "run --launch {same_as}/launch.json --expect {same_as}/expected.json"
            )),
            0,
        ),
        "compiles" => (command("compile"), 0),
        "rejected" => (command("compile"), 1),
        "disassembles" => {
            let exit = command("disasm --emit bin");
            let image = read(folder.join(format!("../../corpus/{same_as}/beignet/{target}.json")));
            assert_eq!(hex::encode(&exit.stdout), image["code"], "{folder:?}: {}", exit.stderr);
            (exit, 0)
        }
        other => panic!("unknown outcome {other}"),
    };
    let message = exit.stderr.replace(input.to_str().unwrap(), "").to_lowercase();
    assert_eq!(exit.code, code, "{folder:?}: {message}");
    assert!(message.contains(&field("message_names").to_lowercase()), "{folder:?}: {message}");
}
