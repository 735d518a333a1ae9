//! A launch: the range of work-items, and the arguments.

use super::{Element, ImageShape, Result, WrittenLaunch, ensure, within};
use crate::support::limits::Limit;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    pub kernel: String,
    /// Work-items in each of one to three dimensions.
    pub global: Vec<u32>,
    pub local: Vec<u32>,
    /// Dimensions that are left out start at 0.
    pub offset: Vec<u32>,
    pub args: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// The bytes of a buffer or an image.
    pub fn data(&self) -> Option<&[u8]> {
        if let Self::Buffer(data) | Self::Image(_, data) = self { Some(data) } else { None }
    }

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
    /// With no kernel to give them, numbers need a `type`.
    pub fn from_json(text: &str) -> Result<Self> {
        WrittenLaunch::from_json(text)?.resolve(None)
    }

    pub fn to_json(&self) -> String {
        super::to_json(&WrittenLaunch::from(self.clone()))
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
            let Some(data) = content.data() else { continue };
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
        ensure!(
            offset.iter().zip(global).all(|(first, count)| first.checked_add(count - 1).is_some()),
            "the launch's \"offset\" and \"global\" make ids past the limit of {}",
            u32::MAX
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
