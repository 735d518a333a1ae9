//! Writes a zebin that Intel's OpenCL and Level Zero drivers load.

use object::elf;

use super::{
    CONSTANTS, Device, INFO, MACHINE, NOTE_OWNER, NOTES, PATCHES, PRODUCT_NOTE, STRINGS, TEXT, info,
};
use crate::hardware::abi::{KernelImage, Section};

const INFO_TYPE: u32 = 0xff00_0011;
const MISCELLANEOUS_TYPE: u32 = 0xff00_0014;
/// With these the driver lets a launch have groups that do not divide its range.
const BUILD_OPTIONS: &str = "-cl-std=CL2.0";
/// The hardware fetches this far past the last instruction.
const PADDING: usize = 128;
/// That of `long16`.
const DATA_ALIGN: usize = 128;
const HEADER_BYTES: u16 = 64;
/// These two sections come first, since others name them.
const NAMES: u32 = 1;
const SYMBOLS: u32 = 2;

/// The little-endian bytes of each value, end to end.
macro_rules! bytes {
    ($($value:expr),* $(,)?) => { [$(&$value.to_le_bytes()[..]),*].concat() };
}

struct Part {
    name: u32,
    kind: u32,
    data: Vec<u8>,
    link: u32,
    info: u32,
    entry_bytes: u64,
}

struct Writer {
    /// The sections, by their indices.
    parts: Vec<Part>,
}

impl Writer {
    fn name(&mut self, name: &str) -> u32 {
        let names = &mut self.parts[NAMES as usize].data;
        names.extend(name.bytes().chain([0]));
        (names.len() - name.len() - 1) as u32
    }

    fn add(&mut self, name: &str, kind: u32, data: Vec<u8>) -> u32 {
        let name = self.name(name);
        self.parts.push(Part { name, kind, data, link: 0, info: 0, entry_bytes: 0 });
        self.parts.len() as u32 - 1
    }

    /// Gives its index.
    fn symbol(&mut self, name: &str, kind: u8, section: u32, offset: u64, bytes: u64) -> u64 {
        let entry = bytes![self.name(name), kind, 0u8, section as u16, offset, bytes];
        let symbols = &mut self.parts[SYMBOLS as usize];
        symbols.data.extend(entry);
        // This counts the local symbols, which must come first.
        symbols.info += u32::from(kind >> 4 == elf::STB_LOCAL);
        symbols.data.len() as u64 / symbols.entry_bytes - 1
    }

    /// Appends to a section of data, which is made if need be. Gives its index and the offset.
    fn append(&mut self, index: &mut Option<u32>, name: &str, data: &[u8]) -> (u32, u64) {
        let index = *index.get_or_insert_with(|| self.add(name, elf::SHT_PROGBITS, Vec::new()));
        let section = &mut self.parts[index as usize].data;
        let start = section.len().next_multiple_of(DATA_ALIGN);
        section.resize(start, 0);
        section.extend(data);
        (index, start as u64)
    }

    /// Gives the index of its section.
    fn code(&mut self, image: &KernelImage) -> u32 {
        let name = &image.kernel;
        let text = self.add(
            &format!("{TEXT}{name}"),
            elf::SHT_PROGBITS,
            [&image.code[..], &[0; PADDING]].concat(),
        );
        self.symbol(name, elf::STT_FUNC, text, 0, image.code.len() as u64);
        text
    }

