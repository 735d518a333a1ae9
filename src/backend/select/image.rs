//! Sampling, texel reads and typed writes.

use super::{Selector, message::Request, types::dword};
use crate::{
    backend::mir::{Memory, MemoryEffect, Rule},
    hardware::{
        abi::sampler,
        isa::{
            Exec, Type,
            message::{Access, Message, SamplerOp},
        },
    },
    ir::{Inst, Op},
    support::{diagnostic::Result, limits::Limit, options::Abi},
};

/// The dword of a typed message's header that enables its lanes, along with the execution mask.
const PIXEL_MASK: u32 = 7;

impl Selector<'_> {
    /// With no sampler, reads the texel at integer coordinates.
    pub(super) fn sample(&mut self, inst: &Inst, surface: u8, sampler: Option<u8>) -> Result<()> {
        let is_written = |inst: &Inst| matches!(inst.op, Op::WriteTexel { bti } if bti == surface);
        if sampler.is_none() && !self.target.flushes_sampler && self.kernel.insts().any(is_written)
        {
            self.typed(inst, Access::Read, surface);
            return Ok(());
        }
        let sampler = sampler.map(|index| self.sampler_entry(index)).transpose()?;
        let mut operands = self.operands(&inst.args);
        let op = match (sampler, self.target.lean_image_messages) {
            (Some(_), true) => SamplerOp::SampleLodZero,
            (Some(_), false) => SamplerOp::Sample,
            (None, true) => SamplerOp::LoadLodZero,
            (None, false) => {
                operands.insert(1, dword(0));
                SamplerOp::Load
            }
        };
        let message = |part: Exec| Message::Sampler {
            op,
            surface,
            sampler: sampler.unwrap_or(0),
            simd: part.size,
        };
        let request = Request::new(
            Rule::Sampler,
            self.varying(),
            &message,
            &operands,
            MemoryEffect::of(&[Memory::Global], false),
        );
        let texel = self.request(&Request { results: (4, Type::D), ..request });
        inst.results
            .iter()
            .zip(texel)
            .for_each(|(&result, channel)| _ = self.define(result, channel));
        Ok(())
    }

    /// The entry of the dispatch's table for one of the signature's samplers.
    fn sampler_entry(&mut self, index: u8) -> Result<u8> {
        let bits = self.function.signature.samplers[usize::from(index)];
        // Intel's driver fills an entry from an argument, and Beignet's takes only constants.
        let bits = match (self.abi, sampler::argument(bits)) {
            (Abi::Intel, Some(argument)) => sampler::with_argument(0, argument as u16),
            _ => sampler::without_argument(bits),
        };
        let table = &mut self.needs.samplers;
        let entry = table.iter().position(|&listed| listed == bits).unwrap_or(table.len());
        table.extend((entry == table.len()).then_some(bits));
        Limit::Samplers.check(table.len() as u64, self.origin.span).map(|()| entry as u8)
    }

    pub(super) fn typed(&mut self, inst: &Inst, access: Access, surface: u8) {
        let mut operands = self.operands(&inst.args);
        let (rule, channels) =
            if access == Access::Write { (Rule::TypedWrite, 4) } else { (Rule::TypedRead, 0) };
        operands.rotate_left(channels);
        let header = (!self.target.lean_image_messages).then(|| {
            // The message has u, v, r and the level, whatever the image's dimensions.
            let given = operands.len() - channels;
            operands.insert_many(given, (given..4).map(|_| dword(0)));
            let header = self.header(Rule::Header, 0);
            self.set_header(header, PIXEL_MASK, dword(0xffff));
            header
        });
        let message = |part: Exec| Message::Typed {
            access,
            surface,
            channels: 0xf,
            high_slots: !part.offset.is_multiple_of(16),
        };
        let memory = MemoryEffect::of(&[Memory::Global], access == Access::Write);
        let request = Request::new(rule, self.varying(), &message, &operands, memory);
        let results = (inst.results.len(), Type::D);
        let texel = self.request(&Request { most_lanes: 8, header, results, ..request });
        inst.results
            .iter()
            .zip(texel)
            .for_each(|(&result, channel)| _ = self.define(result, channel));
    }
}
