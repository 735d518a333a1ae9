//! The input that the command names: a file, standard input or a link, through clang if it is C.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    path::Path,
};

use super::terminal::{self, Failure, Result};
use crate::{
    driver::{
        clang::{
            self, Kind, Source,
            native::{Clang, Output},
        },
        link::Link,
        reading,
    },
    hardware::target::Target,
    support::limits::Limit,
    views::{data::share::Shared, share},
};

pub struct Input {
    /// What messages call it.
    pub name: String,
    /// Empty where `source` has still to go through clang.
    pub text: String,
    pub source: Option<Source>,
    /// What a link brought, with its text and its source moved out.
    pub link: Option<Shared>,
}

/// Reads one byte more than `most`, so that an endless stream ends in a refusal.
pub fn read_file(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let source: io::Result<Box<dyn Read>> = match path == Path::new("-") {
        true => Ok(Box::new(io::stdin())),
        false => File::open(path).map(|file| {
            // A vector that grew by doubling could take twice the room.
            bytes.reserve_exact(file.metadata().map_or(0, |it| it.len().min(most) as usize) + 1);
            Box::new(file) as _
        }),
    };
    let read = source.and_then(|source| source.take(most + 1).read_to_end(&mut bytes));
    match read.map_err(|error| format!("cannot read {}: {error}", path.display()))? as u64 {
        length if length > most => {
            Err(format!("{} is past the limit of {most} bytes of input", path.display()).into())
        }
        _ => Ok(bytes),
    }
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let typed = path.to_string_lossy();
        if (typed.contains("://") || typed.starts_with('#') || Link::recognise(&typed).is_some())
            && !path.exists()
        {
            return Self::linked("link".into(), Link::from_url(&typed));
        }
        let name = if typed == "-" { "stdin".into() } else { typed.into_owned() };
        let bytes = read_file(path, Limit::Input.most())?;
        let plain = |name, text| Self { name, text, source: None, link: None };
        let kind = clang::recognise(&name, &bytes);
        if kind == Some(Kind::Bitcode) {
            return Ok(plain(name, reported(Clang::find()?.disassemble(&bytes)?)?));
        }
        let text = match kind {
            Some(_) => String::from_utf8_lossy(&bytes).into(),
            None => reading::text_of(bytes).map_err(|error| format!("{name}: {error}"))?,
        };
        Ok(match (Link::recognise(&text), kind) {
            (Some(link), _) => Self::linked(name, link)?,
            (None, None) => plain(name, text),
            (None, Some(_)) => {
                let file = if path.is_file() { name.clone() } else { clang::NAMELESS.into() };
                let (options, headers) = Default::default();
                let source = Some(Source { name: file, text, options, headers });
                Self { source, ..plain(name, String::new()) }
            }
        })
    }

    fn linked(name: String, link: std::result::Result<Link, impl ToString>) -> Result<Self> {
        let mut link = share::from_link(link.map_err(|error| error.to_string())?)?;
        let (text, source) = (std::mem::take(&mut link.state.input.text), link.state.source.take());
        Ok(Self { name, text, source, link: Some(link) })
    }
}

/// Prints what clang said, and gives the IR.
fn reported(Output { ir, log, .. }: Output) -> Result<String> {
    terminal::say_lines(&log);
    ir.map_err(|cause| cause.map_or(Failure::Reported, Failure::Refused))
}

/// The IR of the source, which gains the headers that clang read from the disk.
pub fn translate(source: &mut Source, target: Target) -> Result<String> {
    let output = Clang::find()?.compile(source, target)?;
    for path in &output.headers {
        if let Ok(bytes) = read_file(Path::new(path), Limit::Input.most()) {
            let name = path.trim_start_matches("./").into();
            source.headers.entry(name).or_insert_with(|| String::from_utf8_lossy(&bytes).into());
        }
    }
    reported(output)
}

/// The source as a link holds it: named from its own folder, which is no business of the reader's.
pub fn shareable(source: &Source) -> Source {
    let folder = Path::new(source.name.trim_start_matches("./")).parent().unwrap_or(Path::new(""));
    let relative = |name: &str| {
        let path = Path::new(name.trim_start_matches("./"));
        path.strip_prefix(folder).unwrap_or(path).display().to_string()
    };
    let headers: BTreeMap<_, _> =
        source.headers.iter().map(|(name, text)| (relative(name), text.clone())).collect();
    Source { name: relative(&source.name), headers, ..source.clone() }
}
