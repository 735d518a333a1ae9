//! Reading one instruction.

use super::{
    names,
    operand::{self, Slot},
    scanner::Scanner,
    truth_table, waits,
};
use crate::{
    hardware::{
        isa::{
            Detail, Exec, Flag, Inst, MathFn, Opcode, Operand, PredMode, Predicate, Region, Send,
            SyncFn, Type, codes, message, ternary,
        },
        target::{Generation, Target},
    },
    support::diagnostic::{Diagnostic, Result, Span},
};

/// Where a branch goes.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Label(&'a str, Span),
    Distance(i32),
}

pub struct Statement<'a> {
    pub inst: Inst,
    pub is_compact: bool,
    /// The JIP and the UIP, which `inst` lacks so far.
    pub goals: [Option<Goal<'a>>; 2],
    pub span: Span,
}

pub fn statement<'a>(text: &mut Scanner<'a>, target: Target) -> Result<Statement<'a>> {
    let start = text.at;
    let inst = Inst::new(Opcode::Nop, Exec::masked(1), Operand::ABSENT, &[]);
    let mut parser =
        Parser { text, target, inst, is_compact: false, goals: [None; 2], misfits: [None; 2] };
    parser.predicate()?;
    parser.operation()?;
    parser.operands()?;
    parser.options()?;
    let Parser { inst, is_compact, goals, misfits, .. } = parser;
    let mode = usize::from(inst.control.align16);
    if let Some(operand) = misfits[mode] {
        return Err(Diagnostic::error(operand, operand::REGION_SHAPES[mode]));
    }
    let span = text.span_since(start);
    if !text.ends_statement() {
        return Err(text.expected("the end of the instruction"));
    }
    Ok(Statement { inst, is_compact, goals, span })
}

pub fn opcode(word: &str) -> Option<Opcode> {
    Opcode::ALL.iter().copied().find(|opcode| opcode.name().eq_ignore_ascii_case(word))
}

pub const ONE_FLAG: &str = "the predicate and the condition must name the same flag";

/// What follows the dot after a predicate's flag.
pub fn predicate_mode(text: &mut Scanner) -> Result<PredMode> {
    let modes = [false, true].into_iter().flat_map(|align16| codes::predicates(align16).1);
    let mut modes = modes.filter_map(|mode| mode.1);
    let find = |word: &str| modes.find(|mode| mode.to_string().get(1..) == Some(word));
    text.word_as("a predicate mode, such as `any8h`", find)
}

struct Parser<'a, 't> {
    text: &'t mut Scanner<'a>,
    target: Target,
    inst: Inst,
    is_compact: bool,
    goals: [Option<Goal<'a>>; 2],
    /// The first operand that does not suit Align1, and Align16. The mode is known only at the end.
    misfits: [Option<Span>; 2],
}

impl<'a> Parser<'a, '_> {
    fn flag(&mut self) -> Result<Flag> {
        let register = self
            .text
            .word_as("`f0` or `f1`", |word| ["f0", "f1"].iter().position(|name| *name == word))?;
        self.text.expect(".")?;
        let half =
            self.text.word_as("0 or 1", |word| ["0", "1"].iter().position(|name| *name == word))?;
        Ok(Flag((2 * register + half) as u8))
    }

    fn predicate(&mut self) -> Result<()> {
        if !self.text.eat("(") {
            return Ok(());
        }
        self.inst.exec.no_mask = self.text.eat("W");
        if !self.inst.exec.no_mask || self.text.eat("&") {
            let invert = self.text.eat("~");
            self.inst.flag = self.flag()?;
            let has_mode = self.text.eat(".");
            let mode = if has_mode { predicate_mode(self.text)? } else { PredMode::Normal };
            self.inst.pred = Some(Predicate { mode, invert });
        }
        self.text.expect(")")
    }

