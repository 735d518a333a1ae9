//! What ten times the input costs, for the shapes of kernel that tempt a pass to be quadratic.

use std::fs;

use crate::{probe, speed, table::Table};

/// Registers below this are special, or the argument and the item's first values.
const FIRST: u32 = 50;
/// The value that every shape works on, which is stored at the end.
const SUM: &str = "%44";

/// A name, the smaller size, and the body of the kernel at a size.
type Shape = (&'static str, u32, fn(u32) -> String);

const SHAPES: [Shape; 4] = [
    ("one huge block", 5000, huge_block),
    ("many blocks", 1000, many_blocks),
    ("deep nesting", 100, deep_nesting),
    ("heavy spilling", 2500, heavy_spilling),
];

fn huge_block(pairs: u32) -> String {
    let pair = |r| format!("MUL.int32 %{r} {SUM} {SUM}\nXOR.int32 {SUM} %{r} %0\n");
    (FIRST..FIRST + pairs).map(pair).collect()
}

/// Opens a divergent branch, which its atomic keeps from becoming a select.
fn open_branch(number: u32) -> String {
    format!(
        "LT.int32 %{number} {SUM} %0\nBRA<%{number}> -> label${}\nLABEL ${}\n\
         ATOMIC.global.ADD {SUM} {{%43}} {SUM} bti:2\nMUL.int32 {SUM} {SUM} {SUM}\n",
        2 * number,
        2 * number + 1
    )
}

fn close_branch(number: u32) -> String {
    format!("LABEL ${}\nXOR.int32 {SUM} {SUM} %0\n", 2 * number)
}

/// Loops, since short branches would be predicated into one block.
fn many_blocks(loops: u32) -> String {
    let repeat = |number: u32| {
        let label = 2 * number + 1;
        format!(
            "LABEL ${label}\nMUL.int32 {SUM} {SUM} {SUM}\nLT.int32 %{number} {SUM} %0\n\
             BRA<%{number}> -> label${label}\n{}",
            close_branch(number)
        )
    };
    (FIRST..FIRST + loops).map(repeat).collect()
}

fn deep_nesting(depth: u32) -> String {
    let levels = FIRST..FIRST + depth;
    levels.clone().map(open_branch).chain(levels.rev().map(close_branch)).collect()
}

/// Each value is made from the last and used in the opposite order, 250 at a time, so no schedule
/// can fit them in the registers.
fn heavy_spilling(values: u32) -> String {
    const LIVE: u32 = 250;
    let make = |r| format!("MUL.int32 %{r} {SUM} {SUM}\nXOR.int32 {SUM} %{r} %0\n");
    let spend = |r| format!("MUL.int32 {SUM} {SUM} %{r}\nXOR.int32 {SUM} {SUM} %0\n");
    let round = |first| {
        let registers = first..first + LIVE;
        registers.clone().map(make).chain(registers.rev().map(spend)).collect::<String>()
    };
    (FIRST..FIRST + values).step_by(LIVE as usize).map(round).collect()
}

fn kernel(body: &str) -> String {
    format!(
        ".decl_function scaled\n.decl.dword %0 local_id_0\n.decl.dword %41\n\
         decl_input.global %41 data\nLABEL $0\nLOADI.uint32 %42 2\nSHL.int32 %43 %0 %42\n\
         LOAD.int32.global.aligned {{{SUM}}} %43 bti:2\n\
         {body}STORE.int32.global.aligned %43 {{{SUM}}} bti:2\nRET\n.end_function\n"
    )
}

pub fn table() {
    let columns =
        ["lines at 10x", "ms at 1x", "ms at 10x", "ratio", "MB at 1x", "MB at 10x", "ratio"];
    let mut table =
        Table::new("Ten times the input; megabytes are beyond the idle process's", &columns);
    for (name, size, body) in SHAPES {
        let [small, large] = [size, 10 * size].map(|size| {
            let (file, text) = (speed::scratch(&format!("{name} {size}.gir")), kernel(&body(size)));
            fs::write(&file, &text).unwrap();
            let runs = [(); 3].map(|()| probe::measure("compile", &file));
            let time = runs.iter().filter_map(|run| run[0]).reduce(f64::min);
            let memory = runs[0][2].zip(runs[0][1]).map(|(after, before)| after - before);
            [Some(text.lines().count() as f64), time, memory]
        });
        let ratio = |figure: usize| Some(large[figure]? / small[figure]?);
        table.row(name, &[large[0], small[1], large[1], ratio(1), small[2], large[2], ratio(2)]);
    }
}
