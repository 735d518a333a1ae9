//! The runtime's half of `printf`: it makes room for records, and turns them into text.

use super::Surface;
use crate::{
    hardware::abi::{
        ConstantData, Interface,
        printf::{BUFFER_BYTES, END, HEADER, HEADER_BYTES, NEXT, STRING_BASE, Tag},
    },
    ir::{Type, Width},
};

const ROOM: usize = BUFFER_BYTES as usize;
/// Widths and precisions are cut to this, so that one conversion cannot take all memory.
const MAX_WIDTH: usize = 1024;
const MAX_TEXT: usize = 16 << 20;
const OVERFLOW: &str = "\n[printf ran out of room, and the rest is lost]\n";

/// Where the records lie in the constant surface, which stands in for Intel's buffer too.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    /// Beignet's header.
    header: Option<usize>,
    pub start: usize,
}

/// A value in a record.
struct Field<'a> {
    tag: Tag,
    lanes: Vec<u64>,
    string: &'a [u8],
}

impl Buffer {
    /// Adds room to the end of the constant surface, if the kernel prints.
    pub fn append(kernel: &Interface, surface: &mut Vec<u8>) -> Option<Self> {
        let is_header =
            |it: &&ConstantData| it.name == HEADER && it.data.len() == HEADER_BYTES as usize;
        let header = kernel.constants.iter().find(is_header).map(|it| it.offset as usize);
        if header.is_none() && !kernel.prints {
            return None;
        }
        let start = surface.len().next_multiple_of(16);
        surface.resize(start + ROOM, 0);
        let mut set = |at: usize, offset: usize| super::store(surface, at as i64, 4, offset as u64);
        set(start, 4);
        if let Some(header) = header {
            set(header + NEXT as usize, start + 4);
            set(header + END as usize, start + ROOM);
        }
        Some(Self { header, start })
    }

    /// All that has been printed, in the order in which the calls took their room.
    pub fn text(self, surface: &Surface) -> String {
        let mut records = Records { surface, at: self.start + 4 };
        let mut text = Vec::new();
        while let format @ 1.. = records.take(8)
            && text.len() < MAX_TEXT
        {
            records.print(&mut text, format);
        }
        let dword = |at: usize| super::load(&surface.bytes, at as i64, 4) as usize;
        let is_full = dword(self.start) >= ROOM
            || self.header.is_some_and(|header| dword(header + NEXT as usize) >= self.start + ROOM);
        if is_full || text.len() >= MAX_TEXT {
            text.extend(OVERFLOW.bytes());
        }
        String::from_utf8_lossy(&text).into_owned()
    }
}

struct Records<'a> {
    surface: &'a Surface,
    at: usize,
}

impl<'a> Records<'a> {
    fn take(&mut self, bytes: u32) -> u64 {
        self.at += bytes as usize;
        super::load(&self.surface.bytes, self.at as i64 - i64::from(bytes), bytes as usize)
    }

    fn string(&self, address: u64) -> &'a [u8] {
        let base = if address >= self.surface.address { self.surface.address } else { STRING_BASE };
        let offset = usize::try_from(address.wrapping_sub(base)).unwrap_or(usize::MAX);
        let rest = self.surface.bytes.get(offset..).unwrap_or_default();
        rest.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    fn field(&mut self) -> Option<Field<'a>> {
        let (tag, is_vector) = Tag::from_code(self.take(4) as u32)?;
        let count = if is_vector { self.take(4).min(16) as usize } else { 1 };
        let lanes: Vec<_> = (0..count).map(|_| self.take(tag.lane_bytes())).collect();
        self.at += count * 4u32.saturating_sub(tag.lane_bytes()) as usize;
        let string = if tag == Tag::String { self.string(lanes[0]) } else { b"(null)" };
        Some(Field { tag, lanes, string })
    }

    /// A conversion that is malformed is printed as it is written.
    fn print(&mut self, text: &mut Vec<u8>, format: u64) {
        let mut rest = self.string(format);
        while let Some((&byte, after)) = rest.split_first()
            && text.len() < MAX_TEXT
        {
            rest = after;
            if byte != b'%' {
                text.push(byte);
            } else if let Some(after) = rest.strip_prefix(b"%") {
                text.push(b'%');
                rest = after;
            } else if let Some((field, (conversion, after))) =
                self.field().zip(Conversion::parse(rest))
            {
                let lanes = field.lanes.iter().map(|&bits| conversion.apply(&field, bits));
                text.extend(lanes.collect::<Vec<_>>().join(&b','));
                rest = after;
            } else {
                text.push(b'%');
            }
        }
    }
}

/// `%[flags][width][.precision][vN][length]letter`
struct Conversion<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    length: &'a [u8],
    letter: u8,
}

