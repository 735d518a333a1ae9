//! The format and the size of an image argument.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Error, Result, ensure};
use crate::support::table::table;

table! {
    /// A row is the name, OpenCL's `cl_channel_order`, and which of red, green, blue and alpha each
    /// stored channel is.
    pub enum ChannelOrder: (&'static str, u32, &'static [usize]) {
        R => ("r", 0x10b0, &[0]),
        Rg => ("rg", 0x10b2, &[0, 1]),
        Rgba => ("rgba", 0x10b5, &[0, 1, 2, 3]),
        Bgra => ("bgra", 0x10b6, &[2, 1, 0, 3]),
    }
}

/// What the bits of a channel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// A real from 0 to 1.
    Unorm,
    /// A real from −1 to 1.
    Snorm,
    Unsigned,
    Signed,
    Float,
}

table! {
    /// A row is the name, OpenCL's `cl_channel_type`, the bytes and their meaning.
    pub enum Channel: (&'static str, u32, usize, Encoding) {
        Snorm8 => ("8snorm", 0x10d0, 1, Encoding::Snorm),
        Snorm16 => ("16snorm", 0x10d1, 2, Encoding::Snorm),
        Unorm8 => ("8unorm", 0x10d2, 1, Encoding::Unorm),
        Unorm16 => ("16unorm", 0x10d3, 2, Encoding::Unorm),
        I8 => ("8i", 0x10d7, 1, Encoding::Signed),
        I16 => ("16i", 0x10d8, 2, Encoding::Signed),
        I32 => ("32i", 0x10d9, 4, Encoding::Signed),
        U8 => ("8ui", 0x10da, 1, Encoding::Unsigned),
        U16 => ("16ui", 0x10db, 2, Encoding::Unsigned),
        U32 => ("32ui", 0x10dc, 4, Encoding::Unsigned),
        F16 => ("16f", 0x10dd, 2, Encoding::Float),
        F32 => ("32f", 0x10de, 4, Encoding::Float),
    }
}

impl ChannelOrder {
    pub const fn opencl_code(self) -> u32 {
        self.row().1
    }

    pub const fn components(self) -> &'static [usize] {
        self.row().2
    }
}

impl Channel {
    pub const fn opencl_code(self) -> u32 {
        self.row().1
    }

    pub const fn bytes(self) -> usize {
        self.row().2
    }

    pub const fn encoding(self) -> Encoding {
        self.row().3
    }
}

/// Named by its order and then its channel, as in `rgba8unorm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ImageFormat {
    pub order: ChannelOrder,
    pub channel: Channel,
}

impl ImageFormat {
    pub const fn texel_bytes(self) -> usize {
        self.order.components().len() * self.channel.bytes()
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.order.row().0, self.channel.row().0)
    }
}

impl FromStr for ImageFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let digit = name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len());
        let (order, channel) = name.split_at(digit);
        Ok(Self {
            order: super::named("channel order", ChannelOrder::ALL, |it| it.row().0, order)?,
            channel: super::named("channel type", Channel::ALL, |it| it.row().0, channel)?,
        })
    }
}

impl TryFrom<String> for ImageFormat {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

impl From<ImageFormat> for String {
    fn from(format: ImageFormat) -> Self {
        format.to_string()
    }
}

/// A 1D image has no `height`, a 3D one has `depth`, and an array has `layers`.
/// Texels are packed, x fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImageShape {
    pub format: ImageFormat,
    pub width: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<u32>,
}

impl ImageShape {
    /// The coordinates that lie within one layer. An array's next coordinate picks the layer.
    pub fn dimensions(&self) -> usize {
        1 + usize::from(self.height.is_some()) + usize::from(self.depth.is_some())
    }

    /// The coordinates that name a texel.
    pub fn coordinates(&self) -> usize {
        self.dimensions() + usize::from(self.layers.is_some())
    }

    /// The texels along each coordinate.
    pub fn extent(&self) -> [u32; 3] {
        let mut sizes = [self.height, self.depth, self.layers].into_iter().flatten();
        [self.width, sizes.next().unwrap_or(1), sizes.next().unwrap_or(1)]
    }

    pub(super) fn validate(&self, name: &str, bytes: usize) -> Result<()> {
        ensure!(
            self.depth.is_none() || (self.height.is_some() && self.layers.is_none()),
            "the image {name:?} has a \"depth\", so it needs a \"height\" and can have no \"layers\""
        );
        let texels: u128 = self.extent().into_iter().map(u128::from).product();
        ensure!(texels > 0, "the image {name:?} has a size of 0");
        let needed = texels * self.format.texel_bytes() as u128;
        ensure!(
            needed == bytes as u128,
            "the image {name:?} needs {needed} bytes for {texels} texels of {}, but has {bytes}",
            self.format
        );
        Ok(())
    }
}
