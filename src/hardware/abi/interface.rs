//! What a kernel asks of its launch, whether it is IR or a kernel image.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    pub kernel: String,
    pub parameters: Vec<Parameter>,
    pub constants: Vec<ConstantData>,
    /// The fixed local memory, which the local arguments follow.
    pub slm_bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ParameterKind {
    Global,
    Constant,
    Local,
    Value,
    Image,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub kind: ParameterKind,
    /// The bytes of a value.
    pub size: u32,
    /// Of the value, or of what a pointer points to.
    pub align: u32,
    /// The surface of a global pointer or an image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bti: Option<u8>,
}

/// Bytes of the constant surface.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConstantData {
    pub name: String,
    pub offset: u32,
    #[serde(with = "hex")]
    pub data: Vec<u8>,
}