impl<'a> Conversion<'a> {
    /// Reads from after the `%`, and also gives what follows the conversion.
    fn parse(mut rest: &'a [u8]) -> Option<(Self, &'a [u8])> {
        const DIGITS: &[u8] = b"0123456789";
        let mut take = |allowed: &[u8]| {
            let taken;
            (taken, rest) =
                rest.split_at(rest.iter().take_while(|it| allowed.contains(it)).count());
            taken
        };
        let number = |digits: &[u8]| {
            digits
                .iter()
                .fold(0, |sum, digit| (sum * 10 + usize::from(digit - b'0')).min(MAX_WIDTH))
        };
        let (flags, width) = (take(b"-+ #0"), number(take(DIGITS)));
        let precision = (!take(b".").is_empty()).then(|| number(take(DIGITS)));
        // The record says how many lanes there are.
        take(b"v0123456789");
        let length = take(b"hlz");
        let (&letter, rest) = rest.split_first()?;
        let conversion = Self { flags, width, precision, length, letter };
        b"diouxXcspfFeEgGaA".contains(&letter).then_some((conversion, rest))
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn apply(&self, field: &Field, bits: u64) -> Vec<u8> {
        let width = Width::of_bits(8 * field.tag.lane_bytes()).unwrap_or(Width::Qword);
        let (prefix, digits, takes_zeros) = match self.letter {
            b'c' => return self.pad("", &[bits as u8], false),
            b's' => {
                let string = field.string;
                let length = self.precision.unwrap_or(usize::MAX).min(string.len());
                return self.pad("", &string[..length], false);
            }
            b'p' => ("0x".into(), format!("{bits:x}"), false),
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => self.integer(bits, width),
            _ => self.float(match width {
                Width::Word => Type::F16.real(bits),
                Width::Dword => f32::from_bits(bits as u32).into(),
                _ => f64::from_bits(bits),
            }),
        };
        let mut text = self.pad(&prefix, digits.as_bytes(), takes_zeros);
        if self.letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        text
    }

    fn pad(&self, prefix: &str, body: &[u8], takes_zeros: bool) -> Vec<u8> {
        let fill = |byte| vec![byte; self.width.saturating_sub(prefix.len() + body.len())];
        match (self.has(b'-'), self.has(b'0') && takes_zeros) {
            (true, _) => [prefix.as_bytes(), body, &fill(b' ')].concat(),
            (false, true) => [prefix.as_bytes(), &fill(b'0'), body].concat(),
            (false, false) => [&fill(b' '), prefix.as_bytes(), body].concat(),
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match () {
            () if is_negative => "-",
            () if self.has(b'+') => "+",
            () if self.has(b' ') => " ",
            () => "",
        }
    }

    /// The sign or prefix, the digits, and whether zeros may pad them.
    fn integer(&self, bits: u64, width: Width) -> (String, String, bool) {
        let width = match self.length {
            b"hh" => Width::Byte,
            b"h" => width.min(Width::Word),
            _ => width,
        };
        let (signed, unsigned) = (width.sign_extend(bits), bits & width.mask());
        let (prefix, mut digits) = match self.letter {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => ("", unsigned.to_string()),
            b'o' => ("", format!("{unsigned:o}")),
            _ => (if self.has(b'#') && unsigned != 0 { "0x" } else { "" }, format!("{unsigned:x}")),
        };
        let least = self.precision.unwrap_or(1);
        digits = format!("{:0>least$}", digits.trim_start_matches('0'));
        if self.letter == b'o' && self.has(b'#') && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        (prefix.into(), digits, self.precision.is_none())
    }

    fn float(&self, number: f64) -> (String, String, bool) {
        let (sign, size) = (self.sign(number.is_sign_negative()), number.abs());
        if !number.is_finite() {
            return (sign.into(), if number.is_nan() { "nan" } else { "inf" }.into(), false);
        }
        let precision = self.precision.unwrap_or(6);
        let letter = self.letter.to_ascii_lowercase();
        let (mut digits, exponent) = match letter {
            b'f' => (format!("{size:.precision$}"), None),
            b'e' => scientific(size, precision),
            b'a' => hexadecimal(size, self.precision),
            _ => {
                let places = precision.max(1) as i32 - 1;
                match scientific(size, places as usize) {
                    (_, Some(exponent)) if (-4..=places).contains(&exponent) => {
                        (format!("{size:.*}", (places - exponent) as usize), None)
                    }
                    form => form,
                }
            }
        };
        if self.has(b'#') && !digits.contains('.') {
            digits.push('.');
        } else if !self.has(b'#') && letter == b'g' && digits.contains('.') {
            digits = digits.trim_end_matches('0').trim_end_matches('.').into();
        }
        match exponent {
            Some(exponent) if letter == b'a' => {
                (format!("{sign}0x"), format!("{digits}p{exponent:+}"), true)
            }
            Some(exponent) => (sign.into(), format!("{digits}e{exponent:+03}"), true),
            None => (sign.into(), digits, true),
        }
    }
}

/// The digits and the power of ten.
fn scientific(size: f64, places: usize) -> (String, Option<i32>) {
    let text = format!("{size:.places$e}");
    let (digits, exponent) = text.split_once('e').expect("the number is finite");
    (digits.into(), exponent.parse().ok())
}

/// The hexadecimal digits and the power of two. With no precision, they are exact.
fn hexadecimal(size: f64, places: Option<usize>) -> (String, Option<i32>) {
    const PLACES: usize = 13;
    let exponent = if size == 0.0 { 0 } else { libm::ilogb(size).max(f64::MIN_EXP - 1) };
    let kept = places.unwrap_or(PLACES).min(PLACES);
    let digits = libm::scalbn(size, 4 * kept as i32 - exponent).round_ties_even() as u64;
    let digits = format!("{digits:0length$x}", length = kept + 1);
    let (whole, fraction) = digits.split_at(1);
    let fraction = match places {
        Some(places) => format!("{fraction:0<places$}"),
        None => fraction.trim_end_matches('0').into(),
    };
    (format!("{whole}.{fraction}").trim_end_matches('.').into(), Some(exponent))
}