    /// The driver resolves only global symbols.
    fn relocate(&mut self, image: &KernelImage, text: u32, sections: &mut [Option<u32>; 2]) {
        let name = &image.kernel;
        let end = image.constants.iter().map(|it| it.offset as usize + it.data.len()).max();
        // A read of bytes may take the whole dword that they end in.
        let mut data = vec![0; end.unwrap_or(0).next_multiple_of(4) + 4];
        image
            .constants
            .iter()
            .for_each(|it| data[it.offset as usize..][..it.data.len()].copy_from_slice(&it.data));
        let (mut places, mut table) = ([None; 2], Vec::new());
        for relocation in image.intel.iter().flat_map(|intel| &intel.relocations) {
            let (copy, section) =
                if relocation.section == Section::Strings { (1, STRINGS) } else { (0, CONSTANTS) };
            let (section, start) = *places[copy]
                .get_or_insert_with(|| self.append(&mut sections[copy], section, &data));
            let offset = start + u64::from(relocation.offset);
            let symbol = self.symbol(
                &format!("{name}.{}", relocation.at),
                elf::STB_GLOBAL << 4 | elf::STT_OBJECT,
                section,
                offset,
                0,
            );
            let kind = PATCHES.iter().find(|it| it.1 == relocation.patch).map_or(0, |it| it.0);
            table.extend(bytes![u64::from(relocation.at), symbol << 32 | u64::from(kind)]);
        }
        if !table.is_empty() {
            let index = self.add(&format!(".rel{TEXT}{name}"), elf::SHT_REL, table);
            let part = &mut self.parts[index as usize];
            (part.link, part.info, part.entry_bytes) = (SYMBOLS, text, 16);
        }
    }

    fn finish(self) -> Vec<u8> {
        let (mut body, mut headers) = (Vec::new(), vec![0; HEADER_BYTES.into()]);
        for Part { name, kind, data, link, info, entry_bytes } in &self.parts[1..] {
            let (offset, align) = (
                u64::from(HEADER_BYTES) + body.len() as u64,
                if *kind == elf::SHT_NOTE { 4u64 } else { 8 },
            );
            headers.extend(bytes![
                name,
                kind,
                0u64,
                0u64,
                offset,
                data.len() as u64,
                link,
                info,
                align,
                entry_bytes
            ]);
            body.extend(data);
            body.resize(body.len().next_multiple_of(16), 0);
        }
        let identity =
            [&elf::ELFMAG[..], &[elf::ELFCLASS64, elf::ELFDATA2LSB, elf::EV_CURRENT], &[0; 9]]
                .concat();
        let (table, count) = (u64::from(HEADER_BYTES) + body.len() as u64, self.parts.len() as u16);
        let header = bytes![
            elf::ET_REL,
            MACHINE,
            1u32,
            0u64,
            0u64,
            table,
            0u32,
            HEADER_BYTES,
            0u32,
            HEADER_BYTES,
            count,
            NAMES as u16
        ];
        [identity, header, body, headers].concat()
    }
}

/// The images must be for Intel's dispatch on the device's target.
pub fn write(images: &[KernelImage], device: Device) -> Vec<u8> {
    let part = |kind, data: &[u8]| Part {
        name: 0,
        kind,
        data: data.into(),
        link: 0,
        info: 0,
        entry_bytes: 0,
    };
    let symbols = Part { link: NAMES, info: 1, entry_bytes: 24, ..part(elf::SHT_SYMTAB, &[0; 24]) };
    let mut writer =
        Writer { parts: vec![part(elf::SHT_NULL, &[]), part(elf::SHT_STRTAB, &[0]), symbols] };
    for (index, name) in [(NAMES, ".strtab"), (SYMBOLS, ".symtab")] {
        writer.parts[index as usize].name = writer.name(name);
    }
    let mut sections = [None; 2];
    let texts: Vec<_> = images.iter().map(|image| writer.code(image)).collect();
    images.iter().zip(texts).for_each(|(image, text)| writer.relocate(image, text, &mut sections));
    writer.add(INFO, INFO_TYPE, info::write(images).into());
    let owner = [NOTE_OWNER.as_bytes(), &[0]].concat();
    let note = [bytes![owner.len() as u32, 4u32, PRODUCT_NOTE], owner, bytes![device.product]];
    writer.add(NOTES, elf::SHT_NOTE, note.concat());
    writer.add(".misc.buildOptions", MISCELLANEOUS_TYPE, BUILD_OPTIONS.into());
    writer.finish()
}
