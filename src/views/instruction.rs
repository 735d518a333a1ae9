//! One instruction of the binary: its bits, its operands' bytes, and edits to it.

use super::waits;
use super::{
    Compilation, Result,
    data::{
        binary::{Edit, Field, FieldPart, Instruction, OperandRegion},
        listing::{Role, Token},
    },
    listing::{self, Binary},
};
use crate::{
    backend::mir::lives,
    hardware::{
        abi::KernelImage,
        isa::{
            self, Decoded, Explained, GRF_BYTES, GRF_COUNT, Inst, Operand, Place, Region,
            footprint::{Through, Unit},
            text::Syntax,
        },
    },
    support::escape,
};

/// `unknown` has the bits of the instruction that its listing leaves out.
fn field(mut explained: Explained, unknown: u128) -> Field {
    let has_unknown = |&(high, low): &(u32, u32)| unknown >> low << (127 - (high - low)) != 0;
    let is_known = !explained.bits.iter().any(has_unknown);
    if !is_known {
        explained.meaning = "unknown, since the listing leaves it out".into();
        explained.parts.clear();
    }
    let part = |it: Explained| FieldPart {
        name: it.name,
        meaning: it.meaning,
        role: listing::role(it.role),
    };
    Field {
        name: explained.name,
        bits: explained.bits,
        value: if is_known { format!("{:#x}", explained.value) } else { "?".into() },
        meaning: explained.meaning,
        role: listing::role(explained.role),
        parts: explained.parts.into_iter().map(part).collect(),
    }
}

fn parse_number(typed: &str) -> Result<u64> {
    let text = typed.trim().to_ascii_lowercase().replace('_', "");
    let prefixed = |(prefix, radix)| Some((text.strip_prefix(prefix)?, radix));
    let (digits, radix) =
        [("0x", 16), ("0b", 2)].into_iter().find_map(prefixed).unwrap_or((&text, 10));
    u64::from_str_radix(digits, radix)
        .map_err(|_| format!("{typed:?} is not a number like 12, 0xc or 0b1100"))
}

/// The first byte of each element of a direct operand, from the start of r0.
fn elements(inst: &Inst, operand: &Operand, is_destination: bool) -> Vec<u32> {
    let Place::Grf { reg, offset } = operand.place else { return Vec::new() };
    let is_replicated = inst.opcode.sources() == 3 && operand.region == Region::SCALAR;
    let region = match (is_destination, inst.control.align16) {
        (true, false) => Region::new(0, inst.exec.size, operand.region.hstride),
        (true, true) => Region::new(4, 4, 1),
        (false, true) if !is_replicated => Region::new(operand.region.vstride, 4, 1),
        (false, _) => operand.region,
    };
    let [vstride, width, hstride] =
        [region.vstride, region.width.max(1), region.hstride].map(u32::from);
    let swizzle = operand.channels.filter(|_| !is_destination);
    let column = |lane: u32| swizzle.map_or(lane % width, |it| u32::from(it) >> (lane % 4 * 2) & 3);
    let start = u32::from(reg.0) * GRF_BYTES as u32 + u32::from(offset);
    let element = |lane| {
        start + (lane / width * vstride + column(lane) * hstride) * u32::from(operand.ty.bytes())
    };
    (0..inst.exec.size.into()).map(element).collect()
}

impl Compilation {
    fn rows_of_binary(&self) -> &Binary {
        self.binary().binary().expect("the last stage is the binary")
    }

    pub(super) fn decoded(&self, row: u32) -> Result<&Decoded> {
        self.rows_of_binary()
            .decoded
            .get(row as usize)
            .ok_or_else(|| format!("the binary has no row {row}"))
    }

    /// The hardware rules that an instruction breaks, or why it cannot be decoded.
    pub(super) fn faults_of(&self, decoded: &Decoded) -> Vec<String> {
        let broken = self.kernel.listed.unknown.broken_rules(decoded, self.target);
        let undecoded =
            decoded.inst.as_ref().err().map(|it| format!("It cannot be decoded: {it}."));
        broken.iter().map(ToString::to_string).chain(undecoded).collect()
    }

    /// Every fault of the binary, with its offset.
    pub fn faults(&self) -> impl Iterator<Item = (usize, String)> {
        let of_row = |row: &Decoded| std::iter::repeat(row.offset).zip(self.faults_of(row));
        self.rows_of_binary().decoded.iter().flat_map(of_row)
    }

    pub fn offset_of(&self, row: u32) -> u32 {
        self.decoded(row).map_or(self.code().len(), |decoded| decoded.offset) as u32
    }

