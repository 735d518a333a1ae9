use std::fs;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use genplay::{
    driver::link::{self, Error, Link},
    views::{
        Session,
        data::{
            listing::Selection,
            run::Verdict,
            share::{BugRequest, FileRequest, LinkRequest, Opened, Shared, Source, State},
        },
    },
};

use super::{case_input, genplay, genplay_with, input, open, run, state};
use crate::corpus::{self, Case};

const BASE: &str = "http://127.0.0.1:4173/";

/// These files were made by released versions. They must never be edited or made again.
fn frozen(name: &str) -> String {
    fs::read_to_string(corpus::root().join("tests/links").join(name)).unwrap()
}

fn open_file(text: &str) -> Result<Shared, String> {
    match Session::default().open_file(FileRequest { bytes: text.into() })? {
        Opened::Shared(shared) => Ok(*shared),
        Opened::Text(_) | Opened::Bitcode => Err("taken as plain text".into()),
    }
}

fn fragment_of(json: &[u8]) -> String {
    let data = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json, 1));
    format!("#v1.{}.{data}", data.len())
}

#[test]
fn a_frozen_link_and_a_frozen_report_open() {
    let case = Case::named("saxpy");
    for name in ["v1-pinned.txt", "v1-report.json"] {
        let Shared { state, provenance, pinned } = open_file(&frozen(name)).unwrap();
        let mut expected = case_input("saxpy", "hsw", "compact=off");
        (expected.simd, expected.kernel) = (Some(8), Some("saxpy".into()));
        assert_eq!(state.input, expected);
        assert_eq!((state.order, state.view.as_deref()), (Some(7), Some("run")));
        assert_eq!(state.selection, Some(Selection::Row { stage: "binary".into(), row: 3 }));
        assert_eq!(provenance.version, "0.1.0");

        let (mut session, code) = open(input(&pinned.unwrap(), "hsw", ""));
        assert_eq!(Some(code.hash), provenance.hash);
        let result = run(&mut session, state.launch.unwrap(), Some(case.read("expected.json")));
        assert_eq!(result.verdict, Verdict::Right);
    }
}

#[test]
fn the_hash_is_fnv_1a() {
    assert_eq!(link::hash(b"foobar"), "85944171f73967e8");
}

#[test]
fn a_state_comes_back_from_its_link() {
    let input = case_input("saxpy", "bdw", "optimize=off undo=wg-mask");
    let state = State {
        order: Some(u32::MAX),
        selection: Some(Selection::SourceLine(7)),
        source: Some(Source {
            headers: [("a.h".into(), "int".into())].into(),
            ..Source::default()
        }),
        other: Some("01 02".into()),
        launch: Some("{ half a launch".into()),
        ..state(input.clone())
    };
    let (mut session, _) = open(input);
    let url =
        session.make_link(LinkRequest { state: state.clone(), base: BASE.into(), pin: false });
    let shared = Session::default().open_link(url.unwrap()).unwrap();
    assert_eq!(shared.state, state);
    assert!(session.check_link(shared.provenance.clone()).unwrap().same);

    session.compile(case_input("saxpy", "ivb", "")).unwrap();
    let agreement = session.check_link(shared.provenance).unwrap();
    assert!(!agreement.same && agreement.sentence.contains("different bytes"));
}

#[test]
fn the_page_and_the_command_line_make_one_short_link() {
    let input = case_input("saxpy", "skl", "compact=on");
    let request = LinkRequest { state: state(input.clone()), base: BASE.into(), pin: false };
    let url = open(input).0.make_link(request).unwrap();
    assert_eq!(genplay("link saxpy/kernel.gir --target gen9").text().trim_end(), url);
    assert!(url.len() < 1300, "{}", url.len());
}

#[test]
fn every_command_takes_a_link() {
    let flags = "wg_reduce_int/kernel.gir --target hsw --simd 8 --set undo=wg-mask";
    let launch = "--launch wg_reduce_int/launch.json --order 2";
    let link = genplay(&format!("link {flags} {launch} --pin"));
    let with_link = |line: &str| genplay_with(line, &[link.text().trim_end()], b"");
    let compiled = genplay(&format!("compile {flags}"));
    with_link("compile").refuses(0, "the same bytes");
    assert_eq!(with_link("compile").text(), compiled.text());
    assert_eq!(with_link("disasm").text(), compiled.text());
    assert_eq!(with_link("link --pin").text(), link.text());
    assert_eq!(with_link("run").stdout, genplay(&format!("run {flags} {launch}")).stdout);
    with_link("run").refuses(1, "undefined: ");
    with_link("run --set undo=none").refuses(0, "the pinned code issues");
    with_link("run --interpret").text();
    assert!(with_link("reduce").text().contains("WORKGROUP_"));
    with_link(&format!("asm -o {}", super::scratch("linked.bin"))).text();
}

