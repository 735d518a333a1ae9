use genplay::views::data::{
    binary::{Export, ExportRequest},
    share::BugRequest,
};
use serde_json::Value;

use super::{genplay, genplay_with, input, open, run, state};
use crate::corpus::Case;

const HOSTILE: &str = "</title><script>\"]; a -> b \\\n```\n# `&lt;\u{1b}[2J\u{9b}\u{202e}\r\u{7}";

/// saxpy's image and launch, with that as the name of the kernel and of a buffer.
fn hostile_files() -> [String; 3] {
    let case = Case::named("saxpy");
    let image = genplay("compile saxpy/kernel.gir --target skl --emit image").text().to_owned();
    let quoted = Value::from(HOSTILE).to_string();
    let wrong = case.read("expected.json").replace("0ad3bbc1", "00000000");
    [image, case.read("launch.json"), wrong]
        .map(|text| text.replace("\"saxpy\"", &quoted).replace("\"y\"", &quoted))
}

#[track_caller]
fn assert_inert(text: &str) {
    let is_active = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    assert!(!text.contains(is_active), "{text:?}");
}

#[test]
fn in_pictures() {
    let [image, ..] = hostile_files();
    let (mut session, _) = open(input(&image, "skl", ""));
    let mut export =
        |format| session.export(ExportRequest { format, stage: None, block: None }).unwrap();
    let (svg, dot) = (export(Export::Svg), export(Export::Dot));
    assert!(svg.name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)));
    assert_inert(&svg.text);
    assert!(svg.text.contains("<title>&lt;/title&gt;&lt;script&gt;&quot;]; a -&gt; b"));
    assert!(svg.text.contains("&amp;lt;"));
    assert_inert(&dot.text);
    assert!(dot.text.contains(r#"label="</title><script>\"]; a -> b \\\\n```"#), "{}", dot.text);
}

#[test]
fn in_markdown() {
    let [image, launch, expected] = hostile_files();
    let (mut session, _) = open(input(&image, "skl", ""));
    assert!(
        run(&mut session, launch, Some(expected)).verdict
            == genplay::views::data::run::Verdict::Failed
    );
    let (state, base) = (state(input(&image, "skl", "")), "http://127.0.0.1/a) <b>".into());
    let request = BugRequest { state, base, crash: Some(HOSTILE.into()) };
    let markdown = session.bug_report(request).unwrap().markdown;
    assert_inert(&markdown);
    assert!(markdown.contains("(http://127.0.0.1/a%29%20%3Cb%3E#v1."));
    // The name holds three backticks, so whatever holds the name is fenced by four.
    let parts: Vec<_> = markdown.split("````").collect();
    assert!(parts.len() >= 7 && parts.len() % 2 == 1, "{markdown}");
    assert!(parts.iter().step_by(2).all(|outside| !outside.contains("<script>")));
}

#[test]
fn in_the_terminal() {
    let [image, launch, expected] = hostile_files();
    let [launch, expected] = [("launch", launch), ("expected", expected)].map(|(name, text)| {
        let path = super::scratch(&format!("hostile-{name}.json"));
        std::fs::write(&path, text).unwrap();
        path
    });
    let comment = format!("MUL.float %52 %50 %51 // {}", HOSTILE.replace(['\n', '\r'], ""));
    let exits = [
        genplay_with("run - --launch", &[&launch, "--expect", &expected], image.as_bytes()),
        genplay_with("disasm - --emit json", &[], image.as_bytes()),
        genplay_with(
            "compile - --emit image",
            &[],
            genplay_with("link -", &[], image.as_bytes()).text().as_bytes(),
        ),
        genplay_with("compile - --target skl --emit selection", &[], comment.as_bytes()),
        genplay_with("compile - --target skl", &[], comment.replace("//", "").as_bytes()),
        genplay_with("compile --target skl", &[HOSTILE], b""),
        genplay_with("compile - --emit", &[HOSTILE], b""),
    ];
    assert!(exits[0].json()["buffers"][HOSTILE].is_string());
    for exit in exits {
        let all = String::from_utf8(exit.stdout).unwrap() + &exit.stderr;
        assert!(all.contains("<script>"), "{all}");
        assert_inert(&all);
    }
}
