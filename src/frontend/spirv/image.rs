//! The operations on images.

use super::{build::mismatch, library::signed, link::Linker, text::Instruction};
use crate::{
    frontend::opencl::{
        module::{ImageType, Opcode, Operand, ParameterType},
        types::{AddressSpace, POINTER_LEAVES, Shape, TypeId},
    },
    ir::Op,
    support::diagnostic::Result,
};

/// OpenCL's numbers for an image's channel type and order are SPIR-V's plus these.
const FIRST_TYPE: i128 = 0x10d0;
const FIRST_ORDER: i128 = 0x10b0;

impl<'a> Linker<'a> {
    pub fn image(&mut self, it: Instruction<'a>, ty: TypeId) -> Result<Operand> {
        let (mut described, mut operands) = (it.definition(0)?.ty()?, vec![self.operand(it, 0)?]);
        if described.name == "TypeSampledImage" {
            let (pair, parts) = (
                operands.remove(0),
                [(AddressSpace::Image, 0), (AddressSpace::Sampler, POINTER_LEAVES)],
            );
            for (space, leaf) in parts {
                let part = self.types.intern(Shape::Pointer(space));
                operands.push(self.node(
                    it,
                    Opcode::ExtractValue(leaf as u32),
                    part,
                    vec![pair.clone()],
                )?);
            }
            described = described.definition(0)?;
        }
        if described.name != "TypeImage" {
            return Err(mismatch(it));
        }
        let dimensions = match described.word(1)? {
            "1D" | "Buffer" => 1,
            "2D" => 2,
            "3D" => 3,
            _ => return Err(described.expected(1, "1D, 2D, 3D or Buffer")),
        };
        let image = ImageType {
            dimensions,
            is_array: described.number(3)? != 0,
            is_multisampled: described.number(4)? != 0,
        };
        let each = ParameterType { image: Some(image), ..signed(true) };
        let name = match it.name {
            "Image" => return Ok(operands.remove(0)),
            "ImageQueryFormat" | "ImageQueryOrder" => {
                let (name, first) = if it.name == "ImageQueryOrder" {
                    ("get_image_channel_order", FIRST_ORDER)
                } else {
                    ("get_image_channel_data_type", FIRST_TYPE)
                };
                let operands =
                    vec![self.builtin(it, name, ty, operands, each)?, self.splat(it, ty, first)];
                return self.node(it, Opcode::Integer { op: Op::Sub, signed: false }, ty, operands);
            }
            "ImageQuerySize" | "ImageQuerySizeLod" => {
                let names = ["width", "height", "depth"][..dimensions.into()]
                    .iter()
                    .chain(image.is_array.then_some(&"array_size"));
                let size = |name| {
                    self.builtin(
                        it,
                        &format!("get_image_{name}"),
                        self.types.lanes(ty).1,
                        operands.clone(),
                        each,
                    )
                };
                let mut sizes = names.map(size).collect::<Result<Vec<_>>>()?;
                return if self.types.is_vector(ty) {
                    self.composite(it, ty, sizes)
                } else {
                    Ok(sizes.remove(0))
                };
            }
            // The type of the texel says which of the family it is.
            "ImageWrite" => "write_imagef",
            _ => "read_imagef",
        };
        let last = if it.name == "ImageWrite" { 2 } else { 1 };
        (1..=last).try_for_each(|at| self.operand(it, at).map(|it| operands.push(it)))?;
        for name in it.word(last + 1).unwrap_or("None").split('|') {
            match name {
                "None" | "SignExtend" | "ZeroExtend" | "Nontemporal" => {}
                "Lod" if self.known(it, last + 2) == Some(0) => {}
                "Lod" | "Grad" => return Err(it.error("mipmapped images are not supported")),
                _ => return Err(it.error(format!("the image operand {name} is not supported"))),
            }
        }
        self.builtin(it, name, ty, operands, each)
    }
}
