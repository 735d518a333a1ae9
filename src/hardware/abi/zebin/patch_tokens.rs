//! The format that `ocloc` wrote by default before zebin, as far as each kernel's name and code.

use super::{Device, read::without_padding};
use crate::hardware::abi::{KernelCode, LineTable};

pub const MAGIC: &[u8] = b"CTNI";

const NO_DISPATCH: &str = "this binary has patch tokens, which genplay shows but does not run; \
    compile it again with `ocloc --format zebin`";

/// Takes `bytes` off the front. `part` is what they belong to.
fn take<'a>(rest: &mut &'a [u8], bytes: u32, part: &str) -> Result<&'a [u8], String> {
    rest.split_off(..bytes as usize).ok_or_else(|| format!("{part} is cut short"))
}

fn dwords<const N: usize>(rest: &mut &[u8], part: &str) -> Result<[u32; N], String> {
    let (dwords, _) = take(rest, 4 * N as u32, part)?.as_chunks();
    Ok(std::array::from_fn(|index| u32::from_le_bytes(dwords[index])))
}

pub fn read(mut rest: &[u8]) -> Result<Vec<KernelCode>, String> {
    let rest = &mut rest;
    let [_, _, core, _, count, _, tokens] = dwords(rest, "the program's header")?;
    let target = Device::by_core(core)?;
    take(rest, tokens, "the program's list of patch tokens")?;
    let kernel = |_| {
        let [_, _, _, name, tokens, code, general, dynamic, surfaces, _] =
            dwords(rest, "a kernel's header")?;
        let name = String::from_utf8_lossy(take(rest, name, "a kernel's name")?)
            .trim_end_matches('\0')
            .to_owned();
        let code = without_padding(take(rest, code, &format!("the code of {name:?}"))?).to_vec();
        for bytes in [general, dynamic, surfaces, tokens] {
            take(rest, bytes, &format!("the state of {name:?}"))?;
        }
        Ok(KernelCode {
            name,
            target,
            code,
            image: Err(NO_DISPATCH.into()),
            lines: LineTable::default(),
            listed: Default::default(),
        })
    };
    (0..count).map(kernel).collect()
}
