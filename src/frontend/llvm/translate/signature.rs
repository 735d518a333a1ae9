//! A kernel's arguments.

use super::Translator;
use crate::{
    frontend::llvm::syntax::{Function, Parameter, Space, WIDEST_ALIGN},
    hardware::abi::surface,
    ir::{Argument, ArgumentKind, Input, Op, Value, Values, Width},
    support::{
        diagnostic::{Diagnostic, Result},
        limits::Limit,
        options::Simd,
    },
};

impl<'a> Translator<'a> {
    pub(super) fn enter_kernel(&mut self, kernel: &'a Function<'a>) -> Result<()> {
        if let Some(lanes) = kernel.sub_group_size {
            let message =
                format!("sub-groups of {lanes} are not supported: the widths are 8 and 16");
            let simd = Simd::from_lanes(lanes).ok_or_else(|| self.builder.error(message))?;
            self.builder.function.signature.simd = Some(simd);
        }
        Limit::Arguments.check(kernel.parameters.len() as u64, kernel.span)?;
        let mut bytes = 0;
        for parameter in &kernel.parameters {
            let argument = self.argument(parameter, self.no_surface)?;
            match argument.kind {
                ArgumentKind::Global { .. } | ArgumentKind::Image { .. } => self.no_surface += 1,
                ArgumentKind::Value { bytes: size } => bytes += u64::from(size),
                ArgumentKind::Constant | ArgumentKind::Local => {}
            }
            Limit::ArgumentBytes.check(bytes, parameter.span)?;
            self.builder.function.signature.arguments.push(argument);
        }
        self.push_frame(kernel)?;
        for (index, parameter) in (0..).zip(&kernel.parameters) {
            self.builder.span = parameter.span;
            let leaves = self.argument_value(index, parameter)?;
            self.define(parameter.local, parameter.ty, leaves);
        }
        Ok(())
    }

    /// Clang 15 and 16 give images and samplers no types of their own.
    fn argument_space(&self, parameter: &Parameter) -> Option<Space> {
        let space = self.types.space(parameter.ty).filter(|_| parameter.by_value.is_none())?;
        Some(match parameter.declared.as_str() {
            "sampler_t" => Space::Sampler,
            name if name.starts_with("image") && name.ends_with("_t") => Space::Image,
            _ => space,
        })
    }

    fn argument(&self, parameter: &Parameter, bti: u8) -> Result<Argument> {
        let refuse = |message| Err(Diagnostic::error(parameter.span, message));
        let pointee_align = parameter.align.unwrap_or_else(|| declared_align(&parameter.declared));
        let (kind, align) = match self.argument_space(parameter) {
            None => {
                let layout = &self.types[parameter.by_value.unwrap_or(parameter.ty)];
                (ArgumentKind::Value { bytes: layout.size }, layout.align)
            }
            Some(Space::Global) => (ArgumentKind::Global { bti }, pointee_align),
            Some(Space::Constant) => (ArgumentKind::Constant, pointee_align.max(4)),
            Some(Space::Local) => (ArgumentKind::Local, pointee_align.max(4)),
            Some(Space::Image) => (ArgumentKind::Image { bti }, 4),
            Some(Space::Sampler) => (ArgumentKind::Value { bytes: 4 }, 4),
            Some(Space::Handle) => return refuse("pipes and device enqueue are not supported"),
            Some(Space::Private | Space::Generic) => {
                return refuse("a kernel's pointer must be to global, constant or local memory");
            }
        };
        Ok(Argument { name: parameter.name.clone(), kind, align: align.min(WIDEST_ALIGN) })
    }

    fn argument_value(&mut self, index: u16, parameter: &Parameter) -> Result<Values> {
        if let Some(ty) = parameter.by_value {
            return Ok(self.structure_argument(index, parameter, ty)?.leaves());
        }
        let surface = match self.builder.function.signature.arguments[usize::from(index)].kind {
            ArgumentKind::Global { bti } | ArgumentKind::Image { bti } => {
                return Ok(self.pointer_at(bti, 0).leaves());
            }
            ArgumentKind::Value { bytes } if self.argument_space(parameter).is_none() => {
                let mut stored = Values::new();
                for unit in self.units(parameter.ty) {
                    let offset = self.builder.dword(unit.offset);
                    let bits = self.read_argument(index, bytes, offset, unit.width(), 1);
                    stored.extend(self.leaves_of(unit, bits));
                }
                return Ok(self.leaves_from_memory(parameter.ty, &stored));
            }
            ArgumentKind::Local => surface::LOCAL,
            // A sampler's bits ride in a pointer's offset.
            ArgumentKind::Constant | ArgumentKind::Value { .. } => surface::CONSTANT,
        };
        let offset = self.builder.input(Input::Argument { index, offset: 0 });
        Ok(self.pointer_into(surface.into(), offset).leaves())
    }

    /// Reads from an argument of `size` bytes, at an offset that is a multiple of `align`.
    pub(super) fn read_argument(
        &mut self,
        index: u16,
        size: u32,
        offset: Value,
        width: Width,
        align: u32,
    ) -> Value {
        let (known, bytes) = (self.builder.known(offset), width.bytes());
        if known.map_or(align < bytes, |offset| offset % u64::from(bytes) != 0) {
            let byte = |at: u32| {
                let offset = self.builder.with_constant(Op::Add, offset, at.into());
                self.read_argument(index, size, offset, Width::Byte, 1)
            };
            let parts: Values = (0..bytes).map(byte).collect();
            return self.builder.op(Op::Concat, width.unsigned(), &parts);
        }
        match known {
            Some(offset) if offset + u64::from(bytes) > size.into() => {
                self.builder.constant(0, width)
            }
            Some(offset) => {
                self.builder.function.input(Input::Argument { index, offset: offset as u16 }, width)
            }
            None => self.builder.emit(Op::ReadArgument(index), width.unsigned(), &[offset], 1)[0],
        }
    }
}

/// Of what a pointer points to, from its type in OpenCL C. An opaque pointer need not say.
fn declared_align(declared: &str) -> u32 {
    match declared.trim_start_matches('u') {
        "char*" => 1,
        "short*" | "half*" => 2,
        "int*" | "float*" => 4,
        "long*" | "double*" => 8,
        _ => WIDEST_ALIGN,
    }
}
