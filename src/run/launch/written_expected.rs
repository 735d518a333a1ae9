//! Expected results as their file has them, before the launch's types are known.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Argument, Element, Error, Expected, ExpectedBuffer, Launch, Numbers, Result, Version, ensure,
    written::{Files, Hex, about, from_hex, load, typed},
};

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
        let mut buffers = BTreeMap::new();
        for (name, value) in self.buffers {
            // A buffer that is given twice has one result, under its first name.
            let owner = launch.and_then(|launch| {
                let index = launch.owner(launch.args.iter().position(|it| it.name == name)?)?;
                Some((&launch.args[index], index))
            });
            let buffer = about("the expected buffer", &name, resolve_buffer(value, owner))?;
            let first = owner.map_or(&name, |it| &it.0.name);
            let other = buffers.insert(first.clone(), buffer.clone());
            ensure!(
                other.is_none_or(|other| other.data == buffer.data),
                "the expected results differ for two names of the buffer {first:?}"
            );
        }
        Ok(Expected { version: self.version, tolerance: self.tolerance, buffers })
    }
}

/// `owner` is the launch's argument, with its index.
fn resolve_buffer(value: Value, owner: Option<(&Argument, usize)>) -> Result<ExpectedBuffer> {
    // Hex under "data" is compared as bytes, unless it says otherwise.
    let own = owner.map(|it| it.0.element).filter(|_| value.get("data").is_none());
    let WrittenBuffer { element: given, data, numbers } = WrittenBuffer::new(value)?;
    // Small integers are denormal floats, and so would all lie within any tolerance of each other.
    if let Some((given, own)) = given.zip(own.filter(|it| it.bytes() > 1)) {
        let [given_name, own_name] = [given, own].map(Element::name);
        ensure!(given.is_like(own), "its numbers are {given_name}, but the launch has {own_name}");
    }
    let element = given.or(own);
    let data = match data {
        Some(Hex(data)) if numbers.is_empty() => data,
        Some(_) => return Err(Error("it has both \"data\" and numbers".into())),
        None => numbers.bytes(typed(element)?, owner.map_or(0, |it| it.1 as u64))?,
    };
    Ok(ExpectedBuffer { element: element.unwrap_or_default(), data })
}
