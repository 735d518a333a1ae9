//! Writes Gen IR text.

use std::fmt::{self, Write};

use genplay::{
    frontend::gen_ir::type_name,
    ir::{Type, Width},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Register(pub u32);

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

pub fn list(registers: &[Register]) -> String {
    registers.iter().map(Register::to_string).collect::<Vec<_>>().join(" ")
}

/// The special registers come before it.
const FIRST_REGISTER: u32 = 41;

#[derive(Default)]
pub struct Writer {
    widths: Vec<Width>,
    labels: u32,
    directives: String,
    body: String,
}

impl Writer {
    pub fn register(&mut self, width: Width) -> Register {
        self.widths.push(width);
        Register(FIRST_REGISTER + self.widths.len() as u32 - 1)
    }

    pub fn registers(&mut self, width: Width, count: usize) -> Vec<Register> {
        (0..count).map(|_| self.register(width)).collect()
    }

    pub fn label(&mut self) -> u32 {
        self.labels += 1;
        self.labels
    }

    pub fn directive(&mut self, text: fmt::Arguments) {
        _ = writeln!(self.directives, "{text}");
    }

    pub fn line(&mut self, text: fmt::Arguments) {
        _ = writeln!(self.body, "{text}");
    }

    pub fn place(&mut self, label: u32) {
        self.line(format_args!("\nLABEL ${label}"));
    }

    pub fn jump(&mut self, label: u32) {
        self.line(format_args!("BRA -> label${label}"));
    }

    pub fn jump_if(&mut self, condition: Register, label: u32) {
        self.line(format_args!("BRA<{condition}> -> label${label}"));
    }

    pub fn assign(&mut self, to: Register, name: &str, ty: Type, sources: &[Register]) {
        self.line(format_args!("{name}.{} {to} {}", type_name(ty), list(sources)));
    }

    pub fn op(&mut self, name: &str, ty: Type, sources: &[Register]) -> Register {
        let result = self.register(ty.width());
        self.assign(result, name, ty, sources);
        result
    }

    /// An operation whose last source is a constant.
    pub fn with(&mut self, name: &str, ty: Type, source: Register, constant: u64) -> Register {
        let constant = self.integer(ty, constant);
        self.op(name, ty, &[source, constant])
    }

    pub fn compare(&mut self, name: &str, ty: Type, a: Register, b: Register) -> Register {
        let result = self.register(Width::Bool);
        self.assign(result, name, ty, &[a, b]);
        result
    }

    pub fn convert(&mut self, name: &str, to: Type, from: Type, source: Register) -> Register {
        let result = self.register(to.width());
        self.line(format_args!("{name}.{}.{} {result} {source}", type_name(to), type_name(from)));
        result
    }

    pub fn integer(&mut self, ty: Type, bits: u64) -> Register {
        self.immediate(ty, &ty.integer(bits & ty.width().mask()))
    }

    pub fn real(&mut self, ty: Type, number: f64) -> Register {
        let rounded = ty.real(ty.real_bits(number));
        self.immediate(ty, &format_args!("{rounded:?}"))
    }

    fn immediate(&mut self, ty: Type, value: &dyn fmt::Display) -> Register {
        let result = self.register(ty.width());
        self.line(format_args!("LOADI.{} {result} {value}", type_name(ty)));
        result
    }

    pub fn bitcast(&mut self, to: Type, from: Type, sources: &[Register]) -> Vec<Register> {
        let count = sources.len() * from.width().bytes() as usize / to.width().bytes() as usize;
        let results = self.registers(to.width(), count);
        let (to, from) = (type_name(to), type_name(from));
        self.line(format_args!("BITCAST.{to}.{from} {{{}}} {{{}}}", list(&results), list(sources)));
        results
    }

    pub fn finish(self, name: &str) -> String {
        let mut text = format!(".decl_function {name}\n");
        for (number, width) in (FIRST_REGISTER..).zip(&self.widths) {
            _ = writeln!(text, ".decl.{} %{number}", width.name());
        }
        text + &self.directives + "LABEL $0\n" + &self.body + "RET\n.end_function\n"
    }
}
