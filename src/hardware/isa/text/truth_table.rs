//! The truth table of `bfn`, as an expression.

use super::scanner::Scanner;
use crate::support::diagnostic::Result;

/// The spelling that `iga64` gives each table, from 0 up.
const SPELLINGS: &str = "\
    zeros ~s0&~s1&~s2 s0&~s1&~s2 ~s1&~s2 ~s0&s1&~s2 ~s0&~s2 (s0^s1)&~s2 (~s0|~s1)&~s2 s0&s1&~s2 \
    (s0^~s1)&~s2 s0&~s2 (s0|~s1)&~s2 s1&~s2 (~s0|s1)&~s2 (s0|s1)&~s2 ~s2 ~s0&~s1&s2 ~s0&~s1 \
    (s0^s2)&~s1 (~s0|~s2)&~s1 ~s0&(s1^s2) ~s0&(~s1|~s2) s0^(s0&s1|s1^s2) ~s0&~s1|(~s0|~s1)&~s2 \
    (s0^s2)&(s1^s2) s0^(s0&s2|~s1) s0^(s0|~s1)&s2 s0&~s2|~s0&~s1 (s0&s2|s1)^s2 ~s0&~s1|s1&~s2 \
    (s0|s1)^s2 ~s0&~s1|~s2 s0&~s1&s2 (s0^~s2)&~s1 s0&~s1 (s0|~s2)&~s1 (s0^s1)&(s1^s2) \
    s0^(s0&s1|~s2) s0^(s0|~s2)&s1 s0&~s1|~s0&~s2 s0&(s1^s2) s0^(s0|~s1)&(s1^~s2) s0&(~s1|~s2) \
    s0&~s1|(s0|~s1)&~s2 (~s0&s2|s1)^s2 (~s0|s1)^s2 s0&~s1|s1&~s2 s0&~s1|~s2 ~s1&s2 (~s0|s2)&~s1 \
    (s0|s2)&~s1 ~s1 (s0&s1|s2)^s1 ~s0&~s2|~s1&s2 (s0|s2)^s1 ~s0&~s2|~s1 (~s0&s1|s2)^s1 \
    (~s0|s2)^s1 s0&~s2|~s1&s2 s0&~s2|~s1 s1^s2 ~s0&~s1|s1^s2 s0&~s1|s1^s2 ~s1|~s2 ~s0&s1&s2 \
    ~s0&(s1^~s2) (s0^s1)&(s1^~s2) (s0&s1|~s2)^s1 ~s0&s1 ~s0&(s1|~s2) s0^(s0&s2|s1) \
    ~s0&s1|~s1&~s2 (s0^s2)&s1 s0^(s0&s2|s1^~s2) s0^(s0|s1)&s2 (s0|~s1)^s2 (~s0|~s2)&s1 \
    ~s0&s1|(~s0|s1)&~s2 s0&~s2|~s0&s1 ~s0&s1|~s2 ~s0&s2 ~s0&(~s1|s2) s0^(s0&s1|s2) \
    ~s0&s2|~s1&~s2 ~s0&(s1|s2) ~s0 s0^(s1|s2) ~s0|~s1&~s2 s0^(s0&~s1|s2) s0^(~s1|s2) s0^s2 \
    s0^s2|~s0&~s1 ~s0&s2|s1&~s2 ~s0|s1&~s2 s0^s2|s1&~s2 ~s0|~s2 (s0^s1)&s2 s0^(s0&s1|s1^~s2) \
    s0^(s0|s2)&s1 (s0|~s2)^s1 s0^(s0&~s2|s1) s0^(s1|~s2) s0^s1 s0^s1|~s0&~s2 s0^(s0|s1)&(s1^~s2) \
    s0^s1^~s2 s0^s1&s2 s0^s1&s2|~s1&~s2 (~s0|~s2)^~s1 s0^(s1|~s2)|s1&~s2 s0^s1|s0&~s2 s0^s1|~s2 \
    (~s0|~s1)&s2 ~s0&s2|(~s0|s2)&~s1 s0&~s1|~s0&s2 ~s0&s2|~s1 ~s0&s1|~s1&s2 ~s0|~s1&s2 \
    s0^s1|~s0&s2 ~s0|~s1 (~s0|~s1)^~s2 s0^(~s1|s2)|~s1&s2 s0^s2|s0&~s1 s0^s2|~s1 ~s0&s1|s1^s2 \
    ~s0|s1^s2 s0^s1|s1^s2 ~s0|~s1|~s2 s0&s1&s2 (s0^~s1)&(s1^~s2) s0&(s1^~s2) (~s0&s1|~s2)^s1 \
    (s0^~s2)&s1 s0^(s0&~s1|~s2) s0^(s0|s1)&(s1^s2) (~s0|~s1)^s2 s0&s1 s0^(s0|~s2)&~s1 \
    s0&(s1|~s2) s0&s1|~s1&~s2 (s0|~s2)&s1 s0&s1|~s0&~s2 s0&s1|(s0|s1)&~s2 s0&s1|~s2 (s0^~s1)&s2 \
    s0^(s0&~s2|~s1) s0^(s0|s2)&(s1^s2) (~s0|~s2)^s1 s0^(s0&~s1|s1^s2) s0^(~s1|~s2) s0^s1^s2 \
    s0^(~s1|~s2)|~s1&~s2 s0^(s0|s2)&~s1 s0^~s1 s0^~s1&s2 s0^~s1|s0&~s2 (s0|~s2)^~s1 \
    s0^~s1|s1&~s2 s0^~s1&s2|s1&~s2 s0^~s1|~s2 s0&s2 s0^(s0|~s1)&~s2 s0&(~s1|s2) s0&s2|~s1&~s2 \
    s0^(s0|s1)&~s2 s0^~s2 s0^s1&~s2 s0^~s2|s0&~s1 s0&(s1|s2) s0^~s1&~s2 s0 s0|~s1&~s2 \
    s0&s2|s1&~s2 s0^~s2|s0&s1 s0|s1&~s2 s0|~s2 (s0|~s1)&s2 s0&s2|~s0&~s1 s0&s2|(s0|s2)&~s1 \
    s0&s2|~s1 (s0|~s1)^~s2 s0^~s2|~s0&~s1 s0^s1&~s2|~s1&s2 s0^~s2|~s1 s0&s1|~s1&s2 s0^~s1|s0&s2 \
    s0|~s1&s2 s0|~s1 s0&s1|s1^s2 s0^~s1|s1^s2 s0|s1^s2 s0|~s1|~s2 s1&s2 (s0&~s1|s2)^~s1 \
    (~s0&~s1|s2)^~s1 s1^~s2 (~s0|s2)&s1 ~s0&~s2|s1&s2 (~s0|s2)^~s1 ~s0&s1|s1^~s2 (s0|s2)&s1 \
    (s0|s2)^~s1 s0&~s2|s1&s2 s0&s1|s1^~s2 s1 ~s0&~s2|s1 s0&~s2|s1 s1|~s2 (~s0|s1)&s2 \
    ~s0&~s1|s1&s2 (~s0|s1)^~s2 ~s0&s2|s1^~s2 ~s0&s1|(~s0|s1)&s2 ~s0|s1&s2 s0^(s1|s2)|s1&s2 \
    ~s0|s1^~s2 s0&s1|~s0&s2 s0^~s1|s1&s2 s0^s2|s0&s1 s0^s2|s1^~s2 ~s0&s2|s1 ~s0|s1 s0^s2|s1 \
    ~s0|s1|~s2 (s0|s1)&s2 (s0|s1)^~s2 s0&~s1|s1&s2 s0&s2|s1^~s2 s0&s2|~s0&s1 s0^~s2|s1&s2 \
    s0^s1|s0&s2 s0^s1|s1^~s2 s0&s1|(s0|s1)&s2 s0^~s1&~s2|s1&s2 s0|s1&s2 s0|s1^~s2 s0&s2|s1 \
    s0^~s2|s1 s0|s1 s0|s1|~s2 s2 ~s0&~s1|s2 s0&~s1|s2 ~s1|s2 ~s0&s1|s2 ~s0|s2 s0^s1|s2 \
    ~s0|~s1|s2 s0&s1|s2 s0^~s1|s2 s0|s2 s0|~s1|s2 s1|s2 ~s0|s1|s2 s0|s1|s2 ones";

