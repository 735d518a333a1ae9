//! The extensions and optional features of OpenCL C that each target has.

use crate::hardware::target::Target;

/// Declares Intel's sub-group functions, which clang has only in its slow, long header.
pub const INTEL_DECLARATIONS: &str = include_str!("intel_subgroups.h");

const EVERYWHERE: &[&str] = &[
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_3d_image_writes",
    "cl_khr_depth_images",
    "cl_khr_extended_bit_ops",
    "cl_khr_integer_dot_product",
    "cl_khr_subgroups",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_ext_float_atomics",
    "cl_intel_required_subgroup_size",
    "cl_intel_subgroups",
    "cl_intel_subgroups_short",
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_ext_fp32_global_atomic_add",
    "__opencl_c_ext_fp32_global_atomic_min_max",
    "__opencl_c_ext_fp32_local_atomic_add",
    "__opencl_c_ext_fp32_local_atomic_min_max",
    "__opencl_c_generic_address_space",
    "__opencl_c_images",
    "__opencl_c_int64",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
    "__opencl_c_work_group_collective_functions",
];

const WITH_HALVES: &[&str] = &["cl_khr_fp16"];
const WITH_ADDRESSES: &[&str] = &["cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"];
const WITH_DOUBLES: &[&str] = &[
    "cl_khr_fp64",
    "__opencl_c_ext_fp64_global_atomic_add",
    "__opencl_c_ext_fp64_global_atomic_min_max",
    "__opencl_c_fp64",
];

/// The macros that a compiler for the target defines for its extensions and features.
pub fn extensions(target: Target) -> impl Iterator<Item = &'static str> {
    let groups = [
        (true, EVERYWHERE),
        (target.halves, WITH_HALVES),
        (target.has_absolute_addresses(), WITH_ADDRESSES),
        (target.doubles, WITH_DOUBLES),
    ];
    groups.into_iter().filter(|group| group.0).flat_map(|group| group.1).copied()
}
