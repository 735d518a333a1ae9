//! `.ze_info`, the dispatch of a zebin's kernels, in both directions.

use std::fmt::Write;

use super::yaml::Node;
use crate::{
    hardware::{
        abi::{
            self, ImageBinding, IntelDispatch, KernelImage, Parameter, ParameterKind, PayloadEntry,
            PayloadKind, Piece, payload::ForDimension, sampler, surface,
        },
        isa::{GRF_COUNT, REGISTER},
        target::Target,
    },
    support::limits::Limit,
};

const VERSION: &str = "1.20";

/// The kinds of entry that have a dword for each dimension.
const BY_DIMENSION: [(&str, ForDimension); 5] = [
    ("global_id_offset", PayloadKind::GlobalOffset),
    ("local_size", PayloadKind::LocalSize),
    ("enqueued_local_size", PayloadKind::EnqueuedLocalSize),
    ("global_size", PayloadKind::GlobalSize),
    ("group_count", PayloadKind::NumGroups),
];

const PLAIN: [(&str, PayloadKind); 9] = [
    ("work_dimensions", PayloadKind::WorkDim),
    ("private_base_stateless", PayloadKind::StackBuffer),
    ("const_base", PayloadKind::ConstantAddrspace),
    ("printf_buffer", PayloadKind::PrintBuffer),
    ("buffer_address", PayloadKind::Argument),
    ("buffer_offset", PayloadKind::BufferOffset),
    ("sampler_address", PayloadKind::SamplerAddressing),
    ("sampler_normalized", PayloadKind::SamplerNormalised),
    ("sampler_snap_wa", PayloadKind::SamplerSnap),
];

/// In the order of [`ImageBinding::offsets`].
const IMAGE_FACTS: [&str; 5] = [
    "image_width",
    "image_height",
    "image_depth",
    "image_channel_data_type",
    "image_channel_order",
];
/// An array has this for its depth.
const ARRAY_SIZE: &str = "image_array_size";

