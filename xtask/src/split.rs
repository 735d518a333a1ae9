//! Cuts the page's module in two, so that the first load has no simulator.
//!
//! In the core, each deferred function becomes a call through a new table, and what only they used
//! is dropped. The rest imports the core's memory, tables and globals, and fills that table. It has
//! its own copies of small helpers, so the simulator's loops never cross between the two. A call
//! before the rest is there traps on a null entry, at which the page fetches it and asks again.

use std::path::Path;

use anyhow::Result;
use walrus::{
    ConstExpr, ElementItems, ElementKind, ExportItem, Function, FunctionBuilder, FunctionId,
    FunctionKind, GlobalKind, ImportKind, ImportedFunction, Module, RefType, TableId, ir::Value,
    passes::gc,
};

/// The modules and crates that a compile of OpenCL C, LLVM IR or Gen IR does not enter.
const DEFERRED: &[&str] = &[
    "driver::bisect",
    "driver::profile",
    "driver::reduce",
    "driver::trial_launch",
    "frontend::machine_code::array",
    "frontend::machine_code::listing",
    "frontend::machine_code::remarked",
    "frontend::spirv",
    "hardware::abi::zebin",
    "hardware::isa::text::assemble",
    "hardware::isa::text::mesa",
    "hardware::isa::text::parse",
    "ir::text::read",
    "run::interpret",
    "run::launch::proposal",
    "run::sim",
    "spirv",
    "views::bug",
    "views::compare",
    "views::execution",
    "views::form",
    "views::matching",
    "views::results",
    "views::shrinking",
    "views::stepping",
];

/// The modules of the core that the rest calls, and does not copy.
const BORROWED: &[&str] = &["backend", "driver", "frontend", "ir::text", "middle", "views"];

/// Every input is shown to the functions of these names, to tell its kind.
const SNIFFERS: &[&str] = &["::recognises::", "::is_binary::", "::is_heading::"];

/// The name under which the rest imports the core's exports.
const CORE: &str = "core";

/// Leaves the core in place of the whole.
pub fn split(whole: &Path, rest: &Path) -> Result<()> {
    // Both are parsed from one file, so their items come in one order.
    let (mut first, mut second) = (Module::from_file(whole)?, Module::from_file(whole)?);
    make_rest(&mut second);
    make_core(&mut first, &second);
    first.emit_wasm_file(whole)?;
    second.emit_wasm_file(rest)
}

fn is_within(function: &Function, modules: &[&str]) -> bool {
    let name = function.name.as_deref().unwrap_or_default().trim_start_matches('<');
    let path = name.strip_prefix("genplay::").unwrap_or(name);
    modules.iter().any(|it| path.strip_prefix(it).is_some_and(|it| it.starts_with("::")))
}

fn is_deferred(function: &Function) -> bool {
    let sniffs = |name: &String| SNIFFERS.iter().any(|it| name.contains(it));
    is_within(function, DEFERRED) && !function.name.iter().any(sniffs)
}

/// The deferred functions, and an empty table with a slot for each.
fn deferred(module: &mut Module) -> (Vec<FunctionId>, TableId) {
    let functions: Vec<_> =
        module.funcs.iter().filter(|it| is_deferred(it)).map(Function::id).collect();
    let slots = functions.len() as u64;
    (functions, module.tables.add_local(false, slots, Some(slots), RefType::FUNCREF))
}

/// What the two have in common, each with its name.
fn shared(module: &Module) -> Vec<(String, ExportItem)> {
    let is_borrowed = |it: &&Function| {
        matches!(it.kind, FunctionKind::Import(_)) || (is_within(it, BORROWED) && !is_deferred(it))
    };
    let items = module
        .funcs
        .iter()
        .filter(is_borrowed)
        .map(|it| ExportItem::Function(it.id()))
        .chain(module.memories.iter().map(|it| ExportItem::Memory(it.id())))
        .chain(module.tables.iter().map(|it| ExportItem::Table(it.id())))
        .chain(module.globals.iter().map(|it| ExportItem::Global(it.id())));
    items.enumerate().map(|(index, item)| (format!("%{index}"), item)).collect()
}

fn make_core(module: &mut Module, rest: &Module) {
    let (functions, table) = deferred(module);
    for (slot, id) in (0..).zip(functions) {
        let ty = module.funcs.get(id).ty();
        let (params, results) = module.types.params_results(ty);
        let (params, results) = (params.to_vec(), results.to_vec());
        let arguments: Vec<_> = params.iter().map(|&param| module.locals.add(param)).collect();
        let mut stub = FunctionBuilder::new(&mut module.types, &params, &results);
        for &argument in &arguments {
            stub.func_body().local_get(argument);
        }
        stub.func_body().i32_const(slot).call_indirect(ty, table);
        module.funcs.get_mut(id).kind = FunctionKind::Local(stub.local_func(arguments));
    }
    for (name, item) in shared(module) {
        if rest.imports.find(CORE, &name).is_some() {
            module.exports.add(&name, item);
        }
    }
    gc::run(module);
}

fn make_rest(module: &mut Module) {
    let (functions, table) = deferred(module);
    module.start = None;
    for import in module.imports.iter().map(|it| it.id()).collect::<Vec<_>>() {
        module.imports.delete(import);
    }
    for export in module.exports.iter().map(|it| it.id()).collect::<Vec<_>>() {
        module.exports.delete(export);
    }
    for data in module.data.iter().map(|it| it.id()).collect::<Vec<_>>() {
        module.data.delete(data);
    }
    for element in module.elements.iter().map(|it| it.id()).collect::<Vec<_>>() {
        module.elements.delete(element);
    }
    for (name, item) in shared(module) {
        let mut import = |kind: ImportKind| module.imports.add(CORE, &name, kind);
        match item {
            ExportItem::Function(id) => {
                let ty = module.funcs.get(id).ty();
                module.funcs.get_mut(id).kind =
                    FunctionKind::Import(ImportedFunction { import: import(id.into()), ty });
            }
            ExportItem::Memory(id) => {
                let memory = module.memories.get_mut(id);
                memory.import = Some(import(id.into()));
                memory.data_segments.clear();
            }
            ExportItem::Table(id) => {
                let table = module.tables.get_mut(id);
                table.import = Some(import(id.into()));
                table.elem_segments.clear();
            }
            ExportItem::Global(id) => {
                module.globals.get_mut(id).kind = GlobalKind::Import(import(id.into()));
            }
            ExportItem::Tag(_) => unreachable!("no tag is shared"),
        }
    }
    let place = ElementKind::Active { table, offset: ConstExpr::Value(Value::I32(0)) };
    let element = module.elements.add(place, ElementItems::Functions(functions));
    module.tables.get_mut(table).elem_segments.insert(element);
    gc::run(module);
}
