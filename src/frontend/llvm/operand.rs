//! The grammar of values and constants.

use super::{
    instruction::is_constant_operation,
    lexer::{TokenKind, unescape},
    parser::{Parser, ensure},
};
use crate::{
    frontend::opencl::{
        module::{Operand, Term},
        types::{Shape, TypeId},
    },
    ir::Type,
    support::diagnostic::Result,
};

pub fn starts_constant(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "none" | "zeroinitializer")
        || matches!(word, "undef" | "poison" | "splat" | "c")
        || is_constant_operation(word)
}

impl Parser<'_> {
    pub fn typed_operand(&mut self) -> Result<Operand> {
        let ty = self.value_type()?;
        self.operand(ty)
    }

    pub fn operand(&mut self, ty: TypeId) -> Result<Operand> {
        let start = self.token.span;
        let (term, fits) = self.nested(|parser| parser.term(ty))?;
        let span = self.span_from(start);
        ensure(fits, span, "this is not a value of the type that it is given")?;
        Ok(Operand { ty, term, span })
    }

    /// Also tells whether it suits the type.
    fn term(&mut self, ty: TypeId) -> Result<(Term, bool)> {
        let is_bracket = self.is("[") || self.is("<") || self.is("{");
        let is_word = self.token.kind == TokenKind::Word && starts_constant(self.token.text);
        let is_named =
            matches!(self.token.kind, TokenKind::Local | TokenKind::Global | TokenKind::Number);
        if !(is_bracket || is_word || is_named) {
            return Err(self.expected("a value"));
        }
        if is_word && is_constant_operation(self.token.text) {
            let operation = self.operation(true)?;
            let fits = operation.ty == ty;
            return Ok((Term::Expression(operation.into()), fits));
        }
        let token = self.advance();
        Ok(match (token.kind, token.text) {
            (TokenKind::Local, name) => (Term::Local(self.scope.local(name)), true),
            (TokenKind::Global, _) => {
                (Term::Global(self.global_named(token)?), self.types.space(ty).is_some())
            }
            (TokenKind::Number, text) => {
                let number = match self.types[ty].shape {
                    Shape::Integer(_) => text.parse().ok(),
                    Shape::Float(float) => float_bits(text, float).map(i128::from),
                    _ => None,
                };
                (Term::Number(number.unwrap_or(0)), number.is_some())
            }
            (_, "true") => (Term::Number(1), self.types[ty].shape == Shape::Integer(1)),
            (_, "false" | "null" | "none" | "zeroinitializer") => (Term::Zero, true),
            (_, "undef" | "poison") => (Term::Undefined, true),
            (_, "c") => {
                let bytes = unescape(self.take(TokenKind::String, "a string")?.text);
                let byte = self.types.intern(Shape::Integer(8));
                let fits = self.types[ty].shape == Shape::Array(bytes.len() as u32, byte);
                (Term::Bytes(bytes.into()), fits)
            }
            (_, "splat") => {
                self.expect("(")?;
                let lane = self.typed_operand()?;
                self.expect(")")?;
                let fits = self.types.lanes(ty).1 == lane.ty;
                (Term::Splat(lane.into()), fits)
            }
            (_, "[") => self.members(ty, "]")?,
            (_, "{") => self.members(ty, "}")?,
            _ if self.eat("{") => {
                let members = self.members(ty, "}")?;
                self.expect(">")?;
                members
            }
            _ => self.members(ty, ">")?,
        })
    }

    fn members(&mut self, ty: TypeId, close: &str) -> Result<(Term, bool)> {
        let mut members = Vec::new();
        self.list(close, &mut |parser| {
            let ty = parser.sized_type()?;
            parser.operand(ty).map(|member| members.push(member))
        })?;
        let declared = (0..).map_while(|index| self.types.member(ty, index));
        let fits = self.types[ty].depth > 0
            && declared.map(|member| member.ty).eq(members.iter().map(|member| member.ty));
        Ok((Term::Members(members.into()), fits))
    }
}

/// Plain hexadecimal gives the bits of a double, whatever the type.
fn float_bits(text: &str, ty: Type) -> Option<u64> {
    if let Some(digits) = text.strip_prefix("0xH") {
        return u16::from_str_radix(digits, 16).ok().filter(|_| ty == Type::F16).map(u64::from);
    }
    // Newer releases write `f0x` and the bits of the type itself.
    if let Some(digits) = text.strip_prefix("f0x") {
        return u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= ty.width().mask());
    }
    let bits = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None => text.parse::<f64>().ok()?.to_bits(),
    };
    Some(match ty {
        Type::F64 => bits,
        // A NaN keeps its sign and its payload.
        Type::F32 if f64::from_bits(bits).is_nan() => bits >> 63 << 31 | bits >> 29 & 0x7fff_ffff,
        _ => ty.real_bits(f64::from_bits(bits)),
    })
}
