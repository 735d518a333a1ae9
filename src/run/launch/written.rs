//! Launches and expected results as their files have them, before the kernel's types are known.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{
    Argument, Content, Element, Error, Expected, ExpectedBuffer, ImageShape, Launch, Result,
    Version, ensure, npy,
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
struct Hex(#[serde(with = "hex")] Vec<u8>);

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
    numbers: Numbers,
}

fn written<'a, D: Deserializer<'a>>(
    input: D,
) -> std::result::Result<Option<Option<Hex>>, D::Error> {
    Option::deserialize(input).map(Some)
}

fn from_hex(text: &str) -> Result<Vec<u8>> {
    hex::decode(text).map_err(|error| Error(format!("a string must be hex: {error}")))
}

fn about<T>(what: &str, name: &str, result: Result<T>) -> Result<T> {
    result.map_err(|Error(cause)| Error(format!("{what} {name:?}: {cause}")))
}

/// The data of the file that `numbers` name, if they name one. It gives the element its type.
fn load(numbers: &mut Numbers, element: &mut Option<Element>, files: Files) -> Result<Option<Hex>> {
    let Some(name) = numbers.file.take() else { return Ok(None) };
    let (found, data) = about("the file", &name, files(&name).and_then(|bytes| npy::read(&bytes)))?;
    let stated = element.replace(found).unwrap_or(found);
    ensure!(stated == found, "the file {name:?} holds {}, and not {}", found.name(), stated.name());
    Ok(Some(Hex(data)))
}

const NO_TYPE: &str = "its numbers need a \"type\", since the kernel declares none";

impl WrittenLaunch {
    pub fn from_json(text: &str) -> Result<Self> {
        super::from_json("launch", text)
    }

