//! Images and samplers. A message names both by constants, so where a kernel chooses either as it
//! runs, each that it could be gets a branch.

use super::{Call, Outcome, zero};
use crate::{
    frontend::opencl::{builder::Builder, library::Lanes, module::ImageType},
    hardware::abi::{
        sampler,
        sampler::{ADDRESS_MODE, BORDER, EDGE, LINEAR, MIRROR, NEAREST, NORMALISED, REPEAT},
    },
    ir::{
        ArgumentKind, Comparison, Def, ImageField, Input, Op, Rounding, Type, Value, Values, Width,
    },
    support::{diagnostic::Result, limits::Limit},
};

/// An image argument that a value may be.
pub struct Candidate {
    is_it: Value,
    bti: u8,
    argument: u16,
}

/// The samplers that OpenCL defines a result for, by the type of the coordinates.
fn usable_samplers(is_float: bool) -> Vec<u32> {
    let mut samplers = vec![NEAREST | EDGE, NEAREST | BORDER];
    if is_float {
        samplers.extend([LINEAR | EDGE, LINEAR | BORDER]);
        for mode in [EDGE, BORDER, REPEAT, MIRROR] {
            samplers.extend([NEAREST, LINEAR].map(|filter| NORMALISED | mode | filter));
        }
    }
    samplers
}

