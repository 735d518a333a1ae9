//! The lines before the first block, which hold the whole signature.

use super::{lexer::Lexer, words::quoted};
use crate::{
    hardware::abi::sampler,
    ir::{Argument, ArgumentKind, Constant, Object, Signature, Space},
    support::{diagnostic::Result, limits::Limit, options::Simd},
};

const USUAL_ALIGN: u32 = 4;

fn aligned(align: u32) -> String {
    if align == USUAL_ALIGN { String::new() } else { format!(" align {align}") }
}

pub fn print(signature: &Signature) -> Vec<String> {
    let Signature {
        name,
        arguments,
        simd,
        group_size,
        keeps_denormals,
        has_exact_signs,
        stays_in_buffers,
        slm_bytes,
        stack_bytes,
        objects,
        is_laid_out,
        constants,
        samplers,
    } = signature;
    let argument = |Argument { name, kind, align, type_name }: &Argument| {
        let kind = match kind {
            ArgumentKind::Global { bti } => format!("global {bti}"),
            ArgumentKind::Image { bti } => format!("image {bti}"),
            ArgumentKind::Value { bytes } => format!("{bytes} bytes"),
            ArgumentKind::Constant => "constant".to_owned(),
            ArgumentKind::Local => "local".to_owned(),
        };
        let typed =
            if type_name.is_empty() { String::new() } else { format!(" of {}", quoted(type_name)) };
        format!("{}: {kind}{}{typed}", quoted(name), aligned(*align))
    };
    let arguments: Vec<_> = arguments.iter().map(argument).collect();
    let mut lines = vec![format!("kernel {}({})", quoted(name), arguments.join(", "))];
    lines.extend(simd.map(|simd| format!("  simd {}", simd.lanes())));
    lines.extend(group_size.map(|[x, y, z]| format!("  group_size {x}, {y}, {z}")));
    lines.extend(keeps_denormals.then(|| "  keep_denormals".to_owned()));
    lines.extend(has_exact_signs.then(|| "  exact_signs".to_owned()));
    lines.extend(stays_in_buffers.then(|| "  stay_in_buffers".to_owned()));
    for (space, &bytes) in [(Space::Local, slm_bytes), (Space::Private, stack_bytes)] {
        lines.extend((bytes > 0).then(|| format!("  {} {bytes} bytes", space.name())));
    }
    for Object { name, space, offset, bytes, align, strides } in objects {
        let strides: String = strides.iter().map(|stride| format!(" stride {stride}")).collect();
        let (name, space, align) = (quoted(name), space.name(), aligned(*align));
        lines.push(format!("  object {name}: {space}[{offset}], {bytes} bytes{align}{strides}"));
    }
    lines.extend(is_laid_out.then(|| "  laid_out".to_owned()));
    for Constant { name, offset, data } in constants {
        lines.push(format!("  data {}: constant[{offset}] = {}", quoted(name), hex::encode(data)));
    }
    lines.extend(
        samplers.iter().enumerate().map(|(index, bits)| format!("  sampler {index} = {bits}")),
    );
    lines
}

/// Reads the line that starts with `kernel`.
pub fn read_heading(mut line: Lexer) -> Result<Signature> {
    line.expect("kernel")?;
    let mut signature = Signature { name: line.name()?, ..Signature::default() };
    let mut value_bytes = 0;
    line.list(&mut |line| {
        let name = line.name()?;
        line.expect(":")?;
        let kind = if line.eat("global") {
            ArgumentKind::Global { bti: binding(line, &signature)? }
        } else if line.eat("image") {
            ArgumentKind::Image { bti: binding(line, &signature)? }
        } else if line.eat("constant") {
            ArgumentKind::Constant
        } else if line.eat("local") {
            ArgumentKind::Local
        } else {
            let kinds = "`global N`, `image N`, `constant`, `local` or `N bytes`";
            let bytes = line.parse(kinds, |it| it.parse().ok().filter(|&bytes| bytes > 0))?;
            value_bytes += u64::from(bytes);
            Limit::ArgumentBytes.check(value_bytes, line.last)?;
            line.expect("bytes")?;
            ArgumentKind::Value { bytes }
        };
        let align = align(line)?;
        let type_name = if line.eat("of") { line.name()? } else { String::new() };
        signature.arguments.push(Argument { name, kind, align, type_name });
        Limit::Arguments.check(signature.arguments.len() as u64, line.last)
    })?;
    line.end().map(|()| signature)
}

