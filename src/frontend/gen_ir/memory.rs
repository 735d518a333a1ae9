//! Loads, stores and atomics: which surface each goes to, and at what address.

use super::{
    arithmetic::first_constant,
    statement::{Operand, Statement},
    translate::{Source, Translator},
};
use crate::{
    ir::{
        self, Access, ArgumentKind, AtomicOp, Comparison, Edge, Input, Op, Terminator, Type, Value,
        Values, Width,
    },
    support::diagnostic::{Diagnostic, Result, Span},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Global,
    Local,
    Constant,
    Private,
    Generic,
    Mixed,
}

impl Statement<'_> {
    /// The address space of an access, and the suffix after it.
    #[inline]
    pub fn space(&self) -> Option<(Space, &str)> {
        let (name, rest) = super::statement::split_head(self.modifiers);
        let space = match name {
            "global" => Space::Global,
            "local" => Space::Local,
            "constant" => Space::Constant,
            "private" => Space::Private,
            "generic" => Space::Generic,
            "mixed" => Space::Mixed,
            _ => return None,
        };
        Some((space, rest))
    }

    fn required_space(&self) -> Result<(Space, &str)> {
        let spaces = "the space must be global, local, constant, private, generic or mixed";
        self.space().ok_or_else(|| self.bad_head(spaces))
    }
}

/// A generic address below this is local.
const LOCAL_WINDOW: u64 = 1 << 16;
/// What a fragment's undeclared structure is taken to hold.
const GUESSED_STRUCTURE_BYTES: u32 = 128;

/// An access, but for its surface and address.
struct Request {
    op: Op,
    ty: Type,
    data: Values,
    results: usize,
}

impl Translator<'_, '_> {
    fn access_of(
        &self,
        statement: &Statement,
        count: usize,
        block: bool,
    ) -> Result<(Space, Access)> {
        let (space, suffixes) = statement.required_space()?;
        let before_volatile = suffixes.strip_suffix(".volatile").filter(|_| !block);
        let align = match before_volatile.unwrap_or(suffixes) {
            "aligned" => 4,
            "unaligned" => 1,
            _ => return Err(statement.bad_head("aligned or unaligned must follow the space")),
        };
        self.require(statement, statement.types[0] != Type::Bool, Type::Bool)?;
        if !(1..=16).contains(&count) {
            return Err(statement.error("an access has 1 to 16 elements"));
        }
        Ok((space, Access { align, volatile: before_volatile.is_some() }))
    }

    pub fn load(&mut self, statement: &Statement, block: bool) -> Result<()> {
        let (ty, results) = (statement.types[0], statement.destinations.len());
        let (space, access) = self.access_of(statement, results, block)?;
        let op = if block { Op::BlockLoad } else { Op::Load(access) };
        self.access(statement, space, &Request { op, ty, data: Values::new(), results })
    }

    pub fn store(&mut self, statement: &Statement, block: bool) -> Result<()> {
        let (ty, mut data) = (statement.types[0], Values::new());
        let (space, access) = self.access_of(statement, statement.sources.len() - 1, block)?;
        self.read_all(&statement.sources[1..], ty.width(), &mut data)?;
        let op = if block { Op::BlockStore } else { Op::Store(access) };
        self.access(statement, space, &Request { op, ty, data, results: 0 })
    }

    pub fn atomic(&mut self, statement: &Statement) -> Result<()> {
        let (space, name) = statement.required_space()?;
        let op = match name {
            "INC" => AtomicOp::Inc,
            "DEC" => AtomicOp::Dec,
            "ADD" => AtomicOp::Add,
            "SUB" => AtomicOp::Sub,
            "AND" => AtomicOp::And,
            "OR" => AtomicOp::Or,
            "XOR" => AtomicOp::Xor,
            "IMIN" | "UMIN" => AtomicOp::Min,
            "IMAX" | "UMAX" => AtomicOp::Max,
            "XCHG" => AtomicOp::Exchange,
            "CMPXCHG" => AtomicOp::CompareExchange,
            _ => {
                let message = format!(
                    "this ATOMIC names no operation (Beignet before 1.3 did not print it): add \
                     .INC, .DEC, .ADD, .SUB, .AND, .OR, .XOR, .XCHG, .CMPXCHG, .IMIN, .IMAX, .UMIN \
                     or .UMAX after `ATOMIC.{}`",
                    super::statement::split_head(statement.modifiers).0
                );
                return Err(Diagnostic::error(statement.head, message));
            }
        };
        let mut operands = &statement.sources[1..];
        if let (Some(surface), [before @ .., last]) = (statement.surface, operands)
            && before.len() == op.operands()
            && last.register == surface.register
        {
            operands = before;
        }
        if operands.len() != op.operands() {
            let count = ["no value", "one value", "two values"][op.operands()];
            return Err(statement.error(format!("{name} takes {count} after the address")));
        }
        let mut sized = statement.destinations.iter().chain(operands);
        let width = sized.find_map(|it| self.states[it.register].width).unwrap_or(Width::Dword);
        let ty = if name.starts_with("IM") { width.signed() } else { width.unsigned() };
        self.require(statement, Op::Atomic(op).takes(ty), ty)?;
        let mut data = Values::new();
        self.read_all(operands, width, &mut data)?;
        self.access(statement, space, &Request { op: Op::Atomic(op), ty, data, results: 1 })
    }

