//! One instruction as tokens.

use super::{filler, words};
use crate::hardware::{
    isa::{
        Arf, Detail, Inst, Opcode, Operand, Place, Region, Role, Send, Type,
        bits::sign_extend,
        codes,
        swsb::{Pipe, Swsb},
        ternary,
        text::{names, print::Token},
    },
    target::{Generation, Target},
};

/// `label` names the place that a branch's `jip` or `uip` stands for, if it has a name.
pub fn tokens(
    inst: &Inst,
    target: Target,
    is_compact: bool,
    label: &dyn Fn(i32) -> Option<String>,
) -> Vec<Token> {
    let is_align16_ternary = inst.opcode.sources() == 3 && inst.control.align16;
    let widened = is_align16_ternary.then(|| ternary::align16::widen_scalar(inst).ok()).flatten();
    let mut printer = Printer { inst: widened.unwrap_or(*inst), target, tokens: Vec::new() };
    printer.operation();
    match inst.detail {
        _ if matches!(inst.opcode, Opcode::Nop | Opcode::Illegal) && !is_compact => {
            printer.word(Role::Control, ";");
            return printer.tokens;
        }
        Detail::Send(send) => printer.send(&send),
        Detail::Branch { jip, uip } => printer.branch([jip, uip], is_compact, label),
        _ => printer.operands(),
    }
    printer.options(is_compact);
    printer.tokens
}

struct Printer {
    inst: Inst,
    target: Target,
    tokens: Vec<Token>,
}

fn type_name(ty: Type) -> String {
    ty.name().to_ascii_uppercase()
}

impl Printer {
    fn word(&mut self, role: Role, text: impl Into<String>) {
        if !self.tokens.is_empty() {
            self.attach(Role::Plain, " ");
        }
        self.attach(role, text);
    }

    fn attach(&mut self, role: Role, text: impl Into<String>) {
        self.tokens.push(Token { role, text: text.into().into() });
    }

    fn operation(&mut self) {
        let Inst { opcode, pred, cond, flag, saturate, control, exec, .. } = self.inst;
        if let Some(pred) = pred {
            let sign = if pred.invert { '-' } else { '+' };
            self.word(Role::Predicate, format!("({sign}{flag}{})", pred.mode));
        }
        self.word(Role::Opcode, opcode.name());
        if let Detail::TruthTable(table) = self.inst.detail {
            self.attach(Role::Opcode, format!("[{table:#04x}]"));
        }
        if saturate {
            self.attach(Role::Modifier, ".sat");
        }
        if control.breakpoint {
            self.attach(Role::Control, ".breakpoint");
        }
        match self.inst.detail {
            Detail::Math(function) => self.word(Role::Opcode, words::function(function)),
            Detail::Sync(function) => self.word(Role::Opcode, function.row().0),
            _ => {}
        }
        if let Some(name) = cond.and_then(|cond| words::name(words::CONDS, cond)) {
            // These two write no flag.
            let is_implied = matches!(opcode, Opcode::Sel | Opcode::Csel) && flag.0 == 0;
            let text = if is_implied { format!(".{name}") } else { format!(".{name}.{flag}") };
            self.attach(Role::Modifier, text);
        }
        if !matches!(opcode, Opcode::Nop | Opcode::Illegal) {
            self.attach(Role::Exec, format!("({})", exec.size));
        }
    }

    fn operands(&mut self) {
        let inst = self.inst;
        if inst.opcode == Opcode::Wait {
            let channels = inst.src[0].channels.map(|swizzle| 1 << (swizzle & 3));
            let named = Operand { region: Region::stride(1), channels, ..inst.src[0] };
            return self.word(Role::Src0, self.operand(&named, true));
        }
        if inst.opcode == Opcode::Sync && inst.src[0].is_absent() {
            return self.word(Role::Plain, "null<0,1,0>UB");
        }
        if !inst.dst.is_absent() {
            self.word(Role::Dst, self.operand(&inst.dst, true));
        }
        for (role, source) in Role::SOURCES.into_iter().zip(inst.sources()) {
            // The last source of Gen11's three has one stride, which Mesa prints twice.
            let stride = source
                .region
                .uniform_stride()
                .filter(|_| role == Role::Src2 && !inst.control.align16);
            let region = stride.map_or(source.region, |it| Region::new(it, 1, it));
            self.word(role, self.operand(&Operand { region, ..*source }, false));
        }
        if inst.opcode == Opcode::Math && inst.source_count() == 1 {
            self.word(Role::Plain, if inst.control.align16 { "null<4>F" } else { "null<8,8,1>F" });
        }
    }

