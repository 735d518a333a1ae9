//! The layout of the registers that the dispatcher fills.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use crate::{
    backend::mir::{VReg, Virtual},
    hardware::{
        abi::{self, ImageBinding, PayloadEntry, PayloadKind},
        isa::GRF_BYTES,
    },
    ir::{ArgumentKind, ImageField, Signature},
    support::{
        diagnostic::{Result, Span},
        limits::Limit,
        options::Abi,
        sort,
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// With the argument's number.
    Entry(PayloadKind, u16),
    Image(u16, ImageField),
}

#[derive(Clone, Debug, Default)]
pub struct Payload {
    pub entries: Vec<PayloadEntry>,
    pub images: Vec<ImageBinding>,
    pub bytes: u32,
    /// Under Intel's dispatch, the local ids come first.
    pub local_id_bytes: u32,
}

impl Payload {
    /// Places the inputs that the code reads, largest first, which leaves no gaps.
    pub fn lay_out(
        inputs: &[(Content, VReg)],
        needed: &FixedBitSet,
        code: &mut Virtual,
        signature: &Signature,
        abi: Abi,
    ) -> Result<Self> {
        let (mut payload, registers) = (Self::default(), &mut code.registers);
        for (index, argument) in (0..).zip(&signature.arguments) {
            if let ArgumentKind::Image { bti } = argument.kind {
                payload.images.push(ImageBinding::new(index, bti));
            }
        }
        let is_read = |input: &&(Content, VReg)| needed[input.1.index()];
        let mut inputs: Vec<_> = inputs.iter().filter(is_read).collect();
        sort::by_key(&mut inputs, |input| Reverse(registers.run(input.1).bytes));
        let register = GRF_BYTES as u32;
        if abi == Abi::Intel {
            // The driver writes all three for each thread, however few the kernel asks for. With
            // fewer, the hardware would look for the next thread's ids in the wrong place.
            let each = abi::local_id_bytes(code.lanes);
            payload.local_id_bytes = 3 * each;
            inputs.retain(|&&(content, reg)| {
                let Content::Entry(PayloadKind::LocalId(axis), _) = content else { return true };
                let offset = each * u32::from(axis);
                registers.run_mut(reg).fixed = Some((register + offset) as u16);
                false
            });
            payload.bytes = payload.local_id_bytes;
            let entry =
                |axis: u32| PayloadEntry::new(PayloadKind::LocalId(axis as u8), 0, axis * each);
            payload.entries.extend((0..3).map(entry));
        }
        for &(content, reg) in inputs {
            let (run, offset) = (registers.run_mut(reg), payload.bytes);
            payload.bytes += run.bytes;
            Limit::Payload.check(payload.bytes.into(), Span::default())?;
            run.fixed = Some((register + offset) as u16);
            match content {
                Content::Entry(what, _)
                    if let (Abi::Intel, Some((kind, _))) = (abi, what.by_dimension()) =>
                {
                    let entry =
                        |axis: u32| PayloadEntry::new(kind(axis as u8), 0, offset + 4 * axis);
                    payload.entries.extend((0..3).map(entry));
                }
                Content::Entry(what, index) => {
                    payload.entries.push(PayloadEntry::new(what, index.into(), offset))
                }
                Content::Image(argument, field) => {
                    for image in
                        payload.images.iter_mut().filter(|image| image.arg == u32::from(argument))
                    {
                        *image.offsets_mut()[field as usize] = offset as i32;
                    }
                    payload.entries.push(PayloadEntry::new(PayloadKind::ImageInfo, 0, offset));
                }
            }
        }
        payload.bytes = payload.bytes.next_multiple_of(register);
        Ok(payload)
    }
}
