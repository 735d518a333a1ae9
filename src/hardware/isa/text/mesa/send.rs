//! Reading the operands of a send.

use super::{
    filler, message,
    operand::{self, Slot},
    parse::Parser,
};
use crate::{
    hardware::isa::{
        Detail, Operand, Place, Region, Send, Type,
        text::{scanner::integer, unknown::Part},
    },
    support::diagnostic::Result,
};

impl Parser<'_, '_> {
    /// A descriptor's number, which Beignet gives a type.
    fn descriptor(&mut self) -> Result<Option<u32>> {
        if !self.text.sees("0x") {
            return Ok(None);
        }
        let number = |word: &str| integer(word.trim_end_matches("ud"))?.try_into().ok();
        self.text.word_as("a descriptor", number).map(Some)
    }

    /// The dword of a0 that holds a descriptor.
    fn address(&mut self) -> Result<Option<u8>> {
        if !self.text.sees("a0") {
            return Ok(None);
        }
        let start = self.text.at;
        let slot = Slot { is_destination: false, counts_dwords: true, ty: Type::UD };
        match operand::register(self.word(), slot).map(|it| it.operand.place) {
            Ok(Place::Arf { offset, .. }) => Ok(Some(offset / 4)),
            _ => Err(self.text.error_since(start, "this is no dword of a0")),
        }
    }

    pub fn send(&mut self) -> Result<()> {
        let is_split = filler::is_split(self.inst.opcode, self.target);
        let whole_line = { *self.text }.take_while(|it| !"{;\n\r".contains(it));
        self.inst.dst = Operand { region: Region::stride(1), ..self.operand(0)? };
        for index in 0..1 + usize::from(is_split) {
            let payload = self.operand(index + 1)?;
            self.inst.src[index] = Operand::new(payload.place, payload.ty, Region::PAYLOAD);
        }
        let is_indirect = self.address()?.is_some();
        // After a0 Mesa prints the instruction's last dword, of which only the top bit counts.
        let written = if is_indirect && is_split { None } else { self.descriptor()? };
        let (mut ex_desc_address, mut ex_desc) = (None, None);
        if is_split {
            ex_desc_address = self.address()?;
            ex_desc = self.descriptor()?;
        }
        let mut before = *self.text;
        let start = self.text.at;
        let line = self.text.take_while(|it| !"{;\n\r".contains(it)).trim();
        let sfid = message::shared_function(line).ok_or_else(|| {
            before.expected(
                "the line that names the message's unit, such as `sampler` or `dp data 1`",
            )
        })?;
        // Before Gen12, the top bit of the descriptor's dword ends the thread.
        let end = u32::from(!self.target.has_scoreboard()) << 31;
        let desc = match written {
            _ if is_indirect => None,
            Some(desc) => Some(desc & !end),
            None => {
                let (desc, unknown) = message::descriptor(line, sfid).ok_or_else(|| {
                    self.text
                        .error_since(start, "with no descriptor, this must give `mlen` and `rlen`")
                })?;
                self.omitted.push(Part::Descriptor(unknown));
                Some(desc)
            }
        };
        self.inst.control.ex_bso = line.contains("ex_bso");
        let second = match self.inst.control.ex_bso {
            true => message::number_after(&message::spaced(line), "src1_len = "),
            false => message::number_after(whole_line, "dataLen:"),
        };
        let second = second.filter(|it| *it < 32);
        let ex_desc = ex_desc.or(second.map(|length| length << Send::SECOND_LENGTH_SHIFT));
        self.inst.detail = Detail::Send(Send {
            sfid,
            desc,
            ex_desc: ex_desc.unwrap_or(0) & !((1 << Send::SECOND_LENGTH_SHIFT) - 1),
            ex_desc_address,
            end_of_thread: written.is_some_and(|desc| desc & end != 0),
        });
        Ok(())
    }
}
