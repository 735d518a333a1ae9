//! What the JSON files share: their errors, their version and their reading.

use std::fmt;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::error::Category;

use super::limits::Limit;

/// Why a file was refused, or why a launch does not fit its kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] with the formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::support::json::Error(format!($($message)*)));
        }
    };
}

pub(crate) use ensure;

/// Refuses `what` if it comes to more than a limit allows.
pub(crate) fn within(limit: Limit, count: impl Into<u128>, what: &str) -> Result<()> {
    let (count, most) = (count.into(), limit.most());
    ensure!(
        count <= most.into(),
        "{what} would come to {count}, past the limit of {most} {}",
        limit.unit()
    );
    Ok(())
}

/// The version of a file's format. A file without one has the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        1
    }
}

impl TryFrom<u32> for Version {
    type Error = Error;

    fn try_from(number: u32) -> Result<Self> {
        let known = u32::from(Self);
        ensure!(number == known, "it has version {number}, and this genplay reads version {known}");
        Ok(Self)
    }
}

pub fn from_json<T: DeserializeOwned>(what: &str, text: &str) -> Result<T> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let problem = match error.classify() {
            Category::Syntax => "it must be plain JSON, with no comment or code fence: ",
            Category::Eof => "it is empty or cut short: ",
            Category::Data | Category::Io => "",
        };
        Error(format!("cannot read the {what}: {problem}{error}"))
    })
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string") + "\n"
}

/// Finds the variant of a table by its name, or else lists the names.
pub fn named<T: Copy>(
    what: &str,
    all: &[T],
    name_of: fn(T) -> &'static str,
    name: &str,
) -> Result<T> {
    all.iter().copied().find(|&variant| name_of(variant) == name).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|&variant| name_of(variant)).collect();
        Error(format!("unknown {what} {name:?}; it must be one of {}", names.join(", ")))
    })
}