    fn operation(&mut self) -> Result<()> {
        let (text, inst) = (&mut *self.text, &mut self.inst);
        inst.opcode = text.word_as("an opcode", opcode)?;
        inst.control.align16 = inst.opcode.sources() == 3 && !self.target.align1_ternaries;
        if inst.opcode == Opcode::Sync {
            text.expect(".")?;
            let find =
                |word: &str| SyncFn::ALL.iter().copied().find(|function| function.row().0 == word);
            inst.detail = Detail::Sync(text.word_as("a function, such as `nop`", find)?);
        } else if inst.opcode == Opcode::Bfn {
            text.expect(".")?;
            inst.detail = Detail::TruthTable(truth_table::read(text)?);
        } else if inst.opcode.is_send() && self.target.generation >= Generation::Gen12 {
            text.expect(".")?;
            let find = |word: &str| {
                message::functions(self.target)
                    .find(|it| it.suffix == word)
                    .map(|it| it.sfid)
                    .or(word.parse().ok())
            };
            let sfid = text.word_as("a shared function, such as `dc1`", find)?;
            inst.detail = Detail::Send(Send {
                sfid,
                desc: None,
                ex_desc: 0,
                ex_desc_address: None,
                end_of_thread: false,
            });
        } else if inst.opcode == Opcode::Math {
            text.expect(".")?;
            let find =
                |word: &str| MathFn::ALL.iter().copied().find(|function| function.name() == word);
            inst.detail = Detail::Math(text.word_as("a function, such as `sqt`", find)?);
        } else {
            inst.control.branch_ctrl = inst.opcode.has_branch_ctrl() && text.eat(".b");
        }
        if text.attempt(|text| (text.eat("(") && text.sees_digit()).then_some(())).is_some() {
            inst.exec.size = text.number("an execution size")?;
            if text.eat("|") {
                let first = |word: &str| word.strip_prefix('m')?.parse().ok();
                inst.exec.offset = text.word_as("the first channel, such as `M0`", first)?;
            }
            text.expect(")")?;
        } else if !matches!(
            inst.opcode,
            Opcode::Nop | Opcode::Illegal | Opcode::Jmpi | Opcode::Wait | Opcode::Sync
        ) {
            return Err(text.expected("the channels, such as `(8|M0)`"));
        }
        self.condition()
    }

    fn condition(&mut self) -> Result<()> {
        if !self.text.sees("(")
            || self.inst.opcode == Opcode::Sync
            || self.text.sees("(sat)")
            || self.text.sees("(abs)")
        {
            return Ok(());
        }
        let start = self.text.at;
        self.text.expect("(")?;
        if !(self.inst.is_macro_start() && self.text.eat(names::EARLY_OUT)) {
            let find =
                |word: &str| names::CONDS.iter().find(|cond| cond.0 == word).map(|cond| cond.1);
            self.inst.cond = Some(self.text.word_as("a condition, such as `lt`", find)?);
        }
        self.text.expect(")")?;
        let flag = self.flag()?;
        if self.inst.pred.is_some() && flag != self.inst.flag {
            return Err(self.text.error_since(start, ONE_FLAG));
        }
        self.inst.flag = flag;
        Ok(())
    }

    fn operand(
        &mut self,
        is_destination: bool,
        region: Region,
        ty: Option<Type>,
    ) -> Result<Operand> {
        let slot = Slot {
            target: self.target,
            is_destination,
            is_ternary: self.inst.opcode.sources() == 3,
            region,
            ty,
        };
        self.text.skip();
        let start = self.text.at;
        let parsed = operand::read(self.text, slot)?;
        for mode in 0..2 {
            if parsed.misfits[mode] {
                self.misfits[mode].get_or_insert(self.text.span_since(start));
            }
        }
        self.inst.control.align16 |= parsed.is_align16;
        Ok(parsed.operand)
    }

    fn operands(&mut self) -> Result<()> {
        let opcode = self.inst.opcode;
        match opcode {
            Opcode::Nop | Opcode::Illegal => {}
            Opcode::Sync => self.sync()?,
            Opcode::Wait => {
                self.inst.src[0] = self.operand(false, Region::SCALAR, Some(Type::UD))?
            }
            Opcode::Ret => self.inst.src[0] = self.operand(false, Region::PAIR, Some(Type::D))?,
            _ if opcode.is_branch() => self.branch()?,
            _ if opcode.is_send() => self.send()?,
            _ => {
                self.inst.saturate = self.text.eat("(sat)");
                self.inst.dst = self.operand(true, Region::stride(1), None)?;
                let region = match self.inst.exec.size {
                    1 => Region::SCALAR,
                    _ if opcode.sources() == 3 => ternary::CONTIGUOUS,
                    _ => Region::new(1, 1, 0),
                };
                for index in 0..self.inst.source_count() {
                    self.inst.src[index] = self.operand(false, region, None)?;
                }
                if opcode == Opcode::Movi && self.text.sees("null") {
                    self.operand(false, region, None)?;
                }
            }
        }
        Ok(())
    }

