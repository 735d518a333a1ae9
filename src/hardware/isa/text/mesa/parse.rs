//! Reading one instruction, whose lines have been joined.

use super::{
    filler,
    operand::{self, Slot},
    words,
};
use crate::{
    hardware::{
        isa::{
            Arf, Detail, Exec, Flag, Inst, MathFn, Opcode, Operand, Place, PredMode, Predicate,
            Region, SyncFn, Type, codes, ternary,
            text::{
                assemble::Entry,
                parse::{self, Goal, Statement},
                scanner::{Scanner, is_word},
                unknown::Part,
                waits,
            },
        },
        target::{Generation, Target},
    },
    support::diagnostic::Result,
};

/// Beignet counts a distance in qwords, and so does Mesa before Gen8.
const QWORD: i32 = 8;

/// Whether the line starts as an instruction does, though it may go wrong later.
pub fn looks_like_instruction(line: &str) -> bool {
    let line = line.trim_start();
    let predicate = line.strip_prefix("(+f").or(line.strip_prefix("(-f"));
    let line = predicate.and_then(|it| it.split_once(')')).map_or(line, |it| it.1.trim_start());
    let Some((operation, rest)) = line.split_once('(') else {
        return line
            .strip_prefix("nop")
            .is_some_and(|rest| rest.starts_with(' ') && rest.ends_with(';'));
    };
    let (name, function) = operation.split_once(' ').unzip();
    let name = name.unwrap_or(operation).split(['.', '[']).next().unwrap_or_default();
    let Some((size, operands)) = rest.split_once(')') else { return false };
    let is_known = parse::opcode(name).is_some() && operands.starts_with(char::is_whitespace);
    size.parse::<u8>().is_ok()
        && !name.is_empty()
        && name.chars().all(is_word)
        && function.is_none_or(|it| is_known && !it.is_empty() && it.chars().all(is_word))
        // A misspelt opcode must not pass for prose.
        && (is_known || operands.contains("{ align"))
}

pub(super) struct Parser<'a, 't> {
    pub text: &'t mut Scanner<'a>,
    pub target: Target,
    pub inst: Inst,
    is_compact: bool,
    /// Some type has a colon before it.
    is_beignets: bool,
    names_channels: bool,
    goals: [Option<Goal<'a>>; 2],
    /// The distance is that of a `jmpi`'s field, which counts from the next instruction.
    counts_from_next: bool,
    pub omitted: Vec<Part>,
    written: filler::Written,
}

pub fn statement<'a>(text: &mut Scanner<'a>, target: Target) -> Result<Entry<'a>> {
    let start = text.at;
    let line = { *text }.take_while(|it| !"{;\n\r".contains(it));
    let mut parser = Parser {
        text,
        target,
        inst: Inst::new(Opcode::Nop, Exec::masked(1), Operand::ABSENT, &[]),
        is_compact: false,
        is_beignets: line.contains(">:") || line.contains("null:"),
        names_channels: false,
        goals: [None; 2],
        counts_from_next: false,
        omitted: Vec::new(),
        written: [None; 4],
    };
    parser.predicate()?;
    parser.operation()?;
    parser.operands()?;
    parser.options()?;
    parser.settle();
    let Parser { inst, is_compact, goals, omitted, written, .. } = parser;
    let span = text.span_since(start);
    if !text.ends_statement() {
        return Err(text.expected("the end of the instruction"));
    }
    let statement = Statement { inst, is_compact, goals, span };
    Ok(Entry { statement, omitted, written: Some(written) })
}

