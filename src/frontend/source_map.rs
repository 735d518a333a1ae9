//! The way from a span of the input to the source that it was compiled from.

use crate::support::{
    diagnostic::{Diagnostic, Span},
    text::Text,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub name: String,
    /// The input may have the source embedded in it.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLocation {
    /// An index into [`SourceMap::files`].
    pub file: usize,
    /// Lines and columns count from 1, and a column that is unknown is 0.
    pub line: u32,
    pub column: u32,
}

/// It is empty where the input has no debug information.
#[derive(Debug, Default)]
pub struct SourceMap {
    pub(super) files: Vec<SourceFile>,
    /// Each location, with the index of the call that it was inlined at.
    locations: Vec<(SourceLocation, Option<usize>)>,
    /// Parts of the input in their order, each with the index of its location.
    ranges: Vec<(Span, usize)>,
}

impl SourceMap {
    pub(super) fn add_location(
        &mut self,
        location: SourceLocation,
        inlined_at: Option<usize>,
    ) -> usize {
        self.locations.push((location, inlined_at));
        self.locations.len() - 1
    }

    /// The span must lie after all that have been added.
    pub(super) fn add_range(&mut self, span: Span, location: usize) {
        self.ranges.push((span, location));
    }

    /// The main file is first.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The innermost place in the source that a span of the input stands for.
    pub fn locate(&self, span: Span) -> Option<SourceLocation> {
        self.innermost(span).map(|index| self.locations[index].0)
    }

    /// As [`Self::locate`], and then each call that the place was inlined at.
    pub fn chain(&self, span: Span) -> impl Iterator<Item = SourceLocation> {
        let chain = std::iter::successors(self.innermost(span), |&index| self.locations[index].1);
        chain.map(|index| self.locations[index].0)
    }

    /// The innermost place in the main file: in it, or the call that led out of it.
    pub fn in_main_file(&self, span: Span) -> Option<SourceLocation> {
        self.chain(span).find(|location| location.file == 0)
    }

    /// For each line of the input, its line in the main file or 0. Empty without debug information.
    pub fn lines(&self, text: &Text) -> Vec<u32> {
        let mut lines =
            vec![0; if self.ranges.is_empty() { 0 } else { text.line_count() as usize }];
        for &(span, _) in &self.ranges {
            if let (Some(line), Some(location)) = (text.line_of(span), self.in_main_file(span)) {
                lines[line as usize - 1] = location.line;
            }
        }
        lines
    }

    /// The diagnostic at its place in the main file, whose text is `source`. It may have none there.
    pub fn relocate(&self, diagnostic: &Diagnostic, source: &Text) -> Diagnostic {
        let span = self.in_main_file(diagnostic.span).map(|it| source.span_at(it.line, it.column));
        Diagnostic { span: span.unwrap_or_default(), fix: None, ..diagnostic.clone() }
    }

    /// The diagnostic where it is, with the source's file and line in front of its message.
    pub fn annotate(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let place = self.locate(diagnostic.span).map_or(String::new(), |it| self.name(it) + ": ");
        Diagnostic { message: place + &diagnostic.message, ..diagnostic.clone() }
    }

    /// Such as "saxpy.cl:3".
    pub fn name(&self, location: SourceLocation) -> String {
        format!("{}:{}", self.files[location.file].name, location.line)
    }

    fn innermost(&self, span: Span) -> Option<usize> {
        let first = self.ranges.partition_point(|(range, _)| range.end <= span.start);
        let &(range, location) = self.ranges.get(first).filter(|_| !span.is_nowhere())?;
        (range.start < span.end.max(span.start + 1)).then_some(location)
    }
}
