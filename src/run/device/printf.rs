//! The runtime's half of `printf`: it makes room for records, and turns them into text.

use crate::{
    hardware::abi::{
        ConstantData,
        printf::{Class, END, Field, HEADER, HEADER_BYTES, NEXT},
    },
    ir::{Type, Width},
};

/// OpenCL asks for this much room at least.
const ROOM: usize = 1 << 20;
/// Widths and precisions are cut to this, so that one conversion cannot take all memory.
const MAX_WIDTH: usize = 1024;
const MAX_TEXT: usize = 16 << 20;
const OVERFLOW: &str = "\n[printf ran out of room, and the rest is lost]\n";

/// Where the header and the records lie in the constant surface.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    header: usize,
    start: usize,
}

impl Buffer {
    /// Adds room to the end of the constant surface, if the kernel prints.
    pub fn append(constants: &[ConstantData], surface: &mut Vec<u8>) -> Option<Self> {
        let is_header =
            |it: &&ConstantData| it.name == HEADER && it.data.len() == HEADER_BYTES as usize;
        let header = constants.iter().find(is_header)?.offset as usize;
        let start = surface.len().next_multiple_of(16);
        surface.resize(start + ROOM, 0);
        for (place, offset) in [(NEXT, start), (END, start + ROOM)] {
            surface[header + place as usize..][..4].copy_from_slice(&(offset as u32).to_le_bytes());
        }
        Some(Self { header, start })
    }

    /// All that has been printed, in the order in which the calls took their room.
    pub fn text(self, surface: &[u8]) -> String {
        let read = |at: usize, bytes: u8| super::load(surface, at as i64, bytes.into());
        let (mut text, mut at) = (Vec::new(), self.start);
        while let description @ 1.. = read(at, 4) as usize
            && text.len() < MAX_TEXT
        {
            at += 4;
            let codes = surface.get(description..).unwrap_or_default().as_chunks().0;
            let mut arguments = Vec::new();
            for field in codes.iter().map_while(|&code| Field::decode(code)).take(MAX_WIDTH) {
                let places = (at..).step_by(field.stride() as usize).take(field.lanes.into());
                arguments.push((field, places.map(|at| read(at, field.lane_bytes)).collect()));
                at += field.stride() as usize * usize::from(field.lanes);
            }
            print(&mut text, surface, &arguments);
        }
        let is_full = read(self.header + NEXT as usize, 4) as usize >= self.start + ROOM;
        if is_full || text.len() >= MAX_TEXT {
            text.extend(OVERFLOW.bytes());
        }
        String::from_utf8_lossy(&text).into_owned()
    }
}

fn string_at(surface: &[u8], offset: u64) -> &[u8] {
    let rest = surface.get(offset as usize..).unwrap_or_default();
    rest.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// A conversion that is malformed, or that has no argument, is printed as it is written.
fn print(text: &mut Vec<u8>, surface: &[u8], arguments: &[(Field, Vec<u64>)]) {
    let mut arguments = arguments.iter();
    let format = arguments.next().and_then(|(_, lanes)| lanes.first());
    let mut rest = format.map_or(&[][..], |&offset| string_at(surface, offset));
    while let Some((&byte, after)) = rest.split_first()
        && text.len() < MAX_TEXT
    {
        rest = after;
        if byte != b'%' {
            text.push(byte);
        } else if let Some(after) = rest.strip_prefix(b"%") {
            text.push(b'%');
            rest = after;
        } else if let Some((conversion, after)) = Conversion::parse(rest)
            && let Some((field, lanes)) = arguments.next()
        {
            let lanes = lanes.iter().map(|&bits| conversion.apply(*field, bits, surface));
            text.extend(lanes.collect::<Vec<_>>().join(&b','));
            rest = after;
        } else {
            text.push(b'%');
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

    fn apply(&self, field: Field, bits: u64, surface: &[u8]) -> Vec<u8> {
        let width = Width::of_bits(8 * u32::from(field.lane_bytes)).unwrap_or(Width::Qword);
        let (prefix, digits, takes_zeros) = match self.letter {
            b'c' => return self.pad("", &[bits as u8], false),
            b's' => {
                let is_string = field.class == Class::String;
                let string = if is_string { string_at(surface, bits) } else { b"(null)" };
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
