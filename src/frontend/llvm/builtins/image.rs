//! Images and samplers. A message names both by constants, so where a kernel chooses either as it
//! runs, each that it could be gets a branch.

use super::{Call, Outcome};
use crate::{
    frontend::llvm::{
        library::Lanes,
        translate::{Pointer, Translator},
    },
    hardware::abi::sampler::{
        ADDRESS_MODE, BORDER, EDGE, LINEAR, MIRROR, NEAREST, NORMALISED, REPEAT,
    },
    ir::{ArgumentKind, ImageField, Input, Op, Type, Value, Values, Width},
    support::diagnostic::Result,
};

/// An image argument that a value may be.
pub struct Candidate {
    pub is_it: Value,
    pub bti: u8,
    argument: u16,
}

/// The samplers that OpenCL defines a result for, by the type of the coordinates.
fn usable_samplers(is_real: bool) -> Vec<u32> {
    let mut samplers = vec![NEAREST | EDGE, NEAREST | BORDER];
    if is_real {
        samplers.extend([LINEAR | EDGE, LINEAR | BORDER]);
        for mode in [EDGE, BORDER, REPEAT, MIRROR] {
            samplers.extend([NEAREST, LINEAR].map(|filter| NORMALISED | mode | filter));
        }
    }
    samplers
}

