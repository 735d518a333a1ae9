//! Keeps users' text as text, wherever it is written.

/// Whether a character could move the cursor, drive a terminal or reorder the text round it.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line with every active character spelled out, as in `\u{1b}`.
pub fn line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => shown.push(' '),
            _ if is_active(c) => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown
}

/// The same for each line of a text.
pub fn lines(text: &str) -> String {
    text.lines().map(|text| line(text) + "\n").collect()
}

/// JSON that means the same, without the active characters that JSON allows in a string.
pub fn json(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c > '~' && is_active(c) {
            shown += &format!("\\u{:04x}", u32::from(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// For an element's content or a quoted attribute.
pub fn xml(text: &str) -> String {
    line(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// For a quoted string, in which Graphviz reads both backslashes and entities.
pub fn dot(text: &str) -> String {
    line(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// A run of backticks that `text` cannot close.
fn fence(text: &str, shortest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(shortest.max(longest + 1))
}

/// A Markdown code span.
pub fn code_span(text: &str) -> String {
    let (text, fence) = (line(text), fence(text, 1));
    let space = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// A fenced Markdown block.
pub fn code_block(text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}text\n{}{fence}\n", lines(text))
}

/// For the destination of a Markdown link.
pub fn url(text: &str) -> String {
    let encode = |byte: u8| match byte {
        b'!'..=b'~' if !b"\"'()<>\\`".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(encode).collect()
}
