//! Share links and report files. Every one that was ever made must keep opening.
//!
//! A link's fragment is `v1.LENGTH.DATA`, where `DATA` is `LENGTH` characters of URL-safe base64
//! that hold a zlib stream of a [`Link`] as JSON. A report file is that JSON, with a version.

mod fragment;

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::clang::Source;
use crate::support::limits::Limit;

/// The newest format, which is the one that is written.
const FORMAT: u32 = 1;
/// The first line of a bug report's Markdown, whose first link is the one to open.
pub const REPORT_HEADING: &str = "### genplay report";
const REPORT_KEY: &str = "\"genplay_report\"";

/// All that reproduces a compilation and a run. Readers skip keys that they do not know.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// Set in a report file only; a link has its format in front.
    #[serde(rename = "genplay_report", skip_serializing_if = "Option::is_none")]
    pub report_format: Option<u32>,
    /// Of the compiler that made the link.
    pub version: String,
    /// Of the code that it made; see [`hash`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    pub target: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simd: Option<u8>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub set: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<String>,
    /// The selected source line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The selected stage and row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<(String, u32)>,
    /// The selected line of `source`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_line: Option<u32>,
    /// With a `source`, this is the IR that clang made of it, and empty if it made none.
    pub input: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// The text of the other side of a comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<String>,
    /// The text of a launch file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub launch: Option<String>,
    /// The text of a file of expected results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// The text of the pinned kernel image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    CutShort,
    Damaged,
    DamagedReport(String),
    Newer(u32),
    TooLarge,
}

impl Link {
    /// The address of the page at `base` with this link's fragment.
    pub fn to_url(&self, base: &str) -> Result<String, Error> {
        let json = serde_json::to_vec(self).expect("every key is a string");
        let page = base.split('#').next().unwrap_or_default();
        Ok(format!("{page}#{}", fragment::encode(&json)?))
    }

    /// Reads a whole address, or its fragment alone.
    pub fn from_url(url: &str) -> Result<Self, Error> {
        let fragment = match url.split_once('#') {
            Some((_, fragment)) => fragment,
            None if url.contains("://") => return Err(Error::CutShort),
            None => url,
        };
        serde_json::from_slice(&fragment::decode(fragment)?).map_err(|_| Error::Damaged)
    }

    pub fn to_report_file(&self) -> String {
        let report = Self { report_format: Some(FORMAT), ..self.clone() };
        serde_json::to_string_pretty(&report).expect("every key is a string") + "\n"
    }

    fn from_report_file(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            genplay_report: u32,
        }

        let damaged = |error: serde_json::Error| Error::DamagedReport(error.to_string());
        // Whatever follows the object is ignored.
        let mut objects = serde_json::Deserializer::from_str(text).into_iter();
        let first = objects.next().expect("the text starts with a brace");
        let Header { genplay_report } = first.map_err(damaged)?;
        let text = &text[..objects.byte_offset()];
        if genplay_report > FORMAT {
            return Err(Error::Newer(genplay_report));
        }
        Ok(Self { report_format: None, ..serde_json::from_str(text).map_err(damaged)? })
    }

    /// Opens `text` if it is a link, perhaps fenced or quoted, or holds a report among other text.
    pub fn recognise(text: &str) -> Option<Result<Self, Error>> {
        let is_margin = |c: char| c.is_whitespace() || c == '>' || c == '\u{feff}';
        let text = text.trim_start_matches(is_margin).trim_end();
        let starts_line = |&(at, _): &(usize, _)| {
            text[..at].rsplit('\n').next().is_some_and(|before| before.chars().all(is_margin))
        };
        let report = text.match_indices(REPORT_HEADING).find(starts_line);
        let text = match (report, text.strip_prefix("```").and_then(|rest| rest.split_once('\n'))) {
            (Some((at, _)), _) => text[at..].split_once("](")?.1,
            (None, Some((_, fenced))) => fenced.trim_end_matches('`').trim(),
            (None, None) => text,
        };
        let first_word = text.split_whitespace().next()?;
        let has_fragment = |(page, fragment): (&str, &str)| {
            (page.is_empty() || page.contains("://")) && fragment::format_of(fragment).is_some()
        };
        let opens_report = |&start: &usize| match start {
            0 => text.contains(REPORT_KEY),
            _ => text[start + 1..].trim_start().starts_with(REPORT_KEY),
        };
        if let Some(start) = text.find('{').filter(opens_report) {
            Some(Self::from_report_file(&text[start..]))
        } else {
            first_word.split_once('#').is_some_and(has_fragment).then(|| Self::from_url(text))
        }
    }
}

/// The 64-bit FNV-1a hash of machine code, in hex.
pub fn hash(code: &[u8]) -> String {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", code.iter().fold(0xcbf2_9ce4_8422_2325, mix))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CutShort => f.write_str("the link is cut short; copy the whole of it"),
            Self::Damaged => f.write_str("the link is damaged; copy it again from its source"),
            Self::DamagedReport(cause) => write!(f, "the report file is damaged: {cause}"),
            Self::Newer(format) => write!(
                f,
                "this link or report has format {format}, which is newer than this genplay's \
                 format {FORMAT}; open it with a newer genplay"
            ),
            Self::TooLarge => {
                let (most, unit) = (Limit::Link.most(), Limit::Link.unit());
                write!(f, "the link is too large: it inflates past the limit of {most} {unit}")
            }
        }
    }
}

impl std::error::Error for Error {}