impl Translator<'_> {
    pub(super) fn image(&mut self, call: &Call<'_>) -> Outcome {
        let kind = call.parameters.first().and_then(|first| first.name.strip_prefix("ocl_image"));
        let Some(kind) = kind.filter(|_| call.name.contains("_image")) else { return Ok(None) };
        if kind.contains("msaa") {
            return Err(self.builder.error("multisample images are not supported"));
        }
        let dimensions =
            ["1d", "2d", "3d"].iter().position(|start| kind.starts_with(start)).unwrap_or(0) + 1;
        let coordinates = (dimensions + usize::from(kind.contains("array"))).min(3);
        let image = self.pointer_operand(call, 0)?;
        let images = self.images(image)?;
        let fields: &[ImageField] = match call.name {
            "read_imagef" | "read_imagei" | "read_imageui" | "read_imageh" => {
                return self.read_image(call, &images, coordinates).map(Some);
            }
            "write_imagef" | "write_imagei" | "write_imageui" | "write_imageh" => {
                return self.write_image(call, &images, coordinates).map(Some);
            }
            "get_image_width" => &[ImageField::Width],
            "get_image_height" => &[ImageField::Height],
            "get_image_depth" | "get_image_array_size" => &[ImageField::Depth],
            "get_image_channel_data_type" => &[ImageField::DataType],
            "get_image_channel_order" => &[ImageField::ChannelOrder],
            "get_image_dim" => {
                &[ImageField::Width, ImageField::Height, ImageField::Depth][..dimensions]
            }
            _ => return Ok(None),
        };
        let width = self.result_width(call)?;
        let mut leaves = self.zero(call.ty);
        for (leaf, &field) in leaves.iter_mut().zip(fields) {
            for &Candidate { is_it, argument, .. } in &images {
                let value = self.builder.input(Input::ImageInfo { argument, field });
                let value = self.builder.resize(value, width);
                *leaf = self.builder.select(is_it, value, *leaf);
            }
        }
        Ok(Some(leaves))
    }

    pub(super) fn images(&mut self, image: Pointer) -> Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for argument in 0..self.builder.function.signature.arguments.len() {
            let kind = self.builder.function.signature.arguments[argument].kind;
            let ArgumentKind::Image { bti } = kind else { continue };
            let is_it = self.builder.equals(image.surface, bti.into());
            if self.builder.known(is_it) != Some(0) {
                candidates.push(Candidate { is_it, bti, argument: argument as u16 });
            }
        }
        if candidates.is_empty() {
            return Err(self.builder.error("this image is none of the kernel's arguments"));
        }
        Ok(candidates)
    }

    /// The first `count` lanes of an operand.
    pub(super) fn coordinates(
        &mut self,
        call: &Call<'_>,
        index: usize,
        count: usize,
    ) -> Result<Lanes> {
        let mut lanes = self.number_operand(call, index)?;
        if lanes.ty.width() != Width::Dword || lanes.values.len() < count {
            return Err(self.mismatch(call));
        }
        lanes.values.truncate(count);
        Ok(lanes)
    }

    fn refuse_levels(&self, call: &Call<'_>, operands: usize) -> Result<()> {
        match call.operands.len() > operands {
            true => Err(self.builder.error("mipmapped images are not supported")),
            false => Ok(()),
        }
    }

    fn read_image(
        &mut self,
        call: &Call<'_>,
        images: &[Candidate],
        count: usize,
    ) -> Result<Values> {
        let is_sampled = self.types.space(self.operand(call, 1)?.ty).is_some();
        self.refuse_levels(call, 2 + usize::from(is_sampled))?;
        let Lanes { ty, mut values } =
            self.coordinates(call, 1 + usize::from(is_sampled), count)?;
        let mut cases = Vec::new();
        if is_sampled {
            let sampler = self.pointer_operand(call, 1)?.offset;
            for (is_this, sampler) in self.samplers(sampler, ty.is_float()) {
                for &Candidate { is_it, bti, .. } in images {
                    let holds = self.builder.binary(Op::And, is_this, is_it);
                    cases.push((holds, Op::Sample { bti, sampler }));
                }
            }
            values
                .iter_mut()
                .for_each(|value| *value = self.builder.convert(*value, ty, Type::F32));
        } else {
            cases
                .extend(images.iter().map(|image| (image.is_it, Op::ReadTexel { bti: image.bti })));
        }
        let wanted = self.lane_type(call.ty, false).ok_or_else(|| self.mismatch(call))?;
        let given = if wanted.is_float() { Type::F32 } else { Type::U32 };
        let texel = self.first_that_holds(&cases, given, &values, 4);
        // A depth image gives one channel.
        let channels = texel.iter().take(self.types.lanes(call.ty).0);
        Ok(channels.map(|&channel| self.builder.convert(channel, given, wanted)).collect())
    }

    /// Each sampler that the bits may be, with the condition for that and its index in the kernel.
    fn samplers(&mut self, bits: Value, is_real: bool) -> Vec<(Value, u8)> {
        let builder = &mut self.builder;
        // With no addressing mode the coordinates are inside the image, where all modes agree.
        let mode = builder.with_constant(Op::And, bits, ADDRESS_MODE.into());
        let mode = builder.with_constant(Op::Max, mode, EDGE.into());
        let mode = builder.with_constant(Op::Min, mode, MIRROR.into());
        let rest = builder.with_constant(Op::And, bits, (NORMALISED | LINEAR).into());
        let key = builder.binary(Op::Or, mode, rest);
        let possible = match builder.known(key).map(|key| key as u32) {
            Some(key) => vec![if key & LINEAR == 0 { key | NEAREST } else { key }],
            None => usable_samplers(is_real),
        };
        let case = |sampler: u32| {
            let samplers = &mut builder.function.signature.samplers;
            let index =
                samplers.iter().position(|&listed| listed == sampler).unwrap_or_else(|| {
                    samplers.push(sampler);
                    samplers.len() - 1
                });
            (builder.equals(key, (sampler & !NEAREST).into()), index as u8)
        };
        possible.into_iter().map(case).collect()
    }

    fn write_image(
        &mut self,
        call: &Call<'_>,
        images: &[Candidate],
        count: usize,
    ) -> Result<Values> {
        self.refuse_levels(call, 3)?;
        let (at, colour) = (self.coordinates(call, 1, count)?, self.number_operand(call, 2)?);
        let ty = if colour.ty.is_float() { Type::F32 } else { Type::U32 };
        let mut args: Values =
            (0..4).map(|lane| self.builder.convert(colour.lane(lane), colour.ty, ty)).collect();
        args.extend(at.values);
        let cases: Vec<_> =
            images.iter().map(|image| (image.is_it, Op::WriteTexel { bti: image.bti })).collect();
        Ok(self.first_that_holds(&cases, ty, &args, 0))
    }

    /// Runs the operation of the first case whose condition holds, or else that of the last.
    pub(super) fn first_that_holds(
        &mut self,
        cases: &[(Value, Op)],
        ty: Type,
        args: &[Value],
        results: usize,
    ) -> Values {
        let builder = &mut self.builder;
        if let [(_, op)] = *cases {
            return builder.emit(op, ty, args, results);
        }
        let model = vec![builder.constant(0, ty.width()); results];
        let join = builder.block_taking(&model);
        for (index, &(holds, op)) in cases.iter().enumerate() {
            let otherwise = if index + 1 < cases.len() { builder.branch(holds) } else { join };
            let values = builder.emit(op, ty, args, results);
            builder.jump(join, &values);
            builder.block = otherwise;
        }
        builder.enter(join)
    }
}
