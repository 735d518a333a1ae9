//! Rows of hex: bare, after an offset or a log's prefix, and before a column of text or assembly.

use super::{
    lines::{self, Line},
    sound_bytes,
};
use crate::{
    frontend::{NoteKind, Remarks},
    hardware::{
        isa::{COMPACT_BYTES, FULL_BYTES},
        target::Target,
    },
    support::{
        diagnostic::{Diagnostic, Result},
        limits::Limit,
    },
};

/// A longer run of digits is a string of bytes, not a number.
const MAX_WORD_DIGITS: usize = 16;

pub struct Row<'a> {
    pub line: Line<'a>,
    /// The words before the offset or the first group.
    prefix: usize,
    offset: Option<&'a str>,
    /// The words before the first group.
    margin: usize,
    /// Each is an even number of digits.
    groups: Vec<&'a str>,
    /// Written with `0x`, so surely numbers.
    has_numbers: bool,
    has_text: bool,
    /// What follows the groups is more like a damaged one than like text.
    breaks_off: bool,
    /// A `*` stands between the previous row and this one.
    follows_repeats: bool,
}

impl Row<'_> {
    pub fn bytes(&self) -> usize {
        self.groups.iter().map(|group| group.len() / 2).sum()
    }
}

/// A word of a line, and the number of separators before it.
type Word<'a> = (&'a str, usize);

fn words(line: &str) -> Vec<Word<'_>> {
    let mut gap = 0;
    let mut words = Vec::new();
    for word in line.split(|letter: char| letter.is_whitespace() || ",\"\\{}".contains(letter)) {
        gap += 1;
        if !word.is_empty() {
            words.push((word, std::mem::take(&mut gap)));
        }
    }
    words
}

fn without_radix(word: &str) -> &str {
    ["0x", "0X", "x"].iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word)
}

/// How many characters are no hex digits.
fn strays(word: &str) -> usize {
    word.chars().filter(|letter| !letter.is_ascii_hexdigit()).count()
}

fn is_comment(word: &str) -> bool {
    word.starts_with(['#', ';', '/'])
}

fn digits(word: &str) -> Option<&str> {
    Some(without_radix(word)).filter(|digits| !digits.is_empty() && strays(digits) == 0)
}

fn group(word: &str) -> Option<&str> {
    digits(word).filter(|digits| digits.len().is_multiple_of(2))
}

/// An offset ends in a colon, or is longer or shorter than the groups after it. Gives its words
/// too, which are two where a debugger adds a symbol: `0x10 <kernel+16>:`.
fn offset<'a>(words: &[Word<'a>]) -> Option<(&'a str, usize)> {
    let (first, second) = (words.first()?.0, words.get(1)?.0);
    if second.starts_with('<') && second.ends_with(">:") {
        return Some((digits(first)?, 2));
    }
    let next = group(second)?;
    let offset = match first.strip_suffix(':') {
        Some(offset) => digits(offset),
        None => digits(first).filter(|offset| {
            (4..=MAX_WORD_DIGITS).contains(&offset.len()) && offset.len() != next.len()
        }),
    };
    Some((offset?, 1))
}

