//! Bytes as the text of a link's fragment.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use miniz_oxide::{
    deflate::compress_to_vec_zlib,
    inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit},
};

use super::{Error, FORMAT};
use crate::support::limits::Limit;

const MAX_BYTES: usize = Limit::Link.most() as usize;
const COMPRESSION_LEVEL: u8 = 9;

pub fn encode(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let mut data = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(bytes, COMPRESSION_LEVEL));
    // Mail and Markdown leave final punctuation out of a link. This adds a zero byte after it.
    if data.ends_with(['-', '_']) {
        data += "AA";
    }
    Ok(format!("v{FORMAT}.{}.{data}", data.len()))
}

/// The format's number, and the text after it.
pub fn format_of(fragment: &str) -> Option<(u32, &str)> {
    let (number, rest) = fragment.strip_prefix('v')?.split_once('.')?;
    Some((number.parse().ok()?, rest))
}

/// The stated length tells a cut from damage, and sheds a bracket or full stop that follows.
pub fn decode(fragment: &str) -> Result<Vec<u8>, Error> {
    // Mail wraps a long link, and quotes each line of it.
    let fragment = fragment.replace(|c: char| c.is_whitespace() || c == '>', "");
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let cut_if = |cut: bool| if cut { Error::CutShort } else { Error::Damaged };

    let rest = match format_of(&fragment) {
        Some((FORMAT, rest)) => rest,
        Some((format, _)) if format > FORMAT => return Err(Error::Newer(format)),
        _ => return Err(cut_if(is_number(fragment.trim_start_matches('v')))),
    };
    let (length, data) = rest.split_once('.').ok_or_else(|| cut_if(is_number(rest)))?;
    let length = length.parse().map_err(|_| Error::Damaged)?;
    let data = data.as_bytes().get(..length).ok_or(Error::CutShort)?;
    let stream = URL_SAFE_NO_PAD.decode(data).map_err(|_| Error::Damaged)?;
    decompress_to_vec_zlib_with_limit(&stream, MAX_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Error::TooLarge,
        _ => Error::Damaged,
    })
}
