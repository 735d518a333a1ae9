//! Sampling, texel reads and typed writes.

use super::{Selector, emit::dword, message::Request};
use crate::{
    backend::mir::Rule,
    hardware::isa::{
        Exec, Type,
        message::{Access, Message, SamplerOp},
    },
    ir::Inst,
    support::{diagnostic::Result, limits::Limit},
};

/// The dword of a typed message's header that enables its lanes, along with the execution mask.
const PIXEL_MASK: u32 = 7;

impl Selector<'_> {
    /// With no sampler, reads the texel at integer coordinates.
    pub(super) fn sample(&mut self, inst: &Inst, surface: u8, sampler: Option<u8>) -> Result<()> {
        Limit::Samplers.check(sampler.map_or(0, |index| u64::from(index) + 1), inst.origin.span)?;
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
        let request = Request::new(Rule::Sampler, self.varying(), &message, &operands);
        let texel = self.request(&Request { results: (4, Type::D), ..request });
        inst.results
            .iter()
            .zip(texel)
            .for_each(|(&result, channel)| _ = self.define(result, channel));
        Ok(())
    }

    pub(super) fn write_texel(&mut self, inst: &Inst, surface: u8) {
        let mut operands = self.operands(&inst.args);
        operands.rotate_left(4);
        let header = (!self.target.lean_image_messages).then(|| {
            // The message has u, v, r and the level, whatever the image's dimensions.
            let given = operands.len() - 4;
            operands.insert_many(given, (given..4).map(|_| dword(0)));
            let header = self.header(Rule::Header, 0);
            self.set_header(header, PIXEL_MASK, dword(0xffff));
            header
        });
        let message = |part: Exec| Message::Typed {
            access: Access::Write,
            surface,
            channels: 0xf,
            high_slots: part.offset > 0,
        };
        let request = Request::new(Rule::TypedWrite, self.varying(), &message, &operands);
        self.request(&Request { most_lanes: 8, header, ..request });
    }
}
