//! A launch as numbers that can be edited.

use super::{
    Result,
    data::run::{ArgumentForm, ArgumentKind, ImageForm, LaunchForm},
};
use crate::{
    hardware::abi::{Interface, Parameter},
    run::{
        device::Memory,
        launch::{self, Argument, Content, Element, ImageShape, Launch, Numbers, WrittenLaunch},
    },
};

/// A longer buffer is not spelt out: nobody edits it by hand, and its text would stall the page.
const MAX_NUMBERS: usize = 1 << 14;
const PREVIEW: usize = 8;

/// Why a launch is not for this kernel, if it is not. A renamed kernel is known by its arguments'
/// names, unless those only count them.
pub fn check_fit(launch: &Launch, kernel: &Interface) -> Result<()> {
    let names = || kernel.parameters.iter().map(|parameter| &parameter.name);
    let is_telling = |name: &String| {
        !["", "arg", "_"].contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    let is_renamed = names().eq(launch.args.iter().map(|it| &it.name)) && names().any(is_telling);
    if !launch.kernel.is_empty() && launch.kernel != kernel.kernel && !is_renamed {
        let (meant, own) = (&launch.kernel, &kernel.kernel);
        return Err(format!("that launch is for the kernel {meant:?}, and this is {own:?}"));
    }
    Memory::bind(kernel, launch, 0).map(drop).map_err(|error| error.0)
}

/// A buffer that is `written` as a recipe is shown as one.
pub fn from_launch(launch: Launch, written: &WrittenLaunch) -> LaunchForm {
    let Launch { kernel, global, local, mut offset, args, .. } = launch;
    offset.resize(global.len(), 0);
    let forms = args.into_iter().map(argument_form).zip(&written.args);
    let arguments = forms.map(|(form, written)| match written.numbers.recipe() {
        Some(numbers) => ArgumentForm { numbers, omitted: 0, ..form },
        None => form,
    });
    LaunchForm { kernel, global, local, offset, arguments: arguments.collect() }
}

fn argument_form(Argument { name, element, content }: Argument) -> ArgumentForm {
    let without_data = |kind, numbers| {
        let (name, element_type) = (name.clone(), element.name().into());
        ArgumentForm { name, kind, element_type, numbers, omitted: 0, image: None }
    };
    let (kind, data, image) = match content {
        Content::SameAs(other) => return without_data(ArgumentKind::SameAs, other),
        Content::Null => return without_data(ArgumentKind::Null, String::new()),
        Content::Buffer(data) => (ArgumentKind::Buffer, data, None),
        Content::Value(data) => (ArgumentKind::Value, data, None),
        Content::LocalBytes(bytes) => (ArgumentKind::Local, bytes.to_le_bytes().into(), None),
        Content::Image(ImageShape { format, width, height, depth, layers }, data) => {
            let image = ImageForm { format: format.to_string(), width, height, depth, layers };
            (ArgumentKind::Buffer, data, Some(image))
        }
    };
    let element = match kind {
        ArgumentKind::Local => Element::U32,
        _ if data.len() % element.bytes() != 0 => Element::U8,
        _ => element,
    };
    // A NaN's bits would be lost in its name.
    let show = |bits| match element.real(bits).is_some_and(f64::is_nan) {
        true => format!("{bits:#x}"),
        false => element.show(bits),
    };
    let count = data.len() / element.bytes();
    let shown = if count > MAX_NUMBERS { PREVIEW } else { count };
    let numbers = element.split(&data).take(shown).map(show).collect::<Vec<_>>().join(" ");
    let omitted = (count - shown) as u32;
    ArgumentForm { name, kind, element_type: element.name().into(), numbers, omitted, image }
}

/// `before` is the launch that the form was made from, which has the buffers that it omits.
pub fn to_launch(form: LaunchForm, before: Launch, kernel: &Interface) -> Result<WrittenLaunch> {
    let LaunchForm { global, local, offset, arguments, .. } = form;
    let argument = |(index, (form, before)): (usize, (&ArgumentForm, Argument))| {
        to_argument(form, before.content, kernel.parameters.get(index))
            .map_err(|cause| format!("argument {:?}: {cause}", form.name))
    };
    let args = arguments.iter().zip(before.args).enumerate().map(argument);
    let args = args.collect::<Result<_>>()?;
    let launch = Launch { kernel: kernel.kernel.clone(), global, local, offset, args };
    launch.validate().map_err(|error| error.0)?;
    check_fit(&launch, kernel)?;
    // A recipe stays one, since its bytes may be too many for a draft or a link.
    let mut written = WrittenLaunch::from(launch);
    for (index, form) in arguments.iter().enumerate() {
        if let (ArgumentKind::Buffer, Some(Ok(numbers))) = (form.kind, recipe(&form.numbers)) {
            written.write_as(index, numbers);
        }
    }
    Ok(written)
}

/// The bytes of a scalar, a vector or a structure, which must be no more than the kernel takes.
fn value(
    data: Vec<u8>,
    element: Element,
    parameter: Option<&Parameter>,
) -> launch::Result<Content> {
    let (name, given) = (element.name(), data.len() / element.bytes());
    match parameter.map(|it| it.size as usize).filter(|&size| data.len() > size) {
        None => Ok(Content::Value(data)),
        Some(size) if size == element.bytes() => Err(launch::Error(format!(
            "it takes one {name}, and this is {given} numbers; a fraction has a decimal point"
        ))),
        Some(size) => {
            Err(launch::Error(format!("it has {size} bytes, too few for {given} {name}")))
        }
    }
}

fn to_argument(
    form: &ArgumentForm,
    before: Content,
    parameter: Option<&Parameter>,
) -> launch::Result<Argument> {
    let element = Element::try_from(form.element_type.clone())?;
    let data = || match before {
        Content::Buffer(data) | Content::Image(_, data) if form.omitted > 0 => Ok(data),
        _ => parse_numbers(&form.numbers, element),
    };
    let content = match (form.kind, &form.image) {
        (ArgumentKind::Buffer, Some(ImageForm { format, width, height, depth, layers })) => {
            let (width, height, depth, layers) = (*width, *height, *depth, *layers);
            Content::Image(
                ImageShape { format: format.parse()?, width, height, depth, layers },
                data()?,
            )
        }
        (ArgumentKind::Buffer, None) => Content::Buffer(data()?),
        (ArgumentKind::Value, _) => value(data()?, element, parameter)?,
        (ArgumentKind::SameAs, _) => Content::SameAs(form.numbers.trim().into()),
        (ArgumentKind::Null, _) => Content::Null,
        (ArgumentKind::Local, _) => {
            let bytes = parse_numbers(&form.numbers, Element::U32)?.try_into();
            let bytes = bytes.map_err(|_| launch::Error("give one number, its bytes".into()))?;
            Content::LocalBytes(u32::from_le_bytes(bytes))
        }
    };
    Ok(Argument { name: form.name.clone(), element, content })
}

/// Numbers stand between spaces, commas or semicolons, perhaps in brackets. Hex gives the bits.
fn parse_numbers(text: &str, element: Element) -> launch::Result<Vec<u8>> {
    if let Some(numbers) = recipe(text) {
        return numbers?.bytes(element, 0);
    }
    let is_gap = |c: char| c.is_whitespace() || ";[]{}".contains(c);
    let words: Vec<_> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    let has_inner_comma = |word: &&&str| word.trim_matches(',').contains(',');
    if let (Some(word), 2..) = (words.iter().find(has_inner_comma), words.len())
        && words.iter().all(|word| !word.starts_with(',') && !word.ends_with(','))
    {
        return Err(launch::Error(format!(
            "{word:?} may be one number or several; use a decimal point, and spaces between numbers"
        )));
    }
    let numbers = words.iter().flat_map(|word| word.split(',')).filter(|word| !word.is_empty());
    let mut data = Vec::new();
    for (index, word) in (1..).zip(numbers) {
        let as_bits = match element {
            Element::F16 => Element::U16,
            Element::F32 => Element::U32,
            Element::F64 => Element::U64,
            integer => integer,
        };
        let parsed = if word.starts_with("0x") { as_bits } else { element }.parse(word);
        let name = element.name();
        data.extend(
            parsed.map_err(|_| launch::Error(format!("number {index}, {word:?}, is no {name}")))?,
        );
    }
    Ok(data)
}

fn recipe(text: &str) -> Option<launch::Result<Numbers>> {
    text.trim_start().starts_with("count").then(|| Numbers::from_recipe(text))
}
