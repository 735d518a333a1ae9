//! Finds Gen IR among other text.

use super::{
    cursor::{Cursor, is_word_byte},
    opcodes::Opcode,
    statement::{split_head, starts_statement},
};
use crate::frontend::margin::{LONGEST_PREFIX, is_blank};

const HEADING: &str = ".decl_function";
/// Only this much of a line is looked at, since it may mention the directive any number of times.
const LONGEST_HEADING: usize = 256;

/// The next function that starts at or after `from`.
pub fn function(text: &str, from: usize) -> Option<Cursor<'_>> {
    text[from..].match_indices(HEADING).find_map(|(offset, _)| {
        let at = from + offset;
        let near = text.ceil_char_boundary(at.saturating_sub(LONGEST_PREFIX)).max(from);
        let before = &text[near..at];
        let prefix = before.rsplit(['\n', '\r']).next().unwrap_or(before);
        if is_quoted(prefix) {
            return None;
        }
        let prefix = prefix.trim_matches(is_blank);
        let line = &text[..text.floor_char_boundary(at + LONGEST_HEADING + prefix.len())];
        is_heading(Cursor::new(line, at + HEADING.len(), prefix), prefix)
            .then(|| Cursor::new(text, at, prefix))
    })
}

/// Tells the directive, which `after` follows, from a mention of it.
fn is_heading(mut after: Cursor, prefix: &str) -> bool {
    if after.peek().is_some_and(is_word_byte) {
        return false;
    }
    // A sentence may end after the directive or the next word, so a statement must come next.
    if ends_in_word(prefix) {
        after.skip_blanks();
        after.token();
        after.skip_blanks();
        return starts_statement(after) && !after.eat(HEADING);
    }
    after.skip_spaces();
    let name = after.token();
    after.skip_spaces();
    let stands_alone = matches!(after.peek(), None | Some(b'\n' | b'\r'));
    stands_alone || starts_statement(after) || !name.is_empty() && prefix.is_empty()
}

/// Whether what follows may be part of a sentence.
fn ends_in_word(prefix: &str) -> bool {
    prefix.split_whitespace().next_back().is_some_and(|word| word.chars().all(char::is_alphabetic))
}

/// Whether what follows is commented out, or cited in a sentence.
fn is_quoted(prefix: &str) -> bool {
    prefix.ends_with(['`', '"', '\'', '('])
        || prefix.match_indices("//").any(|(at, _)| !prefix[..at].ends_with(':'))
}

/// The first statement of text that has no function, and the end of its last line of Gen IR.
pub fn fragment(text: &str) -> Option<(Cursor<'_>, usize)> {
    let mut first = None;
    let (mut start, mut end, mut is_certain) = (0, 0, false);
    for line in text.split_inclusive(['\n', '\r']) {
        if let Some(at) = statement_in(line) {
            let prefix = line[..at].trim_matches(is_blank);
            first.get_or_insert(Cursor::new(text, start + at, prefix));
            is_certain |= prefix.is_empty() || line[at..].contains(" %");
            end = start + line.trim_end().len();
        }
        start += line.len();
    }
    first.filter(|_| is_certain).map(|first| (first, end))
}

/// Where a statement, perhaps a misspelt one, starts in a line.
fn statement_in(line: &str) -> Option<usize> {
    let mut cursor = Cursor::new(line, 0, "");
    while cursor.at <= LONGEST_PREFIX {
        cursor.take_while(|byte| !is_word_byte(byte));
        let prefix = &line[..cursor.at];
        let head = cursor.take_while(is_word_byte);
        if head.is_empty() {
            return None;
        }
        if !head.as_bytes()[0].is_ascii_digit() && is_head(head, cursor) {
            // Every later line is held against the prefix, so it must be short. An indent is none.
            let is_short = prefix.trim_matches(is_blank).len() <= LONGEST_PREFIX;
            return (is_short && !ends_in_word(prefix) && !is_quoted(prefix))
                .then_some(prefix.len());
        }
    }
    None
}

fn is_head(head: &str, mut after: Cursor) -> bool {
    let (name, suffix) = split_head(head);
    let end = after.at;
    after.skip_spaces();
    let is_spaced = after.at > end;
    let rest = after.rest();
    let operand = rest.strip_prefix(['{', '<']).unwrap_or(rest).strip_prefix('%');
    if is_spaced && operand.is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit())) {
        return name.starts_with("decl_")
            || !suffix.is_empty()
            || !name.contains(char::is_lowercase);
    }
    let goes_on_as = |opcode: &Opcode| {
        let first_word = opcode.operands.split(' ').next().filter(|word| word.len() > 2);
        !suffix.is_empty()
            || name.starts_with('.')
            || rest.is_empty()
            || rest.starts_with(['<', '!', '-', '$', '&', '\n', '\r'])
            || first_word.is_some_and(|word| rest.starts_with(word))
    };
    head.starts_with(".decl") || Opcode::named(name).is_some_and(goes_on_as)
}
