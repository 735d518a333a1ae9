//! Prints a binary module as text that `spirv-as` turns into the same words.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{grammar, literal};
use crate::{
    ir::Type,
    support::diagnostic::{Diagnostic, Result, Span},
};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

/// What literals depend on.
#[derive(Default)]
struct Printer<'a> {
    text: String,
    /// What is left of the instruction.
    words: &'a [u32],
    /// The bits of each type of number, and of each value of one, with whether it is a float.
    numbers: FxHashMap<u32, (u32, bool)>,
    opencl_sets: Vec<u32>,
    /// The instruction's first operand, which is the type of a constant or the selector of a switch.
    first: u32,
    last_id: u32,
}

pub fn print(bytes: &[u8]) -> Result<String> {
    let read = if bytes.starts_with(&MAGIC.to_le_bytes()) {
        u32::from_le_bytes
    } else {
        u32::from_be_bytes
    };
    let (words, odd) = bytes.as_chunks();
    let words: Vec<u32> = words.iter().copied().map(read).collect();
    let damaged = |at: usize| {
        Diagnostic::error(
            Span::default(),
            format!("this SPIR-V is damaged or cut short at byte {}", 4 * at),
        )
    };
    let version = words
        .get(1)
        .filter(|_| words.len() >= HEADER_WORDS && odd.is_empty())
        .ok_or_else(|| damaged(words.len()))?;
    let text = format!("; SPIR-V\n; Version: {}.{}\n", version >> 16 & 0xff, version >> 8 & 0xff);
    let (mut printer, mut at) = (Printer { text, ..Printer::default() }, HEADER_WORDS);
    while let Some(&head) = words.get(at) {
        let end = at + (head >> 16) as usize;
        printer.instruction(head, words.get(at + 1..end).ok_or_else(|| damaged(at))?);
        at = end;
    }
    Ok(printer.text)
}

fn name(letter: char, number: u32) -> Option<String> {
    let name = grammar::ENUMS.iter().find(|it| it.0 == letter)?.1(number)?;
    Some(if letter == 'd' { name.replacen("Dim", "", 1) } else { grammar::usual(&name).into() })
}

impl<'a> Printer<'a> {
    fn instruction(&mut self, head: u32, words: &'a [u32]) {
        let name = name('o', head & 0xffff).unwrap_or_else(|| format!("Unknown{}", head & 0xffff));
        let pattern = grammar::operands(&name).unwrap_or("!");
        let result = pattern.find('R').and_then(|at| words.get(at).copied());
        let target = result.map_or(String::new(), |id| format!("%{id} = "));
        let _ = write!(self.text, "{target:>9}Op{name}");
        (self.words, self.first) = (words, words.first().copied().unwrap_or(0));
        let start = self.text.len();
        self.operands(pattern);
        self.operands("!");
        match (&*name, words, result) {
            ("TypeInt" | "TypeFloat", &[id, bits, ..], _) => {
                self.numbers.insert(id, (bits, name == "TypeFloat"));
            }
            ("ExtInstImport", _, Some(id)) if self.text[start..].contains("OpenCL.std") => {
                self.opencl_sets.push(id)
            }
            (_, _, Some(id))
                if pattern.starts_with('T')
                    && let Some(&number) = self.numbers.get(&self.first) =>
            {
                self.numbers.insert(id, number);
            }
            _ => {}
        }
        self.text.push('\n');
    }

    fn operands(&mut self, pattern: &str) {
        let last = pattern.chars().last().filter(|letter| "incm!".contains(*letter));
        for letter in pattern.chars().chain(last.into_iter().cycle()) {
            let Some((&word, rest)) = self.words.split_first() else { return };
            self.operand(letter, word, rest);
        }
    }

    fn put(&mut self, word: impl std::fmt::Display) {
        let _ = write!(self.text, " {word}");
    }

    /// A word that has no spelling here stands as `!` and its number.
    fn operand(&mut self, letter: char, word: u32, rest: &'a [u32]) {
        let all = std::mem::replace(&mut self.words, rest);
        match letter {
            'R' => {}
            'T' | 'i' => {
                self.last_id = word;
                self.put(format_args!("%{word}"));
            }
            'n' | 'N' => self.put(word),
            's' => {
                let bytes: Vec<u8> = all
                    .iter()
                    .flat_map(|word| word.to_le_bytes())
                    .take_while(|&byte| byte != 0)
                    .collect();
                self.words = all.get(bytes.len() / 4 + 1..).unwrap_or_default();
                self.put(format_args!(
                    "\"{}\"",
                    String::from_utf8_lossy(&bytes).replace('\\', "\\\\").replace('"', "\\\"")
                ));
            }
            'v' | 'c' => {
                let (bits, is_float) =
                    self.numbers.get(&self.first).copied().unwrap_or((32, false));
                let high =
                    if bits > 32 { self.words.split_off_first().copied().unwrap_or(0) } else { 0 };
                let value = u64::from(high) << 32 | u64::from(word);
                match [Type::F16, Type::F32, Type::F64]
                    .into_iter()
                    .find(|ty| is_float && ty.width().bits() == bits)
                {
                    Some(ty) => self.put(literal::print_float(value, ty)),
                    None => self.put(value),
                }
                if let Some(label) = (letter == 'c').then(|| self.words.split_off_first()).flatten()
                {
                    self.put(format_args!("%{label}"));
                }
            }
            'x' if !self.opencl_sets.contains(&self.last_id) => {
                self.put(format_args!("!{word}"));
                self.operands("!");
            }
            _ if let Some((_, bits)) = grammar::MASKS.iter().find(|it| it.0 == letter) => {
                let names: Vec<_> = bits
                    .split(' ')
                    .zip(0..)
                    .filter(|&(name, bit)| word >> bit & 1 == 1 && name != "-")
                    .map(|it| it.0)
                    .collect();
                if names.len() != word.count_ones() as usize {
                    self.put(format_args!("!{word}"));
                    return self.operands("!");
                }
                self.put(if word == 0 { "None".into() } else { names.join("|") });
                names.into_iter().for_each(|name| self.operands(grammar::parameters(letter, name)));
            }
            _ => match name(letter, word) {
                Some(name) => {
                    self.put(&name);
                    let pattern = grammar::operands(&name)
                        .and_then(|it| it.strip_prefix("TR"))
                        .filter(|it| letter == 'o' && *it != "o");
                    self.operands(pattern.unwrap_or(grammar::parameters(letter, &name)));
                }
                None => {
                    self.put(format_args!("!{word}"));
                    if letter != '!' {
                        self.operands("!");
                    }
                }
            },
        }
    }
}
