//! The page's state as a link, and back.

use super::{
    Compilation, Result,
    data::{
        listing::Selection,
        share::{Agreement, Opened, Provenance, Shared, State},
        source::Input,
    },
};
use crate::{
    VERSION,
    driver::{
        clang,
        link::{self, Link},
        reading,
    },
    hardware::target::Target,
    run::launch::{WrittenExpected, WrittenLaunch},
    support::options::Options,
};

impl Input {
    pub fn choices(&self) -> Result<(Target, Options)> {
        Ok((self.target.parse()?, Options::from_settings(self.simd, &self.settings)?))
    }
}

fn compact(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

/// Equal states give equal links, however their options and files were spelled. `code` is what the
/// state's input compiles to, if it does.
pub fn to_link(state: State, code: Option<&Compilation>, pin: bool) -> Result<Link> {
    let State { input, source, other, launch, order, expected, view, selection } = state;
    let (target, options) = input.choices()?;
    let image = match (pin, code) {
        (false, _) => None,
        (true, Some(code)) => code.compiled().map(|compiled| compact(&compiled.image)),
        (true, None) => {
            return Err("there is no code to pin, since the input does not compile".into());
        }
    };
    let (line, source_line, row) = match selection {
        Some(Selection::Line(line)) => (Some(line), None, None),
        Some(Selection::SourceLine(line)) => (None, Some(line), None),
        Some(Selection::Row { stage, row }) => (None, None, Some((stage, row))),
        None => (None, None, None),
    };
    Ok(Link {
        report_format: None,
        version: VERSION.into(),
        hash: code.map(|code| link::hash(code.code())),
        target: code.map_or(target, |code| code.target).name.into(),
        kernel: input.kernel,
        simd: input.simd,
        set: options.settings(),
        order,
        view,
        line,
        row,
        source_line,
        input: input.text,
        source,
        other,
        launch: launch.map(|text| WrittenLaunch::from_json(&text).map_or(text, |it| compact(&it))),
        expected: expected
            .map(|text| WrittenExpected::from_json(&text).map_or(text, |it| compact(&it))),
        image,
    })
}

pub fn from_link(link: Link) -> Result<Shared> {
    let Link { version, hash, target, kernel, simd, set, order, view, line, row, .. } = link;
    let input = Input { text: link.input, target, kernel, simd, settings: set };
    input
        .choices()
        .map_err(|cause| format!("the link, from genplay {version:?}, cannot be used: {cause}"))?;
    let row = row.map(|(stage, row)| Selection::Row { stage, row });
    let selection =
        row.or(line.map(Selection::Line)).or(link.source_line.map(Selection::SourceLine));
    Ok(Shared {
        state: State {
            input,
            source: link.source,
            other: link.other,
            launch: link.launch,
            order,
            expected: link.expected,
            view,
            selection,
        },
        provenance: Provenance { version, hash },
        pinned: link.image,
    })
}

/// `code` is what the link's input compiles to today, if it does.
pub fn agreement(provenance: &Provenance, code: Option<&Compilation>) -> Agreement {
    let today = code.map(|code| link::hash(code.code()));
    let outcome = match (&provenance.hash, &today) {
        (Some(then), Some(now)) if then == now => "produces the same bytes",
        (Some(_), Some(_)) => "produces different bytes",
        (Some(_), None) => "no longer compiles its input",
        (None, Some(_)) => "compiles its input, which that one did not",
        (None, None) => "does not compile its input either",
    };
    let then = &provenance.version;
    Agreement {
        same: provenance.hash == today,
        sentence: format!(
            "The link was made by genplay {then:.32}. This build, {VERSION}, {outcome}."
        ),
    }
}

/// A file that was given to the page.
pub fn open(bytes: Vec<u8>) -> Result<Opened> {
    if clang::recognise("", &bytes) == Some(clang::Kind::Bitcode) {
        return Ok(Opened::Bitcode);
    }
    let text = reading::text_of(bytes).map_err(|error| error.message)?;
    Ok(match Link::recognise(&text) {
        Some(link) => Opened::Shared(from_link(link.map_err(|it| it.to_string())?)?.into()),
        None => Opened::Text(text),
    })
}
