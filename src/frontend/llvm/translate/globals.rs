//! Gives each variable of the module that a kernel uses a place, in local memory or as a constant.

use super::{Pointer, STEP_BYTES, Translator};
use crate::{
    frontend::llvm::syntax::{Operand, Space, Symbol, Term, Variable},
    hardware::abi::surface,
    ir::{Values, Width},
    support::{
        diagnostic::{Diagnostic, Result, Span},
        limits::Limit,
    },
};

impl Translator<'_> {
    pub(super) fn global(&mut self, name: &str, span: Span) -> Result<Pointer> {
        self.spend(name.len() / STEP_BYTES)?;
        let refuse = |why: &str| Err(Diagnostic::error(span, format!("{name:?} {why}")));
        let index = match self.module.symbols.get(name) {
            Some(&Symbol::Variable(index)) => index,
            Some(Symbol::Function(_)) => {
                return refuse(
                    "is a function, and pointers to functions are not supported, so neither are \
                     blocks or device enqueue",
                );
            }
            Some(Symbol::Alias) => return refuse("is an alias, and aliases are not supported"),
            None => return refuse("is not defined"),
        };
        if let Some(&pointer) = self.globals.get(&index) {
            return Ok(pointer);
        }
        let Variable { name, ty, space, is_constant, align, initial } =
            &self.module.variables[index];
        let size = self.types[*ty].size;
        let pointer = match space {
            Space::Local => {
                let used = &mut self.builder.function.signature.slm_bytes;
                let start = u64::from(*used).next_multiple_of((*align).max(4).into());
                Limit::LocalMemory.check(start + u64::from(size), span)?;
                *used = (start as u32 + size).next_multiple_of(4);
                self.pointer_at(surface::LOCAL, start as u32)
            }
            _ if initial.is_none() => return refuse("is external, so its value is unknown"),
            _ if *is_constant || *space == Space::Constant => {
                self.spend(size as usize / STEP_BYTES)?;
                let entry = self.builder.add_constant(name, size, *align)?;
                self.unfilled.push((index, entry));
                self.pointer_at(
                    surface::CONSTANT,
                    self.builder.function.signature.constants[entry].offset,
                )
            }
            _ => {
                return refuse(
                    "is a program-scope variable, which a kernel image has no place for; make it \
                     `constant`, or pass it as an argument",
                );
            }
        };
        self.globals.insert(index, pointer);
        self.fill_constants()?;
        Ok(pointer)
    }

    /// Constants may point to others in a chain of any length, so only the outermost call works.
    fn fill_constants(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.is_filling, true) {
            return Ok(());
        }
        while let Some((variable, entry)) = self.unfilled.pop() {
            if let Some(initial) = &self.module.variables[variable].initial {
                self.fill(entry, 0, initial)?;
            }
        }
        self.is_filling = false;
        Ok(())
    }

    fn fill(&mut self, entry: usize, start: u32, initial: &Operand<'_>) -> Result<()> {
        let not_constant = || Diagnostic::error(initial.span, "this is not a constant");
        match &initial.term {
            // Null is zero in memory too.
            Term::Zero | Term::Undefined => {}
            Term::Local(_) => return Err(not_constant()),
            Term::Bytes(bytes) => self.write_constant(entry, start, bytes),
            Term::Members(members) => {
                let types = self.types;
                let places = (0..).map_while(|index| types.member(initial.ty, index));
                for (place, member) in places.zip(members) {
                    self.fill(entry, start + place.offset, member)?;
                }
            }
            _ => {
                let (leaves, units) = (self.value(initial)?, self.units(initial.ty));
                let stored = self.leaves_to_memory(initial.ty, &leaves);
                for (unit, bits) in units.iter().zip(self.bits_of(&units, &mut &stored[..])) {
                    let bytes = self.builder.known(bits).ok_or_else(not_constant)?.to_le_bytes();
                    self.write_constant(
                        entry,
                        start + unit.offset,
                        &bytes[..unit.bytes() as usize],
                    );
                }
            }
        }
        Ok(())
    }

    fn write_constant(&mut self, entry: usize, start: u32, bytes: &[u8]) {
        let data = &mut self.builder.function.signature.constants[entry].data;
        data[start as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// What a load would give, if it is from a known place in a constant.
    pub(super) fn known_constants(
        &mut self,
        at: Pointer,
        width: Width,
        count: usize,
    ) -> Option<Values> {
        self.builder.known(at.surface).filter(|&known| known == u64::from(surface::CONSTANT))?;
        let start = self.builder.known(at.offset)? as u32;
        let constants = &self.builder.function.signature.constants;
        let constant =
            &constants[constants.partition_point(|each| each.offset <= start).checked_sub(1)?];
        let bytes = width.bytes() as usize;
        let data = constant.data.get((start - constant.offset) as usize..)?.get(..count * bytes)?;
        let number =
            |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let numbers: Vec<u64> = data.chunks(bytes).map(number).collect();
        Some(numbers.iter().map(|&bits| self.builder.constant(bits, width)).collect())
    }
}