#[test]
fn every_cut_is_called_a_cut_and_no_damage_goes_unseen() {
    let link = Link { input: Case::named("saxpy").read("kernel.gir"), ..Link::default() };
    let url = link.to_url(BASE).unwrap();
    for end in BASE.len()..url.len() {
        assert_eq!(Link::from_url(&url[..end]), Err(Error::CutShort), "{end}");
    }
    for at in url.rfind('.').unwrap() + 1..url.len() {
        let mut damaged = url.clone();
        damaged.replace_range(at..=at, if &url[at..=at] == "x" { "y" } else { "x" });
        let opened = Link::from_url(&damaged);
        assert!(opened == Err(Error::Damaged) || opened.as_ref() == Ok(&link), "{at}: {opened:?}");
    }
}

#[test]
fn a_link_survives_mail() {
    for length in 0..200 {
        let link = Link { input: "%41 ".repeat(length), ..Link::default() };
        let url = link.to_url(BASE).unwrap();
        assert!(url.ends_with(char::is_alphanumeric));
        let lines: Vec<_> = url.as_bytes().chunks(60).map(String::from_utf8_lossy).collect();
        assert_eq!(
            Link::recognise(&format!("\u{feff}<{}>.\r\n", lines.join("\r\n> "))),
            Some(Ok(link.clone()))
        );
        assert_eq!(Link::recognise(&format!("> > {}", lines.join("\n> > "))), Some(Ok(link)));
    }
}

#[test]
fn a_report_file_opens_among_other_text() {
    let report = frozen("v1-report.json");
    let clean = open_file(&report).unwrap().state;
    for text in [format!("// from the bug\n{report}"), format!("See:\n```\n{report}```\n{{Jo}}")] {
        assert_eq!(open_file(&text).unwrap().state, clean);
    }
}

#[test]
fn a_link_that_cannot_be_opened_says_why() {
    let future = br#"{"version": "9.0", "target": "skl", "input": "RET", "set": {"warp": "on"}}"#;
    for (text, cause) in [
        (format!("{BASE}#v2.anything"), "newer"),
        (format!("{BASE}#v1.900.eNqV"), "cut short"),
        (fragment_of(b"[1, 2]"), "damaged"),
        (fragment_of(&vec![b' '; 17 << 20]), "limit"),
        (fragment_of(future), "unknown setting \"warp\""),
        (r#"{"genplay_report": 2}"#.into(), "newer"),
        (frozen("v1-report.json")[..900].into(), "report file is damaged"),
    ] {
        assert!(open_file(&text).unwrap_err().contains(cause), "{cause}");
        genplay_with("compile -", &[], text.as_bytes()).refuses(1, cause);
    }
    genplay_with("disasm -", &[], b"// an image\n{\"payload\": []}").refuses(1, "plain JSON");
    genplay(&format!("compile {BASE}")).refuses(1, "cut short");
}

#[test]
fn a_bug_report_has_the_link_the_finding_and_the_lines_round_it() {
    let input = case_input("wg_reduce_int", "skl", "undo=wg-mask");
    let (mut session, _) = open(input.clone());
    run(&mut session, Case::named("wg_reduce_int").read("launch.json"), None);
    let report = session
        .bug_report(BugRequest { state: state(input), base: BASE.into(), crash: None })
        .unwrap();
    assert_eq!(report.file, None);
    let quoted = format!("On Monday you wrote:\n> {}", report.markdown.replace('\n', "\n> "));
    for text in [report.markdown.clone(), format!("See [this](x):\n{}", report.markdown), quoted] {
        assert_eq!(open_file(&text).unwrap().state.input.settings["undo"], "wg-mask");
    }
    for part in [
        BASE,
        genplay::VERSION,
        "`skl`",
        "`undo=wg-mask`",
        "- `undefined`: ",
        "**Source**",
        "\n> 0x",
    ] {
        assert!(report.markdown.contains(part), "{part} is not in {}", report.markdown);
    }
}

#[test]
fn a_crash_on_a_long_kernel_is_reported_with_a_file() {
    let state = state(case_input("large_mixer", "chv", ""));
    let request =
        BugRequest { state: state.clone(), base: BASE.into(), crash: Some("out of bounds".into()) };
    let report = Session::default().bug_report(request).unwrap();
    let file = report.file.unwrap();
    assert!(report.markdown.contains("out of bounds") && report.markdown.contains(&file.name));
    assert!(report.markdown.len() < 1000);
    assert_eq!(open_file(&file.text).unwrap().state, state);
    assert_eq!(open_file(&format!("```json\r\n{}```\r\n", file.text)).unwrap().state, state);
}

#[test]
fn a_frozen_file_of_each_format_runs() {
    let launched = "--launch ../links/0.2-launch.json --expect ../links/0.2-expected.json";
    for (file, flags) in [
        ("0.1-image.json", "--launch saxpy/launch.json --expect saxpy/expected.json"),
        ("0.2-image.json", launched),
        ("0.2-kernel.ir", launched),
        ("0.2-program.zebin", launched),
        ("0.2-source-link.txt", ""),
    ] {
        let run = genplay(&format!("run ../links/{file} {flags}")).json();
        assert!(run["buffers"]["y"].is_string(), "{file}");
    }
    let Shared { state, .. } = open_file(&frozen("0.2-source-link.txt")).unwrap();
    assert!(state.source.is_some() && state.launch.is_some() && state.expected.is_some());
    genplay("stats ../links/0.2-program.zebin --baseline ../links/0.2-stats.json").text();
}
