//! The DWARF line tables that `ocloc -g` writes.

use gimli::{AttributeValue, DebugLine, DebugLineOffset, LittleEndian};
use object::SectionIndex;

use super::read::Zebin;
use crate::{
    hardware::abi::{LineRow, LineTable},
    support::sort,
};

/// The rows of all kernels, each with the section of its code.
#[derive(Default)]
pub struct Tables {
    files: Vec<String>,
    rows: Vec<(SectionIndex, LineRow)>,
}

/// Each section is taken to lie this far after the one before, so that an address tells which it is in.
const SECTION_SHIFT: u32 = 32;

impl Tables {
    /// The code is of use without them, so tables that cannot be read are left out.
    pub fn read(zebin: &Zebin) -> Self {
        let mut tables = Self::default();
        tables.read_all(zebin);
        tables
    }

    fn read_all(&mut self, zebin: &Zebin) -> Option<()> {
        let (index, data) = zebin.section(".debug_line").ok()??;
        let mut data = data.to_vec();
        for reference in zebin.references(index).ok()? {
            let address =
                ((reference.section.0 as u64) << SECTION_SHIFT).wrapping_add(reference.offset);
            *data.get_mut(usize::try_from(reference.at).ok()?..)?.first_chunk_mut()? =
                address.to_le_bytes();
        }
        let (section, mut start) = (DebugLine::new(&data, LittleEndian), 0);
        while start < data.len() {
            let program = section.program(DebugLineOffset(start), 8, None, None).ok()?;
            start += program.header().unit_length() + 4;
            let mut rows = program.rows();
            while let Some((header, row)) = rows.next_row().ok()? {
                let AttributeValue::String(name) = row.file(header)?.path_name() else {
                    return None;
                };
                let name = name.to_string_lossy();
                let file = self.files.iter().position(|it| *it == name).unwrap_or(self.files.len());
                self.files.extend((file == self.files.len()).then(|| name.into()));
                let line =
                    row.line().filter(|_| !row.end_sequence()).map_or(0, |line| line.get() as u32);
                let section = SectionIndex((row.address() >> SECTION_SHIFT) as usize);
                self.rows.push((section, LineRow { offset: row.address() as u32, file, line }));
            }
        }
        Some(())
    }

    pub fn of(&self, section: SectionIndex) -> LineTable {
        let mut rows: Vec<_> =
            self.rows.iter().filter(|it| it.0 == section).map(|it| it.1).collect();
        sort::by_key(&mut rows, |row| row.offset);
        LineTable { files: if rows.is_empty() { Vec::new() } else { self.files.clone() }, rows }
    }
}
