//! NumPy's file format, for flat little-endian arrays of numbers.

use super::{Buffer, Element, Error, Result, ensure};

const MAGIC: &[u8] = b"\x93NUMPY";

fn code(element: Element) -> String {
    format!("{}{}", &element.name()[..1], element.bytes())
}

/// An array of several dimensions is read row by row.
pub fn read(file: &[u8]) -> Result<(Element, Vec<u8>)> {
    let damaged = || Error("it is not a whole .npy file".into());
    let rest = file.strip_prefix(MAGIC).ok_or_else(damaged)?;
    let (length, rest) = match *rest {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return Err(damaged()),
    };
    let (header, data) = rest.split_at_checked(length as usize).ok_or_else(damaged)?;
    let header = String::from_utf8_lossy(header).replace(' ', "").replace('"', "'");
    let field = |start: &str, end: char| {
        header.split_once(start).and_then(|it| it.1.split(end).next()).ok_or_else(damaged)
    };
    let kind = field("'descr':'", '\'')?;
    let element = Element::ALL.iter().find(|&&it| kind.strip_prefix(['<', '|']) == Some(&code(it)));
    let element = *element.ok_or_else(|| {
        Error(format!("its type {kind:?} is not that of little-endian integers or floats"))
    })?;
    ensure!(
        !header.contains("'fortran_order':True"),
        "it is in Fortran's order; save numpy.ascontiguousarray of it"
    );
    let mut sizes = field("'shape':(", ')')?.split(',').filter(|it| !it.is_empty());
    let bytes =
        sizes.try_fold(element.bytes(), |bytes, size| bytes.checked_mul(size.parse().ok()?));
    (bytes == Some(data.len())).then(|| (element, data.into())).ok_or_else(damaged)
}

pub fn write(Buffer { element, data, .. }: &Buffer) -> Vec<u8> {
    let element = if data.len().is_multiple_of(element.bytes()) { *element } else { Element::U8 };
    let header = format!(
        "{{'descr': '<{}', 'fortran_order': False, 'shape': ({},), }}",
        code(element),
        data.len() / element.bytes()
    );
    [MAGIC, &[1, 0, 118, 0], format!("{header:117}\n").as_bytes(), data].concat()
}
