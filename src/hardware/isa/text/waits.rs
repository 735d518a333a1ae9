//! Reading Gen12's distances and tokens, which both syntaxes spell alike.

use super::scanner::Scanner;
use crate::{
    hardware::isa::swsb::{self, Pipe, Swsb, TokenUse},
    support::diagnostic::Result,
};

pub fn token(text: &mut Scanner) -> Result<u8> {
    text.expect("$")?;
    text.word_as("a token from 0 to 15", |word| {
        word.parse().ok().filter(|&number| number < swsb::TOKENS)
    })
}

/// Reads a distance or a token, if one is next.
pub fn read(text: &mut Scanner, swsb: &mut Swsb) -> Result<bool> {
    if text.sees("$") {
        let number = token(text)?;
        let usage = TokenUse::ALL.iter().copied().find(|usage| text.eat(usage.row().0));
        swsb.token = usage.map(|usage| (usage, number));
        return Ok(true);
    }
    let Some(&pipe) = Pipe::ALL.iter().find(|pipe| text.eat(&format!("{}@", pipe.row().0))) else {
        return Ok(false);
    };
    swsb.distance = Some((pipe, text.number("a distance")?));
    Ok(true)
}
