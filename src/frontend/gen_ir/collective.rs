//! The instructions that involve other items.

use super::{
    release::Special,
    statement::{Operand, Statement, excerpt, type_name},
    translate::Translator,
};
use crate::{
    ir::{Comparison, Fence, Input, Op, Scope, Type, Values, Width},
    support::diagnostic::{Fix, Result},
};

impl Translator<'_, '_> {
    pub fn sync(&mut self, statement: &Statement) -> Result<()> {
        let (mut is_barrier, mut fence) = (false, Fence::default());
        for flag in statement.modifiers.split_terminator('.') {
            *match flag {
                "workgroup" => &mut is_barrier,
                "local_read" | "local_write" => &mut fence.local,
                "global_read" | "global_write" => &mut fence.global,
                "image" => &mut fence.image,
                _ => return Err(statement.bad_head(&format!("`{}` is no flag", excerpt(flag)))),
            } = true;
        }
        if is_barrier {
            self.emit_many(Op::Barrier(fence), Type::U32, &[], 0);
        } else if fence != Fence::default() {
            self.emit_many(Op::Fence(fence), Type::U32, &[], 0);
        }
        Ok(())
    }

    /// It is the last source, after the thread count and the thread's number, which may be left out.
    fn folded_operand(&mut self, statement: &Statement, scope: Scope) -> Result<Operand> {
        let is_thread = |it: &Self, operand: Operand| {
            let is = |input| it.is_special(operand, Special::Input(input));
            scope == Scope::Workgroup && (is(Input::ThreadId) || is(Input::ThreadCount))
        };
        match statement.sources[..] {
            [ref before @ .., value]
                if before.len() == 2 || (before.len() < 2 && !is_thread(self, value)) =>
            {
                if let Some(&other) = before.iter().find(|&&it| !is_thread(self, it)) {
                    self.ignore(other, "only the last source is combined");
                }
                Ok(value)
            }
            _ => Err(statement.error(format!(
                "this does not say which value it combines, as Beignet 1.2 did not print that: \
                 write it as `{}.int32 %{} %VALUE`",
                statement.opcode.name,
                self.number(statement.destinations[0]),
            ))),
        }
    }

    fn ignore(&mut self, operand: Operand, reason: &str) {
        let message = format!("%{} is ignored: {reason}", self.number(operand));
        self.remarks.warn(operand.span, message, None);
    }

    /// A stock dump prints no type. `matters` says whether more than its width counts.
    fn collective_type(&mut self, statement: &Statement, value: Operand, matters: bool) -> Type {
        if let Some(&ty) = statement.types.first() {
            return ty;
        }
        let (source, result) = (value.register, statement.destinations[0].register);
        let width = self.states[source].width.or(self.states[result].width).unwrap_or(Width::Dword);
        let written = self.states[source].last_type.filter(|ty| ty.width() == width);
        let ty = written.unwrap_or(width.signed());
        if matters {
            let (opcode, name) = (statement.opcode.name, type_name(ty));
            let message = format!(
                "the dump does not give the type of {opcode}, so {name} is a guess: \
                 write `{opcode}.{name}`, or the right type"
            );
            let (at, replaces) = (statement.head.start, statement.head.end - statement.head.start);
            let fix = Fix { at, replaces, text: format!("{opcode}.{name}") };
            self.remarks.guess(statement.head, message, fix);
        }
        ty
    }

    pub fn vote(&mut self, statement: &Statement, scope: Scope, all: bool) -> Result<()> {
        let operand = self.folded_operand(statement, scope)?;
        let ty = self.collective_type(statement, operand, false);
        let (width, bits) = (ty.width(), ty.width().unsigned());
        let mut value = self.read(operand, width)?;
        if ty != Type::Bool {
            let zero = self.function.constant(0, width);
            value = self.emit(Op::Compare(Comparison::Ne), bits, &[value, zero]);
        }
        value = self.emit(Op::Vote { scope, all }, Type::Bool, &[value]);
        if ty != Type::Bool {
            let [one, zero] = [1, 0].map(|bits| self.function.constant(bits, width));
            value = self.emit(Op::Select, bits, &[value, one, zero]);
        }
        self.write(statement.destinations[0], value, ty)
    }

    pub fn exchange(&mut self, statement: &Statement, op: Op) -> Result<()> {
        let is_fold = matches!(op, Op::Collective { .. });
        let (operand, ids) = match (op, statement.sources.split_at(statement.listed.into())) {
            (Op::Collective { scope, .. }, _) => (self.folded_operand(statement, scope)?, &[][..]),
            (Op::Shuffle, _) => (statement.sources[0], &statement.sources[1..]),
            (_, ([], _)) => return Err(statement.bad_head("the value is missing")),
            (_, ([operand, ids @ ..], [])) => (*operand, ids),
            // A broadcast lists its ids, and then repeats them under their names.
            (_, ([operand, listed @ ..], named)) => {
                for (axis, &id) in listed.iter().enumerate() {
                    if named.get(axis).is_none_or(|it| it.register != id.register) {
                        self.ignore(id, "only the named ids count");
                    }
                }
                (*operand, named)
            }
        };
        if !is_fold && !(1..=3).contains(&ids.len()) {
            return Err(statement.bad_head("this takes one to three local ids"));
        }
        let ty = self.collective_type(statement, operand, is_fold);
        self.require(statement, op.takes(ty), ty)?;
        let mut args = Values::from_slice(&[self.read(operand, ty.width())?]);
        for &id in ids {
            // In 64-bit code an id is a qword.
            let width = self.states[id.register].width.unwrap_or(Width::Dword).max(Width::Byte);
            let id = self.read(id, width)?;
            args.push(self.resize(id, Width::Dword));
        }
        let value = self.emit(op, ty, &args);
        self.write(statement.destinations[0], value, ty)
    }
}