    fn operand(&self, operand: &Operand, is_destination: bool) -> String {
        let (inst, ty) = (&self.inst, type_name(operand.ty));
        if let Place::Imm(bits) = operand.place {
            return match operand.ty {
                _ if inst.opcode == Opcode::Dim => format!("0x{bits:016x}F"),
                Type::D | Type::W => {
                    format!("{}{ty}", sign_extend(bits, 8 * u32::from(operand.ty.bytes())))
                }
                Type::F | Type::VF => format!("0x{bits:x}{ty}"),
                _ => format!("0x{bits:00$x}{ty}", 2 * usize::from(operand.ty.immediate_bytes())),
            };
        }
        let inverts = inst.opcode.is_logic() && self.target.generation >= Generation::Gen8;
        let negate = [if inverts { "~" } else { "-" }, ""][usize::from(!operand.negate)];
        let abs = if operand.abs { "(abs)" } else { "" };
        let Region { vstride, width, hstride } = operand.region;
        let region = match vstride {
            _ if is_destination => format!("<{hstride}>"),
            Region::ADDRESS_PER_ROW => format!("<VxH,{width},{hstride}>"),
            _ if inst.control.align16 && inst.opcode.sources() != 3 => format!("<{vstride}>"),
            _ => format!("<{vstride},{width},{hstride}>"),
        };
        let channels = match operand.channels {
            None => String::new(),
            Some(codes::CHANNELS_XYZW) if is_destination => String::new(),
            Some(0) if is_destination => ".".into(),
            Some(bits) if is_destination => format!(".{}", names::channel_enables(bits)),
            Some(bits) if bits == 0x55 * (bits & 3) => format!(".{:.1}", names::swizzle(bits)),
            Some(bits) => format!(".{}", names::swizzle(bits)),
        };
        let is_replicated =
            inst.opcode.sources() == 3 && !is_destination && operand.region.is_scalar();
        let name = place(operand);
        let first = if is_replicated && !name.contains('.') { ".0" } else { "" };
        format!("{negate}{abs}{name}{first}{region}{channels}{ty}")
    }

    fn branch(
        &mut self,
        distances: [i32; 2],
        is_compact: bool,
        label: &dyn Fn(i32) -> Option<String>,
    ) {
        let opcode = self.inst.opcode;
        let unit = codes::distances(opcode, self.target).2 as i32;
        self.operands();
        if opcode == Opcode::Jmpi {
            let length = filler::jump_origin(is_compact, self.target);
            return self.word(Role::Jump, format!("{}D", distances[0].wrapping_sub(length) / unit));
        }
        let count = 1 + usize::from(opcode.has_uip(self.target.generation));
        for (name, distance) in ["JIP:", "UIP:"].into_iter().zip(distances).take(count) {
            self.word(Role::Plain, name);
            self.word(Role::Jump, label(distance).unwrap_or_else(|| (distance / unit).to_string()));
        }
    }

