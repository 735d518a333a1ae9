//! The manual's commands and demos work, its links lead somewhere, and it lists what the tables hold.

use std::{
    env, fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use genplay::{
    frontend::gen_ir::OPCODES,
    run::{
        launch::{Expected, Launch},
        sim::FindingKind,
    },
    support::{limits::Limit, options::SETTINGS},
};
use regex_lite::Regex;
use tempfile::TempDir;

use crate::{
    corpus::root,
    harness::{
        Named,
        command::{Exit, GENPLAY, genplay, genplay_with},
        files, needs,
    },
};

const FAILS: &str = "# exits with 1";

fn page(name: &str) -> String {
    fs::read_to_string(root().join("docs").join(name)).unwrap()
}

fn pages() -> Vec<(String, PathBuf)> {
    let named = files("docs", "md").into_iter().map(|path| (path.name(), path));
    named.chain([("front_page".into(), root().join("README.md"))]).collect()
}

/// Each code fence: the words that open it, and its text.
fn fences(page: &str) -> impl Iterator<Item = (Vec<&str>, &str)> {
    let fences = page.split("\n```").skip(1).step_by(2).flat_map(|it| it.split_once('\n'));
    fences.map(|(head, text)| (head.split_whitespace().collect(), text))
}

fn pages_with(is_wanted: fn(&[&str]) -> bool) -> impl Iterator<Item = (String, String)> {
    let read = |(name, path)| (name, fs::read_to_string(path).unwrap());
    pages().into_iter().map(read).filter(move |it| fences(&it.1).any(|it| is_wanted(&it.0)))
}

/// A fence's commands as a script that stops at the first surprise.
fn script(commands: &str, home: &Path) -> String {
    let mut script = "set -e\n".to_owned();
    for line in commands.replace("\\\n", "").lines() {
        let words: Vec<_> = line.split_whitespace().skip_while(|it| it.contains('=')).collect();
        match words[..] {
            // These build the project, or run this very test.
            ["./x", command, ..] => {
                let usage = Exit::of(Command::new(root().join("x")).arg("help"), b"");
                assert!(usage.text().contains(&format!("\n  {command} ")), "{line}");
                continue;
            }
            ["fuzz/run", target, ..] => {
                assert!(root().join(format!("fuzz/fuzz_targets/{target}.rs")).exists(), "{line}");
                continue;
            }
            ["cargo", "install", "--path", "."] => continue,
            ["cd", folder] if !home.join(folder).exists() => {
                let copy = home.join(folder);
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                Exit::of(Command::new("cp").arg("-r").args([root().join(folder), copy]), b"")
                    .text();
            }
            // With no GPU, it is enough that the program starts and takes its arguments.
            ["python3", ..] => {
                needs::pyopencl();
                script += &format!("/usr/bin/{line} --help\n");
                continue;
            }
            ["ocloc", ..] => drop(needs::program("ocloc")),
            _ => {}
        }
        if line.contains(".cl") && !home.join("bin/clang").exists() {
            symlink(&needs::clangs()[0], home.join("bin/clang")).unwrap();
        }
        script += &match line.strip_suffix(FAILS) {
            Some(command) => format!("code=0; {command} || code=$?; [ $code = 1 ]\n"),
            None => format!("{line}\n"),
        };
    }
    script
}

#[test(each = pages_with(|head| head == ["sh"]))]
fn commands_work((_, page): (String, String)) {
    let (folder, mut printed) = (TempDir::new().unwrap(), String::new());
    let (home, programs) = (folder.path(), folder.path().join("bin"));
    fs::create_dir(&programs).unwrap();
    symlink(GENPLAY, programs.join("genplay")).unwrap();
    symlink(root().join("host"), home.join("host")).unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    for (head, text) in fences(&page) {
        match head[..] {
            ["sh"] => {
                let mut shell = Command::new("sh");
                shell.args(["-c", &script(text, home)]).env("PATH", &path).current_dir(home);
                let exit = Exit::of(&mut shell, b"");
                assert_eq!(exit.code, 0, "{text}\n{}", exit.stderr);
                printed = String::from_utf8_lossy(&exit.stdout).into_owned() + &exit.stderr;
            }
            ["text", "output"] => {
                text.lines().for_each(|line| assert!(printed.contains(line), "{printed}"));
            }
            _ => {}
        }
    }
}

/// Whether the demo on this page is there to show a finding, and of what kind.
fn intended_finding(page: &str) -> Option<&str> {
    [("wrong", "race"), ("simulator", "undefined")].iter().find(|it| it.0 == page).map(|it| it.1)
}

#[test(each = pages_with(|head| head.contains(&"demo")))]
fn demos_work((name, page): (String, String)) {
    for (head, text) in fences(&page).filter(|it| it.0.contains(&"demo")) {
        let attribute = |name: &str| head.iter().find_map(|it| it.strip_prefix(name));
        let on = |line: &str, more: &[&str]| {
            let target = attribute("target=").unwrap_or("skl");
            genplay_with(&format!("{line} - --target {target}"), more, text.as_bytes())
        };
        if head[0] == "c" {
            needs::clangs();
        }
        let shown = on(if head[0] == "asm" { "disasm" } else { "compile" }, &[]);
        assert!(!shown.text().is_empty() && !shown.stderr.contains("warning"), "{}", shown.stderr);
        if let Some(stage) = attribute("view=stage=") {
            let stages = on("compile --emit json", &[]).json()["code"]["stages"].take();
            assert!(stages.as_array().unwrap().iter().any(|it| it["id"] == stage), "{stages}");
        }
        if head.contains(&"run") {
            let file = tempfile::NamedTempFile::new().unwrap();
            let launch = attribute("launch=").map(|json| {
                fs::write(&file, json).unwrap();
                format!("--launch={}", file.path().display())
            });
            let findings = on("run", launch.as_deref().as_slice()).json()["findings"].take();
            let mut kinds = findings.as_array().unwrap().iter().map(|it| it["kind"].as_str());
            match intended_finding(&name) {
                None => assert_eq!(kinds.len(), 0, "{findings}"),
                intended => assert!(kinds.any(|kind| kind == intended), "{findings}"),
            }
        }
    }
}

#[test]
fn the_sample_files_are_read() {
    let page = page("formats.md");
    let sample = |kind| fences(&page).find(|it| it.0 == ["json", kind]).unwrap().1;
    assert_eq!(Launch::from_json(sample("launch")).unwrap().args.len(), 2);
    assert_eq!(Expected::from_json(sample("expected")).unwrap().buffers["data"].data.len(), 8);
}

#[test(each = pages())]
fn links_lead_somewhere((name, path): (String, PathBuf)) {
    let anchor = |heading: &str| {
        let kept = heading.chars().filter(|it| it.is_ascii_alphanumeric() || " -_".contains(*it));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    let text = fs::read_to_string(&path).unwrap();
    for link in Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap().captures_iter(&text) {
        let file = if link[1].is_empty() { path.clone() } else { path.with_file_name(&link[1]) };
        assert!(file.exists(), "{}", &link[0]);
        if let Some(wanted) = link.get(2) {
            let there = fs::read_to_string(file).unwrap();
            let mut headings = there.lines().filter(|line| line.starts_with('#'));
            assert!(headings.any(|it| anchor(it) == wanted.as_str()), "{}", &link[0]);
        }
    }
    for source in Regex::new(r"`((?:src|tests|host|fuzz)/[\w./-]+)`").unwrap().captures_iter(&text)
    {
        assert!(
            root().join(&source[1]).exists() || &source[1] == "fuzz/artifacts",
            "{}",
            &source[0]
        );
    }
    let is_index = ["README", "front_page"].contains(&&*name);
    assert!(is_index || page("README.md").contains(&format!("]({name}.md)")), "it is not listed");
}

#[track_caller]
fn lists(name: &str, entries: impl IntoIterator<Item = String>) {
    let page = page(name).replace(',', "");
    for entry in entries {
        assert!(page.contains(&entry.replace(',', "")), "docs/{name} lacks {entry}");
    }
}

#[test]
fn every_limit_has_its_row() {
    lists("limits.md", Limit::ALL.iter().map(|it| format!("| {} | {} |", it.most(), it.unit())));
}

#[test]
fn every_opcode_is_named() {
    let is_plain = |name: &&str| name.starts_with(char::is_uppercase) && !name.contains("GROUP_");
    lists(
        "gen-ir.md",
        OPCODES.iter().map(|it| it.name).filter(is_plain).map(|it| format!("`{it}`")),
    );
}

#[test]
fn every_kind_of_finding_has_its_row() {
    lists("simulator.md", FindingKind::ALL.iter().map(|it| format!("| `{}` |", it.name())));
}

#[test]
fn every_command_flag_and_setting_is_named() {
    lists("command-line.md", SETTINGS.iter().map(|it| format!("| `{}` |", it.key)));
    let found = |line: &str, pattern: &str| -> Vec<String> {
        let pattern = Regex::new(pattern).unwrap();
        pattern.captures_iter(genplay(line).text()).map(|it| it[1].into()).collect()
    };
    for command in found("--help", r"(?m)^  ([a-z]+) ").into_iter().filter(|it| it != "help") {
        let flags = found(&format!("{command} --help"), r"(?m)^      (--[a-z-]+)");
        lists("command-line.md", flags.iter().chain([&command]).map(|it| format!("`{it}")));
    }
}