impl Call<'_, '_> {
    pub(super) fn image(&mut self) -> Outcome {
        let kind = self.arguments.first().and_then(|first| first.declared.image);
        let Some(kind) = kind.filter(|_| self.name.contains("_image")) else { return Ok(None) };
        if kind.is_multisampled {
            return Err(self.b.error("multisample images are not supported"));
        }
        let dimensions = usize::from(kind.dimensions);
        let images = self.images()?;
        let fields: &[ImageField] = match self.name {
            "read_imagef" | "read_imagei" | "read_imageui" | "read_imageh" => {
                return self.read_image(&images, kind).map(Some);
            }
            "write_imagef" | "write_imagei" | "write_imageui" | "write_imageh" => {
                return self.write_image(&images, kind).map(Some);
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
        let width = self.result_type(false)?.width();
        let mut leaves = zero(self.b, self.result);
        for (leaf, &field) in leaves.iter_mut().zip(fields) {
            for &Candidate { is_it, argument, .. } in &images {
                let value = self.b.input(Input::ImageInfo { argument, field });
                let value = self.b.resize(value, width);
                *leaf = self.b.select(is_it, value, *leaf);
            }
        }
        Ok(Some(leaves))
    }

    /// The images that the first argument may be.
    pub(super) fn images(&mut self) -> Result<Vec<Candidate>> {
        let image = self.handle(0)?;
        let mut candidates = Vec::new();
        for argument in 0..self.b.function.signature.arguments.len() {
            let kind = self.b.function.signature.arguments[argument].kind;
            let ArgumentKind::Image { bti } = kind else { continue };
            let is_it = self.b.equals(image, bti.into());
            if self.b.known(is_it) != Some(0) {
                candidates.push(Candidate { is_it, bti, argument: argument as u16 });
            }
        }
        if candidates.is_empty() {
            return Err(self.b.error("this image is none of the kernel's arguments"));
        }
        Ok(candidates)
    }

    /// The first `count` lanes of an operand.
    pub(super) fn coordinates(&mut self, index: usize, count: usize) -> Result<Lanes> {
        let mut lanes = self.number(index)?;
        if lanes.ty.width() != Width::Dword || lanes.values.len() < count {
            return Err(self.mismatch());
        }
        lanes.values.truncate(count);
        Ok(lanes)
    }

    fn refuse_levels(&self, operands: usize) -> Result<()> {
        match self.arguments.len() > operands {
            true => Err(self.b.error("mipmapped images are not supported")),
            false => Ok(()),
        }
    }

    fn read_image(&mut self, images: &[Candidate], kind: ImageType) -> Result<Values> {
        let is_sampled = self.b.types.space(self.argument(1)?.ty).is_some();
        self.refuse_levels(2 + usize::from(is_sampled))?;
        let at = self.coordinates(1 + usize::from(is_sampled), coordinate_count(kind))?;
        let wanted = self.result_type(false)?;
        let given = if wanted.is_float() { Type::F32 } else { Type::U32 };
        let mut cases = Vec::new();
        if is_sampled {
            let bits = self.handle(1)?;
            let argument = match self.b.function.values[bits].def {
                Def::Input(Input::Argument { index, .. }) => Some(index),
                _ => None,
            };
            let floats: Values =
                at.values.iter().map(|&it| self.b.convert(it, at.ty, Type::F32)).collect();
            for (is_this, bits) in samplers(self.b, bits, at.ty.is_float()) {
                for image in images {
                    let (holds, bti) = (self.b.binary(Op::And, is_this, image.is_it), image.bti);
                    // The sampler's border colour is wrong for integers. A plain read gives the
                    // right one outside the image.
                    cases.push(if !wanted.is_float() && bits & ADDRESS_MODE == BORDER {
                        let texel = nearest_texel(self.b, image.argument, kind, bits, &at);
                        (holds, Op::ReadTexel { bti }, texel)
                    } else {
                        let snaps = at.ty.is_float() && bits & (ADDRESS_MODE | LINEAR) == BORDER;
                        let at =
                            if snaps { snapped(self.b, kind, &floats) } else { floats.clone() };
                        let bits = argument.map_or(bits, |it| sampler::with_argument(bits, it));
                        (holds, Op::Sample { bti, sampler: sampler_index(self.b, bits)? }, at)
                    });
                }
            }
        } else {
            cases = on_each(images, |bti| Op::ReadTexel { bti }, &at.values);
        }
        let texel = first_that_holds(self.b, &cases, given, 4);
        // A depth image gives one channel.
        let channels = texel.iter().take(self.result_lanes());
        Ok(channels.map(|&channel| self.b.convert(channel, given, wanted)).collect())
    }

    fn write_image(&mut self, images: &[Candidate], kind: ImageType) -> Result<Values> {
        self.refuse_levels(3)?;
        let (at, colour) = (self.coordinates(1, coordinate_count(kind))?, self.number(2)?);
        let ty = if colour.ty.is_float() { Type::F32 } else { Type::U32 };
        let mut args: Values =
            (0..4).map(|lane| self.b.convert(colour.lane(lane), colour.ty, ty)).collect();
        args.extend(at.values);
        Ok(first_that_holds(self.b, &on_each(images, |bti| Op::WriteTexel { bti }, &args), ty, 0))
    }
}

fn coordinate_count(kind: ImageType) -> usize {
    usize::from(kind.dimensions + u8::from(kind.is_array)).min(3)
}

/// The texel that a sampler with no filter reads. Only a layer is clamped.
fn nearest_texel(
    b: &mut Builder,
    argument: u16,
    kind: ImageType,
    sampler: u32,
    at: &Lanes,
) -> Values {
    let fields = [ImageField::Width, ImageField::Height, ImageField::Depth];
    let coordinate = |(axis, (&value, field)): (u8, (&Value, ImageField))| {
        let (is_layer, mut value) = (axis == kind.dimensions, value);
        let field = if is_layer { ImageField::Depth } else { field };
        let size = b.input(Input::ImageInfo { argument, field });
        if at.ty.is_float() {
            if sampler & NORMALISED != 0 && !is_layer {
                let size = b.convert(size, Type::U32, Type::F32);
                value = b.op(Op::Mul, Type::F32, &[value, size]);
            }
            let rounding = if is_layer { Rounding::Even } else { Rounding::Down };
            let whole = b.op(Op::Round(rounding), Type::F32, &[value]);
            // This puts a NaN outside the image too.
            let before = b.dword((-1f32).to_bits());
            let whole = b.op(Op::Max, Type::F32, &[whole, before]);
            value = b.convert(whole, Type::F32, Type::S32);
        }
        if is_layer {
            let (first, last) = (b.dword(0), b.with_constant(Op::Sub, size, 1));
            let raised = b.op(Op::Max, Type::S32, &[value, first]);
            value = b.op(Op::Min, Type::S32, &[raised, last]);
        }
        value
    };
    (0..).zip(at.values.iter().zip(fields)).map(coordinate).collect()
}

/// Each sampler that the bits may be, with the condition for that.
fn samplers(b: &mut Builder, bits: Value, is_float: bool) -> Vec<(Value, u32)> {
    // With no addressing mode the coordinates are inside the image, where all modes agree.
    let mode = b.with_constant(Op::And, bits, ADDRESS_MODE.into());
    let mode = b.with_constant(Op::Max, mode, EDGE.into());
    let mode = b.with_constant(Op::Min, mode, MIRROR.into());
    let rest = b.with_constant(Op::And, bits, (NORMALISED | LINEAR).into());
    let key = b.binary(Op::Or, mode, rest);
    let possible = match b.known(key).map(|key| key as u32) {
        Some(key) => vec![if key & LINEAR == 0 { key | NEAREST } else { key }],
        None => usable_samplers(is_float),
    };
    possible
        .into_iter()
        .map(|sampler| (b.equals(key, (sampler & !NEAREST).into()), sampler))
        .collect()
}

/// The sampler rounds a coordinate just below zero up to the first texel, where OpenCL wants the
/// border. So every negative one becomes −1.
fn snapped(b: &mut Builder, kind: ImageType, at: &[Value]) -> Values {
    let [zero, outside] = [0f32, -1.0].map(|number| b.dword(number.to_bits()));
    let snap = |(axis, &value): (u8, &Value)| {
        if axis == kind.dimensions {
            return value;
        }
        let is_negative = b.op(Op::Compare(Comparison::Lt), Type::F32, &[value, zero]);
        b.select(is_negative, outside, value)
    };
    (0..).zip(at).map(snap).collect()
}

fn sampler_index(b: &mut Builder, bits: u32) -> Result<u8> {
    let samplers = &mut b.function.signature.samplers;
    let index = samplers.iter().position(|&listed| listed == bits).unwrap_or_else(|| {
        samplers.push(bits);
        samplers.len() - 1
    });
    index.try_into().map_err(|_| Limit::Samplers.exceeded(b.span))
}

/// A condition, and the operation to run with its arguments where that holds.
type Case = (Value, Op, Values);

pub fn on_each(images: &[Candidate], op: impl Fn(u8) -> Op, args: &[Value]) -> Vec<Case> {
    images.iter().map(|image| (image.is_it, op(image.bti), args.into())).collect()
}

/// Runs the first case whose condition holds, or else the last.
pub fn first_that_holds(b: &mut Builder, cases: &[Case], ty: Type, results: usize) -> Values {
    if let [(_, op, args)] = cases {
        return b.emit(*op, ty, args, results);
    }
    let model = vec![b.constant(0, ty.width()); results];
    let join = b.block_taking(&model);
    for (index, (holds, op, args)) in cases.iter().enumerate() {
        let otherwise = if index + 1 < cases.len() { b.branch(*holds) } else { join };
        let values = b.emit(*op, ty, args, results);
        b.jump(join, &values);
        b.block = otherwise;
    }
    b.enter(join)
}
