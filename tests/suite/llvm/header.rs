//! Calls what clang's `opencl-c.h` declares: some forms of every name, or with `ALL_FORMS` each.

use std::collections::HashMap;

use super::{Failures, clang, clangs, explain};

const EXTENSIONS: &str = "-Xclang -cl-ext=-all,+cl_khr_fp16,+cl_khr_fp64,+cl_khr_3d_image_writes,\
    +cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,\
    +cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,\
    +cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_khr_subgroups,+cl_intel_subgroups";

/// What a later version or an extension adds, and is supported.
const LATER: &[&str] =
    &["atomic_", "work_group_", "sub_group_reduce", "sub_group_scan", "ctz", "get_e"];
/// What the header declares even for OpenCL C 1.2, though extensions bring it.
const EXTRAS: &[&str] = &["dot_", "intel_convert_", "bitfield_", "bit_reverse"];

/// A kernel that makes one call, from a declaration's parameters.
fn caller(number: usize, name: &str, parameters: &str) -> String {
    let mut image = String::new();
    let argument = |parameter: &str| {
        let words: Vec<_> =
            parameter.split([' ', '*', '\n']).filter(|word| !word.is_empty()).collect();
        let is_qualifier = |word: &&&str| {
            let word = word.trim_start_matches('_');
            ["const", "volatile", "unsigned", "global", "local", "constant", "private", "generic"]
                .contains(&word)
                || word.starts_with("read_")
                || word == "write_only"
        };
        let ty = words[..=words.iter().take_while(is_qualifier).count()].join(" ");
        match ty.as_str() {
            _ if parameter.contains('*') => format!("({ty} *)address"),
            "void" => String::new(),
            "event_t" => "0".into(),
            "sampler_t" => "sampler".into(),
            _ if ty.contains("image") => {
                image = format!(", {ty} image");
                "image".into()
            }
            _ => format!("*(global {ty} *)data"),
        }
    };
    let arguments: Vec<_> = parameters.split(',').map(argument).collect();
    format!(
        "kernel void k{number}(global void *data, ulong address, sampler_t sampler{image}) {{ {name}({}); }}\n",
        arguments.join(", ")
    )
}

#[test]
fn every_declared_function_is_built_in() {
    let Some(program) = clangs().into_iter().next() else { return };
    let step = if std::env::var_os("ALL_FORMS").is_some() { 1 } else { 31 };
    let mut failures = Failures::default();
    let mut seen: HashMap<String, usize> = HashMap::new();
    for (version, extensions) in [("1.2", EXTENSIONS), ("2.0", "-w")] {
        let flags =
            format!("-target spir64 -O0 -cl-std=CL{version} {extensions} -include opencl-c.h");
        let header = clang(&program, "", &format!("{flags} -E -P -D__attribute__(x)=")).unwrap();
        let mut callers = Vec::new();
        for declaration in header
            .split(';')
            .filter(|text| !text.contains("typedef") && !text.contains("atomic_half"))
        {
            let Some((head, rest)) = declaration.split_once('(') else { continue };
            let name = head.trim_end().rsplit([' ', '*', '\n']).next().unwrap();
            let is_among = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
            let is_wanted = if version == "1.2" { !is_among(EXTRAS) } else { is_among(LATER) };
            let count = seen.entry(format!("{name} {version}")).or_default();
            if is_wanted && name != "printf" && count.is_multiple_of(step) {
                callers.push(caller(callers.len(), name, rest.trim_end().trim_end_matches(')')));
            }
            *count += 1;
        }
        assert!(callers.len() > 40, "only {} declarations were found", callers.len());
        for part in callers.chunks(4000) {
            let source =
                format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{}", part.concat());
            let text = clang(&program, &source, &flags).unwrap();
            let mut warnings = Vec::new();
            for kernel in super::read_llvm(&text, &mut warnings).unwrap() {
                failures.note(
                    version,
                    genplay::ir::verify(&kernel).map_err(|error| explain(&text, &error)),
                );
            }
            for warning in
                warnings.iter().filter(|each| !each.message.contains("64-bit atomics on local"))
            {
                failures.note(version, Err(explain(&text, warning)));
            }
        }
        println!("OpenCL C {version}: {} forms", callers.len());
    }
    failures.assert_none();
}