    fn access(&mut self, statement: &Statement, space: Space, request: &Request) -> Result<()> {
        if space == Space::Constant {
            check_reads(request.op, statement.span)?;
        }
        let pointer = statement.sources[0];
        let is_wide = statement.numbers[..] == [u32::from(ir::Space::Absolute.tag())];
        let address = self.read(pointer, if is_wide { Width::Qword } else { Width::Dword })?;
        // Local memory has no 64-bit atomics, so a generic one can only be global.
        let is_long_atomic =
            matches!(request.op, Op::Atomic(_)) && request.ty.width() == Width::Qword;
        let results = match space {
            Space::Local if is_wide => self.request_local(request, address),
            Space::Generic | Space::Mixed if is_wide && !is_long_atomic => {
                self.request_generic(request, address)
            }
            _ if is_wide => {
                let surface = self.function.space(ir::Space::Absolute);
                self.request(request, surface, address)
            }
            _ => {
                let (surface, offset) = self.place(statement, space, request.op, address)?;
                self.request(request, surface, offset)
            }
        };
        self.write_all(statement, &results, request.ty)
    }

    fn request(&mut self, request: &Request, surface: Value, address: Value) -> Values {
        let mut args = Values::from_slice(&[surface, address]);
        args.extend_from_slice(&request.data);
        self.emit_many(request.op, request.ty, &args, request.results)
    }

    fn request_local(&mut self, request: &Request, address: Value) -> Values {
        let surface = self.function.space(ir::Space::Local);
        let offset = self.resize(address, Width::Dword);
        self.request(request, surface, offset)
    }

    fn request_generic(&mut self, request: &Request, address: Value) -> Values {
        let window = self.function.constant(LOCAL_WINDOW, Width::Qword);
        let is_local = self.emit(Op::Compare(Comparison::Lt), Type::U64, &[address, window]);
        let [local, absolute, join] = [(); 3].map(|()| self.function.add_block());
        self.terminate(Terminator::Branch(is_local, [Edge::to(local), Edge::to(absolute)]));

        self.block = local;
        let args = self.request_local(request, address);
        self.terminate(Terminator::Jump(Edge { to: join, args }));

        self.block = absolute;
        let surface = self.function.space(ir::Space::Absolute);
        let args = self.request(request, surface, address);
        self.terminate(Terminator::Jump(Edge { to: join, args }));

        self.block = join;
        (0..request.results).map(|_| self.function.add_param(join, request.ty.width())).collect()
    }

    /// The surface and the offset of an access in 32-bit code.
    fn place(
        &mut self,
        statement: &Statement,
        space: Space,
        op: Op,
        address: Value,
    ) -> Result<(Value, Value)> {
        if let Some(register) = statement.surface {
            return Ok((self.read(register, Width::Dword)?, address));
        }
        let bti = match (&statement.numbers[..], space) {
            ([], Space::Local) => ir::Space::Local.tag().into(),
            ([], Space::Constant) => ir::Space::Constant.tag().into(),
            ([], Space::Private) => ir::Space::Private.tag().into(),
            (&[bti], _) if space_of(bti) != Space::Global => bti,
            _ if self.is_as_in_1_0(statement.span, "an address includes its buffer's base") => {
                return self.place_pointer(statement, address);
            }
            (&[bti], _) => bti,
            _ => return Err(statement.error("this needs one surface: end it with `bti:N`")),
        };
        self.check_surface(statement.span, op, bti)?;
        if ![space_of(bti), Space::Generic, Space::Mixed].contains(&space) {
            let message =
                format!("surface {bti} is in another address space, and the surface decides");
            self.remarks.warn(statement.span, message, None);
        }
        Ok((self.dword(bti), address))
    }

    fn check_surface(&mut self, span: Span, op: Op, bti: u32) -> Result<()> {
        match space_of(bti) {
            Space::Global => {
                self.bound_argument(span, bti, |bti| ArgumentKind::Global { bti }).map(drop)
            }
            Space::Constant => check_reads(op, span),
            _ => Ok(()),
        }
    }

    /// Once the function is in SSA form, a surface in a register may turn out to be a constant.
    pub fn check_chosen_surfaces(&mut self) -> Result<()> {
        if self.dump.instructions.iter().all(|statement| statement.surface.is_none()) {
            return Ok(());
        }
        for id in self.function.insts.indices() {
            let (function, inst) = (&self.function, &self.function.insts[id]);
            if inst.op.is_access()
                && function.width(inst.args[1]) == Width::Dword
                && let Some(bti) = first_constant(function, inst)
            {
                self.check_surface(inst.origin.span, inst.op, bti as u32)?;
            }
        }
        Ok(())
    }