    /// The row that holds the byte at `offset`, or the last.
    pub fn row_at(&self, offset: u32) -> u32 {
        let rows = &self.rows_of_binary().decoded;
        rows.partition_point(|row| row.offset <= offset as usize).saturating_sub(1) as u32
    }

    /// The row's bytes after `edits`. They keep their length, so that no branch is disturbed.
    fn edited(&self, row: u32, edits: &[Edit]) -> Result<Vec<u8>> {
        let Decoded { offset, length, .. } = *self.decoded(row)?;
        let mut bytes = self.code()[offset..][..length].to_vec();
        for edit in edits {
            self.kernel.bytes()?;
            bytes = match edit {
                Edit::Field { name, value } => {
                    isa::set_field(&bytes, self.target, name, parse_number(value)?)
                        .map_err(|it| it.0)?
                }
                Edit::Assembly(line) => isa::text::assemble_over(line, offset, length, self.target)
                    .map_err(|it| it.message)?,
            };
        }
        Ok(bytes)
    }

    pub fn instruction(&self, row: u32, edits: &[Edit]) -> Result<Instruction> {
        let (bytes, offset) = (self.edited(row, edits)?, self.decoded(row)?.offset);
        let inst = isa::decode(&bytes, self.target).map(|(inst, _)| inst);
        let decoded = Decoded { offset, length: isa::length(&bytes).min(bytes.len()), inst };
        let mut tokens = self.rows_of_binary().tokens(&decoded, self.target, Syntax::Iga);
        let unknown = &self.kernel.listed.unknown;
        let mask = unknown.mask(&decoded, self.target);
        let inst = decoded.inst.as_ref().ok();
        tokens.extend(self.comment(unknown.message(&decoded, self.target)));
        Ok(Instruction {
            offset: offset as u32,
            bytes: hex::encode(&bytes),
            unknown: hex::encode(&mask.to_le_bytes()[..bytes.len()]),
            compact: isa::length(&bytes) == isa::COMPACT_BYTES,
            help: inst.map(|inst| inst.opcode.summary().into()),
            fields: isa::explain(&bytes, self.target)
                .into_iter()
                .map(|it| field(it, mask))
                .collect(),
            operands: inst.map_or_else(Vec::new, |inst| self.operands(row, inst, &tokens)),
            waits: inst
                .map_or_else(Vec::new, |inst| waits::awaited(self.binary(), row as usize, inst)),
            faults: self.faults_of(&decoded),
            tokens,
        })
    }

    fn operands(&self, row: u32, inst: &Inst, tokens: &[Token]) -> Vec<OperandRegion> {
        let region = |(role, through, operand): (Role, Through, &Operand)| {
            let mut bytes = [0; GRF_COUNT];
            inst.footprint(|touch| match touch.unit {
                Unit::Grf(register)
                    if touch.through == through && (register as usize) < GRF_COUNT =>
                {
                    bytes[register as usize] |= touch.mask;
                }
                _ => {}
            });
            let touched = || (0..GRF_COUNT).filter(|&register| bytes[register] != 0);
            touched().next()?;
            let (element_bytes, elements) = match inst.send() {
                Some(_) => {
                    (GRF_BYTES as u32, touched().map(|it| (it * GRF_BYTES) as u32).collect())
                }
                None => {
                    (operand.ty.bytes().into(), elements(inst, operand, role == Role::Destination))
                }
            };
            let binary = self.binary();
            let (writers, from_entry) =
                lives::writers(binary.physical(), &binary.blocks, row as usize, bytes);
            let text = listing::text_of_role(tokens, role)?.into();
            Some(OperandRegion { role, text, element_bytes, elements, writers, from_entry })
        };
        let operands = [
            (Role::Destination, Through::Destination, &inst.dst),
            (Role::Source0, Through::Source(0), &inst.src[0]),
            (Role::Source1, Through::Source(1), &inst.src[1]),
            (Role::Source2, Through::Source(2), &inst.src[2]),
        ];
        operands.into_iter().filter_map(region).collect()
    }

    /// The whole code with one row edited, as text that can be given as input.
    pub fn patch(&self, row: u32, edits: &[Edit]) -> Result<String> {
        let (bytes, mut code) = (self.edited(row, edits)?, self.code().to_vec());
        code[self.decoded(row)?.offset..][..bytes.len()].copy_from_slice(&bytes);
        Ok(match self.image() {
            Ok(image) => escape::json(&KernelImage { code, ..image.clone() }.to_json()),
            Err(_) => crate::driver::reading::hex_lines(&code),
        })
    }
}