/// The row whose offset or first group is word number `prefix`.
fn row_at<'a>(line: Line<'a>, words: &[Word<'a>], prefix: usize) -> Option<Row<'a>> {
    let (offset, length) = offset(words.get(prefix..)?).unzip();
    let margin = prefix + length.unwrap_or(0);
    let ends_at_gap = offset.is_some() && words[margin - 1].0.ends_with(':');
    let words = &words[margin..];
    let width = group(words.first()?.0)?.len();
    // `hexdump -C` parts the halves of a row by two spaces.
    let is_middle = |gap, groups| (width, gap, groups) == (2, 2, 8);
    let mut groups = Vec::new();
    for &(word, gap) in words {
        // In xxd's rows two spaces lead to the text, which may look like hex.
        let is_text = ends_at_gap
            && gap > 1
            && width <= 4
            && !groups.is_empty()
            && !is_middle(gap, groups.len());
        match group(word) {
            Some(digits) if !is_text && (digits.len() == width || width > MAX_WORD_DIGITS) => {
                groups.push(digits)
            }
            _ => break,
        }
    }
    let text = words.get(groups.len()).filter(|next| !is_comment(next.0));
    let breaks_off = text.is_some_and(|&(word, gap)| {
        let word = without_radix(word);
        // `add (8|M0)` is assembly.
        (gap <= words[groups.len() - 1].1 || is_middle(gap, groups.len()))
            && strays(word) <= usize::from(word.len() >= width)
            && words.get(groups.len() + 1).is_none_or(|next| !next.0.starts_with('('))
    });
    let has_numbers = words[0].0.len() > width;
    Some(Row {
        line,
        prefix,
        offset,
        margin,
        groups,
        has_numbers,
        has_text: text.is_some(),
        breaks_off,
        follows_repeats: false,
    })
}

fn row<'a>(line: Line<'a>, words: &[Word<'a>], previous: Option<&Row>) -> Option<Row<'a>> {
    const LONGEST_PREFIX: usize = 8;
    let is_sure = |row: &Row| match (row.offset, row.has_text) {
        // Text after bare bytes is the assembly of one instruction.
        (None, true) => {
            let later = words[row.margin + row.groups.len()..]
                .iter()
                .filter(|word| word.0.len() == 2 && group(word.0).is_some());
            row.groups[0].len() == 2
                && matches!(row.bytes(), COMPACT_BYTES | FULL_BYTES)
                && later.count() < 4
        }
        _ if previous.is_some_and(|previous| previous.prefix == row.prefix) => true,
        _ => row.bytes() >= if row.prefix == 0 { 4 } else { COMPACT_BYTES },
    };
    // A prefix that starts with a group is more likely a damaged row.
    let is_prefix = |row: &Row| {
        words[..row.prefix]
            .iter()
            .all(|word| group(word.0).is_none_or(|digits| digits.len() != row.groups[0].len()))
    };
    let has_usual_prefix =
        |row: &Row| previous.is_none_or(|previous| previous.prefix == row.prefix);
    (0..=LONGEST_PREFIX)
        .filter_map(|prefix| row_at(line, words, prefix))
        .find(|row| is_sure(row) && is_prefix(row) && has_usual_prefix(row))
}

/// The rows of hex in `text`. A line that is mostly hex but is no row is an error.
pub fn rows(text: &str) -> Result<Vec<Row<'_>>> {
    let mut rows: Vec<Row> = Vec::new();
    let (mut follows_repeats, mut follows_row) = (false, false);
    let mut skipped: Option<(Line, Vec<Word>)> = None;
    for line in lines::of(text).filter(|line| !line.text.is_empty()) {
        let words = words(line.text);
        let previous = rows.last().filter(|_| follows_row);
        let alone =
            previous.filter(|previous| words.len() == previous.prefix + 1).and(words.last());
        let last_offset = previous.and_then(|previous| {
            digits(alone?.0)
                .filter(|digits| previous.offset.is_some_and(|offset| offset.len() == digits.len()))
        });
        if alone.is_some_and(|word| word.0 == "*") {
            follows_repeats = true;
        } else if let (Some(previous), offset @ Some(_)) = (previous, last_offset) {
            rows.push(Row { line, offset, groups: Vec::new(), follows_repeats, ..*previous });
            (follows_repeats, follows_row) = (false, false);
        } else if let Some(row) = row(line, &words, previous) {
            if let Some((line, _)) = skipped.take().filter(|before| resembles(&before.1, &row)) {
                return Err(damaged(line));
            }
            rows.push(Row { follows_repeats, ..row });
            (follows_repeats, follows_row) = (false, true);
        } else if is_damaged(line, &words, previous) {
            return Err(damaged(line));
        } else {
            (skipped, follows_row) = (Some((line, words)), false);
        }
    }
    // The next offset gives away any other row that is too short.
    if let Some(last) = rows.last()
        && last.breaks_off
        && last.offset.is_some()
        && (rows.len() == 1 || last.bytes() < rows[0].bytes())
    {
        return Err(damaged(last.line));
    }
    if let Some(last) = rows.last().filter(|_| follows_repeats) {
        return Err(Diagnostic::error(
            last.line.span(),
            "the `*` after this row needs a later offset, to tell how often the row repeats",
        ));
    }
    take_first_column_for_offsets(&mut rows);
    Ok(rows)
}

/// Offsets that look like the groups show themselves by rising by each row's length.
fn take_first_column_for_offsets(rows: &mut [Row]) {
    let first = |row: &Row| u64::from_str_radix(row.groups.first()?, 16).ok();
    let rises = |pair: &&[Row]| {
        let (Some(from), Some(to)) = (first(&pair[0]), first(&pair[1])) else { return false };
        let width = pair[0].groups[0].len();
        let length = (pair[0].bytes() - width / 2) as u64;
        width >= 4
            && length.is_power_of_two()
            && from.is_multiple_of(4)
            && (to.wrapping_sub(from) == length || pair[1].follows_repeats && to > from)
    };
    if rows.iter().all(|row| row.offset.is_none())
        && rows.windows(2).filter(rises).count() >= (rows.len() / 2).max(1)
    {
        rows.iter_mut().for_each(|row| row.offset = Some(row.groups.remove(0)));
    }
}

fn damaged(line: Line) -> Diagnostic {
    let message = "this row of hex is damaged: a digit is missing, or something else stands in it";
    Diagnostic::error(line.span(), message)
}

/// Whether a line has hex, but for one character, where its neighbour `row` has.
fn resembles(words: &[Word], row: &Row) -> bool {
    // A word less a digit is enough, unless text may follow: then it takes an instruction.
    let (least, most) =
        if row.has_text || row.offset.is_some() { (15, 15) } else { (7, usize::MAX) };
    let (mut letters, mut others, mut has_figure) = (0, 0, false);
    for word in words.iter().skip(row.margin).take_while(|word| !is_comment(word.0)) {
        if letters < most {
            let word = without_radix(word.0);
            (letters, others) = (letters + word.len(), others + strays(word));
            has_figure |= word.bytes().any(|byte| byte.is_ascii_digit());
        }
    }
    letters >= least && others <= 1 && has_figure
}

fn is_damaged(line: Line, words: &[Word], previous: Option<&Row>) -> bool {
    let width = previous.and_then(|previous| previous.groups.first()).map(|group| group.len());
    let groups = words.iter().filter_map(|word| group(word.0));
    let count = groups.filter(|digits| width.is_none_or(|width| digits.len() == width)).count();
    let hex_digits = line.text.bytes().filter(u8::is_ascii_hexdigit).count();
    let letters: usize = words.iter().map(|word| word.0.len()).sum();
    count >= 7
        || previous.is_some_and(|previous| {
            let continues_array = previous.has_numbers && count > 0 && line.text.ends_with(',');
            continues_array || resembles(words, previous)
        })
        || (count >= 3 && 2 * count > words.len())
        || (hex_digits > MAX_WORD_DIGITS && hex_digits + 2 >= letters)
}

/// Notes the lines that are no rows. Between two rows one may have been meant for code, unless it
/// is a comment, a label, or an indented part of the assembly beside them.
pub fn note_skipped(text: &str, rows: &[Row], remarks: &mut Remarks) {
    let indent = |line: Line| line.text.len() - line.text.trim_start().len();
    let mut used = Vec::with_capacity(rows.len());
    let mut end = rows[0].line.start;
    for row in rows {
        let is_repeat = row.follows_repeats && row.offset.is_some();
        let start = if is_repeat { end } else { row.line.start };
        for line in lines::of(&text[end..start]) {
            let is_remark = line.text.is_empty()
                || line.text.ends_with(':')
                || ["# ", ";", "/"].iter().any(|mark| line.text.trim_start().starts_with(mark))
                || (row.has_text && indent(line) > indent(row.line));
            if !is_remark {
                let span = Line { start: end + line.start, ..line }.span();
                remarks.warn(span, "this line between two rows of hex is skipped".to_owned(), None);
            }
        }
        end = row.line.end();
        used.push(start..end);
    }
    lines::note_skipped(text, &used, remarks);
}

/// The code, and the name of its form.
pub fn read(rows: &[Row], target: Target, remarks: &mut Remarks) -> Result<(Vec<u8>, String)> {
    let first = &rows[0];
    let width = first.groups.first().map_or(0, |group| group.len());
    let is_string = width == 2 || width > MAX_WORD_DIGITS;
    let is_like_first = |row: &&Row| {
        row.offset.is_some() == first.offset.is_some()
            && (width > MAX_WORD_DIGITS || row.groups.iter().all(|group| group.len() == width))
    };
    if let Some(row) = rows.iter().find(|row| !is_like_first(row)) {
        return Err(Diagnostic::error(
            row.line.span(),
            "this row of hex is not laid out like the first",
        ));
    }
    // od counts in octal, and od and xxd can count in decimal.
    let otherwise = |error| join(rows, 8).or_else(|_| join(rows, 10)).map_err(|_| error);
    let mut code = join(rows, 16).or_else(otherwise)?;
    let form = match first.offset {
        Some(_) => "a hex dump",
        None if first.has_text => "bytes beside assembly",
        None if is_string => "hex bytes",
        None => "hex words",
    };
    if !is_string {
        let mut numbers = code.clone();
        numbers.chunks_mut(width / 2).for_each(<[u8]>::reverse);
        // xxd keeps the order of memory, and other tools print numbers.
        let is_xxd = first.offset.is_some() && first.has_text && width == 4;
        let are_numbers = first.has_numbers
            || sound_bytes(&numbers, target) + usize::from(!is_xxd) > sound_bytes(&code, target);
        if !first.has_numbers && (are_numbers || !is_xxd) {
            let order =
                if are_numbers { "a little-endian number" } else { "bytes in the order of memory" };
            remarks.note(
                NoteKind::Guessed,
                first.line.span(),
                format!("each group of {width} digits is {order}"),
            );
        }
        if are_numbers {
            code = numbers;
        }
    }
    Ok((code, form.to_owned()))
}

/// The bytes as they are written, with the repeats that offsets in this `radix` call for.
fn join(rows: &[Row], radix: u32) -> Result<Vec<u8>> {
    let offset = |row: &Row| u64::from_str_radix(row.offset?, radix).ok();
    let base = offset(&rows[0]).unwrap_or(0);
    let mut code = Vec::new();
    let mut previous = 0..0;
    for row in rows {
        if row.offset.is_some() {
            let claimed = offset(row).and_then(|offset| offset.checked_sub(base));
            if let Some(claimed) = claimed.filter(|_| row.follows_repeats && !previous.is_empty()) {
                Limit::Instructions.check(claimed / FULL_BYTES as u64, row.line.span())?;
                while (code.len() as u64) < claimed {
                    code.extend_from_within(previous.clone());
                }
            }
            if claimed != Some(code.len() as u64) {
                let reached = base.saturating_add(code.len() as u64);
                let message = format!(
                    "the rows before this one end at offset {reached:#x}: one is missing, repeated or damaged"
                );
                return Err(Diagnostic::error(row.line.span(), message));
            }
        }
        let start = code.len();
        code.extend(row.groups.iter().flat_map(|group| hex::decode(group).unwrap_or_default()));
        previous = start..code.len();
    }
    Ok(code)
}
