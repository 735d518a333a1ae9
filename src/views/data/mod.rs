//! What the page asks and what it is told, as plain data.
//!
//! Lines count from 1, and all else from 0. Positions in text count UTF-16 units, as the editor
//! does. Only this repository's page relies on these shapes, so they may change with it.

/// Declares types that the page sends.
macro_rules! requests {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, serde::Deserialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

/// Declares types that the page receives.
macro_rules! answers {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $item
    )*};
}

pub mod binary;
pub mod compare;
pub mod listing;
pub mod run;
pub mod schedule;
pub mod share;
pub mod source;