    fn branch(&mut self) -> Result<()> {
        let opcode = self.inst.opcode;
        if opcode.is_call() {
            self.inst.dst = self.operand(true, Region::stride(1), Some(Type::D))?;
        }
        let word = { *self.text }.word();
        let is_register = word
            .strip_prefix('r')
            .is_some_and(|number| number.chars().all(|letter| letter.is_ascii_digit()));
        if is_register && codes::distance_source(opcode).is_some() {
            let region = if opcode == Opcode::Brc { Region::PAIR } else { Region::SCALAR };
            self.inst.src[0] = self.operand(false, region, Some(Type::D))?;
            return Ok(());
        }
        self.goals[0] = Some(self.goal()?);
        if opcode.has_uip(self.target.generation) {
            self.goals[1] = Some(self.goal()?);
        }
        Ok(())
    }

    fn goal(&mut self) -> Result<Goal<'a>> {
        let goal = if self.text.sees_digit() || self.text.sees("-") {
            Goal::Distance(self.text.number("a distance")?)
        } else {
            let start = self.text.at;
            match self.text.word() {
                "" => return Err(self.text.expected("a label")),
                label => Goal::Label(label, self.text.span_since(start)),
            }
        };
        // iga64 shows the type of a Haswell distance, which says nothing.
        if self.text.eat(":") {
            self.text.word_as("`w` or `d`", |word| matches!(word, "w" | "d").then_some(()))?;
        }
        Ok(goal)
    }

    fn sync(&mut self) -> Result<()> {
        if self.text.eat("(") {
            let mut tokens = 0;
            while !self.text.eat(")") {
                tokens |= 1 << waits::token(self.text)?;
                self.text.eat(",");
            }
            self.inst.src[0] = Operand::imm(tokens, Type::UD);
        } else if let source = self.operand(false, Region::SCALAR, Some(Type::UD))?
            && source.is_imm()
        {
            self.inst.src[0] = source;
        }
        Ok(())
    }

    fn send(&mut self) -> Result<()> {
        // From Gen12 the mnemonic has named the shared function.
        let named = self.inst.send().map(|send| send.sfid);
        self.inst.dst = self.operand(true, Region::stride(1), Some(Type::UD))?;
        for index in 0..if named.is_some() { 2 } else { self.inst.opcode.sources() } {
            self.inst.src[index] = self.operand(false, Region::PAYLOAD, Some(Type::UD))?;
        }
        let length = |word: &str| word.parse().ok().filter(|length| *length < 32);
        let length: u32 = if named.is_some() && self.text.eat(":") {
            self.text.word_as("a length up to 31", length)?
        } else {
            0
        };
        let (mut written, mut ex_desc_address) = (0, None);
        if self.text.eat("a0.") {
            ex_desc_address = Some(self.text.number("a dword of a0")?);
            if self.text.eat("|") {
                written = u32::from(self.text.number::<u8>("a shared function")?);
            }
        } else {
            written = self.text.number("an extended descriptor")?;
        }
        let desc: Option<u32> =
            if self.text.eat("a0.0") { None } else { Some(self.text.number("a descriptor")?) };
        self.inst.detail = Detail::Send(Send {
            sfid: named.unwrap_or((written & names::EX_DESC_FUNCTION) as u8),
            desc: desc.map(|desc| desc & (u32::MAX >> u8::from(named.is_none()))),
            ex_desc: written & !(names::EX_DESC_FUNCTION | names::EX_DESC_END_OF_THREAD)
                | length << Send::SECOND_LENGTH_SHIFT,
            ex_desc_address,
            end_of_thread: written & names::EX_DESC_END_OF_THREAD != 0
                || desc.is_some_and(|desc| named.is_none() && desc >> 31 != 0),
        });
        Ok(())
    }

    fn options(&mut self) -> Result<()> {
        if !self.text.eat("{") {
            return Ok(());
        }
        while !self.text.eat("}") {
            if waits::read(self.text, &mut self.inst.control.swsb)? {
                self.text.eat(",");
                continue;
            }
            let mut before = *self.text;
            let word = self.text.word();
            let is = |name: &str| name.eq_ignore_ascii_case(word);
            match (names::OPTIONS.iter().find(|option| is(option.0)), &mut self.inst.detail) {
                (Some((_, switch_on)), _) => switch_on(&mut self.inst.control),
                (_, Detail::Send(send)) if is(names::END_OF_THREAD) => send.end_of_thread = true,
                _ if is(names::ALIGN16) => self.inst.control.align16 = true,
                _ if is(names::COMPACTED) => self.is_compact = true,
                _ if is("NoMask") => self.inst.exec.no_mask = true,
                _ if is("NoCompact") || is("Uncompacted") => self.is_compact = false,
                _ => return Err(before.expected("an option of this instruction, or `}`")),
            }
            self.text.eat(",");
        }
        Ok(())
    }
}