/// A kernel's image, without its code and its constants. `names` is its `kernels_misc_info`.
pub fn read(kernel: &Node, names: &Node, target: Target) -> Result<KernelImage, String> {
    let environment = kernel.get("execution_env");
    if environment.number("grf_count")? as usize > GRF_COUNT {
        return Err("the simulator has no mode with 256 registers".into());
    }
    let simd = u8::try_from(environment.number("simd_size")?).unwrap_or(0);
    let asked = kernel
        .list("per_thread_payload_arguments")
        .first()
        .map_or(Ok(0), |it| it.number("size"))?;
    // A thread that is given its payload gets a register of its own even if it asks for no ids.
    let local_id_bytes = if target.loads_payload { asked } else { asked.max(REGISTER) };
    let each = abi::local_id_bytes(simd);
    let local_id = |axis| PayloadEntry::new(PayloadKind::LocalId(axis as u8), 0, axis * each);
    let sizes: Vec<_> =
        environment.list("required_work_group_size").iter().filter_map(Node::as_number).collect();
    let intel = IntelDispatch {
        local_id_bytes,
        has_barrier: environment.number("barrier_count")? > 0,
        has_ordered_ids: !environment.list("work_group_walk_order_dimensions").is_empty(),
        inline_bytes: environment.number("inline_data_payload_size")?,
        entry_with_ids: environment.number("offset_to_skip_per_thread_data_load")?,
        relocations: Vec::new(),
    };
    let mut image = KernelImage {
        version: Default::default(),
        target,
        kernel: kernel.text("name").into(),
        simd,
        payload_bytes: local_id_bytes,
        slm_bytes: environment.number("slm_size")?,
        stack_bytes_per_lane: 0,
        scratch_bytes: 0,
        args: Vec::new(),
        payload: (0..(asked / each).min(3)).map(local_id).collect(),
        images: Vec::new(),
        samplers: Vec::new(),
        constants: Vec::new(),
        group_size: sizes.try_into().ok().filter(|sizes: &[u32; 3]| !sizes.contains(&0)),
        intel: Some(intel),
        code: Vec::new(),
    };
    for each in names.list("args_info") {
        let parameter = parameter(&mut image, each.number("index")?)?;
        let (type_name, size) = each.text("type_name").rsplit_once(';').unwrap_or_default();
        (parameter.name, parameter.type_name) = (each.text("name").into(), type_name.into());
        parameter.size = size.parse().unwrap_or(0);
    }
    for each in kernel.list("binding_table_indices") {
        let bti =
            u8::try_from(each.number("bti_value")?).map_err(|_| "a `bti_value` is too great")?;
        parameter(&mut image, each.number("arg_index")?)?.bti = Some(bti);
    }
    // An image's sizes may be listed before the image.
    let (pointers, others): (Vec<_>, Vec<_>) = kernel
        .list("payload_arguments")
        .iter()
        .partition(|it| it.text("arg_type") == "arg_bypointer");
    pointers
        .into_iter()
        .chain(others)
        .try_for_each(|each| read_entry(&mut image, each, local_id_bytes))?;
    image.payload_bytes =
        image.payload_bytes.checked_next_multiple_of(REGISTER).unwrap_or(u32::MAX);
    for each in kernel.list("inline_samplers") {
        let entry = each.number("sampler_index")? as usize % Limit::Samplers.most() as usize;
        let mode = sampler::INTEL_MODES.iter().find(|mode| mode.2 == each.text("addrmode"));
        let filter =
            if each.text("filtermode") == "linear" { sampler::LINEAR } else { sampler::NEAREST };
        image.samplers.resize(image.samplers.len().max(entry + 1), 0);
        image.samplers[entry] =
            mode.map_or(0, |mode| mode.0) | filter | u32::from(each.text("normalized") == "true");
    }
    for each in kernel.list("per_thread_memory_buffers") {
        match (each.text("type"), each.number("size")?) {
            ("scratch", size) => image.scratch_bytes = image.scratch_bytes.max(size),
            (_, size) if each.text("is_simt_thread") == "true" => image.stack_bytes_per_lane = size,
            (_, size) => image.stack_bytes_per_lane = size.div_ceil(simd.max(1).into()),
        }
    }
    Ok(image)
}

fn parameter(image: &mut KernelImage, index: u32) -> Result<&mut Parameter, String> {
    Limit::Arguments
        .check(u64::from(index) + 1, Default::default())
        .map_err(|error| error.message)?;
    while image.args.len() <= index as usize {
        let (name, kind) = (format!("arg{}", image.args.len()), ParameterKind::Value);
        image.args.push(Parameter {
            name,
            kind,
            size: 0,
            align: 4,
            bti: None,
            type_name: String::new(),
            sampler: None,
        });
    }
    Ok(&mut image.args[index as usize])
}

