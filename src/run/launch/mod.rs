//! Launches and expected results: the JSON files that a run reads.

mod element;
mod expected;
pub mod npy;
mod numbers;
mod picture;
mod proposal;
mod request;
mod usage;
mod written;
mod written_expected;

pub use element::Element;
pub use expected::{Expected, ExpectedBuffer, Mismatch};
pub use numbers::Numbers;
pub use picture::{Channel, ChannelOrder, Encoding, ImageFormat, ImageShape};
pub use proposal::{Shape, propose, propose_shaped};
pub use request::{Argument, Buffer, Content, Launch};
pub use usage::Usage;
pub use written::{Files, WrittenLaunch};
pub use written_expected::WrittenExpected;

pub use crate::support::json::{Error, Result, Version};
pub(crate) use crate::support::json::{ensure, within};
use crate::support::json::{from_json, named, to_json};
