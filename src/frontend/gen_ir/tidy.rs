//! Writes a kernel again in the plainest form, which is the easiest to cut.

use std::fmt::Write;

use super::{dump, opcodes::Meaning};
use crate::support::diagnostic::{Result, Span};

/// The kernel with this name, alone, with one statement on each line, and with labels and
/// branches in place of `IF`, `ELSE` and `ENDIF`.
pub fn tidy(text: &str, name: &str) -> Result<String> {
    let mut tidy = String::new();
    let dumps = dump::parse(text)?;
    let Some(dump) = dumps.iter().find(|dump| dump.name() == name) else { return Ok(tidy) };
    let words = |span: Span| dump.words(span).join(" ");
    let heading = dump.heading.iter().map(|heading| heading.span);
    let declarations = dump.registers.all.iter().map(|register| register.declaration);
    let directives = dump.directives.iter().map(|(_, directive)| directive.span);
    for span in heading.chain(declarations).chain(directives).filter(|span| !span.is_nowhere()) {
        _ = writeln!(tidy, "{}", words(span));
    }
    if dump.has_marks && !(dump.has_declarations && dump.omissions.is_empty()) {
        tidy += "...\n";
    }
    for statement in &dump.instructions {
        let numbers = &statement.numbers;
        _ = match statement.opcode.meaning {
            Meaning::If if statement.is_inverted => {
                let predicate = &text[statement.sources[0].span.range()];
                writeln!(tidy, "BRA<{predicate}> -> label${}", numbers[0])
            }
            Meaning::Else => writeln!(tidy, "BRA -> label${}\nLABEL ${}", numbers[0], numbers[1]),
            Meaning::EndIf => writeln!(tidy, "LABEL ${}", numbers[0]),
            _ => writeln!(tidy, "{}", words(statement.span)),
        };
    }
    Ok(tidy + if dump.is_ended { ".end_function\n" } else { "" })
}