    /// Up to 1.0 an address is the pointer itself, and lies in the nearest buffer below it among
    /// those listed. Release 0.9 lists none.
    fn place_pointer(&mut self, statement: &Statement, pointer: Value) -> Result<(Value, Value)> {
        let mut candidates = statement.numbers.clone();
        if candidates.is_empty() {
            let kinds = self.function.signature.arguments.iter().map(|argument| argument.kind);
            let globals = kinds.filter(|kind| matches!(kind, ArgumentKind::Global { .. }));
            candidates.extend(globals.filter_map(ArgumentKind::bti).map(u32::from));
        }
        let mut best: Option<(Value, Value)> = None;
        for bti in candidates {
            let index =
                self.bound_argument(statement.span, bti, |bti| ArgumentKind::Global { bti })?;
            let base = self.function.input(Input::Argument { index, offset: 0 }, Width::Dword);
            let mut place = (self.dword(bti), self.emit(Op::Sub, Type::U32, &[pointer, base]));
            if let Some((surface, offset)) = best {
                let is_nearer =
                    self.emit(Op::Compare(Comparison::Lt), Type::U32, &[place.1, offset]);
                place.0 = self.emit(Op::Select, Type::U32, &[is_nearer, place.0, surface]);
                place.1 = self.emit(Op::Select, Type::U32, &[is_nearer, place.1, offset]);
            }
            best = Some(place);
            let count = self.function.insts.len() as u64;
            crate::support::limits::Limit::Instructions.check(count, statement.span)?;
        }
        best.ok_or_else(|| statement.error("the kernel has no global pointer for this to go to"))
    }

    /// The argument of this kind that is bound at `bti`. A fragment gains one.
    pub fn bound_argument(
        &mut self,
        span: Span,
        bti: u32,
        kind: fn(u8) -> ArgumentKind,
    ) -> Result<u16> {
        if let Some(bti) = u8::try_from(bti)
            .ok()
            .filter(|&it| space_of(it.into()) == Space::Global && it != ir::Space::Absolute.tag())
        {
            let arguments = &self.function.signature.arguments;
            match arguments.iter().position(|argument| argument.kind.bti() == Some(bti)) {
                Some(index) if arguments[index].kind == kind(bti) => return Ok(index as u16),
                None if self.dump.may_lack_arguments() => {
                    return self.add_argument(span, format!("surface{bti}"), kind(bti));
                }
                _ => {}
            }
        }
        let is_image = matches!(kind(0), ArgumentKind::Image { .. });
        Err(Diagnostic::error(
            span,
            format!(
                "surface {bti} is not {}: global pointers and images count from 2, in argument order",
                if is_image { "an image" } else { "a global pointer's" }
            ),
        ))
    }

    pub fn indirect_move(&mut self, statement: &Statement) -> Result<()> {
        let ty = statement.types[0];
        self.require(statement, ty != Type::Bool, ty)?;
        let (index, start) = self.structure(statement, statement.sources[0])?;
        let mut offset = self.read(statement.sources[1], Width::Dword)?;
        let constant = statement.numbers[0].wrapping_add(start.into());
        if constant != 0 {
            let constant = self.dword(constant);
            offset = self.emit(Op::Add, Type::U32, &[offset, constant]);
        }
        let value = self.emit(Op::ReadArgument(index), ty, &[offset]);
        self.write(statement.destinations[0], value, ty)
    }

    /// The argument that a register is part of, and the part's offset.
    fn structure(&mut self, statement: &Statement, operand: Operand) -> Result<(u16, u16)> {
        let number = self.number(operand);
        match self.states[operand.register].source {
            Some(Source::Argument { index, offset })
                if matches!(self.argument_kind(index), ArgumentKind::Value { .. }) =>
            {
                Ok((index, offset))
            }
            None if self.dump.is_partial() => {
                let bytes = GUESSED_STRUCTURE_BYTES;
                let name = format!("structure{number}");
                let line = format!("decl_input.structure.{bytes} %{number} {name}");
                let index =
                    self.add_argument(statement.span, name, ArgumentKind::Value { bytes })?;
                self.states[operand.register].source = Some(Source::Argument { index, offset: 0 });
                self.guess_line(operand.span, "the size of this structure", &line);
                Ok((index, 0))
            }
            _ => Err(Diagnostic::error(
                operand.span,
                format!("%{number} is not a structure argument"),
            )),
        }
    }
}

fn space_of(bti: u32) -> Space {
    match ir::Space::from_tag(bti.into()) {
        Some(ir::Space::Constant) => Space::Constant,
        Some(ir::Space::Private) => Space::Private,
        Some(ir::Space::Local) => Space::Local,
        _ => Space::Global,
    }
}

/// For an access to the constants.
fn check_reads(op: Op, span: Span) -> Result<()> {
    match op {
        Op::Load(_) | Op::BlockLoad => Ok(()),
        _ => Err(Diagnostic::error(span, "constant memory cannot be written")),
    }
}
