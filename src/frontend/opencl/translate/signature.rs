//! A kernel's attributes and arguments.

use super::Translator;
use crate::{
    frontend::opencl::{
        memory::{self, Pointer},
        module::{KernelAttributes, MAX_ALIGN, Module, Parameter},
        types::{AddressSpace, Shape, Types},
    },
    hardware::abi::{sampler, surface},
    ir::{Argument, ArgumentKind, Input, Signature, Space, Values},
    support::{
        diagnostic::{Diagnostic, Result},
        limits::Limit,
        options::Simd,
    },
};

/// All of the signature that is known before the kernel's code is read.
pub fn signature(module: &Module) -> Result<Signature> {
    let kernel = &module.functions[Module::KERNEL];
    let KernelAttributes { sub_group_size, group_size, may_flush_denormals } = module.attributes;
    let simd = sub_group_size.map(|lanes| {
        let message =
            format!("sub-groups of {lanes} are not supported: the widths are 8, 16 and 32");
        Simd::from_lanes(lanes).ok_or_else(|| Diagnostic::error(kernel.span, message))
    });
    if let Some(sizes) = group_size {
        let items = sizes.iter().fold(1u64, |items, &size| items.saturating_mul(size.into()));
        Limit::GroupItems.check(items, kernel.span)?;
        if items == 0 {
            return Err(Diagnostic::error(kernel.span, "the required work-group size is zero"));
        }
    }
    Limit::Arguments.check(kernel.parameters.len() as u64, kernel.span)?;
    let (mut arguments, mut binding, mut bytes) = (Vec::new(), Space::FIRST_BINDING, 0);
    for (position, parameter) in kernel.parameters.iter().enumerate() {
        let mut argument = argument(&module.types, parameter, binding)?;
        if argument.name.is_empty() {
            argument.name = format!(
                "{}_{position}",
                stand_in_name(&module.types, parameter, &argument.type_name)
            );
        }
        binding += u8::from(argument.kind.bti().is_some());
        if let ArgumentKind::Value { bytes: size } = argument.kind {
            bytes += u64::from(size);
        }
        Limit::ArgumentBytes.check(bytes, parameter.span)?;
        arguments.push(argument);
    }
    Ok(Signature {
        name: kernel.name.clone(),
        arguments,
        simd: simd.transpose()?,
        group_size,
        keeps_denormals: !may_flush_denormals,
        has_exact_signs: may_flush_denormals,
        ..Signature::default()
    })
}

/// Clang 15 and 16 give images and samplers no types of their own.
fn argument_space(types: &Types, parameter: &Parameter) -> Option<AddressSpace> {
    let space = types.space(parameter.ty).filter(|_| parameter.by_value.is_none())?;
    Some(match parameter.declared.as_str() {
        sampler::TYPE_NAME => AddressSpace::Sampler,
        name if name.starts_with("image") && name.ends_with("_t") => AddressSpace::Image,
        _ => space,
    })
}

fn argument(types: &Types, parameter: &Parameter, bti: u8) -> Result<Argument> {
    let refuse = |message| Err(Diagnostic::error(parameter.span, message));
    let pointee_align = parameter.align.unwrap_or_else(|| declared_align(&parameter.declared));
    let (kind, align) = match argument_space(types, parameter) {
        None => {
            let layout = &types[parameter.by_value.unwrap_or(parameter.ty)];
            (ArgumentKind::Value { bytes: layout.size }, layout.align)
        }
        Some(AddressSpace::Global) => (ArgumentKind::Global { bti }, pointee_align),
        Some(AddressSpace::Constant) => (ArgumentKind::Constant, pointee_align.max(4)),
        Some(AddressSpace::Local) => (ArgumentKind::Local, pointee_align.max(4)),
        Some(AddressSpace::Image) if bti > surface::LAST_ARGUMENT => {
            return refuse(
                "the binding table has no room for this image: put it before the buffers",
            );
        }
        Some(AddressSpace::Image) => (ArgumentKind::Image { bti }, 4),
        Some(AddressSpace::Sampler) => (ArgumentKind::Value { bytes: 4 }, 4),
        Some(AddressSpace::Handle) => return refuse("pipes and device enqueue are not supported"),
        Some(AddressSpace::Private | AddressSpace::Generic) => {
            return refuse("a kernel's pointer must be to global, constant or local memory");
        }
    };
    let type_name = match argument_space(types, parameter) {
        Some(AddressSpace::Sampler) => sampler::TYPE_NAME.into(),
        // clang spells a vector as `float __attribute__((ext_vector_type(4)))`.
        _ => parameter.declared.replace(" __attribute__((ext_vector_type(", "").replace(")))", ""),
    };
    Ok(Argument { name: parameter.name.clone(), kind, align: align.min(MAX_ALIGN), type_name })
}

