//! One instruction as tokens.

use super::truth_table;
use std::{borrow::Cow, fmt::Display};

use super::{
    names::{self, ArfName},
    number,
};
use crate::{
    hardware::{
        isa::{
            Arf, Detail, Inst, NO_MACRO_ACCUMULATOR, Opcode, Operand, Place, Region, Role, Send,
            SyncFn, Type, codes, message, swsb,
        },
        target::{Generation, Target},
    },
    support::sort,
};

/// A piece of an instruction's text. The spaces between pieces are tokens of [`Role::Plain`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub role: Role,
    pub text: Cow<'static, str>,
}

/// The text of [`tokens`], for an instruction of full size.
pub fn print<R: Display, F: Display>(
    inst: &Inst<R, F>,
    target: Target,
    label: &dyn Fn(i32) -> String,
) -> String {
    tokens(inst, target, false, label).into_iter().map(|token| token.text).collect()
}

/// `label` names the place that a branch's `jip` or `uip` stands for.
pub fn tokens<R: Display, F: Display>(
    inst: &Inst<R, F>,
    target: Target,
    is_compact: bool,
    label: &dyn Fn(i32) -> String,
) -> Vec<Token> {
    let mut printer = Printer { inst, target, tokens: Vec::with_capacity(16) };
    if !matches!(inst.opcode, Opcode::Nop | Opcode::Illegal) {
        printer.predicate();
    }
    printer.operation();
    match inst.detail {
        Detail::Send(send) if target.generation >= Generation::Gen12 => printer.unified_send(&send),
        Detail::Send(send) => printer.send(&send),
        Detail::Sync(function) => printer.sync(function),
        Detail::Branch { jip, uip } => {
            printer.operands();
            printer.word(Role::Jump, label(jip));
            if inst.opcode.has_uip(target.generation) {
                printer.word(Role::Jump, label(uip));
            }
        }
        _ => printer.operands(),
    }
    printer.options(is_compact);
    printer.tokens
}

struct Printer<'a, R, F> {
    inst: &'a Inst<R, F>,
    target: Target,
    tokens: Vec<Token>,
}

