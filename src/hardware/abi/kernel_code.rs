//! One kernel's machine code, whoever made it, with what is known of it.

use super::KernelImage;
use crate::hardware::{
    isa::text::{self, Annotation, Style, Syntax, Unknown},
    target::Target,
};

#[derive(Clone, Debug)]
pub struct KernelCode {
    pub name: String,
    pub target: Target,
    pub code: Vec<u8>,
    /// The dispatch, or why the kernel can only be shown.
    pub image: Result<KernelImage, String>,
    pub lines: LineTable,
    pub listed: Listed,
}

/// What is known of code that was read as assembly.
#[derive(Clone, Debug, Default)]
pub struct Listed {
    /// The lines of the assembly itself.
    pub lines: LineTable,
    pub unknown: Unknown,
}

/// From this offset on, the code stands for a line of a file. Line 0 is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineRow {
    pub offset: u32,
    pub file: usize,
    pub line: u32,
}

/// The rows are in the order of their offsets. With no files, the lines are the input's own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LineTable {
    pub files: Vec<String>,
    pub rows: Vec<LineRow>,
}

impl LineTable {
    pub fn at(&self, offset: u32) -> Option<LineRow> {
        let last = self.rows.partition_point(|row| row.offset <= offset).checked_sub(1)?;
        Some(self.rows[last]).filter(|row| row.line > 0)
    }

    /// Such as "saxpy.cl:3", or "line 3" of the input itself.
    pub fn name(&self, row: LineRow) -> String {
        match self.files.get(row.file) {
            Some(file) => format!("{file}:{}", row.line),
            None => format!("line {}", row.line),
        }
    }
}

impl KernelCode {
    pub fn of_image(image: KernelImage, lines: LineTable) -> Self {
        let (name, target, code) = (image.kernel.clone(), image.target, image.code.clone());
        Self { name, target, code, image: Ok(image), lines, listed: Listed::default() }
    }

    pub fn bare(
        name: String,
        code: Vec<u8>,
        target: Target,
        lines: LineTable,
        listed: Listed,
    ) -> Self {
        let reason = "this is bare machine code, which says nothing of its arguments or its \
                      payload; a kernel image or a zebin does";
        let image = Err(listed.unknown.refusal().unwrap_or(reason.into()));
        Self { name, target, code, image, lines, listed }
    }

    /// The code, unless some of its bits are only stand-ins.
    pub fn bytes(&self) -> Result<&[u8], String> {
        self.listed.unknown.refusal().map_or(Ok(&self.code), Err)
    }

    pub fn style(&self, syntax: Syntax) -> Style<'_> {
        Style { target: self.target, syntax, unknown: &self.listed.unknown }
    }

    /// The listing, with the source's lines and the arguments' names as comments.
    pub fn assembly(&self, syntax: Syntax) -> String {
        let mut last = None;
        text::listing_with(&self.code, self.style(syntax), &mut |offset, message| {
            let row = self.lines.at(offset).filter(|_| !self.lines.files.is_empty());
            let is_new =
                |row: &LineRow| last.replace((row.file, row.line)) != Some((row.file, row.line));
            let surface = message.and_then(|message| message.surface());
            Annotation {
                above: row.filter(is_new).map(|row| self.lines.name(row)),
                surface_name: surface.and_then(|it| self.image.as_ref().ok()?.argument_at(it)),
            }
        })
    }
}