/// The entry's own offset counts from `start`.
fn read_entry(image: &mut KernelImage, entry: &Node, start: u32) -> Result<(), String> {
    let (name, size, index) =
        (entry.text("arg_type"), entry.number("size")?, entry.number("arg_index")?);
    let offset = start.saturating_add(entry.number("offset")?);
    image.payload_bytes = image.payload_bytes.max(offset.saturating_add(size));
    let whole = |what| PayloadEntry::new(what, index, offset);
    let piece =
        |what, start| PayloadEntry { piece: Some(Piece { start, bytes: size }), ..whole(what) };
    if let Some((_, kind)) = BY_DIMENSION.iter().find(|row| row.0 == name) {
        let entry =
            |axis: u32| PayloadEntry::new(kind(axis as u8), 0, offset.saturating_add(4 * axis));
        image.payload.extend((0..(size / 4).min(3)).map(entry));
    } else if let Some(&(_, what)) = PLAIN.iter().find(|row| row.0 == name) {
        image.payload.push(piece(what, 0));
    } else if let Some(fact) =
        IMAGE_FACTS.iter().position(|&it| it == name).or((name == ARRAY_SIZE).then_some(2))
    {
        let binding = image.images.iter_mut().find(|it| it.arg == index);
        *binding.ok_or_else(|| format!("`{name}` is not about an image"))?.offsets_mut()[fact] =
            offset as i32;
    } else if name == "arg_byvalue" {
        let (start, parameter) = (entry.number("source_offset")?, parameter(image, index)?);
        if parameter.type_name.is_empty() {
            parameter.size = parameter.size.max(start.saturating_add(size));
        }
        // A byte gets the room of a dword.
        let bytes = size.min(parameter.size.saturating_sub(start));
        image.payload.push(PayloadEntry {
            piece: Some(Piece { start, bytes }),
            ..whole(PayloadKind::Argument)
        });
    } else if name == "arg_bypointer" {
        read_pointer(image, entry, index)?;
        image.payload.extend((size > 0).then(|| {
            let is_local = image.args[index as usize].kind == ParameterKind::Local;
            if is_local { whole(PayloadKind::Argument) } else { piece(PayloadKind::Argument, 0) }
        }));
        if entry.text("addrmode") == "slm" && size == 8 {
            image.payload.push(PayloadEntry::new(
                PayloadKind::BufferOffset,
                index,
                offset.saturating_add(4),
            ));
        }
    } else {
        return Err(format!("the simulator cannot give the kernel its `{name}`"));
    }
    Ok(())
}

fn read_pointer(image: &mut KernelImage, entry: &Node, index: u32) -> Result<(), String> {
    let parameter = parameter(image, index)?;
    parameter.size = 8;
    parameter.kind = match (entry.text("addrspace"), entry.text("addrmode")) {
        (_, "bindless") => return Err("the simulator has no bindless surfaces".into()),
        ("local", _) | (_, "slm") => {
            parameter.align = entry.number("slm_alignment")?.clamp(4, 1 << 12);
            ParameterKind::Local
        }
        ("sampler", _) => {
            (parameter.size, parameter.sampler) = (4, Some(entry.number("sampler_index")? as u8));
            ParameterKind::Value
        }
        ("constant", _) => ParameterKind::Constant,
        ("image", _) => ParameterKind::Image,
        _ => ParameterKind::Global,
    };
    if let (ParameterKind::Image, Some(bti)) = (parameter.kind, parameter.bti) {
        image.images.push(ImageBinding::new(index, bti));
    }
    Ok(())
}

/// Whether the driver could find a kernel by this name.
pub fn can_name(kernel: &str) -> bool {
    plain(kernel) == kernel && !kernel.contains(['*', ' '])
}

/// The driver's reader takes no escapes.
fn plain(name: &str) -> String {
    name.replace(|it: char| !it.is_ascii_alphanumeric() && !"_.$* ".contains(it), "_")
}

