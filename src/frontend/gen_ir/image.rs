//! The instructions on images.

use super::{
    opcodes::Meaning,
    release::Special,
    statement::{Operand, Statement},
    translate::Translator,
};
use crate::{
    hardware::abi::sampler,
    ir::{ArgumentKind, ImageField, Input, Op, Type, Values, Width},
    support::diagnostic::Result,
};

/// Nearest, unnormalised and clamped to the edge.
const USUAL_SAMPLER: u32 = sampler::NEAREST | sampler::EDGE;

impl Translator<'_, '_> {
    pub fn image(&mut self, statement: &Statement) -> Result<()> {
        let bti = statement.numbers[0];
        let argument =
            self.bound_argument(statement.span, bti, |bti| ArgumentKind::Image { bti })?;
        let bti = bti as u8;
        let ty = statement.types.first().copied().unwrap_or(Type::U32);
        let (sources, results) = (&statement.sources[..], statement.destinations.len());
        let mut args = Values::new();
        let op = match statement.opcode.meaning {
            Meaning::ImageInfo => {
                use ImageField::{ChannelOrder, DataType, Depth, Height, Width as ImageWidth};
                let fields = [ImageWidth, Height, Depth, DataType, ChannelOrder];
                let field = statement.modifiers.parse().ok().and_then(|k: usize| fields.get(k));
                let &field = field.ok_or_else(|| statement.bad_head("K must be 0 to 4"))?;
                let value = self.function.input(Input::ImageInfo { argument, field }, Width::Dword);
                return self.write(statement.destinations[0], value, ty);
            }
            Meaning::Sample => {
                self.coordinates(sources, &mut args)?;
                match statement.types[1] {
                    Type::F32 => Op::Sample { bti, sampler: self.known_sampler(statement)? },
                    other => {
                        self.require(statement, other.width() == Width::Dword, other)?;
                        Op::ReadTexel { bti }
                    }
                }
            }
            Meaning::TypedWrite => {
                let (coordinates, channels) = sources.split_at(sources.len() - 4);
                self.read_all(channels, Width::Dword, &mut args)?;
                self.coordinates(coordinates, &mut args)?;
                Op::WriteTexel { bti }
            }
            meaning => {
                let rows = results + sources.len() - 2;
                if !(1..=16).contains(&rows) || statement.modifiers.parse() != Ok(rows) {
                    return Err(statement.bad_head("COUNT must be the number of values, 1 to 16"));
                }
                self.read_all(&sources[..2], Width::Dword, &mut args)?;
                self.read_all(&sources[2..], ty.width(), &mut args)?;
                if meaning == Meaning::MediaRead {
                    Op::MediaLoad { bti }
                } else {
                    Op::MediaStore { bti }
                }
            }
        };
        self.require(statement, op.takes(ty), ty)?;
        let results = self.emit_many(op, ty, &args, results);
        self.write_all(statement, &results, ty)
    }

    /// Release 1.0 prints all three, with the register `invalid` for those that the image lacks.
    fn coordinates(&mut self, mut operands: &[Operand], args: &mut Values) -> Result<()> {
        while let [used @ .., last] = operands
            && !used.is_empty()
            && self.is_special(*last, Special::Invalid)
        {
            operands = used;
        }
        self.read_all(operands, Width::Dword, args)
    }

    fn known_sampler(&mut self, statement: &Statement) -> Result<u8> {
        let index = statement.numbers[1];
        let bits = self.sampler(statement, index)?;
        if *bits == 0 {
            *bits = USUAL_SAMPLER;
            let what = format!("how sampler {index} filters and what it does at the edges");
            self.guess_line(statement.span, &what, &format!(".sampler {index} {USUAL_SAMPLER}"));
        }
        Ok(index as u8)
    }
}
