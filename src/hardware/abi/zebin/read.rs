//! Reads a program binary of any of Intel's forms.

use object::{
    LittleEndian, SectionIndex,
    elf::{self, FileHeader64},
    read::{
        archive::ArchiveFile,
        elf::{FileHeader, Rela, SectionHeader, SectionTable, Sym, SymbolTable},
    },
};

use super::{
    CONSTANTS, CORE_NOTE, Device, INFO, NOTE_OWNER, NOTES, PATCHES, PRODUCT_NOTE, STRINGS, TEXT,
    debug_line, info, patch_tokens, yaml,
};
use crate::{
    hardware::{
        abi::{ConstantData, KernelCode, KernelImage, Relocation, Section},
        isa::{self, COMPACT_BYTES},
        target::Target,
    },
    support::limits::Limit,
};

type Header = FileHeader64<LittleEndian>;
const LE: LittleEndian = LittleEndian;

/// IGC lists its constants and its functions under this name, as though it were a kernel.
const SYMBOL_TABLE: &str = "Intel_Symbol_Table_Void_Program";
/// The section that holds patch tokens in the older ELF.
const DEVICE_BINARY: u32 = 0xff00_0005;
const GLOBALS: &str = ".data.global";

pub fn recognises(bytes: &[u8]) -> bool {
    [&elf::ELFMAG[..], &object::archive::MAGIC, patch_tokens::MAGIC]
        .iter()
        .any(|magic| bytes.starts_with(magic))
}

/// Gives one kernel at least. An error names the part that is at fault.
pub fn read(bytes: &[u8]) -> Result<Vec<KernelCode>, String> {
    let kernels =
        if bytes.starts_with(&object::archive::MAGIC) { archive(bytes) } else { program(bytes) }?;
    if kernels.is_empty() { Err("the program has no kernel".into()) } else { Ok(kernels) }
}

fn damaged(part: &str) -> impl Fn(object::Error) -> String {
    move |error| format!("{part} is damaged or cut short: {error}")
}

/// A member for a device that has no target here is passed over, unless that leaves nothing.
fn archive(bytes: &[u8]) -> Result<Vec<KernelCode>, String> {
    let (mut kernels, mut refusal) = (Vec::new(), None);
    for member in ArchiveFile::parse(bytes).map_err(damaged("the archive's header"))?.members() {
        let member = member.map_err(damaged("the archive's list of members"))?;
        let name = format!("the archive's member {:?}", String::from_utf8_lossy(member.name()));
        let data = member.data(bytes).map_err(damaged(&name))?;
        match program(data) {
            _ if !recognises(data) => {}
            Ok(more) => kernels.extend(more),
            Err(cause) => refusal = refusal.or(Some(format!("in {name}, {cause}"))),
        }
    }
    refusal.filter(|_| kernels.is_empty()).map_or(Ok(kernels), Err)
}

fn program(bytes: &[u8]) -> Result<Vec<KernelCode>, String> {
    if bytes.starts_with(patch_tokens::MAGIC) {
        return patch_tokens::read(bytes);
    }
    let header = Header::parse(bytes).map_err(damaged("the ELF header"))?;
    let sections = header.sections(LE, bytes).map_err(damaged("the table of sections"))?;
    if let Some(section) = sections.iter().find(|it| it.sh_type(LE) == DEVICE_BINARY) {
        return patch_tokens::read(section.data(LE, bytes).map_err(damaged("the device binary"))?);
    }
    let symbols =
        sections.symbols(LE, bytes, elf::SHT_SYMTAB).map_err(damaged("the table of symbols"))?;
    Zebin { bytes, sections, symbols }.kernels()
}

pub(super) struct Zebin<'a> {
    bytes: &'a [u8],
    sections: SectionTable<'a, Header>,
    symbols: SymbolTable<'a, Header>,
}

/// A place in a section that takes the address of a place in another.
pub(super) struct Reference {
    pub at: u64,
    kind: u32,
    pub section: SectionIndex,
    pub offset: u64,
}

impl<'a> Zebin<'a> {
    pub fn section(&self, name: &str) -> Result<Option<(SectionIndex, &'a [u8])>, String> {
        let Some((index, section)) = self.sections.section_by_name(LE, name.as_bytes()) else {
            return Ok(None);
        };
        Ok(Some((
            index,
            section.data(LE, self.bytes).map_err(damaged(&format!("the section {name:?}")))?,
        )))
    }

    pub fn references(&self, from: SectionIndex) -> Result<Vec<Reference>, String> {
        let (mut all, broken) = (Vec::new(), damaged("a table of relocations"));
        for table in self.sections.iter().filter(|it| it.sh_info(LE) as usize == from.0) {
            let plain = table.rel(LE, self.bytes).map_err(&broken)?.map_or(&[][..], |it| it.0);
            let added = table.rela(LE, self.bytes).map_err(&broken)?.map_or(&[][..], |it| it.0);
            for entry in plain.iter().map(|&it| it.into()).chain(added.iter().copied()) {
                let symbol = self
                    .symbols
                    .symbol(object::SymbolIndex(entry.r_sym(LE, false) as usize))
                    .map_err(&broken)?;
                // The debug sections name a kernel's code by a symbol that only has its section's name.
                let name = self
                    .symbols
                    .symbol_name(LE, symbol)
                    .ok()
                    .filter(|it| it.starts_with(TEXT.as_bytes()));
                let named = || self.sections.section_by_name(LE, name?);
                let own = SectionIndex(symbol.st_shndx(LE).into());
                all.push(Reference {
                    at: entry.r_offset(LE),
                    kind: entry.r_type(LE, false),
                    section: named().map_or(own, |it| it.0),
                    offset: symbol.st_value(LE).wrapping_add_signed(entry.r_addend(LE)),
                });
            }
        }
        Ok(all)
    }