impl<'a> Parser<'a, '_> {
    /// `f1` is `f1.0`.
    fn flag(&mut self) -> Result<Flag> {
        let names = ["f0", "f1"];
        let register =
            self.text.word_as("`f0` or `f1`", |it| names.iter().position(|name| *name == it))?;
        let half = [".0", ".1"].iter().position(|it| self.text.eat(it)).unwrap_or(0);
        Ok(Flag((2 * register + half) as u8))
    }

    fn predicate(&mut self) -> Result<()> {
        if !self.text.eat("(") {
            return Ok(());
        }
        let invert = !self.text.eat("+") && self.text.eat("-");
        self.inst.flag = self.flag()?;
        let mode =
            if self.text.eat(".") { parse::predicate_mode(self.text)? } else { PredMode::Normal };
        self.inst.pred = Some(Predicate { mode, invert });
        self.text.expect(")")
    }

    fn operation(&mut self) -> Result<()> {
        self.inst.opcode = self.text.word_as("an opcode", parse::opcode)?;
        if self.inst.opcode == Opcode::Bfn {
            self.text.expect("[")?;
            self.inst.detail =
                Detail::TruthTable(self.text.number("a truth table, such as `0x96`")?);
            self.text.expect("]")?;
        }
        while self.text.eat(".") {
            let start = self.text.at;
            if self.text.eat("sat") {
                self.inst.saturate = true;
            } else if self.text.eat("breakpoint") {
                self.inst.control.breakpoint = true;
            } else if self.inst.cond.is_none() {
                let find = |word: &str| words::meaning(words::CONDS, word);
                self.inst.cond =
                    Some(self.text.word_as("`sat`, or a condition such as `ge`", find)?);
            } else if let flag = self.flag()?
                && (self.inst.pred.is_none() || flag == self.inst.flag)
            {
                self.inst.flag = flag;
            } else {
                return Err(self.text.error_since(start, parse::ONE_FLAG));
            }
        }
        if self.inst.opcode == Opcode::Math {
            let find =
                |word: &str| MathFn::ALL.iter().copied().find(|it| words::function(*it) == word);
            self.inst.detail = Detail::Math(self.text.word_as("a function, such as `sqrt`", find)?);
        }
        if self.inst.opcode == Opcode::Sync {
            let find = |word: &str| SyncFn::ALL.iter().copied().find(|it| it.row().0 == word);
            self.inst.detail = Detail::Sync(self.text.word_as("a function, such as `nop`", find)?);
        }
        if self.text.sees("(") || !matches!(self.inst.opcode, Opcode::Nop | Opcode::Illegal) {
            self.text.expect("(")?;
            self.inst.exec.size = self.text.number("an execution size")?;
            self.text.expect(")")?;
        }
        Ok(())
    }

    /// The next operand's text. An address in brackets may have a space in it.
    pub fn word(&mut self) -> &'a str {
        let (rest, start) = (self.text.skip(), self.text.at);
        let is_part = |it: char| !it.is_whitespace() && !"{;/".contains(it);
        let first = self.text.take_while(is_part);
        let is_half_a_qword = first.len() == 10 && first.starts_with("0x") && { *self.text }
            .word()
            .strip_suffix("UQ")
            .is_some_and(|it| it.len() == 8);
        if first.contains('[') && !first.contains(']') || is_half_a_qword {
            self.text.skip();
            self.text.take_while(is_part);
        }
        &rest[..self.text.at - start]
    }

    /// `index` is 0 for the destination, and counts on through the sources.
    pub fn operand(&mut self, index: usize) -> Result<Operand> {
        if self.text.ends_statement() || self.text.sees("{") {
            return Err(self.text.expected("an operand"));
        }
        if self.text.eat("Vector Float") {
            self.omitted.push(Part::Immediate(u32::MAX.into()));
            return Ok(Operand::imm(0, Type::VF));
        }
        let (start, opcode) = (self.text.at, self.inst.opcode);
        let word = self.word();
        // Beignet's split sends have their lengths here, and again on the next line.
        let word =
            word.split_once("(addLen").or(word.split_once("(dataLen")).map_or(word, |it| it.0);
        let is_ternary = opcode.sources() == 3;
        let slot = Slot {
            is_destination: index == 0,
            counts_dwords: is_ternary && self.is_beignets,
            ty: if opcode.is_send() { Type::UD } else { self.inst.dst.ty },
        };
        let read = match operand::is_immediate(word) {
            true => operand::immediate(word, (opcode == Opcode::Dim).then_some(Type::DF)),
            false => operand::register(word, slot),
        };
        let mut read = read.map_err(|cause| self.text.error_since(start, cause))?;
        let is_nameless = matches!(read.operand.place, Place::Arf { reg: Arf::NULL | Arf::IP, .. });
        let needs_region = !is_nameless && !opcode.is_send() && !is_ternary;
        if needs_region && !read.has_region {
            return Err(self
                .text
                .error_since(start, "this needs a region, such as `<1>` or `<8,8,1>`"));
        }
        if !read.has_type && !is_nameless && !opcode.is_send() && read.operand.channels.is_none() {
            return Err(self.text.error_since(start, "this needs a type, such as `F` or `UD`"));
        }
        if is_ternary && index > 0 && !read.has_region {
            read.operand.region = ternary::CONTIGUOUS;
        }
        if index == 0 && !read.has_region && !opcode.is_send() {
            self.omitted.push(Part::DestinationStride);
        }
        self.omitted.extend((read.unknown != 0).then_some(Part::Immediate(read.unknown)));
        self.written[index] = Some(read.operand);
        Ok(operand::plain(read.operand, index == 0))
    }

    fn has_operand(&mut self) -> bool {
        !self.text.ends_statement() && !self.text.sees("{")
    }

    fn operands(&mut self) -> Result<()> {
        let opcode = self.inst.opcode;
        match opcode {
            Opcode::Nop | Opcode::Illegal => {}
            Opcode::Wait => {
                // Mesa prints the register as the destination, which has the same number.
                let is_destination =
                    !self.is_beignets && !{ *self.text }.take_while(|it| it != '{').contains(',');
                let named = self.operand(usize::from(!is_destination))?;
                let channels = named
                    .channels
                    .filter(|_| is_destination)
                    .map(|it| 0x55 * (it.trailing_zeros() as u8 & 3));
                self.inst.src[0] = Operand { region: Region::SCALAR, channels, ..named };
            }
            Opcode::Sync => {
                let tokens = self.operand(1)?;
                self.inst.src[0] = if tokens.is_imm() { tokens } else { Operand::ABSENT };
            }
            Opcode::Ret => self.inst.src[0] = self.operand(1)?,
            _ if opcode.is_branch() => self.branch()?,
            _ if opcode.is_send() => self.send()?,
            _ => {
                self.inst.dst = self.operand(0)?;
                for index in 0..self.inst.source_count() {
                    self.inst.src[index] = self.operand(index + 1)?;
                }
                // A function of one argument has null for a second.
                if opcode == Opcode::Math && self.has_operand() {
                    self.operand(2)?;
                }
            }
        }
        Ok(())
    }

    fn branch(&mut self) -> Result<()> {
        let (opcode, generation) = (self.inst.opcode, self.target.generation);
        let (_, _, field_unit) = codes::distances(opcode, self.target);
        if opcode.is_call() {
            self.inst.dst = self.operand(0)?;
        }
        let is_mesas = self.text.eat("JIP:");
        let word = { *self.text }.skip().split(char::is_whitespace).next().unwrap_or_default();
        self.counts_from_next = opcode == Opcode::Jmpi && !is_mesas;
        if !is_mesas && codes::distance_source(opcode).is_some() && self.text.sees("g") {
            self.inst.src[0] = self.operand(1)?;
            return Ok(());
        }
        // Beignet scales the bytes of Gen8, and not those of Haswell's jumps.
        let is_scaled = !is_mesas && !word.ends_with('D') && generation >= Generation::Gen8;
        let unit = if is_scaled { QWORD } else { field_unit as i32 };
        self.goals[0] = Some(self.goal(unit)?);
        if opcode.has_uip(generation) {
            self.text.eat("UIP:");
            self.goals[1] = Some(self.goal(unit)?);
        } else if self.text.eat("UIP:") {
            self.goal(unit)?;
        }
        self.text.eat("null");
        Ok(())
    }

    /// A target that is left out stands as a label with no name.
    fn goal(&mut self, unit: i32) -> Result<Goal<'a>> {
        self.text.skip();
        let start = self.text.at;
        if self.text.sees_digit() || self.text.sees("-") {
            let number = self.word().trim_end_matches('D').parse::<i32>().ok();
            let distance =
                number.and_then(|it| it.checked_mul(unit)).filter(|it| it.unsigned_abs() < 1 << 30);
            return distance
                .map(Goal::Distance)
                .ok_or_else(|| self.text.error_since(start, "this is no distance"));
        }
        let is_missing = self.text.sees("UIP:") || self.text.sees("null");
        let label = if is_missing { "" } else { self.text.word() };
        Ok(Goal::Label(label, self.text.span_since(start)))
    }

    fn options(&mut self) -> Result<()> {
        if matches!(self.inst.opcode, Opcode::Nop | Opcode::Illegal) && !self.text.sees("{") {
            return Ok(());
        }
        self.text.expect("{")?;
        while !self.text.eat("}") {
            if waits::read(self.text, &mut self.inst.control.swsb)? {
                continue;
            }
            let mut before = *self.text;
            let word = self.text.word();
            let is = |name: &str| name.eq_ignore_ascii_case(word);
            let group = |&(letter, size): &(char, u8)| {
                word.strip_suffix(letter)?.parse::<u8>().ok()?.checked_sub(1)?.checked_mul(size)
            };
            match (words::CONTROLS.iter().find(|it| is(it.0)), &mut self.inst.detail) {
                (Some((_, switch_on)), _) => switch_on(&mut self.inst.control),
                (_, Detail::Send(send)) if is("EOT") => send.end_of_thread = true,
                _ if is("align1") || is("align16") => self.inst.control.align16 = is("align16"),
                _ if is("WE_all") || is("WE_normal") => self.inst.exec.no_mask = is("WE_all"),
                _ if is("compacted") => self.is_compact = true,
                _ if let Some(offset) = words::GROUPS.iter().find_map(group) => {
                    (self.inst.exec.offset, self.names_channels) = (offset, true);
                }
                _ => return Err(before.expected("an option of this instruction, or `}`")),
            }
            self.text.eat(",");
        }
        Ok(())
    }

    /// Applies what is known only once the options have been read.
    fn settle(&mut self) {
        let inst = &mut self.inst;
        if inst.control.align16 && inst.opcode.sources() == 3 {
            for source in &mut inst.src {
                if source.region.is_scalar() {
                    source.channels = None;
                } else {
                    source.region = ternary::CONTIGUOUS;
                }
            }
            // Otherwise one channel would stand for the form that computes a scalar.
            if inst.exec.size == 1 {
                inst.dst.channels.get_or_insert(codes::CHANNELS_XYZW);
            }
        }
        if inst.control.align16 {
            self.omitted.retain(|part| *part != Part::DestinationStride);
        }
        if self.is_beignets && !self.names_channels && (!inst.exec.no_mask || inst.uses_flag()) {
            self.omitted.push(Part::FirstChannel);
        }
        if let (true, Some(Goal::Distance(distance))) = (self.counts_from_next, &mut self.goals[0])
        {
            *distance += filler::jump_origin(self.is_compact, self.target);
        }
    }
}
