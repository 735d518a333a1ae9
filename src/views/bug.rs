//! A bug report, as Markdown for an issue tracker.

use super::{
    Compilation,
    data::{
        run::RunResult,
        share::{BugReport, File},
        source::{Level, Problem},
    },
};
use crate::{
    driver::link::{Link, REPORT_HEADING},
    support::{
        escape::{self, code_block, code_span},
        text::Text,
    },
};

/// Trackers and their proxies refuse addresses of much more than this.
const LONGEST_LINK: usize = 8000;
const REPORT_FILE: &str = "genplay-report.json";
const MAX_ITEMS: usize = 5;
/// Lines on each side of the one that matters.
const CONTEXT: u32 = 4;
const LONGEST_LINE: usize = 240;

/// What went wrong, as far as it is known.
#[derive(Default)]
pub struct Evidence<'a> {
    pub crash: Option<&'a str>,
    pub problems: &'a [Problem],
    pub code: Option<&'a Compilation>,
    pub run: Option<&'a RunResult>,
    /// The row of the binary that stored the first wrong value.
    pub wrong_store: Option<u32>,
}

pub fn report(link: &Link, base: &str, evidence: &Evidence) -> BugReport {
    let url = link.to_url(base).ok().filter(|url| url.len() <= LONGEST_LINK);
    let mut markdown = format!("{REPORT_HEADING}\n\n");
    markdown += &match &url {
        Some(url) => format!("- Link: [open in the playground]({})\n", escape::url(url)),
        None => format!("- Link: too long for a tracker; open the attached `{REPORT_FILE}`\n"),
    };
    markdown += &facts(link, evidence.code);
    markdown += &failures(evidence);
    markdown += &surroundings(link, evidence);
    let file = url
        .is_none()
        .then(|| File { name: REPORT_FILE.into(), text: escape::json(&link.to_report_file()) });
    BugReport { markdown, file }
}

fn span(text: &str) -> String {
    code_span(&format!("{text:.LONGEST_LINE$}"))
}

fn facts(link: &Link, code: Option<&Compilation>) -> String {
    let options: Vec<_> =
        link.set.iter().map(|(key, value)| span(&format!("{key}={value}"))).collect();
    let simd = code.and_then(|code| code.image().ok()).map(|image| image.simd).or(link.simd);
    let facts = [
        ("Version", Some(span(&link.version))),
        ("Target", Some(span(&link.target))),
        ("Kernel", code.map(Compilation::name).or(link.kernel.as_deref()).map(span)),
        ("SIMD width", simd.map(|simd| simd.to_string())),
        (
            "Options",
            Some(if options.is_empty() { "the defaults".into() } else { options.join(", ") }),
        ),
        ("Order seed", link.order.map(|seed| seed.to_string())),
        ("Code hash", link.hash.as_deref().map(span)),
    ];
    facts.into_iter().filter_map(|(name, value)| Some(format!("- {name}: {}\n", value?))).collect()
}

fn section(title: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("\n**{title}**\n\n{body}") }
}

fn list(items: Vec<String>) -> String {
    let more = items.len().saturating_sub(MAX_ITEMS);
    let more = (more > 0).then(|| format!("and {more} more"));
    items.into_iter().take(MAX_ITEMS).chain(more).map(|item| format!("- {item}\n")).collect()
}

fn failures(evidence: &Evidence) -> String {
    let problem = |problem: &Problem| {
        let line =
            problem.place.as_ref().map_or(String::new(), |it| format!(" on line {}", it.line));
        format!("{}{line}: {}", problem.level.name(), span(&problem.message))
    };
    let findings = evidence.run.iter().flat_map(|run| &run.findings);
    let findings = findings.map(|it| format!("{}: {}", span(&it.kind), code_span(&it.message)));
    let verdict = evidence.run.map(|run| code_span(&run.sentence) + "\n");
    [
        section("Internal error", &evidence.crash.map(code_block).unwrap_or_default()),
        section("Messages", &list(evidence.problems.iter().map(problem).collect())),
        section("Findings", &list(findings.collect())),
        section("Simulated result", &verdict.unwrap_or_default()),
    ]
    .concat()
}

/// The source and the code round the first error, finding or wrong value.
fn surroundings(link: &Link, evidence: &Evidence) -> String {
    let findings = evidence.run.iter().flat_map(|run| &run.findings);
    let row =
        findings.flat_map(|finding| finding.rows.iter().copied()).next().or(evidence.wrong_store);
    let culprit = evidence.code.zip(row);
    let errors = evidence.problems.iter().filter(|problem| problem.level != Level::Warning);
    let line = errors.filter_map(|problem| problem.place.as_ref()).map(|place| place.line).next();
    let line = line.or(culprit.and_then(|(code, row)| code.line_of(code.binary(), row as usize)));

    let in_source = link.source.as_ref().zip(culprit).and_then(|(source, (code, row))| {
        Some((&source.text, code.source_line_of(code.binary(), row as usize)?))
    });
    let source = in_source.or(line.map(|line| (&link.input, line))).map(|(text, line)| {
        let text = Text::new(text.clone());
        excerpt(line, 1..text.line_count() + 1, &|line| format!("{line:>5}  {}", text.line(line)))
    });
    let code = culprit.map(|(code, row)| {
        let show = |row: u32| {
            format!("{:#06x}  {}", code.offset_of(row), code.row_text(code.binary(), row as usize))
        };
        excerpt(row, 0..code.binary().len() as u32, &show)
    });
    section("Source", &source.unwrap_or_default()) + &section("Code", &code.unwrap_or_default())
}

fn excerpt(marked: u32, all: std::ops::Range<u32>, show: &dyn Fn(u32) -> String) -> String {
    let near = marked.saturating_sub(CONTEXT).max(all.start)..(marked + CONTEXT + 1).min(all.end);
    let line = |index| {
        format!("{} {:.LONGEST_LINE$}\n", if index == marked { '>' } else { ' ' }, show(index))
    };
    code_block(&near.map(line).collect::<String>())
}