    fn target(&self) -> Result<Target, String> {
        let broken = damaged("the note that names the device");
        let section = self.sections.section_by_name(LE, NOTES.as_bytes());
        let mut notes =
            section.map(|(_, it)| it.notes(LE, self.bytes)).transpose().map_err(&broken)?.flatten();
        let mut by_core = Err(format!("the binary has no note in {NOTES} that names its device"));
        while let Some(note) =
            notes.as_mut().map(|it| it.next()).transpose().map_err(&broken)?.flatten()
        {
            let number = note.desc().first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes));
            match note.n_type(LE) {
                _ if number == 0 || !note.name().eq_ignore_ascii_case(NOTE_OWNER.as_bytes()) => {}
                PRODUCT_NOTE => return Device::by_product(number),
                CORE_NOTE => by_core = Device::by_core(number),
                _ => {}
            }
        }
        by_core
    }

    fn kernels(&self) -> Result<Vec<KernelCode>, String> {
        let absent = || {
            format!("this ELF file has no section {INFO}, so it is not a program for an Intel GPU")
        };
        let text = String::from_utf8_lossy(self.section(INFO)?.ok_or_else(absent)?.1);
        let root = yaml::parse(text.trim_end_matches('\0'))
            .map_err(|cause| format!("{INFO} is damaged: {cause}"))?;
        let (target, lines) = (self.target()?, debug_line::Tables::read(self));
        let (mut kernels, mut bytes) = (Vec::new(), 0);
        for node in root.list("kernels").iter().filter(|it| it.text("name") != SYMBOL_TABLE) {
            let name = node.text("name");
            let absent = || format!("the kernel {name:?} has no section with its code");
            let (section, padded) = self.section(&format!("{TEXT}{name}"))?.ok_or_else(absent)?;
            let code = without_padding(padded).to_vec();
            let names = root.list("kernels_misc_info").iter().find(|it| it.text("name") == name);
            let image = info::read(node, names.unwrap_or(node), target);
            let image = image
                .and_then(|image| self.link(KernelImage { code: code.clone(), ..image }, section));
            // Many kernels may name one section, or one large table.
            let constants = image.iter().flat_map(|it| &it.constants).map(|it| it.data.len());
            bytes += (padded.len() + constants.sum::<usize>()) as u64;
            Limit::Input.check(bytes, Default::default()).map_err(|error| error.message)?;
            Limit::Kernels
                .check(kernels.len() as u64 + 1, Default::default())
                .map_err(|error| error.message)?;
            kernels.push(KernelCode {
                name: name.into(),
                target,
                code,
                image,
                lines: lines.of(section),
                listed: Default::default(),
            });
        }
        Ok(kernels)
    }

    /// Gives the kernel the data that its code refers to, end to end.
    fn link(&self, mut image: KernelImage, text: SectionIndex) -> Result<KernelImage, String> {
        let (mut relocations, mut placed) = (Vec::new(), Vec::<(SectionIndex, u32)>::new());
        let references = self.references(text)?;
        let takes_base = image
            .payload
            .iter()
            .any(|it| it.what == crate::hardware::abi::PayloadKind::ConstantAddrspace);
        for name in [CONSTANTS, STRINGS, GLOBALS] {
            let Some((index, data)) = self.section(name)? else { continue };
            if takes_base || references.iter().any(|it| it.section == index) {
                if !self.references(index)?.is_empty() {
                    return Err(format!("the simulator does not patch the pointers in {name}"));
                }
                let end = image.constants.last().map_or(0, |it| it.offset as usize + it.data.len());
                placed.push((index, end.next_multiple_of(256) as u32));
                image.constants.push(ConstantData {
                    name: name.into(),
                    offset: placed[placed.len() - 1].1,
                    data: data.into(),
                });
            }
        }
        for reference in references {
            let start = placed.iter().find(|it| it.0 == reference.section);
            let (Some((_, start)), Some(&(_, patch))) =
                (start, PATCHES.iter().find(|it| it.0 == reference.kind))
            else {
                return Err("the kernel calls functions by their addresses, which the simulator does not link".into());
            };
            let (at, offset) = (reference.at as u32, start.wrapping_add(reference.offset as u32));
            relocations.push(Relocation { at, patch, section: Section::Constants, offset });
        }
        image.intel.get_or_insert_default().relocations = relocations;
        image.validate().map(|()| image).map_err(|error| format!("in {INFO}, {error}"))
    }
}

/// Zeros follow the code, since the hardware fetches ahead.
pub(super) fn without_padding(code: &[u8]) -> &[u8] {
    let mut end = 0;
    let used = code.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    while end < used {
        end += isa::length(&code[end..]).max(COMPACT_BYTES);
    }
    &code[..end.min(code.len())]
}
