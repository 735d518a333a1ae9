//! Turns a dump's registers into SSA values, and its statements into a function.

use index_vec::IndexVec;

use super::{
    control::Labels,
    dump::Dump,
    guess,
    opcodes::Meaning,
    release::{Numbering, STACK_POINTER, Special, special_named},
    statement::{Operand, RegisterId, Statement, excerpt, type_name},
};
use crate::{
    frontend::Remarks,
    ir::{
        ArgumentKind, BlockId, Function, Input, Op, Origin, Signature, Type, Value, Values,
        Variable, Variables, Width,
    },
    support::diagnostic::{Diagnostic, Result},
};

/// What a register holds when the kernel starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Special(Special),
    Argument { index: u16, offset: u16 },
}

#[derive(Clone, Copy)]
pub struct State {
    /// As declared, or else as first used.
    pub width: Option<Width>,
    pub source: Option<Source>,
    /// The type that it was last written as.
    pub last_type: Option<Type>,
    variable: Option<Variable>,
    /// The value of a register that is never written.
    fixed: Option<Value>,
}

pub struct Translator<'a, 'd> {
    pub dump: &'d Dump<'a>,
    pub remarks: &'d mut Remarks,
    pub numbering: Numbering,
    pub function: Function,
    pub states: IndexVec<RegisterId, State>,
    /// For each declared argument, the end of the last byte that a register holds.
    pub reaches: Vec<u32>,
    pub labels: Labels,
    pub block: BlockId,
    pub origin: Origin,
    variables: Variables,
}

pub fn translate(
    dump: &Dump,
    numbering: Numbering,
    remarks: &mut Remarks,
    join_steps: &mut u64,
) -> Result<(Function, IndexVec<RegisterId, State>)> {
    let name = dump.name().to_owned();
    let state = |width| State { width, source: None, last_type: None, variable: None, fixed: None };
    let mut translator = Translator {
        dump,
        remarks,
        numbering,
        function: Function::new(Signature { name, ..Signature::default() }),
        states: dump.registers.all.iter().map(|register| state(register.width)).collect(),
        reaches: Vec::new(),
        labels: Labels::default(),
        block: Function::ENTRY,
        origin: Origin::default(),
        variables: Variables::with_capacity(dump.registers.all.len()),
    };
    translator.function.reserve(2 * dump.instructions.len() + 32);
    translator.read_directives()?;
    translator.find_specials()?;
    translator.find_labels()?;
    let unused = if dump.is_partial() { unused_results(dump) } else { Vec::new() };
    let mut unused = unused.into_iter().rev().peekable();
    for (index, statement) in dump.instructions.iter().enumerate() {
        translator.origin = Origin::at(statement.span);
        translator.instruction(statement)?;
        while let Some((_, result)) = unused.next_if(|&(at, _)| at == index) {
            translator.keep(statement, result)?;
        }
    }
    translator.size_arguments()?;
    guess::complete(&mut translator);
    let span = dump.heading.as_ref().map_or(dump.span, |it| it.span);
    std::mem::take(&mut translator.variables).finish_limited(
        &mut translator.function,
        join_steps,
        span,
    )?;
    super::arithmetic::find_negations(&mut translator.function);
    translator.check_chosen_surfaces()?;
    super::volatile::infer(&mut translator.function);
    Ok((translator.function, translator.states))
}

/// The results that no later line reads, with their instructions' indices, last first.
fn unused_results(dump: &Dump) -> Vec<(usize, Operand)> {
    #[derive(Clone, Copy, PartialEq)]
    enum Next {
        Nothing,
        Read,
        /// A write in another block may be on another path.
        WriteInBlock(usize),
    }
    let mut next: IndexVec<RegisterId, _> =
        index_vec::index_vec![Next::Nothing; dump.registers.all.len()];
    let (mut unused, mut block) = (Vec::new(), 0);
    for (index, statement) in dump.instructions.iter().enumerate().rev() {
        block += usize::from(statement.label().or(statement.target()).is_some());
        for &result in &statement.destinations {
            let next = &mut next[result.register];
            if [Next::Nothing, Next::WriteInBlock(block)].contains(next) {
                unused.push((index, result));
            } else {
                *next = Next::WriteInBlock(block);
            }
        }
        statement.reads().for_each(|source| next[source.register] = Next::Read);
    }
    unused
}