/// The keys of one item of a list, each with its value.
type Item = Vec<(&'static str, String)>;

macro_rules! item {
    ($($key:ident: $value:expr),* $(,)?) => { vec![$((stringify!($key), $value.to_string())),*] };
}

fn write_list(text: &mut String, name: &str, items: &[Item]) {
    if !items.is_empty() {
        _ = writeln!(text, "    {name}:");
    }
    for (index, (key, value)) in items.iter().flat_map(|item| item.iter().enumerate()) {
        _ = writeln!(
            text,
            "      {} {}: {value}",
            if index == 0 { '-' } else { ' ' },
            key.trim_start_matches("r#")
        );
    }
}

pub fn write(images: &[KernelImage]) -> String {
    let mut text = format!("---\nversion: '{VERSION}'\nkernels:\n");
    images.iter().for_each(|image| write_kernel(&mut text, image));
    text += "kernels_misc_info:\n";
    for image in images {
        _ = writeln!(text, "  - name: {}", image.kernel);
        let describe = |(index, it): (usize, &Parameter)| {
            let (space, size) = match it.kind {
                ParameterKind::Global | ParameterKind::Image => ("global", 8),
                ParameterKind::Constant => ("constant", 8),
                ParameterKind::Local => ("local", 8),
                ParameterKind::Value => ("private", it.size),
            };
            item! {
                index: index,
                name: format!("'{}'", plain(&it.name)),
                address_qualifier: format!("__{space}"),
                access_qualifier: "NONE",
                type_name: format!("'{};{size}'", plain(&it.type_name)),
                type_qualifiers: "NONE",
            }
        };
        write_list(
            &mut text,
            "args_info",
            &image.args.iter().enumerate().map(describe).collect::<Vec<_>>(),
        );
    }
    text + "...\n"
}

fn write_kernel(text: &mut String, image: &KernelImage) {
    let intel = image.intel.clone().unwrap_or_default();
    let mut environment = item! {
        grf_count: GRF_COUNT,
        simd_size: image.simd,
        barrier_count: u8::from(intel.has_barrier),
        slm_size: image.slm_bytes,
        subgroup_independent_forward_progress: true,
    };
    environment
        .extend(image.group_size.map(|size| ("required_work_group_size", format!("{size:?}"))));
    environment.extend(
        intel.has_ordered_ids.then(|| ("work_group_walk_order_dimensions", "[0, 1, 2]".into())),
    );
    if intel.entry_with_ids > 0 {
        environment.extend(item! {
            inline_data_payload_size: intel.inline_bytes,
            offset_to_skip_per_thread_data_load: intel.entry_with_ids,
        });
    }
    _ = writeln!(text, "  - name: {}\n    execution_env:", image.kernel);
    environment.iter().for_each(|(key, value)| _ = writeln!(text, "      {key}: {value}"));
    write_list(text, "payload_arguments", &payload_arguments(image, intel.local_id_bytes));
    write_list(
        text,
        "per_thread_payload_arguments",
        &[item! { arg_type: "local_id", offset: 0, size: intel.local_id_bytes }],
    );
    let bound =
        image.args.iter().enumerate().filter_map(|(index, it)| Some((index, surface_of(it)?)));
    let bindings: Vec<_> =
        bound.map(|(index, bti)| item! { bti_value: bti, arg_index: index }).collect();
    write_list(text, "binding_table_indices", &bindings);
    let is_inline =
        |&(entry, _): &(u8, &u32)| image.args.iter().all(|it| it.sampler != Some(entry));
    let describe = |(entry, &bits): (u8, &u32)| {
        let mode = sampler::INTEL_MODES.iter().find(|mode| mode.0 == bits & sampler::ADDRESS_MODE);
        item! {
            sampler_index: entry,
            addrmode: mode.map_or("none", |mode| mode.2),
            filtermode: if bits & sampler::LINEAR == 0 { "nearest" } else { "linear" },
            normalized: bits & sampler::NORMALISED != 0,
        }
    };
    write_list(
        text,
        "inline_samplers",
        &(0..).zip(&image.samplers).filter(is_inline).map(describe).collect::<Vec<_>>(),
    );
    let (scratch, stack) = (image.scratch_bytes, image.stack_bytes_per_lane);
    let buffers = [
        (scratch > 0).then(|| item! { r#type: "scratch", usage: "single_space", size: scratch }),
        (stack > 0).then(|| item! { r#type: "global", usage: "private_space", size: stack, is_simt_thread: true }),
    ];
    write_list(
        text,
        "per_thread_memory_buffers",
        &buffers.into_iter().flatten().collect::<Vec<_>>(),
    );
}

fn surface_of(parameter: &Parameter) -> Option<u8> {
    parameter.bti.filter(|&bti| bti <= surface::LAST_ARGUMENT)
}

/// The whole registers that the arguments take which the kernel never reads.
pub fn unread_bytes(args: &[Parameter], payload: &[PayloadEntry]) -> u32 {
    let is_read =
        |index: u32| payload.iter().any(|it| it.what == PayloadKind::Argument && it.index == index);
    let bytes = |parameter: &Parameter| match parameter.kind {
        ParameterKind::Value if parameter.type_name != sampler::TYPE_NAME => {
            parameter.size.next_multiple_of(8)
        }
        ParameterKind::Local => 8,
        ParameterKind::Global | ParameterKind::Constant if surface_of(parameter).is_none() => 8,
        _ => 0,
    };
    (0..)
        .zip(args)
        .filter(|it| !is_read(it.0))
        .map(|it| bytes(it.1))
        .sum::<u32>()
        .next_multiple_of(REGISTER)
}

/// `start` is the offset in the payload that the driver counts from.
fn payload_arguments(image: &KernelImage, start: u32) -> Vec<Item> {
    let place =
        |name: &str, offset: u32, size: u32| item! { arg_type: name, offset: offset, size: size };
    let of_argument = |index: usize| item! { arg_index: index };
    let (mut items, mut spare) = (Vec::new(), image.payload_bytes - start);
    for (index, parameter) in image.args.iter().enumerate() {
        let is_own =
            |it: &&PayloadEntry| it.what == PayloadKind::Argument && it.index as usize == index;
        let given = image.payload.iter().find(is_own).map(|entry| entry.offset - start);
        // The driver wants a place for each value, so one that is not read goes behind the others.
        let mut offset = |bytes: u32| {
            given.unwrap_or_else(|| {
                spare += bytes.next_multiple_of(8);
                spare - bytes.next_multiple_of(8)
            })
        };
        let pointer = |offset, size, mode: &str, space: &str| {
            let access = item! { addrmode: mode, addrspace: space, access_type: "readwrite" };
            [place("arg_bypointer", offset, size), of_argument(index), access].concat()
        };
        let space = if parameter.kind == ParameterKind::Constant { "constant" } else { "global" };
        match parameter.kind {
            ParameterKind::Value if parameter.type_name == sampler::TYPE_NAME => {
                let entry = parameter.sampler.map_or(image.samplers.len(), usize::from);
                items.push(
                    [pointer(0, 0, "stateful", "sampler"), item! { sampler_index: entry }].concat(),
                );
            }
            ParameterKind::Value => {
                items.push(
                    [
                        place("arg_byvalue", offset(parameter.size), parameter.size),
                        of_argument(index),
                    ]
                    .concat(),
                );
            }
            ParameterKind::Local => {
                items.push(
                    [
                        pointer(offset(4), 4, "slm", "local"),
                        item! { slm_alignment: parameter.align },
                    ]
                    .concat(),
                );
            }
            ParameterKind::Image => items.push(pointer(0, 0, "stateful", "image")),
            _ if surface_of(parameter).is_none() => {
                items.push(pointer(offset(8), 8, "stateless", space))
            }
            _ => {
                items.push(pointer(0, 0, "stateful", space));
                items.extend(given.map(|offset| {
                    [place("buffer_address", offset, 8), of_argument(index)].concat()
                }));
            }
        }
    }
    for entry in image.payload.iter().filter(|entry| entry.what != PayloadKind::Argument) {
        if let Some((name, _)) = BY_DIMENSION.iter().find(|row| row.1(0) == entry.what) {
            items.push(place(name, entry.offset - start, 12));
        } else if let Some((name, _)) = PLAIN.iter().find(|row| row.1 == entry.what) {
            let about = if entry.what.is_about_argument() {
                of_argument(entry.index as usize)
            } else {
                Item::new()
            };
            items.push(
                [place(name, entry.offset - start, image.entry_bytes(entry)), about].concat(),
            );
        }
    }
    for binding in &image.images {
        let is_array = image.args[binding.arg as usize].type_name.contains("array");
        for (name, offset) in IMAGE_FACTS.into_iter().zip(binding.offsets()) {
            let name = if is_array && name == IMAGE_FACTS[2] { ARRAY_SIZE } else { name };
            items.extend(offset.map(|it| {
                [place(name, it - start, 4), of_argument(binding.arg as usize)].concat()
            }));
        }
    }
    items
}