impl<R: Display, F: Display> Printer<'_, R, F> {
    fn word(&mut self, role: Role, text: String) {
        if !self.tokens.is_empty() {
            self.tokens.push(Token { role: Role::Plain, text: " ".into() });
        }
        self.tokens.push(Token { role, text: text.into() });
    }

    fn predicate(&mut self) {
        let Inst { pred, flag, exec, .. } = self.inst;
        let pred =
            pred.map(|pred| format!("{}{flag}{}", if pred.invert { "~" } else { "" }, pred.mode));
        let text = match (exec.no_mask, pred) {
            (true, Some(pred)) => format!("(W&{pred})"),
            (true, None) => "(W)".into(),
            (false, Some(pred)) => format!("({pred})"),
            (false, None) => return,
        };
        self.word(Role::Predicate, text);
    }

    fn operation(&mut self) {
        let Inst { opcode, exec, flag, .. } = self.inst;
        let name = match self.inst.detail {
            Detail::Math(function) => format!("math.{}", function.name()),
            Detail::Sync(function) => format!("sync.{}", function.row().0),
            Detail::TruthTable(table) => format!("bfn.({})", truth_table::print(table)),
            Detail::Send(send) if self.target.generation >= Generation::Gen12 => {
                match message::function(send.sfid, self.target) {
                    Some(function) => format!("{}.{}", opcode.name(), function.suffix),
                    None => format!("{}.{}", opcode.name(), send.sfid),
                }
            }
            _ if self.inst.control.branch_ctrl => {
                format!("{}.b", opcode.name())
            }
            _ => opcode.name().into(),
        };
        self.word(Role::Opcode, name);
        let is_implied = match opcode {
            Opcode::Nop | Opcode::Illegal => true,
            Opcode::Jmpi | Opcode::Wait | Opcode::Sync => (exec.size, exec.offset) == (1, 0),
            _ => false,
        };
        if !is_implied {
            self.word(Role::Exec, format!("({}|M{})", exec.size, exec.offset));
        }
        let cond = names::CONDS.iter().find(|(_, cond)| Some(*cond) == self.inst.cond);
        let early_out = self.inst.is_macro_start().then_some(names::EARLY_OUT);
        if let Some(name) = cond.map(|(name, _)| *name).or(early_out) {
            self.word(Role::Modifier, format!("({name}){flag}"));
        }
    }

    /// Whether the operands are best written with the extra accumulators that their channels name.
    fn has_macro_operands(&self) -> bool {
        let inst = self.inst;
        let is_usual = |source: &Operand<R>| match inst.opcode {
            Opcode::Madm => !source.region.is_scalar(),
            _ => source.region.vstride == 16 / source.ty.bytes(),
        };
        let is_named = |operand: &Operand<R>| {
            matches!(operand.place, Place::Grf { offset: 0, .. })
                && operand.channels.is_some_and(|bits| bits <= NO_MACRO_ACCUMULATOR)
        };
        (inst.opcode == Opcode::Madm || inst.is_macro_start())
            && is_named(&inst.dst)
            && inst.sources().all(|source| is_named(source) && is_usual(source))
    }

    fn operands(&mut self) {
        let inst = self.inst;
        if !inst.dst.is_absent() {
            let text = self.operand(Role::Dst, &inst.dst);
            if inst.saturate {
                self.word(Role::Modifier, "(sat)".into());
                self.tokens.push(Token { role: Role::Dst, text: text.into() });
            } else {
                self.word(Role::Dst, text);
            }
        }
        for (role, source) in Role::SOURCES.into_iter().zip(inst.sources()) {
            self.word(role, self.operand(role, source));
        }
        let has_null = self.target.generation >= Generation::Gen11 && !inst.control.align16;
        if inst.opcode == Opcode::Movi && has_null {
            self.word(Role::Src1, "null<0;1,0>:ud".into());
        }
    }

    fn operand(&self, role: Role, operand: &Operand<R>) -> String {
        let (opcode, ty) = (self.inst.opcode, operand.ty.name());
        let inverts = opcode.is_logic() && self.target.generation >= Generation::Gen8;
        let negate = match operand.negate {
            true if inverts => "~",
            true => "-",
            false => "",
        };
        let abs = if operand.abs { "(abs)" } else { "" };
        match &operand.place {
            Place::Imm(bits) => format!("{negate}{abs}{}:{ty}", number::print(*bits, operand.ty)),
            Place::Grf { reg, .. } if self.has_macro_operands() => match operand.channels {
                Some(NO_MACRO_ACCUMULATOR) | None => {
                    format!("{negate}{abs}{reg}.nomme:{ty}")
                }
                Some(accumulator) => format!("{negate}{abs}{reg}.mme{accumulator}:{ty}"),
            },
            _ if opcode.is_branch() && operand.ty == Type::D => place(operand, self.target, true),
            _ if opcode.is_branch() => format!("{}:{ty}", place(operand, self.target, true)),
            _ => {
                let (place, region) =
                    (place(operand, self.target, true), self.region(role, operand.region));
                format!("{negate}{abs}{place}{region}{}:{ty}", channels(role, operand))
            }
        }
    }

    fn region(&self, role: Role, region: Region) -> String {
        let Region { vstride, width, hstride } = region;
        let is_ternary = self.inst.opcode.sources() == 3;
        match role {
            Role::Dst => format!("<{hstride}>"),
            Role::Src2 => format!("<{}>", region.uniform_stride().unwrap_or(hstride)),
            _ if is_ternary && !self.inst.control.align16 => format!("<{vstride};{hstride}>"),
            _ if is_ternary && region.is_scalar() => "<0;0>".into(),
            _ if is_ternary && region.uniform_stride() == Some(1) => "<2;1>".into(),
            _ if vstride == Region::ADDRESS_PER_ROW => format!("<{width},{hstride}>"),
            _ if self.inst.control.align16 && !is_ternary => format!("<{vstride}>"),
            _ => format!("<{vstride};{width},{hstride}>"),
        }
    }

    fn send(&mut self, send: &Send) {
        let inst = self.inst;
        let is_split = inst.opcode.is_split_send();
        let suffix = |operand: &Operand<R>, always: bool| match operand.ty {
            Type::UD if !always => String::new(),
            ty => format!(":{}", ty.name()),
        };
        let dst_type = suffix(&inst.dst, is_split || self.target.generation < Generation::Gen8);
        self.word(
            Role::Dst,
            format!(
                "{}{}{dst_type}",
                place(&inst.dst, self.target, false),
                channels(Role::Dst, &inst.dst)
            ),
        );
        for (role, source) in Role::SOURCES.into_iter().zip(inst.sources()) {
            let ty = if is_split { String::new() } else { suffix(source, false) };
            self.word(role, format!("{}{ty}", place(source, self.target, false)));
        }
        let end = if send.end_of_thread { names::EX_DESC_END_OF_THREAD } else { 0 };
        let ex_desc = match send.ex_desc_address {
            // iga64 drops the shared function here, though the hardware still takes it from the field.
            Some(dword) if send.sfid != 0 => format!("a0.{dword}|0x{:X}", send.sfid),
            Some(dword) => format!("a0.{dword}"),
            None => format!("0x{:X}", send.ex_desc | end | u32::from(send.sfid)),
        };
        self.word(Role::Message, ex_desc);
        self.word(Role::Message, send.desc.map_or("a0.0".into(), |desc| format!("0x{desc:08X}")));
    }

    fn unified_send(&mut self, send: &Send) {
        let [dst, first, mut second] = [&self.inst.dst, &self.inst.src[0], &self.inst.src[1]]
            .map(|operand| place(operand, self.target, false));
        let mut ex_desc = send.ex_desc;
        if self.target.generation >= Generation::Gen125
            && (send.ex_desc_address.is_none() || self.inst.control.ex_bso)
        {
            second = format!("{second}:{}", send.second_payload_length());
            ex_desc -= u32::from(send.second_payload_length()) << Send::SECOND_LENGTH_SHIFT;
        }
        self.word(Role::Dst, dst);
        self.word(Role::Src0, first);
        self.word(Role::Src1, second);
        self.word(
            Role::Message,
            send.ex_desc_address.map_or(format!("0x{ex_desc:X}"), |dword| format!("a0.{dword}")),
        );
        self.word(Role::Message, send.desc.map_or("a0.0".into(), |desc| format!("0x{desc:08X}")));
    }

    fn sync(&mut self, function: SyncFn) {
        let source = &self.inst.src[0];
        let text = match source.place {
            Place::Imm(bits)
                if matches!(function, SyncFn::AllRead | SyncFn::AllWritten)
                    && bits >> swsb::TOKENS == 0
                    && source.ty == Type::UD =>
            {
                let tokens: Vec<_> = (0..swsb::TOKENS)
                    .filter(|token| bits >> token & 1 != 0)
                    .map(|token| format!("${token}"))
                    .collect();
                format!("({})", tokens.join(","))
            }
            Place::Imm(_) => self.operand(Role::Src0, source),
            _ => "null".into(),
        };
        self.word(Role::Src0, text);
    }

    fn options(&mut self, is_compact: bool) {
        let inst = self.inst;
        let is_on = |switch_on: fn(&mut _)| {
            let mut control = inst.control;
            switch_on(&mut control);
            control == inst.control
        };
        let implies_align16 = inst.opcode.sources() == 3 || self.has_macro_operands();
        let others = [
            (names::ALIGN16, inst.control.align16 && !implies_align16),
            (names::COMPACTED, is_compact),
            (names::END_OF_THREAD, inst.send().is_some_and(|send| send.end_of_thread)),
        ];
        let controls = names::OPTIONS.iter().map(|&(name, switch_on)| (name, is_on(switch_on)));
        let mut options: Vec<_> =
            controls.chain(others).filter(|option| option.1).map(|option| option.0).collect();
        sort::ascending(&mut options);
        let waits = inst.control.swsb.to_string();
        options.extend(Some(&*waits).filter(|it| !it.is_empty()));
        if !options.is_empty() {
            self.word(Role::Control, format!("{{{}}}", options.join(",")));
        }
    }
}