impl Translator<'_, '_> {
    fn find_specials(&mut self) -> Result<()> {
        for (register, state) in self.dump.registers.all.iter().zip(&mut self.states) {
            let special = match self.numbering.special(register.number) {
                Some((name, special)) if state.width.is_none() || name == register.name => special,
                _ if register.name.is_empty() => continue,
                _ => special_named(register.name).ok_or_else(|| {
                    let name = excerpt(register.name);
                    let message = format!("no special register is named `{name}`");
                    Diagnostic::error(register.declaration, message)
                })?,
            };
            state.source.get_or_insert(Source::Special(special));
        }
        Ok(())
    }

    fn instruction(&mut self, statement: &Statement) -> Result<()> {
        let meaning = statement.opcode.meaning;
        let takes_modifiers =
            matches!(
                meaning,
                Meaning::Load { .. } | Meaning::Store { .. } | Meaning::Atomic | Meaning::Sync
            ) || matches!(meaning, Meaning::ImageInfo | Meaning::MediaRead | Meaning::MediaWrite);
        let suffix = statement.opcode.suffix;
        let types = if suffix == ".D.S" { 2 } else { usize::from(suffix.starts_with(".T")) };
        let may_lack_type = matches!(meaning, Meaning::Exchange(_) | Meaning::Vote { .. });
        if !statement.modifiers.is_empty() && (!takes_modifiers || statement.types.len() < types) {
            let word = excerpt(statement.modifiers.split('.').next().unwrap_or_default());
            return Err(
                statement.bad_head(&format!("`{word}` is not a type such as int32 or float"))
            );
        }
        if statement.types.len() > types || (statement.types.len() < types && !may_lack_type) {
            let problem = ["this takes no type", "this takes one type", "this takes two types"];
            return Err(statement.bad_head(problem[types]));
        }
        self.continue_flow(statement);
        let ty = statement.types.first().copied().unwrap_or(Type::U32);
        let value = match meaning {
            Meaning::Plain(op) => self.plain(statement, op, ty),
            Meaning::Immediate => self.immediate(statement, ty),
            Meaning::Convert { saturate } => {
                self.convert(statement, statement.types[1], ty, saturate)
            }
            Meaning::ConvertHalf { from, to } => self.convert_half(statement, from, to),
            Meaning::Ordered => self.ordered(statement, ty),
            Meaning::Upsample(width) => self.upsample(statement, width, ty),
            Meaning::BitScan { forwards } => self.bit_scan(statement, forwards, ty),
            Meaning::Provided(input) => self.query(statement, input, ty),
            Meaning::ReadArf => self.read_arf(statement),
            Meaning::Region => self.region(statement),
            Meaning::Label | Meaning::Branch | Meaning::Return => return self.control(statement),
            Meaning::If | Meaning::Else | Meaning::EndIf => return self.control(statement),
            Meaning::Load { block } => return self.load(statement, block),
            Meaning::Store { block } => return self.store(statement, block),
            Meaning::Atomic => return self.atomic(statement),
            Meaning::IndirectMove => return self.indirect_move(statement),
            Meaning::Sync => return self.sync(statement),
            Meaning::Sample | Meaning::TypedWrite => return self.image(statement),
            Meaning::ImageInfo | Meaning::MediaRead | Meaning::MediaWrite => {
                return self.image(statement);
            }
            Meaning::Vote { scope, all } => return self.vote(statement, scope, all),
            Meaning::Exchange(op) => return self.exchange(statement, op),
            Meaning::Bitcast => return self.bitcast(statement),
            Meaning::Wait => {
                self.emit_many(Op::DebuggerWait, Type::U32, &[], 0);
                return Ok(());
            }
            Meaning::Printf => {
                let message = "PRINTF is dropped: a dump has neither its format nor its operands";
                self.remarks.warn(statement.span, message.to_owned(), None);
                return Ok(());
            }
            // The parser lets neither into the instructions.
            Meaning::Directive(_) | Meaning::Refused(_) => return Ok(()),
        }?;
        self.write(statement.destinations[0], value, ty)
    }

    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.function.append(self.block, op, ty, args, self.origin)
    }

    pub fn emit_many(&mut self, op: Op, ty: Type, args: &[Value], results: usize) -> Values {
        let inst = self.function.add_inst(op, ty, args, results, self.origin);
        self.function.blocks[self.block].insts.push(inst);
        self.function.insts[inst].results.clone()
    }

    pub fn dword(&mut self, number: u32) -> Value {
        self.function.constant(number.into(), Width::Dword)
    }

    /// Truncates, or extends with zeros.
    pub fn resize(&mut self, value: Value, width: Width) -> Value {
        match self.function.width(value) {
            from if from == width => value,
            from => {
                let convert = Op::Convert { from: from.unsigned(), saturate: false };
                self.emit(convert, width.unsigned(), &[value])
            }
        }
    }

    /// The refusal of a type that the opcode does not take.
    pub fn require(&self, statement: &Statement, holds: bool, ty: Type) -> Result<()> {
        if holds {
            return Ok(());
        }
        let message = format!("{} does not exist for {}", statement.opcode.name, type_name(ty));
        Err(Diagnostic::error(statement.head, message))
    }

    pub fn number(&self, operand: Operand) -> u32 {
        self.dump.registers.all[operand.register].number
    }

    pub fn is_special(&self, operand: Operand, special: Special) -> bool {
        self.states[operand.register].source == Some(Source::Special(special))
    }

    fn agree(&mut self, operand: Operand, width: Width) -> Result<()> {
        let known = *self.states[operand.register].width.get_or_insert(width);
        if known == width {
            return Ok(());
        }
        let (number, known, width) = (self.number(operand), known.name(), width.name());
        let message = format!("%{number} is a {known}, but here it must be a {width}");
        Err(Diagnostic::error(operand.span, message))
    }

    pub fn read(&mut self, operand: Operand, width: Width) -> Result<Value> {
        let state = self.states[operand.register];
        if self.dump.registers.all[operand.register].is_written {
            self.agree(operand, width)?;
            let variable = self.variable(operand, width, true)?;
            return Ok(self.variables.get(&mut self.function, self.block, variable));
        }
        // A structure's register may be wider than the field that is read from it.
        if let Some(Source::Argument { index, .. }) = state.source
            && let ArgumentKind::Value { bytes } = self.argument_kind(index)
            && state.width.is_none_or(|it| bytes != 0 && it > width && width != Width::Bool)
        {
            return self.initial(operand, width);
        }
        self.agree(operand, width)?;
        let value = state.fixed.map_or_else(|| self.initial(operand, width), Ok)?;
        self.states[operand.register].fixed = Some(value);
        Ok(value)
    }

    pub fn read_all(&mut self, operands: &[Operand], width: Width, to: &mut Values) -> Result<()> {
        for &operand in operands {
            to.push(self.read(operand, width)?);
        }
        Ok(())
    }

    pub fn write(&mut self, operand: Operand, value: Value, ty: Type) -> Result<()> {
        let width = self.function.width(value);
        self.agree(operand, width)?;
        let variable = self.variable(operand, width, false)?;
        self.variables.set(self.block, variable, value);
        self.function.names.set_number(value, self.number(operand));
        self.states[operand.register].last_type = Some(ty);
        Ok(())
    }

    pub fn write_all(&mut self, statement: &Statement, values: &[Value], ty: Type) -> Result<()> {
        let mut pairs = statement.destinations.iter().zip(values);
        pairs.try_for_each(|(&operand, &value)| self.write(operand, value, ty))
    }

    fn keep(&mut self, statement: &Statement, result: Operand) -> Result<()> {
        if let Some(width) = self.states[result.register].width
            && !(statement.is_step() && self.is_special(result, STACK_POINTER))
        {
            let value = self.read(result, width)?;
            self.emit_many(Op::Keep, width.unsigned(), &[value], 0);
        }
        Ok(())
    }

    fn variable(&mut self, operand: Operand, width: Width, is_read: bool) -> Result<Variable> {
        let state = self.states[operand.register];
        if let Some(variable) = state.variable {
            return Ok(variable);
        }
        let variable = self.variables.declare(width);
        self.states[operand.register].variable = Some(variable);
        let has_value = match state.source {
            Some(source) => source != Source::Special(Special::Private),
            None => is_read && self.dump.is_partial(),
        };
        if has_value {
            let value = self.initial(operand, width)?;
            self.variables.set(Function::ENTRY, variable, value);
        }
        Ok(variable)
    }

    pub fn argument_kind(&self, index: u16) -> ArgumentKind {
        self.function.signature.arguments[index as usize].kind
    }

    /// The value of a register when the kernel starts. Any code for it goes into the entry.
    pub fn initial(&mut self, operand: Operand, width: Width) -> Result<Value> {
        let current = std::mem::replace(&mut self.block, Function::ENTRY);
        // No input is a bool, so one is made from a number.
        let value = match self
            .provided(operand, if width == Width::Bool { Width::Dword } else { width })?
        {
            value if width == Width::Bool => {
                let zero = self.dword(0);
                self.emit(Op::Compare(crate::ir::Comparison::Ne), Type::U32, &[value, zero])
            }
            value => value,
        };
        self.block = current;
        Ok(value)
    }

    fn provided(&mut self, operand: Operand, width: Width) -> Result<Value> {
        let number = self.number(operand);
        let value = match self.states[operand.register].source {
            None if self.dump.is_partial() => {
                guess::free(self, operand);
                self.function.input(Input::Free(number), width)
            }
            None => {
                let message = format!("%{number} is read but never set, so its value is undefined");
                self.remarks.warn(operand.span, message, None);
                self.function.undefined(width)
            }
            Some(Source::Argument { index, offset }) => {
                self.argument(operand, index, offset, width)?
            }
            Some(Source::Special(special)) => {
                guess::special(self, operand, width);
                match special {
                    Special::Input(input @ (Input::StackBuffer | Input::ConstantBase)) => {
                        self.function.input(input, Width::Qword)
                    }
                    Special::Input(input) => self.function.input(input, Width::Dword),
                    Special::Constant(bits) => self.function.constant(bits, width),
                    Special::Invalid => self.function.undefined(width),
                    Special::Private => {
                        let message = format!("only Beignet's own runtime gives %{number} a value");
                        return Err(Diagnostic::error(operand.span, message));
                    }
                }
            }
        };
        Ok(self.resize(value, width))
    }

    fn argument(
        &mut self,
        operand: Operand,
        index: u16,
        offset: u16,
        width: Width,
    ) -> Result<Value> {
        let input = Input::Argument { index, offset };
        let end = u32::from(offset) + width.bytes();
        self.reach(index, end);
        Ok(match self.argument_kind(index) {
            ArgumentKind::Value { bytes } if bytes != 0 && end > bytes => {
                let message = format!("this reads past the {bytes} bytes of its argument");
                return Err(Diagnostic::error(operand.span, message));
            }
            ArgumentKind::Value { .. } if !u32::from(offset).is_multiple_of(width.bytes()) => {
                // A field of a packed structure.
                let byte = |at| Input::Argument { index, offset: at as u16 };
                let bytes =
                    (offset.into()..end).map(|at| self.function.input(byte(at), Width::Byte));
                let bytes: Values = bytes.collect();
                self.emit(Op::Concat, width.unsigned(), &bytes)
            }
            ArgumentKind::Value { .. } => self.function.input(input, width),
            ArgumentKind::Global { .. } => self.function.input(input, width.max(Width::Dword)),
            ArgumentKind::Image { .. } => self.function.constant(0, width),
            // In 64-bit code a constant pointer is absolute.
            ArgumentKind::Constant if width == Width::Qword => {
                let offset = self.function.input(input, Width::Dword);
                let offset = self.resize(offset, width);
                let base = self.function.input(Input::ConstantBase, width);
                self.emit(Op::Add, Type::U64, &[base, offset])
            }
            ArgumentKind::Constant | ArgumentKind::Local => {
                self.function.input(input, Width::Dword)
            }
        })
    }
}
