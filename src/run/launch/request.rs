//! A launch: the range of work-items, and the arguments.

use serde::{Deserialize, Deserializer, Serialize};

use super::{Element, Error, ImageShape, Result, Version, ensure, within};
use crate::support::limits::Limit;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    #[serde(default)]
    pub version: Version,
    #[serde(default)]
    pub kernel: String,
    /// Work-items in each of one to three dimensions.
    pub global: Vec<u32>,
    pub local: Vec<u32>,
    /// Dimensions that are left out start at 0.
    #[serde(default)]
    pub offset: Vec<u32>,
    pub args: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredArgument", into = "StoredArgument")]
pub struct Argument {
    pub name: String,
    pub element: Element,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Buffer(Vec<u8>),
    Image(ImageShape, Vec<u8>),
    Value(Vec<u8>),
    LocalBytes(u32),
    /// The buffer or image of the earlier argument with this name, given again.
    SameAs(String),
    /// A null global or constant pointer.
    Null,
}

impl Content {
    pub fn shape(&self) -> Option<ImageShape> {
        if let Self::Image(shape, _) = self { Some(*shape) } else { None }
    }
}

/// What a buffer or image argument holds after a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub name: String,
    pub element: Element,
    pub data: Vec<u8>,
}

impl Launch {
    pub fn from_json(text: &str) -> Result<Self> {
        let launch: Self = super::from_json("launch", text)?;
        launch.validate()?;
        Ok(launch)
    }

    pub fn to_json(&self) -> String {
        super::to_json(self)
    }

    pub fn validate(&self) -> Result<()> {
        self.validate_range()?;
        within(Limit::Arguments, self.args.len() as u64, "the launch's \"args\"")?;
        let (mut names, mut bytes) = (rustc_hash::FxHashSet::default(), 0);
        for (index, Argument { name, content, .. }) in self.args.iter().enumerate() {
            if let Content::SameAs(other) = content {
                ensure!(
                    self.owner(index).is_some(),
                    "the launch's {name:?} is \"same_as\" {other:?}, but no earlier buffer has that name"
                );
            }
            let (Content::Buffer(data) | Content::Image(_, data)) = content else { continue };
            ensure!(names.insert(name), "the launch has two buffers named {name:?}");
            bytes += data.len() as u64;
            if let Content::Image(shape, _) = content {
                shape.validate(name, data.len())?;
            }
        }
        within(Limit::Buffers, bytes, "the launch's buffers")
    }

    /// The index of the argument that holds this one's content: itself, or where `same_as` leads.
    pub fn owner(&self, mut index: usize) -> Option<usize> {
        while let Content::SameAs(name) = &self.args[index].content {
            index = self.args[..index].iter().rposition(|earlier| {
                earlier.name == *name
                    && !matches!(earlier.content, Content::Value(_) | Content::LocalBytes(_))
            })?;
        }
        Some(index)
    }

    fn validate_range(&self) -> Result<()> {
        let Self { global, local, offset, .. } = self;
        let dimensions = global.len();
        ensure!(
            (1..=3).contains(&dimensions),
            "the launch's \"global\" has {dimensions} numbers, and must have one to three"
        );
        ensure!(
            local.len() == dimensions && offset.len() <= dimensions,
            "the launch's \"global\", \"local\" and \"offset\" must have as many numbers each, \
             not {dimensions}, {} and {}",
            local.len(),
            offset.len()
        );
        ensure!(
            !global.contains(&0) && !local.contains(&0),
            "the launch's \"global\" and \"local\" must be at least 1 in every dimension"
        );
        let items = |sizes: &[u32]| sizes.iter().map(|&size| u128::from(size)).product::<u128>();
        within(Limit::GroupItems, items(local), "the launch's \"local\"")?;
        ensure!(
            items(global) <= u32::MAX.into(),
            "the launch's \"global\" makes {} items, and the limit is {}",
            items(global),
            u32::MAX
        );
        Ok(())
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
struct Hex(#[serde(with = "hex")] Vec<u8>);

#[derive(Clone, Default, Serialize, Deserialize)]
struct StoredArgument {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Hex>,
    #[serde(skip_serializing_if = "Option::is_none")]
    local_bytes: Option<u32>,
}

fn written<'a, D: Deserializer<'a>>(
    input: D,
) -> std::result::Result<Option<Option<Hex>>, D::Error> {
    Option::deserialize(input).map(Some)
}

impl TryFrom<StoredArgument> for Argument {
    type Error = Error;

    fn try_from(stored: StoredArgument) -> Result<Self> {
        let StoredArgument { name, element, image, buffer, same_as, value, local_bytes } = stored;
        let content = match (buffer, image, same_as, value, local_bytes) {
            (Some(Some(Hex(data))), None, None, None, None) => Content::Buffer(data),
            (Some(Some(Hex(data))), Some(shape), None, None, None) => Content::Image(shape, data),
            (Some(None), None, None, None, None) => Content::Null,
            // Programs that write every key leave `"buffer": null` beside the one that counts.
            (None | Some(None), None, Some(other), None, None) => Content::SameAs(other),
            (None | Some(None), None, None, Some(Hex(data)), None) => Content::Value(data),
            (None | Some(None), None, None, None, Some(bytes)) => Content::LocalBytes(bytes),
            _ => {
                return Err(Error(format!(
                    "argument {name:?} must have exactly one of \"buffer\" (perhaps with \
                     \"image\"), \"same_as\", \"value\" and \"local_bytes\""
                )));
            }
        };
        Ok(Self { name, element: element.unwrap_or_default(), content })
    }
}

impl From<Argument> for StoredArgument {
    fn from(Argument { name, element, content }: Argument) -> Self {
        let typed = Self { name, element: Some(element), ..Self::default() };
        match content {
            Content::Buffer(data) => Self { buffer: Some(Some(Hex(data))), ..typed },
            Content::Image(shape, data) => {
                Self { image: Some(shape), buffer: Some(Some(Hex(data))), ..typed }
            }
            Content::Value(data) => Self { value: Some(Hex(data)), ..typed },
            Content::LocalBytes(bytes) => Self { element: None, local_bytes: Some(bytes), ..typed },
            Content::SameAs(name) => Self { element: None, same_as: Some(name), ..typed },
            Content::Null => Self { element: None, buffer: Some(None), ..typed },
        }
    }
}
