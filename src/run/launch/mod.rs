//! Launches and expected results: the JSON files that a run reads.

mod element;
mod expected;
mod picture;
mod proposal;
mod request;
mod usage;

pub use element::Element;
pub use expected::{Expected, ExpectedBuffer, Mismatch};
pub use picture::{Channel, ChannelOrder, Encoding, ImageFormat, ImageShape};
pub use proposal::propose;
pub use request::{Argument, Buffer, Content, Launch};
pub use usage::Usage;

pub use crate::support::json::{Error, Result, Version};
pub(crate) use crate::support::json::{ensure, within};
use crate::support::json::{from_json, named, to_json};
