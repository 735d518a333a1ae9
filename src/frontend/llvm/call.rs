//! Calls: of the file's functions, of OpenCL's built-ins, and of LLVM's intrinsics.

use super::{
    lexer::{Token, TokenKind, display},
    parser::Parser,
};
use crate::{
    frontend::{
        mangling::demangle,
        opencl::{
            self,
            module::{Accuracy, Builtin, Opcode, Operand, Operation, Term, aligned},
        },
    },
    ir::{Access, Op},
    support::diagnostic::{Diagnostic, Result},
};

/// These change no result. One that gives a value may give zero.
const HINTS: &[&str] = &[
    "assume",
    "dbg",
    "donothing",
    "experimental.noalias.scope.decl",
    "fake.use",
    "invariant",
    "is.constant",
    "lifetime",
    "prefetch",
    "sideeffect",
    "var.annotation",
];

/// These give their first operand.
const IDENTITIES: &[&str] = &[
    "annotation",
    "expect",
    "launder.invariant.group",
    "ptr.annotation",
    "ssa.copy",
    "strip.invariant.group",
];

/// These take lanes of any width, as the closed form of a sum over a loop needs.
const REDUCTIONS: [(&str, Op); 5] = [
    ("vector.reduce.add", Op::Add),
    ("vector.reduce.mul", Op::Mul),
    ("vector.reduce.and", Op::And),
    ("vector.reduce.or", Op::Or),
    ("vector.reduce.xor", Op::Xor),
];

impl<'a> Parser<'a> {
    pub fn call(&mut self) -> Result<Operation> {
        let accuracy = self.attributes()?.fast_math.accuracy;
        let ty = self.any_type()?;
        if self.token.kind != TokenKind::Global {
            let message = "only a function that is named can be called: calls through pointers, \
                           blocks and inline assembly are not supported";
            return Err(Diagnostic::error(self.token.span, message));
        }
        let callee = self.advance();
        self.expect("(")?;
        if callee.text.starts_with("llvm.dbg.") {
            self.debug_record()?;
            self.skip_call_attributes()?;
            return Ok(Operation { opcode: Opcode::Nothing, ty, operands: Vec::new() });
        }
        // The least alignment that the call promises of its pointers.
        let (mut operands, mut align) = (Vec::new(), u32::MAX);
        self.list(")", &mut |parser| {
            if parser.eat("metadata") {
                while !parser.is(",") && !parser.is(")") {
                    parser.skip_group()?;
                }
                return Ok(());
            }
            let ty = parser.value_type()?;
            let promised = parser.attributes()?.align;
            if parser.types.space(ty).is_some() {
                align = align.min(promised.unwrap_or(1));
            }
            parser.operand(ty).map(|operand| operands.push(operand))
        })?;
        self.skip_call_attributes()?;
        let opcode = self.callee(callee, accuracy, align, &mut operands)?;
        Ok(Operation { opcode, ty, operands })
    }

    fn skip_call_attributes(&mut self) -> Result<()> {
        while !self.is_at_line_end() && !self.is(",") && !self.is("}") {
            self.skip_group()?;
        }
        Ok(())
    }

    fn callee(
        &mut self,
        callee: Token<'a>,
        accuracy: Accuracy,
        align: u32,
        operands: &mut Vec<Operand>,
    ) -> Result<Opcode> {
        if let Some(function) = self.function_named(callee.text) {
            return Ok(Opcode::Call(function));
        }
        let refuse = |message| Diagnostic::error(self.instruction_span(), message);
        // The optimiser makes these of `exp2` and of `sin / cos`, as if there were a C library.
        let name = match callee.text {
            "ldexp" | "ldexpf" => "llvm.ldexp",
            "tan" | "tanf" => "llvm.tan",
            name => name,
        };
        if let Some(stem) = name.strip_prefix("llvm.") {
            return intrinsic(stem, accuracy, align, operands)
                .ok_or_else(|| refuse(format!("the intrinsic {name:?} is not supported")));
        }
        let (name, parameters) = match name {
            "printf" => (name, Vec::new()),
            "__to_global" | "__to_local" | "__to_private" => (&name[2..], Vec::new()),
            "__translate_sampler_initializer" => ("make_sampler", Vec::new()),
            _ => demangle(name).ok_or_else(|| refuse(opencl::no_body(&display(name))))?,
        };
        Ok(Opcode::Builtin(Builtin { name: name.into(), parameters, accuracy }.into()))
    }
}

/// Also drops the operands that the opcode does not take. `stem` may end in the names of types.
fn intrinsic(
    stem: &str,
    accuracy: Accuracy,
    align: u32,
    operands: &mut Vec<Operand>,
) -> Option<Opcode> {
    let is =
        |name: &str| stem.strip_prefix(name).is_some_and(|it| it.is_empty() || it.starts_with('.'));
    let family = stem.split('.').next().unwrap_or_default();
    // The intrinsic for `sincos` returns both results, and the built-in stores one.
    let has_fast_form = accuracy == Accuracy::Approximate
        && family != "sincos"
        && opencl::has_builtin(&format!("fast.{family}"));
    let is_transfer = !stem.contains(".pattern") && !stem.contains(".element.");
    let volatile =
        operands.get(3).is_some_and(|flag| !matches!(flag.term, Term::Zero | Term::Number(0)));
    let access = Access { volatile, ..aligned(align) };
    let (opcode, taken) = match () {
        () if HINTS.iter().any(|name| is(name)) => (Opcode::Nothing, 0),
        () if IDENTITIES.iter().any(|name| is(name)) => (Opcode::Identity, 1),
        () if is("trap") || is("ubsantrap") || is("debugtrap") => (Opcode::Trap, 0),
        () if is("arithmetic.fence") => (Opcode::ArithmeticFence, 1),
        () if is("ptrmask") => (Opcode::MaskPointer, 2),
        () if is_transfer && is("memset") => (Opcode::FillMemory(access), 3),
        () if is_transfer && (is("memcpy") || is("memmove")) => {
            (Opcode::CopyMemory { access, may_overlap: is("memmove") }, 3)
        }
        () if is("sqrt") || has_fast_form => {
            let builtin = Builtin { name: family.into(), accuracy, ..Builtin::default() };
            (Opcode::Builtin(builtin.into()), operands.len())
        }
        () => match REDUCTIONS.iter().find(|(name, _)| is(name)) {
            Some(&(_, op)) => (Opcode::Reduce(op), 1),
            None => (computed(stem)?, operands.len()),
        },
    };
    operands.truncate(taken);
    Some(opcode)
}

/// An intrinsic that the library has.
fn computed(stem: &str) -> Option<Opcode> {
    let shorter = stem.rmatch_indices('.').map(|(end, _)| &stem[..end]);
    let mut stems = std::iter::once(stem).chain(shorter).take(4);
    let stem = stems.find(|stem| opencl::has_builtin(&format!("llvm.{stem}")))?;
    let family = stem.trim_start_matches("vector.reduce.").split('.').next()?;
    let signed = matches!(
        family,
        "abs" | "smin" | "smax" | "scmp" | "ldexp" | "powi" | "sadd" | "ssub" | "smul"
    );
    Some(Opcode::Intrinsic { name: format!("llvm.{stem}").into(), signed })
}
