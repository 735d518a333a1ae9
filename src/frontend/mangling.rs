//! The part of the Itanium name mangling that OpenCL's built-ins and kernels' names use.

use crate::frontend::opencl::module::{ImageType, ParameterType};

/// Gives the plain name and the parameters.
pub fn demangle(symbol: &str) -> Option<(&str, Vec<ParameterType>)> {
    let mut rest = symbol.strip_prefix("_Z")?;
    let name = counted_name(&mut rest)?;
    let (mut parameters, mut lanes) = (Vec::new(), 1u32);
    while let Some(code) = rest.bytes().next() {
        if code.is_ascii_digit() {
            let image = counted_name(&mut rest)?.strip_prefix("ocl_image").map(image_type);
            parameters.push(ParameterType { image, ..ParameterType::default() });
            continue;
        }
        rest = rest.get(1..)?;
        let bytes = match code {
            b'v' | b'P' | b'K' | b'V' | b'r' => continue,
            b'U' => {
                counted_name(&mut rest)?;
                continue;
            }
            // In a built-in, a repeated type always has the lanes and the sign of the one before.
            b'S' => {
                rest = rest.split_once('_')?.1;
                parameters.push(*parameters.last()?);
                continue;
            }
            b'D' if rest.starts_with('v') => {
                let count;
                (count, rest) = rest[1..].split_once('_')?;
                lanes = count.parse().ok().filter(|&lanes| lanes <= 16)?;
                continue;
            }
            b'D' => {
                rest = rest.strip_prefix("F16_").or_else(|| rest.strip_prefix('h'))?;
                2
            }
            b'b' | b'a' | b'c' | b'h' => 1,
            b's' | b't' => 2,
            b'i' | b'j' | b'f' => 4,
            b'l' | b'm' | b'x' | b'y' | b'd' => 8,
            _ => return None,
        };
        let bytes = bytes * std::mem::replace(&mut lanes, 1).next_power_of_two();
        parameters.push(ParameterType { is_signed: b"acsilx".contains(&code), bytes, image: None });
    }
    Some((name, parameters))
}

/// What the source calls a kernel: a function in HIP, and a class in SYCL. A template gives nothing.
pub fn source_name(symbol: &str) -> Option<String> {
    if let Some(local) = symbol.strip_prefix("_ZTSZ") {
        // A class that is declared in a function comes last, after that function's whole name.
        let last = |(at, _)| {
            let mut rest = &local[at + 1..];
            counted_name(&mut rest).filter(|_| rest.is_empty())
        };
        return local.match_indices('E').find_map(last).map(String::from);
    }
    let mut rest = symbol.strip_prefix("_ZTS").or(symbol.strip_prefix("_Z"))?;
    let Some(mut nested) = rest.strip_prefix('N') else {
        return counted_name(&mut rest).filter(|_| !rest.starts_with('I')).map(String::from);
    };
    let mut parts = Vec::new();
    while !nested.starts_with('E') {
        parts.push(counted_name(&mut nested)?);
    }
    Some(parts.join("::")).filter(|it| !it.is_empty())
}

/// Takes what follows `ocl_image`, as in `2d_array_ro`.
fn image_type(name: &str) -> ImageType {
    ImageType {
        dimensions: [1, 2, 3]
            .into_iter()
            .find(|&it| name.starts_with(char::from(b'0' + it)))
            .unwrap_or(1),
        is_array: name.contains("array"),
        is_multisampled: name.contains("msaa"),
    }
}

fn counted_name<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let (length, tail) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let name;
    (name, *rest) = tail.split_at_checked(length.parse().ok()?)?;
    Some(name)
}