type Operator = fn(u8, u8) -> u8;

/// From the one that binds least.
const OPERATORS: [(&str, Operator); 3] =
    [("|", |a, b| a | b), ("^", |a, b| a ^ b), ("&", |a, b| a & b)];
const ATOMS: [(&str, u8); 5] =
    [("s0", 0xaa), ("s1", 0xcc), ("s2", 0xf0), ("zeros", 0), ("ones", 0xff)];
const MAX_DEPTH: u8 = 16;

pub fn print(table: u8) -> &'static str {
    SPELLINGS.split(' ').nth(table.into()).unwrap_or_default()
}

/// A number, or an expression in brackets.
pub fn read(text: &mut Scanner) -> Result<u8> {
    if text.sees_digit() { text.number("a truth table") } else { atom(text, MAX_DEPTH) }
}

fn expression(text: &mut Scanner, level: usize, depth: u8) -> Result<u8> {
    let Some((symbol, apply)) = OPERATORS.get(level) else { return atom(text, depth) };
    let mut table = expression(text, level + 1, depth)?;
    while text.eat(symbol) {
        table = apply(table, expression(text, level + 1, depth)?);
    }
    Ok(table)
}

fn atom(text: &mut Scanner, depth: u8) -> Result<u8> {
    if depth > 0 && text.eat("~") {
        return Ok(!atom(text, depth - 1)?);
    }
    if depth > 0 && text.eat("(") {
        let table = expression(text, 0, depth - 1)?;
        return text.expect(")").map(|()| table);
    }
    text.word_as("`s0`, `s1` or `s2`", |word| ATOMS.iter().find(|it| it.0 == word).map(|it| it.1))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_spelling_means_its_table() {
        for table in 0..=u8::MAX {
            let text = format!("({})", super::print(table));
            assert_eq!(super::read(&mut super::Scanner::new(&text)), Ok(table), "{text}");
        }
    }
}