fn binding(line: &mut Lexer, signature: &Signature) -> Result<u8> {
    let is_free = |&it: &u8| {
        Space::from_tag(it.into()) == Some(Space::Buffer(it)) && signature.bound_at(it).is_none()
    };
    let what = format!("a binding from {} up that no other argument has", Space::FIRST_BINDING);
    line.parse(&what, |token| token.parse().ok().filter(is_free))
}

fn align(line: &mut Lexer) -> Result<u32> {
    if !line.eat("align") {
        return Ok(USUAL_ALIGN);
    }
    let is_valid =
        |align: &u32| align.is_power_of_two() && u64::from(*align) <= Limit::Stack.most();
    line.parse("a power of two", |token| token.parse().ok().filter(is_valid))
}

/// `NAME: SPACE[OFFSET]`, in one of `spaces`.
fn placed(line: &mut Lexer, spaces: &[Space]) -> Result<(String, Space, u32)> {
    let name = line.name()?;
    line.expect(":")?;
    let names: Vec<_> = spaces.iter().map(|space| space.name()).collect();
    let space =
        line.parse(&names.join(" or "), |token| spaces.iter().find(|it| it.name() == token))?;
    line.expect("[")?;
    let offset = line.number()?;
    line.expect("]").map(|()| (name, *space, offset))
}

fn size(line: &mut Lexer, limit: Limit) -> Result<u32> {
    let bytes = line.number()?;
    limit.check(bytes.into(), line.last)?;
    line.expect("bytes").map(|()| bytes)
}

/// Reads one of the lines after the heading.
pub fn read_line(mut line: Lexer, signature: &mut Signature) -> Result<()> {
    let line = &mut line;
    match line.take() {
        "simd" => {
            let lanes = line.number()?;
            signature.simd = Some(Simd::try_from(lanes).map_err(|why| line.error(why))?);
        }
        "group_size" => {
            let mut size = [1; 3];
            for side in &mut size {
                *side = line.parse("a size", |it| it.parse().ok().filter(|&side| side > 0))?;
                Limit::GroupItems.check((*side).into(), line.last)?;
                if !line.eat(",") {
                    break;
                }
            }
            Limit::GroupItems.check(size.iter().product::<u32>().into(), line.last)?;
            signature.group_size = Some(size);
        }
        "laid_out" => signature.is_laid_out = true,
        "keep_denormals" => signature.keeps_denormals = true,
        "exact_signs" => signature.has_exact_signs = true,
        "stay_in_buffers" => signature.stays_in_buffers = true,
        "local" => signature.slm_bytes = size(line, Limit::LocalMemory)?.max(signature.slm_bytes),
        "private" => {
            signature.stack_bytes =
                size(line, Limit::Stack)?.next_multiple_of(4).max(signature.stack_bytes)
        }
        "object" => {
            let (name, space, offset) =
                placed(line, &[Space::Local, Space::Private, Space::Constant])?;
            line.expect(",")?;
            let (room, limit) = match space {
                Space::Local => (signature.slm_bytes, Limit::Stack),
                Space::Private => (signature.stack_bytes, Limit::Stack),
                _ => (u32::MAX, Limit::Constants),
            };
            let (bytes, align) = (size(line, limit)?, align(line)?);
            if offset.saturating_add(bytes) > room || offset % align != 0 {
                let space = space.name();
                return Err(line.error(format!(
                    "this must be aligned, and within the {room} bytes that a `{space}` line above gives"
                )));
            }
            let mut strides = Vec::new();
            while line.eat("stride") {
                strides.push(line.parse("a number above 0", |token| {
                    token.parse().ok().filter(|&stride| stride > 0)
                })?);
            }
            signature.objects.push(Object { name, space, offset, bytes, align, strides });
        }
        "data" => {
            let (name, _, offset) = placed(line, &[Space::Constant])?;
            line.expect("=")?;
            let data = line.parse("bytes in hex", |token| hex::decode(token).ok())?;
            Limit::Constants.check(u64::from(offset) + data.len() as u64, line.last)?;
            signature.constants.push(Constant { name, offset, data });
        }
        "sampler" => {
            line.expect(&signature.samplers.len().to_string())?;

            line.expect("=")?;
            let bits = line.parse("a sampler's bits", |it| {
                it.parse().ok().filter(|&it| sampler::is_valid(it))
            })?;
            signature.samplers.push(bits);
        }
        other => {
            return Err(line.error(format!(
                "`{other:.40}` is not a line of the header; instructions follow a label, such as `b0:`"
            )));
        }
    }
    line.end()
}
