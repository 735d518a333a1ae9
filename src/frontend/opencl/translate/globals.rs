//! Gives each global variable a place, in local memory or among the constants.

use super::{BYTES_PER_STEP, Translator};
use crate::{
    frontend::opencl::{
        memory,
        module::{Global, Operand, Term},
        types::AddressSpace,
    },
    ir::{Object, Space},
    support::{
        diagnostic::{Diagnostic, Result},
        limits::Limit,
    },
};

impl Translator<'_> {
    /// Constants may point to each other, so all get their places before any gets its data.
    pub(super) fn place_globals(&mut self) -> Result<()> {
        let mut unfilled = Vec::new();
        for global in &self.module.globals {
            let &Global { ref name, span, ty, space, is_constant, align, .. } = global;
            let refuse = |why: &str| Err(Diagnostic::error(span, format!("{name:?} {why}")));
            let (b, bytes, align) = (&mut self.b, self.module.types[ty].size, align.max(4));
            b.span = span;
            // clang only copies from these parts of initializers, but does not mark them constant.
            let is_constant =
                is_constant || (space == AddressSpace::Private && name.starts_with("constinit"));
            let object = |space, offset| Object {
                // clang names a kernel's variable `kernel.variable`.
                name: name.rsplit('.').next().unwrap_or(name).into(),
                space,
                offset,
                bytes,
                align,
                strides: self.module.types.strides(ty),
            };
            let pointer = match &global.initializer {
                Some(Operand { term, .. })
                    if space == AddressSpace::Local && !matches!(term, Term::Undefined) =>
                {
                    return refuse(
                        "is in local memory and has an initializer, which OpenCL does not allow; store its value in the kernel",
                    );
                }
                _ if space == AddressSpace::Local => {
                    let start =
                        u64::from(b.function.signature.slm_bytes).next_multiple_of(align.into());
                    Limit::LocalMemory.check(start + u64::from(bytes), span)?;
                    memory::add_object(b, object(Space::Local, start as u32))
                }
                None => return refuse("is external, so its value is unknown"),
                Some(initializer) if is_constant || space == AddressSpace::Constant => {
                    b.spend(bytes as usize / BYTES_PER_STEP)?;
                    let entry = b.add_constant(name, bytes, align)?;
                    unfilled.push((entry, initializer));
                    let offset = b.function.signature.constants[entry].offset;
                    memory::add_object(b, object(Space::Constant, offset))
                }
                Some(_) => {
                    return refuse(
                        "is a program-scope variable, which a kernel image has no place for; make \
                         it `constant`, or pass it as an argument",
                    );
                }
            };
            self.globals.push(pointer);
        }
        unfilled.into_iter().try_for_each(|(entry, initializer)| self.fill(entry, 0, initializer))
    }

    fn fill(&mut self, entry: usize, start: u32, initializer: &Operand) -> Result<()> {
        let not_constant = || Diagnostic::error(initializer.span, "this is not a constant");
        let (types, ty) = (self.b.types, initializer.ty);
        match &initializer.term {
            // Null is zero in memory too.
            Term::Zero | Term::Undefined => {}
            Term::Local(_) => return Err(not_constant()),
            Term::Bytes(bytes) => self.write_constant(entry, start, bytes),
            Term::Members(members) if !types.is_vector(ty) => {
                self.b.spend(members.len())?;
                let places = (0..).map_while(|index| types.member(ty, index));
                for (place, member) in places.zip(members.iter()) {
                    self.fill(entry, start + place.offset, member)?;
                }
            }
            _ => {
                let (leaves, b) = (self.value(initializer)?, &mut self.b);
                let (units, stored) = (memory::units(b, ty)?, memory::to_stored(b, ty, &leaves));
                for (unit, bits) in
                    units.iter().zip(self.memory.encode(b, &units, &mut &stored[..]))
                {
                    let bytes = self.b.known(bits).ok_or_else(not_constant)?.to_le_bytes();
                    let bytes = &bytes[..unit.width.bytes() as usize];
                    self.write_constant(entry, start + unit.offset, bytes);
                }
            }
        }
        Ok(())
    }

    fn write_constant(&mut self, entry: usize, start: u32, bytes: &[u8]) {
        let data = &mut self.b.function.signature.constants[entry].data;
        data[start as usize..][..bytes.len()].copy_from_slice(bytes);
    }
}
