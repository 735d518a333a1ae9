//! What a kernel asks of its launch, whether it is IR or a kernel image.

use serde::{Deserialize, Serialize};

use crate::support::options::Abi;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    pub abi: Abi,
    pub kernel: String,
    pub parameters: Vec<Parameter>,
    pub constants: Vec<ConstantData>,
    /// The fixed local memory, which the local arguments follow.
    pub slm_bytes: u32,
    pub group_size: Option<[u32; 3]>,
    /// It takes the address of a buffer for `printf`.
    pub prints: bool,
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
    /// Its type in OpenCL C, where that is known.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub type_name: String,
    /// The entry of the sampler table that the driver fills from this argument.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampler: Option<u8>,
}

/// Bytes of the constant surface.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConstantData {
    pub name: String,
    pub offset: u32,
    #[serde(with = "hex")]
    pub data: Vec<u8>,
}
