//! The layout of the registers that the dispatcher fills.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use crate::{
    backend::mir::{Registers, VReg},
    hardware::{
        abi::{ImageBinding, PayloadEntry, What},
        isa::GRF_BYTES,
    },
    ir::{ArgumentKind, ImageField, Signature},
    support::{
        diagnostic::{Result, Span},
        limits::Limit,
        sort,
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// With the argument's number.
    Entry(What, u16),
    Image(u16, ImageField),
}

#[derive(Clone, Debug, Default)]
pub struct Payload {
    pub entries: Vec<PayloadEntry>,
    pub images: Vec<ImageBinding>,
    pub bytes: u32,
}

impl Payload {
    /// Places the inputs that the code reads, largest first, which leaves no gaps.
    pub(super) fn lay_out(
        inputs: &[(Content, VReg)],
        needed: &FixedBitSet,
        registers: &mut Registers,
        signature: &Signature,
    ) -> Result<Self> {
        let mut payload = Self::default();
        for (index, argument) in (0..).zip(&signature.arguments) {
            if let ArgumentKind::Image { bti } = argument.kind {
                payload.images.push(ImageBinding::new(index, bti));
            }
        }
        let is_read = |input: &&(Content, VReg)| needed[input.1.index()];
        let mut inputs: Vec<_> = inputs.iter().filter(is_read).collect();
        sort::by_key(&mut inputs, |input| Reverse(registers.run(input.1).bytes));
        let register = GRF_BYTES as u32;
        for &(content, reg) in inputs {
            let (run, offset) = (registers.run_mut(reg), payload.bytes);
            payload.bytes += run.bytes;
            Limit::Payload.check(payload.bytes.into(), Span::default())?;
            run.fixed = Some((register + offset) as u16);
            match content {
                Content::Entry(what, index) => {
                    payload.entries.push(PayloadEntry { what, index: index.into(), offset })
                }
                Content::Image(argument, field) => {
                    for image in
                        payload.images.iter_mut().filter(|image| image.arg == u32::from(argument))
                    {
                        let fields = [
                            &mut image.width,
                            &mut image.height,
                            &mut image.depth,
                            &mut image.data_type,
                            &mut image.channel_order,
                        ];
                        *fields[field as usize] = offset as i32;
                    }
                    payload.entries.push(PayloadEntry { what: What::ImageInfo, index: 0, offset });
                }
            }
        }
        payload.bytes = payload.bytes.next_multiple_of(register);
        Ok(payload)
    }
}
