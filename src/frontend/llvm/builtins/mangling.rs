//! The part of the Itanium name mangling that OpenCL's built-ins use.

/// A parameter's type, or what it points to.
#[derive(Clone, Copy, Default)]
pub struct Mangled<'a> {
    pub is_signed: bool,
    /// Of one lane.
    pub bytes: u32,
    pub lanes: u32,
    /// Of an opaque type or an enumeration.
    pub name: &'a str,
}

/// Gives the plain name and the parameters.
pub fn parse(symbol: &str) -> Option<(&str, Vec<Mangled<'_>>)> {
    let mut rest = symbol.strip_prefix("_Z")?;
    let name = counted_name(&mut rest)?;
    let mut parameters: Vec<Mangled<'_>> = Vec::new();
    let mut lanes = 1;
    while let Some(code) = rest.bytes().next() {
        if code.is_ascii_digit() {
            parameters.push(Mangled { name: counted_name(&mut rest)?, ..Mangled::default() });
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
            b'l' | b'm' | b'd' => 8,
            _ => return None,
        };
        let is_signed = b"acsil".contains(&code);
        parameters.push(Mangled {
            is_signed,
            bytes,
            lanes: std::mem::replace(&mut lanes, 1),
            name: "",
        });
    }
    Some((name, parameters))
}

fn counted_name<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let (length, tail) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let name;
    (name, *rest) = tail.split_at_checked(length.parse().ok()?)?;
    Some(name)
}
