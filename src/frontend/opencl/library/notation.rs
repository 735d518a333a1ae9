//! The grammar of the library's text. That text is ours, so it alone sets the depth of recursion.

use super::Expansion;
use crate::ir::{Comparison, Op, Type};

type Name = &'static str;

pub struct Definition {
    pub parameters: Vec<Parameter>,
    /// Whether it takes vectors whole, rather than a lane at a time.
    pub takes_vectors: bool,
    pub statements: Vec<Statement>,
    pub results: Vec<Expression>,
}

pub struct Parameter {
    pub name: Name,
    /// Empty if any type will do.
    pub types: Vec<Type>,
}

pub enum Statement {
    Assign(Vec<Name>, Vec<Expression>),
    If(Expression, Vec<Statement>, Vec<Statement>),
    While(Expression, Vec<Statement>),
}

pub enum Expression {
    Literal(Literal),
    Name(Name),
    Call(Name, Vec<Expression>),
    Operator(Op, Vec<Expression>),
}

/// A number that takes the type of whatever it meets. Until then it is an `s64` or an `f64`.
#[derive(Clone, Copy)]
pub struct Literal {
    pub ty: Type,
    pub bits: u64,
}

/// From the loosest to the tightest, as in Rust.
const OPERATORS: &[&[(&str, Op)]] = &[
    &[("||", Op::Or)],
    &[("&&", Op::And)],
    &[
        ("==", Op::Compare(Comparison::Eq)),
        ("!=", Op::Compare(Comparison::Ne)),
        ("<", Op::Compare(Comparison::Lt)),
        ("<=", Op::Compare(Comparison::Le)),
        (">", Op::Compare(Comparison::Gt)),
        (">=", Op::Compare(Comparison::Ge)),
    ],
    &[("|", Op::Or)],
    &[("^", Op::Xor)],
    &[("&", Op::And)],
    &[("<<", Op::Shl), (">>", Op::Shr)],
    &[("+", Op::Add), ("-", Op::Sub)],
    &[("*", Op::Mul), ("/", Op::Div), ("%", Op::Rem)],
];

const MALFORMED: &str = "its definition is malformed";

/// Reads the definition that the text opens with.
pub fn parse(text: &'static str) -> Expansion<Definition> {
    let mut parser = Parser { token: "", rest: text };
    while !matches!(parser.token, "(" | "=") {
        parser.advance();
    }
    let (mut parameters, mut takes_vectors) = (Vec::new(), false);
    if parser.eat("(") {
        while !parser.eat(")") {
            let name = parser.name()?;
            takes_vectors |= parser.eat("[") && parser.eat("]");
            parameters.push(Parameter { name, types: parser.types()? });
            parser.eat(",");
        }
    }
    let mut statements = Vec::new();
    if !parser.eat("=") {
        statements = parser.statements("return")?;
    }
    Ok(Definition { parameters, takes_vectors, statements, results: parser.expressions()? })
}

struct Parser {
    token: &'static str,
    rest: &'static str,
}

impl Parser {
    fn advance(&mut self) -> &'static str {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with("//") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_ascii_start());
        }
        let bytes = self.rest.as_bytes();
        let is_decimal = matches!(bytes, [b'0'..=b'9', second, ..] if *second != b'x');
        let is_in_word = |&at: &usize| match bytes[at] {
            b'-' => is_decimal && bytes[at - 1] == b'e',
            byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'@'),
        };
        let length = match (0..bytes.len()).take_while(is_in_word).count() {
            0 => match bytes {
                [b'=' | b'!' | b'<' | b'>', b'=', ..] => 2,
                [first @ (b'|' | b'&' | b'<' | b'>'), second, ..] if first == second => 2,
                _ => bytes.len().min(1),
            },
            length => length,
        };
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        std::mem::replace(&mut self.token, token)
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, token: &str) -> Expansion<()> {
        self.eat(token).then_some(()).ok_or(MALFORMED)
    }

    fn name(&mut self) -> Expansion<Name> {
        let is_name =
            self.token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '@');
        is_name.then(|| self.advance()).ok_or(MALFORMED)
    }

    fn types(&mut self) -> Expansion<Vec<Type>> {
        let mut types = Vec::new();
        while self.eat(":") || self.eat("|") {
            let name = self.name()?;
            types.extend(Type::ALL.iter().filter(|ty| match name {
                "real" => ty.is_float(),
                "int" => ty.is_integer(),
                "signed" => ty.is_signed(),
                _ => ty.name() == name,
            }));
        }
        Ok(types)
    }

    fn statements(&mut self, close: &str) -> Expansion<Vec<Statement>> {
        let mut statements = Vec::new();
        self.expect("{")?;
        while !self.eat(close) {
            statements.push(if self.eat("if") {
                let (condition, then) = (self.expression()?, self.statements("}")?);
                let otherwise = if self.eat("else") { self.statements("}")? } else { Vec::new() };
                Statement::If(condition, then, otherwise)
            } else if self.eat("while") {
                Statement::While(self.expression()?, self.statements("}")?)
            } else {
                let mut names = vec![self.name()?];
                while self.eat(",") {
                    names.push(self.name()?);
                }
                self.expect("=")?;
                Statement::Assign(names, self.expressions()?)
            });
        }
        Ok(statements)
    }

    fn expressions(&mut self) -> Expansion<Vec<Expression>> {
        let mut expressions = vec![self.expression()?];
        while self.eat(",") {
            expressions.push(self.expression()?);
        }
        Ok(expressions)
    }

    fn expression(&mut self) -> Expansion<Expression> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.expression()?;
        self.expect(":")?;
        Ok(Expression::Operator(Op::Select, vec![condition, then, self.expression()?]))
    }

    fn binary(&mut self, loosest: usize) -> Expansion<Expression> {
        let mut left = self.unary()?;
        loop {
            let operator = OPERATORS.iter().enumerate().skip(loosest).find_map(|(level, row)| {
                row.iter().find(|operator| operator.0 == self.token).map(|&(_, op)| (level, op))
            });
            let Some((level, op)) = operator else { return Ok(left) };
            self.advance();
            left = Expression::Operator(op, vec![left, self.binary(level + 1)?]);
        }
    }

    fn unary(&mut self) -> Expansion<Expression> {
        for (mark, op) in [("-", Op::Neg), ("!", Op::Not)] {
            if self.eat(mark) {
                return Ok(Expression::Operator(op, vec![self.unary()?]));
            }
        }
        if self.eat("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        }
        if self.token.starts_with(|first: char| first.is_ascii_digit()) {
            return literal(self.advance()).map(Expression::Literal).ok_or(MALFORMED);
        }
        let name = self.name()?;
        if !self.eat("(") {
            return Ok(Expression::Name(name));
        }
        let args = if self.token == ")" { Vec::new() } else { self.expressions()? };
        self.expect(")").map(|()| Expression::Call(name, args))
    }
}

fn literal(text: &str) -> Option<Literal> {
    let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
    Some(match u64::from_str_radix(digits, radix) {
        Ok(bits) => Literal { ty: Type::S64, bits },
        Err(_) => Literal { ty: Type::F64, bits: text.parse::<f64>().ok()?.to_bits() },
    })
}