    fn send(&mut self, send: &Send) {
        let (inst, is_split) = (self.inst, filler::is_split(self.inst.opcode, self.target));
        let bare = |operand: &Operand| place(operand) + &type_name(operand.ty);
        self.word(
            Role::Dst,
            if is_split { bare(&inst.dst) } else { self.operand(&inst.dst, true) },
        );
        for (role, source) in Role::SOURCES.into_iter().zip(inst.sources()) {
            let row = match self.target.generation >= Generation::Gen9 {
                _ if inst.control.align16 => ternary::CONTIGUOUS,
                true => filler::payload_region(send.ex_desc),
                false => source.region,
            };
            let whole = self.operand(&Operand { region: row, ..*source }, false);
            self.word(role, if is_split { bare(source) } else { whole });
        }
        let end = u32::from(send.end_of_thread && !is_split) << 31;
        match send.desc {
            Some(desc) => self.word(Role::Message, format!("0x{:08x}", desc | end)),
            None if is_split => self.word(Role::Message, "a0<0>UD"),
            // The last dword of the instruction names a0.
            None => self.word(Role::Message, format!("a0<0,1,0>UD 0x{:08x}", 0x200 | end)),
        }
        match send.ex_desc_address {
            _ if !is_split => {}
            Some(0) => self.word(Role::Message, "a0<0>UD"),
            Some(dword) => self.word(Role::Message, format!("a0.{dword}<0>UD")),
            None => self.word(Role::Message, format!("0x{:08x}", send.ex_desc)),
        }
        let unit = words::shared_function(send.sfid, self.target.generation);
        let mut lengths = send.lengths().map_or("indirect".into(), |it| {
            let second =
                if is_split { format!(" ex_mlen {}", it.second_payload) } else { String::new() };
            format!("mlen {}{second} rlen {}", it.payload, it.response)
        });
        if inst.control.ex_bso {
            lengths += &format!(" src1_len = {} ex_bso", send.ex_desc >> Send::SECOND_LENGTH_SHIFT);
        }
        self.word(Role::Message, format!("{unit} MsgDesc: {lengths}"));
    }

    fn options(&mut self, is_compact: bool) {
        let Inst { exec, control, .. } = self.inst;
        let fits = |it: &&(char, u8)| it.1 == exec.size.max(4) && exec.offset.is_multiple_of(it.1);
        let usual = words::GROUPS.iter().find(fits);
        let group = usual.or((exec.offset > 0).then_some(&words::GROUPS[0]));
        let mut options = vec![if control.align16 { "align16" } else { "align1" }.to_owned()];
        options.extend(exec.no_mask.then(|| "WE_all".into()));
        let is_on = |it: &&(&str, fn(&mut _))| {
            let mut switched = control;
            it.1(&mut switched);
            switched == control
        };
        let (hints, others) = words::CONTROLS.split_at(2);
        let hints: Vec<_> = hints.iter().filter(is_on).map(|it| it.0).collect();
        options.extend((!hints.is_empty()).then(|| hints.join(",")));
        options.extend(group.map(|(letter, size)| format!("{}{letter}", exec.offset / size + 1)));
        // Beside a token, the field has no room for the pipe.
        let Swsb { distance, token } = control.swsb;
        let letter = |pipe: Pipe| if token.is_some() { "" } else { pipe.row().0 };
        options.extend(distance.map(|(pipe, count)| format!("{}@{count}", letter(pipe))));
        options.extend(token.map(|(usage, number)| format!("${number}{}", usage.row().0)));
        options.extend(is_compact.then(|| "compacted".into()));
        options.extend(others.iter().filter(is_on).map(|it| it.0.into()));
        options.extend(self.inst.send().filter(|it| it.end_of_thread).map(|_| "EOT".into()));
        self.word(Role::Control, format!("{{ {} }};", options.join(" ")));
    }
}

fn place(operand: &Operand) -> String {
    let with_element = |name: String, offset: u16| match offset / u16::from(operand.ty.bytes()) {
        0 => name,
        element => format!("{name}.{element}"),
    };
    match operand.place {
        Place::Grf { reg, offset } => with_element(format!("g{}", reg.0), offset),
        Place::Arf { reg, offset } => {
            let name = match words::name(words::REGISTERS, reg.kind()) {
                Some(prefix) => format!("{prefix}{}", reg.index()),
                None if reg == Arf::NULL => "null".into(),
                None if reg == Arf::IP => "ip".into(),
                None => format!("ARF{}", reg.0),
            };
            with_element(name, offset.into())
        }
        Place::Indirect { address, offset } => {
            let address = if address == 0 { String::new() } else { format!(".{address}") };
            let offset = if offset == 0 { String::new() } else { format!(" {offset}") };
            format!("g[a0{address}{offset}]")
        }
        Place::Imm(_) | Place::Absent => "null".into(),
    }
}