    /// Gives an argument a file in place of its data.
    pub fn name_file(&mut self, index: usize) {
        if let Some(argument) = self.args.get_mut(index) {
            (argument.element, argument.buffer, argument.same_as) = (None, None, None);
            argument.numbers.file = Some(format!("{}.npy", argument.name));
        }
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

impl WrittenArgument {
    fn resolve(self, parameter: Option<&Parameter>, index: usize) -> Result<Argument> {
        let Self {
            name,
            element: given,
            image,
            buffer,
            same_as,
            value,
            local_bytes,
            numeric,
            numbers,
        } = self;
        let declared =
            parameter.and_then(|it| Some((Element::of_type(&it.type_name)?, &it.type_name)));
        let hex_value = value.as_ref().and_then(|value| hex::decode(value.as_str()?).ok());
        let is_bits = !numeric && numbers.is_empty() && (value.is_none() || hex_value.is_some());
        if let (Some(given), Some(((own, _), type_name))) = (given, declared) {
            let [given_real, own_real] = [given, own].map(|it| it.format().is_some());
            // Kernels take any memory as a `char*`, and programs hold any memory as bytes.
            let is_raw = (own.bytes() == 1 && type_name.ends_with('*'))
                || (given == Element::U8 && numbers.is_empty());
            let fits = match is_bits {
                true => !(given_real && own_real) || given == own,
                false => is_raw || (given_real, given.bytes()) == (own_real, own.bytes()),
            };
            ensure!(fits, "its data is {}, but the kernel takes {type_name}", given.name());
        }
        let element = given.or(declared.map(|it| it.0.0));
        let typed = || element.ok_or(Error(NO_TYPE.into()));
        let buffer = match buffer {
            None | Some(None) if !numbers.is_empty() => {
                Some(Some(Hex(numbers.bytes(typed()?, index as u64)?)))
            }
            Some(Some(_)) if !numbers.is_empty() => None,
            buffer => buffer,
        };
        let content = match (buffer, image, same_as, value, local_bytes) {
            (Some(Some(Hex(data))), None, None, None, None) => Content::Buffer(data),
            (Some(Some(Hex(data))), Some(shape), None, None, None) => Content::Image(shape, data),
            (Some(None), None, None, None, None) => Content::Null,
            // Programs that write every key leave `"buffer": null` beside the one that counts.
            (None | Some(None), None, Some(other), None, None) => Content::SameAs(other),
            (None | Some(None), None, None, Some(Value::String(text)), None)
                if hex_value.is_some() || element.is_none_or(|it| it.parse_one(&text).is_none() || text.bytes().all(|digit| digit.is_ascii_hexdigit())) => Content::Value(from_hex(&text)?),
            (None | Some(None), None, None, Some(value), None) => {
                let mut list = value.as_array().cloned().unwrap_or_else(|| vec![value]);
                // A vector of three has the room of four.
                list.extend((list.len() == 3 && declared.is_some_and(|it| it.0.1 == 3)).then(|| 0.into()));
                let data = numbers::list(&list, typed()?)?;
                if let Some((size, (_, type_name))) = parameter.map(|it| it.size as usize).zip(declared) {
                    ensure!(data.len() == size, "it has {} bytes, but the kernel's {type_name} has {size}", data.len());
                }
                Content::Value(data)
            }
            (None | Some(None), None, None, None, Some(bytes)) => Content::LocalBytes(bytes),
            _ => return Err(Error("it must have exactly one of \"buffer\", \"values\", \"count\", \"file\", \"same_as\", \"value\" and \"local_bytes\"".into())),
        };
        Ok(Argument { name, element: element.unwrap_or_default(), content })
    }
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrittenExpected {
    #[serde(default)]
    version: Version,
    #[serde(default)]
    tolerance: f64,
    /// A run's output has bare hex or a bare list for each.
    buffers: BTreeMap<String, Value>,
}

#[derive(Default, Serialize, Deserialize)]
struct WrittenBuffer {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    element: Option<Element>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Hex>,
    #[serde(flatten)]
    numbers: Numbers,
}

impl WrittenBuffer {
    fn new(value: Value) -> Result<Self> {
        let mut buffer = Self::default();
        match value {
            Value::String(text) => buffer.data = Some(Hex(from_hex(&text)?)),
            Value::Array(values) => buffer.numbers.values = Some(values),
            value => {
                buffer = serde_json::from_value(value).map_err(|error| Error(error.to_string()))?
            }
        }
        Ok(buffer)
    }
}

impl WrittenExpected {
    pub fn from_json(text: &str) -> Result<Self> {
        let expected: Self = super::from_json("expected results", text)?;
        let is_usable = expected.tolerance >= 0.0;
        ensure!(is_usable, "the expected results have a negative \"tolerance\"");
        Ok(expected)
    }

    pub fn load_files(&mut self, files: Files) -> Result<()> {
        for value in self.buffers.values_mut().filter(|it| it.get("file").is_some()) {
            let mut buffer = WrittenBuffer::new(value.take())?;
            buffer.data = load(&mut buffer.numbers, &mut buffer.element, files)?.or(buffer.data);
            *value = serde_json::to_value(buffer).expect("every key is a string");
        }
        Ok(())
    }

    /// A buffer with no type has that of the launch's argument.
    pub fn resolve(self, launch: Option<&Launch>) -> Result<Expected> {
        let resolve = |(name, value): (String, Value)| {
            let args = launch.iter().flat_map(|launch| launch.args.iter().zip(0..));
            let (own, index) =
                args.filter(|it| it.0.name == name).map(|it| (it.0.element, it.1)).next().unzip();
            // Hex in an object with no type has always been compared as bytes.
            let own = own.filter(|_| value.get("data").is_none());
            let buffer =
                WrittenBuffer::new(value).and_then(|WrittenBuffer { element, data, numbers }| {
                    let element = element.or(own);
                    let data = match data {
                        Some(Hex(data)) if numbers.is_empty() => data,
                        Some(_) => return Err(Error("it has both \"data\" and numbers".into())),
                        None => numbers
                            .bytes(element.ok_or(Error(NO_TYPE.into()))?, index.unwrap_or(0))?,
                    };
                    Ok(ExpectedBuffer { element: element.unwrap_or_default(), data })
                });
            Ok((name.clone(), about("the expected buffer", &name, buffer)?))
        };
        let buffers = self.buffers.into_iter().map(resolve).collect::<Result<_>>()?;
        Ok(Expected { version: self.version, tolerance: self.tolerance, buffers })
    }
}
