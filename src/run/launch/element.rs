//! The types that a buffer's bytes are shown and compared as.

use serde::{Deserialize, Serialize};

use super::{Error, Result, named};
use crate::support::{real::Real, table::table};

table! {
    /// A row is the name and the bytes of one element.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(try_from = "String", into = "&str")]
    pub enum Element: (&'static str, usize) {
        I8 => ("i8", 1),
        #[default]
        U8 => ("u8", 1),
        I16 => ("i16", 2),
        U16 => ("u16", 2),
        I32 => ("i32", 4),
        U32 => ("u32", 4),
        I64 => ("i64", 8),
        U64 => ("u64", 8),
        F16 => ("f16", 2),
        F32 => ("f32", 4),
        F64 => ("f64", 8),
    }
}

impl Element {
    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn bytes(self) -> usize {
        self.row().1
    }

    /// The bits of each element. A last one that is cut short is filled with zeros.
    pub fn split(self, bytes: &[u8]) -> impl Iterator<Item = u64> {
        let join = |part: &[u8]| part.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        bytes.chunks(self.bytes()).map(join)
    }

    /// The reverse of [`Self::split`].
    pub fn join(self, elements: impl IntoIterator<Item = u64>) -> Vec<u8> {
        let elements = elements.into_iter();
        let mut bytes = Vec::with_capacity(elements.size_hint().0 * self.bytes());
        elements.for_each(|bits| bytes.extend(&bits.to_le_bytes()[..self.bytes()]));
        bytes
    }

    /// The element and the number of lanes of an OpenCL type such as `float4*`.
    pub fn of_type(name: &str) -> Option<(Self, usize)> {
        const NAMES: [&str; 11] = [
            "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float",
            "double",
        ];
        let name = name
            .trim_end_matches(['*', ' ', ')'])
            .trim_start_matches("atomic_")
            .trim_start_matches("_Atomic(");
        let name = &name.replace("unsigned ", "u");
        let scalar = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let element = Self::ALL[NAMES.iter().position(|it| *it == scalar)?];
        Some((element, name[scalar.len()..].parse().unwrap_or(1)))
    }

    /// The format of a real element, and `None` for an integer.
    pub const fn format(self) -> Option<Real> {
        match self {
            Self::F16 => Some(Real::F16),
            Self::F32 => Some(Real::F32WithDenormals),
            Self::F64 => Some(Real::F64),
            _ => None,
        }
    }

    /// Whether the two differ at most in their sign.
    pub fn is_like(self, other: Self) -> bool {
        (self.format(), self.bytes()) == (other.format(), other.bytes())
    }

    /// The value of a real element.
    pub fn real(self, bits: u64) -> Option<f64> {
        self.format().map(|format| format.decode(bits))
    }

    /// The bytes of numbers between spaces or commas. An integer may be hexadecimal, and of either
    /// sign if it fits the width.
    pub fn parse(self, text: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '\u{feff}'));
        for (index, word) in words.filter(|word| !word.is_empty()).enumerate() {
            let error = || {
                Error(format!(
                    "number {} is {word:?}, which is not a value of type {}",
                    index + 1,
                    self.name()
                ))
            };
            let bits = self.parse_one(&word.replace('−', "-")).ok_or_else(error)?;
            bytes.extend(&bits.to_le_bytes()[..self.bytes()]);
        }
        Ok(bytes)
    }

    pub(super) fn parse_one(self, word: &str) -> Option<u64> {
        match self.format() {
            Some(format) => {
                let bits = match format {
                    // Going through a double would round twice.
                    Real::F32WithDenormals => word.parse::<f32>().ok()?.to_bits().into(),
                    _ => format.encode(word.parse().ok()?),
                };
                let has_digits = word.bytes().any(|it| it.is_ascii_digit());
                Some(bits).filter(|&bits| !(has_digits && format.decode(bits).is_infinite()))
            }
            None => {
                let value = match word.to_ascii_lowercase().split_once("0x") {
                    Some((sign @ ("" | "-" | "+"), digits)) => {
                        i128::from_str_radix(&format!("{sign}{digits}"), 16)
                    }
                    _ => word.parse(),
                };
                let end = 1 << (8 * self.bytes());
                value.ok().filter(|value| (-end / 2..end).contains(value)).map(|value| value as u64)
            }
        }
    }

    /// The value in decimal, with the fewest digits that identify it.
    pub fn show(self, bits: u64) -> String {
        let unused = 64 - 8 * self.bytes();
        match self {
            Self::F16 => format!("{:?}", half::f16::from_bits(bits as u16).to_f32()),
            Self::F32 => format!("{:?}", f32::from_bits(bits as u32)),
            Self::F64 => format!("{:?}", f64::from_bits(bits)),
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => (bits << unused >> unused).to_string(),
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => {
                ((bits << unused) as i64 >> unused).to_string()
            }
        }
    }
}

impl From<Element> for &str {
    fn from(element: Element) -> Self {
        element.name()
    }
}

impl TryFrom<String> for Element {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        named("type", Self::ALL, Self::name, &name)
    }
}
