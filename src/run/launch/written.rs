//! A launch as its file has it, before the kernel's types are known.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{
    Argument, Content, Element, Error, ImageShape, Launch, Result, Version, ensure, npy,
    numbers::{self, Numbers},
};
use crate::hardware::abi::{Interface, Parameter};

/// Gives the bytes of a file that a launch names.
pub type Files<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrittenLaunch {
    #[serde(default)]
    version: Version,
    #[serde(default)]
    pub kernel: String,
    global: Vec<u32>,
    local: Vec<u32>,
    #[serde(default)]
    offset: Vec<u32>,
    pub args: Vec<WrittenArgument>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Hex(#[serde(with = "hex")] pub Vec<u8>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WrittenArgument {
    name: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    element: Option<Element>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<ImageShape>,
    /// `Some(None)` is a `null` that was written.
    #[serde(default, deserialize_with = "written", skip_serializing_if = "Option::is_none")]
    buffer: Option<Option<Hex>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_as: Option<String>,
    /// A string is hex.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    local_bytes: Option<u32>,
    /// The hex holds numbers of its type, as a file or a typed array does, and not just some bits.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    numeric: bool,
    #[serde(flatten)]
    pub numbers: Numbers,
}

fn written<'a, D: Deserializer<'a>>(
    input: D,
) -> std::result::Result<Option<Option<Hex>>, D::Error> {
    Option::deserialize(input).map(Some)
}

pub(super) fn from_hex(text: &str) -> Result<Vec<u8>> {
    hex::decode(text).map_err(|error| Error(format!("a string must be hex: {error}")))
}

pub(super) fn about<T>(what: &str, name: &str, result: Result<T>) -> Result<T> {
    result.map_err(|Error(cause)| Error(format!("{what} {name:?}: {cause}")))
}

/// The data of the file that `numbers` name, if they name one. It gives the element its type.
pub(super) fn load(
    numbers: &mut Numbers,
    element: &mut Option<Element>,
    files: Files,
) -> Result<Option<Hex>> {
    let Some(name) = numbers.file.take() else { return Ok(None) };
    let (found, data) = about("the file", &name, files(&name).and_then(|bytes| npy::read(&bytes)))?;
    let stated = element.replace(found).unwrap_or(found);
    ensure!(stated == found, "the file {name:?} holds {}, and not {}", found.name(), stated.name());
    Ok(Some(Hex(data)))
}

pub(super) fn typed(element: Option<Element>) -> Result<Element> {
    element.ok_or(Error("its numbers need a \"type\", since the kernel declares none".into()))
}

impl WrittenLaunch {
    pub fn from_json(text: &str) -> Result<Self> {
        super::from_json("launch", text)
    }

    /// Gives an argument a file in place of its data.
    pub fn name_file(&mut self, index: usize) {
        if let Some(argument) = self.args.get_mut(index) {
            (argument.element, argument.buffer, argument.same_as) = (None, None, None);
            argument.numbers = Numbers::default();
            argument.numbers.file = Some(format!("{}.npy", argument.name));
        }
    }

    /// Gives an argument the numbers that make its data, in place of that.
    pub fn write_as(&mut self, index: usize, numbers: Numbers) {
        (self.args[index].buffer, self.args[index].numbers) = (None, numbers);
    }

    pub fn load_files(&mut self, files: Files) -> Result<()> {
        for argument in &mut self.args {
            if let Some(data) = load(&mut argument.numbers, &mut argument.element, files)? {
                (argument.buffer, argument.numeric) = (Some(Some(data)), true);
            }
        }
        Ok(())
    }

    /// Makes the bytes, and checks their types against those that the kernel declares.
    pub fn resolve(self, kernel: Option<&Interface>) -> Result<Launch> {
        let Self { kernel: name, global, local, offset, args, .. } = self;
        let resolve = |(index, argument): (usize, WrittenArgument)| {
            let parameter = kernel.and_then(|kernel| kernel.parameters.get(index));
            about("argument", &argument.name.clone(), argument.resolve(parameter, index))
        };
        let args = args.into_iter().enumerate().map(resolve).collect::<Result<_>>()?;
        let launch = Launch { kernel: name, global, local, offset, args };
        launch.validate().map(|()| launch)
    }
}

const ONE_FORM: &str = "it must have exactly one of \"buffer\", \"values\", \"count\", \"file\", \
                        \"same_as\", \"value\" and \"local_bytes\"";

impl WrittenArgument {
    fn resolve(self, parameter: Option<&Parameter>, index: usize) -> Result<Argument> {
        let declared = parameter.and_then(|it| Some((Element::of_type(&it.type_name)?.0, it)));
        if let Some((given, (own, parameter))) = self.element.zip(declared) {
            self.check_type(given, own, &parameter.type_name)?;
        }
        let Self { name, element, image, buffer, same_as, value, local_bytes, numbers, .. } = self;
        let element = element.or(declared.map(|it| it.0));
        // Programs that write every key leave `"buffer": null` beside the one that counts.
        let is_null = matches!(buffer, Some(None));
        let data = match buffer.flatten() {
            Some(_) if !numbers.is_empty() => return Err(Error(ONE_FORM.into())),
            Some(Hex(data)) => Some(data),
            None if numbers.is_empty() => None,
            None => Some(numbers.bytes(typed(element)?, index as u64)?),
        };
        let content = match (data, image, same_as, value, local_bytes) {
            (Some(data), None, None, None, None) => Content::Buffer(data),
            (Some(data), Some(shape), None, None, None) => Content::Image(shape, data),
            (None, None, Some(other), None, None) => Content::SameAs(other),
            (None, None, None, Some(it), None) => Content::Value(scalar(it, element, parameter)?),
            (None, None, None, None, Some(bytes)) => Content::LocalBytes(bytes),
            (None, None, None, None, None) if is_null => Content::Null,
            _ => return Err(Error(ONE_FORM.into())),
        };
        Ok(Argument { name, element: element.unwrap_or_default(), content })
    }

    fn check_type(&self, given: Element, own: Element, type_name: &str) -> Result<()> {
        let is_hex = |value: &Value| value.as_str().is_some_and(|it| hex::decode(it).is_ok());
        let is_bits =
            !self.numeric && self.numbers.is_empty() && self.value.as_ref().is_none_or(is_hex);
        // Kernels take any memory as a `char*`, and programs hold any memory as bytes.
        let is_raw = (own.bytes() == 1 && type_name.ends_with('*'))
            || (given == Element::U8 && self.numbers.is_empty());
        let fits = match is_bits {
            true => given == own || given.format().zip(own.format()).is_none(),
            false => is_raw || given.is_like(own),
        };
        ensure!(fits, "its data is {}, but the kernel takes {type_name}", given.name());
        Ok(())
    }
}

/// The bytes of an argument that is passed by value.
fn scalar(
    value: Value,
    element: Option<Element>,
    parameter: Option<&Parameter>,
) -> Result<Vec<u8>> {
    let size = parameter.map(|it| it.size as usize);
    if let Some(text) = value.as_str() {
        let is_number = element.is_some_and(|it| it.parse_one(text).is_some());
        if !is_number || text.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            let data = from_hex(text)?;
            let loses_digits = size.is_some_and(|size| data.iter().skip(size).any(|&it| it != 0));
            ensure!(
                !(is_number && loses_digits),
                "a string is hex, and {text:?} is too long; write a number with no quotes"
            );
            return Ok(data);
        }
    }
    let mut list = value.as_array().cloned().unwrap_or_else(|| vec![value]);
    let declared = parameter.and_then(|it| Some((Element::of_type(&it.type_name)?.1, it)));
    // A vector of three has the room of four.
    list.extend((list.len() == 3 && matches!(declared, Some((3, _)))).then(|| 0.into()));
    let data = numbers::list(&list, typed(element)?)?;
    if let Some((_, Parameter { size, type_name, .. })) = declared {
        let given = data.len();
        ensure!(
            given == *size as usize,
            "it has {given} bytes, but the kernel's {type_name} has {size}"
        );
    }
    Ok(data)
}

impl From<Launch> for WrittenLaunch {
    fn from(Launch { kernel, global, local, offset, args }: Launch) -> Self {
        Self {
            version: Version,
            kernel,
            global,
            local,
            offset,
            args: args.into_iter().map(Into::into).collect(),
        }
    }
}

impl From<Argument> for WrittenArgument {
    fn from(Argument { name, element, content }: Argument) -> Self {
        let typed = Self { name, element: Some(element), ..Self::default() };
        match content {
            Content::Buffer(data) => Self { buffer: Some(Some(Hex(data))), ..typed },
            Content::Image(shape, data) => {
                Self { image: Some(shape), buffer: Some(Some(Hex(data))), ..typed }
            }
            Content::Value(data) => Self { value: Some(hex::encode(data).into()), ..typed },
            Content::LocalBytes(bytes) => Self { element: None, local_bytes: Some(bytes), ..typed },
            Content::SameAs(name) => Self { element: None, same_as: Some(name), ..typed },
            Content::Null => Self { element: None, buffer: Some(None), ..typed },
        }
    }
}