fn channels<R>(role: Role, operand: &Operand<R>) -> String {
    match operand.channels {
        Some(bits) if role == Role::Dst => {
            format!(".{}", names::channel_enables(bits & codes::CHANNELS_XYZW))
        }
        Some(bits) => format!(".{}", names::swizzle(bits)),
        None => String::new(),
    }
}

/// The register, and its subregister unless that is 0 and goes without saying.
fn place<R: Display>(operand: &Operand<R>, target: Target, shows_zero: bool) -> String {
    let subregister = |offset: u16, unit: u8, shows_zero: bool| match (offset, u16::from(unit)) {
        (0, _) if !shows_zero => String::new(),
        (offset, unit) if offset.is_multiple_of(unit) => format!(".{}", offset / unit),
        (offset, _) => format!(".b{offset}"),
    };
    match &operand.place {
        Place::Grf { reg, offset } => {
            format!("{reg}{}", subregister(*offset, operand.ty.bytes(), shows_zero))
        }
        Place::Arf { reg, .. } if reg.kind() == Arf::NULL => "null".into(),
        Place::Arf { reg, offset } => {
            let family = ArfName::of(*reg, target);
            let unit = if family.counts_bytes { 1 } else { operand.ty.bytes() };
            let shows_zero = shows_zero && !matches!(*reg, Arf::IP | Arf::CHANNEL_ENABLE);
            names::arf_name(*reg, target) + &subregister((*offset).into(), unit, shows_zero)
        }
        Place::Indirect { address, offset: 0 } => format!("r[a0.{address}]"),
        Place::Indirect { address, offset } => format!("r[a0.{address},{offset}]"),
        Place::Imm(bits) => number::print(*bits, operand.ty),
        Place::Absent => "null".into(),
    }
}