/// What an argument with no name is called after: its type in OpenCL C, or else in the IR.
fn stand_in_name(types: &Types, parameter: &Parameter, declared: &str) -> String {
    let declared =
        declared.trim_start_matches("struct ").trim_end_matches("_t").replace('*', " ptr");
    let words = declared.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if !words.is_empty() {
        return words.join("_");
    }
    let (lanes, lane) = types.lanes(parameter.by_value.unwrap_or(parameter.ty));
    let name = match types[lane].shape {
        Shape::Integer(bits) => format!("i{bits}"),
        Shape::Float(float) => float.name().into(),
        Shape::Pointer(space) => format!("{space:?}").to_lowercase(),
        _ => "struct".into(),
    };
    if lanes > 1 { format!("{name}x{lanes}") } else { name }
}

/// The alignment of what a pointer points to, from its type in OpenCL C.
fn declared_align(declared: &str) -> u32 {
    match declared.trim_start_matches('u') {
        "char*" => 1,
        "short*" | "half*" => 2,
        "int*" | "float*" => 4,
        "long*" | "double*" => 8,
        _ => MAX_ALIGN,
    }
}

impl<'a> Translator<'a> {
    pub(super) fn enter_kernel(&mut self) -> Result<()> {
        let kernel = &self.module.functions[Module::KERNEL];
        self.calls.push(&mut self.b, kernel, 0)?;
        for (index, parameter) in (0..).zip(&kernel.parameters) {
            self.b.span = parameter.span;
            let leaves = self.argument_value(index, parameter)?;
            self.calls.define(&mut self.b, parameter.local, parameter.ty, leaves);
        }
        self.b.end_of_prologue = self.b.function.insts.next_idx();
        Ok(())
    }

    fn argument_value(&mut self, index: u16, parameter: &'a Parameter) -> Result<Values> {
        if let Some(variable) = self.copy_of(parameter) {
            return Ok(self.memory.structure_argument(&mut self.b, index, variable)?.leaves());
        }
        let (b, input) = (&mut self.b, Input::Argument { index, offset: 0 });
        let pointer = match b.function.signature.arguments[usize::from(index)].kind {
            ArgumentKind::Global { bti } => {
                let address = b.function.input(input, b.types.pointer_width);
                Pointer::in_buffer(b, bti, address)
            }
            ArgumentKind::Local => {
                let offset = b.input(input);
                Pointer::in_window(b, Space::Local, offset)
            }
            ArgumentKind::Constant => {
                // No buffer lies at the start of constant memory, so an offset of 0 is null.
                let offset = b.input(input);
                let pointer = Pointer::in_window(b, Space::Constant, offset);
                let (is_null, zero) = (b.equals(offset, 0), b.constant(0, b.types.pointer_width));
                Pointer { base: b.select(is_null, zero, pointer.base), ..pointer }
            }
            ArgumentKind::Image { bti } => {
                let number = b.dword(bti.into());
                Pointer::from_address(b, number)
            }
            ArgumentKind::Value { .. } if argument_space(b.types, parameter).is_some() => {
                let sampler = b.input(input);
                Pointer::from_address(b, sampler)
            }
            ArgumentKind::Value { bytes } => {
                let mut stored = Values::new();
                for unit in memory::units(b, parameter.ty)? {
                    let offset = b.dword(unit.offset);
                    let bits = memory::read_argument(b, (index, bytes), offset, unit.width, 1);
                    stored.extend(unit.decode(b, bits));
                }
                return Ok(memory::from_stored(b, parameter.ty, &stored));
            }
        };
        Ok(pointer.leaves())
    }
}
