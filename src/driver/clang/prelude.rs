//! What makes clang a compiler for one target: exactly its extensions, and their declarations.

use crate::{frontend::opencl, hardware::target::Target};

/// clang's own header defines these for every SPIR target, whatever `-cl-ext` says.
const ASSUMED: &[&str] = &[
    "__opencl_c_device_enqueue",
    "__opencl_c_ext_fp16_global_atomic_add",
    "__opencl_c_ext_fp16_global_atomic_load_store",
    "__opencl_c_ext_fp16_global_atomic_min_max",
    "__opencl_c_ext_fp16_local_atomic_add",
    "__opencl_c_ext_fp16_local_atomic_load_store",
    "__opencl_c_ext_fp16_local_atomic_min_max",
    "__opencl_c_ext_fp64_global_atomic_add",
    "__opencl_c_ext_fp64_global_atomic_min_max",
    "__opencl_c_ext_fp64_local_atomic_add",
    "__opencl_c_ext_fp64_local_atomic_min_max",
    "__opencl_c_ext_image_raw10_raw12",
    "__opencl_c_kernel_clock_scope_device",
    "__opencl_c_kernel_clock_scope_sub_group",
    "__opencl_c_kernel_clock_scope_work_group",
    "__opencl_c_pipes",
    "__opencl_c_program_scope_global_variables",
    "cl_khr_kernel_clock",
];

pub fn extension_flag(target: Target) -> String {
    opencl::extensions(target).fold("-cl-ext=-all".into(), |flag, name| flag + ",+" + name)
}

/// The header that comes before the source.
pub fn text(target: Target) -> String {
    let define = |name: &str| format!("#ifndef {name}\n#define {name} 1\n#endif\n");
    let defines = |is_feature: bool| -> String {
        let names = opencl::extensions(target);
        names.filter(|name| name.starts_with("__opencl_c_") == is_feature).map(define).collect()
    };
    let undefines: String = ASSUMED.iter().map(|name| format!("#undef {name}\n")).collect();
    // Features came with OpenCL C 2.0, and their macros would declare functions that 1.2 lacks.
    format!(
        "#pragma clang system_header
#ifndef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ 300\n#endif
{undefines}{}{}#if defined(__OPENCL_CPP_VERSION__) || __OPENCL_C_VERSION__ >= 200\n{}#endif\n{}",
        define("__IMAGE_SUPPORT__"),
        defines(false),
        defines(true),
        opencl::INTEL_DECLARATIONS
    )
}
