//! What `run` and `bisect` say of small kernels that are wrong on purpose, or right but unusual.

use std::{fs, process::Command};

use tempfile::TempDir;

use super::Exit;
use crate::harness::{command::GENPLAY, needs};

/// A folder with `k.cl`, whose kernel has the id `i`, and `launch.json`, whose `v` counts from 0.
struct Folder(TempDir);

impl Folder {
    fn new(parameters: &str, body: &str, (items, group): (u32, u32)) -> Self {
        needs::clangs();
        let folder = Self(TempDir::new().unwrap());
        folder.write(
            "k.cl",
            &format!("kernel void k({parameters}) {{\nint i = get_global_id(0);\n{body}\n}}"),
        );
        let argument = |parameter: &str| {
            let name = parameter.rsplit('*').next().unwrap();
            format!(r#"{{"name": "{name}", "count": {items}, "range": [0, 1]}}"#)
        };
        let args: Vec<_> = parameters.split(',').map(argument).collect();
        folder.launch((items, group), &args.join(","));
        folder
    }

    fn launch(&self, (items, group): (u32, u32), args: &str) {
        self.write(
            "launch.json",
            &format!(r#"{{"global": [{items}], "local": [{group}], "args": [{args}]}}"#),
        );
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn genplay(&self, line: &str) -> Exit {
        Exit::of(Command::new(GENPLAY).args(line.split(' ')).current_dir(&self.0), b"")
    }

    fn run(&self, flags: &str) -> Exit {
        self.genplay(format!("run k.cl --launch launch.json --strict {flags}").trim_end())
    }
}

const INTS: &str = "global int *v, global int *w";

/// A name, the parameters, the body, the items with those of a group, and words of the finding.
type Row = (&'static str, &'static str, &'static str, (u32, u32), &'static str);

#[rustfmt::skip]
const WRONG: &[Row] = &[
    ("sum", INTS, "v[0] += i;", (16, 16), "race"),
    ("sum_of_groups", INTS, "if (i % 16 == 0) v[0] += i + 1;", (64, 16), "race"),
    ("fence_for_a_barrier", INTS, "local int t[4][4]; t[i / 4][i % 4] = v[i]; mem_fence(CLK_LOCAL_MEM_FENCE); v[i] = t[3][i % 4];", (16, 16), "reads t[3][0], and work-item 12 writes it"),
    ("load_beside_an_atomic", INTS, "atomic_inc(v); w[i] = *v;", (16, 16), "atomically updates"),
    ("bytes_of_a_neighbour", INTS, "v[i] = i * 1000; w[i] = ((global uchar *)v)[61 - 4 * i];", (16, 16), "race"),
    ("return_before_a_barrier", INTS, "if (i >= 60) return; barrier(CLK_GLOBAL_MEM_FENCE); v[i] = 1;", (64, 64), "barrier"),
    ("private_overrun", INTS, "int a[4] = {1, 2, 3, 4}; a[v[i] & 3] = 7; v[i] = a[v[i] % 5];", (16, 16), "reads a[4], but a has 4 elements"),
    ("unset_array", INTS, "int a[4]; a[v[i] & 1] = 7; v[i] = a[v[i] >> 1 & 3];", (16, 16), "undefined"),
    ("constant_overrun", "constant int *v, constant int *u, global int *w", "w[i] = v[i + 1] + u[i];", (4, 4), "v[4], but v has 4 elements"),
    ("overrun_within_a_dword", "global char *v", "v[i + 1] = 1;", (5, 5), "writes v[5], but v has 5 elements"),
    ("misaligned_vector", INTS, "int4 x = *(global int4 *)(v + 1); w[i] = x.x * x.y + x.z * x.w;", (16, 16), "no multiple of 16"),
    ("atomics_elsewhere", "global int *v, global atomic_int *w", "local int t[8]; t[i] = i; atomic_fetch_add(w + i, 1); v[i] = t[i ^ 1];", (8, 8), "race"),
    ("acquired_by_another_thread", INTS, "if (i == 0) { v[0] = 7; mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_inc(w); } if (i == 32) atomic_inc(w); if (i == 64) v[1] = v[0];", (96, 96), "race"),
    ("work_group_function_for_some", INTS, "if (i & 1) v[i] = work_group_reduce_add(i);", (64, 64), "barrier"),
];

#[rustfmt::skip]
const RIGHT: &[Row] = &[
    ("compare_and_swap", "volatile global int *v", "int old; do old = *v; while (atomic_cmpxchg(v, old, old + 1) != old);", (64, 16), ""),
    ("sub_group_barrier", INTS, "local int t[8]; t[i] = v[i]; sub_group_barrier(CLK_LOCAL_MEM_FENCE); v[i] = t[7 - i];", (8, 8), ""),
    ("atomic_type", "global atomic_int *v, global int *w", "atomic_fetch_add(v, 1); w[i] = atomic_load(v) > 0;", (64, 16), ""),
    ("handed_to_a_lane", "global int *v, global atomic_int *w", "v[i] = 7; if (atomic_fetch_add(w, 1) == 7) v[i] = v[0] + v[1];", (8, 8), ""),
    ("flag_that_a_lane_polls", "global int *v, volatile global int *w", "if (i == 0) { v[0] = 7; mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(w, 9); } if (i == 1 && *w == 9) { mem_fence(CLK_GLOBAL_MEM_FENCE); v[1] = v[0]; }", (8, 8), ""),
    ("handed_on_twice", "global int *v, global atomic_int *w", "if (i == 0) { v[0] = 7; atomic_store(w, 9); } if (i == 1 && atomic_load(w) == 9) atomic_store(w + 1, 9); if (i == 2 && atomic_load(w + 1) == 9) v[1] = v[0];", (3, 1), ""),
    ("released_after_many_atomics", "global int *v, global atomic_int *w", "if (i == 0) { v[0] = 7; for (int j = 0; j < 70; j++) atomic_fetch_add(w + 1, 1); atomic_store(w, 9); } else if (atomic_load(w) == 9) v[1] = v[0];", (2, 1), ""),
    ("released_by_a_second_atomic", INTS, "if (i == 0) { v[0] = 7; mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_inc(w + 1); atomic_xchg(w, 9); } else if (atomic_or(w, 0) == 9) { mem_fence(CLK_GLOBAL_MEM_FENCE); v[1] = v[0]; }", (2, 1), ""),
    ("bytes_of_an_unset_array", INTS, "char a[40]; for (int j = 0; j <= v[i] % 3; j++) a[w[j] * 8 + i] = j; v[i] = a[w[0] * 8 + i];", (8, 8), ""),
    ("partly_set_structure", INTS, "typedef struct { int tag, value; } T; T t; t.tag = v[i] & 1; if (t.tag) t.value = v[i ^ 1]; if (i < 4) ((global T *)w)[i] = t;", (8, 8), ""),
];

fn named(rows: &[Row]) -> impl Iterator<Item = (String, Row)> {
    rows.iter().map(|row| (row.0.into(), *row))
}

#[test(each = named(WRONG))]
fn a_wrong_kernel_is_found_at_every_width_and_is_blamed((_, row): (String, Row)) {
    let (_, parameters, body, range, words) = row;
    let folder = Folder::new(parameters, body, range);
    for flags in ["--simd 8", "--simd 16", "--target tgl --simd 32"] {
        folder.run(flags).refuses(1, words);
    }
    let Exit { code, stderr, .. } = folder.genplay("bisect k.cl --launch launch.json");
    assert!(
        code == 1 && (stderr.contains("at fault") || stderr.contains("own work-items race")),
        "{stderr}"
    );
}

#[test(each = named(RIGHT))]
fn a_right_kernel_is_clean((_, (_, parameters, body, range, _)): (String, Row)) {
    for flags in ["--simd 8", "--target tgl --simd 32"] {
        let exit = Folder::new(parameters, body, range).run(flags);
        assert_eq!((exit.code, &*exit.stderr), (0, ""));
    }
}

/// A name, the build options, a body for four items, and what it leaves in `v`.
#[rustfmt::skip]
const COMPUTED: &[(&str, &str, &str, [i32; 4])] = &[
    ("loop_with_two_entries", "-O2", "int n = 0, s = w[i]; if (!(s & 1)) goto mid; do { s = s * s + 7; s ^= s >> 3; mid: v[i] = v[i] * 3 + s; } while (++n < w[3]);", [84, 6931, 204, 121299]),
    ("biased_subscript", "-O2", "int a[24] = {0}; for (int j = 0; j < w[3]; j++) a[as_int(w[j] * 1.3f + 12582912.0f) - 0x4B400000] += j + 1; v[i] = a[i];", [1, 2, 0, 3]),
    ("sign_of_a_denormal", "-cl-denorms-are-zero", "global float *p = (global float *)w; float f = p[i]; p[i] = f * 3; v[i] = as_int(f) ^ 0x80000000;", [i32::MIN, i32::MIN + 1, i32::MIN + 2, i32::MIN + 3]),
];

#[test(each = COMPUTED.iter().map(|row| (row.0.to_owned(), *row)))]
fn a_kernel_computes((_, (_, options, body, values)): (String, (&str, &str, &str, [i32; 4]))) {
    let folder = Folder::new(INTS, body, (4, 4));
    folder.write("expected.json", &format!(r#"{{"buffers": {{"v": {values:?}}}}}"#));
    for engine in ["--interpret", "--target ivb", "--target skl", "--target dg2"] {
        folder.run(&format!("{engine} --options={options} --expect expected.json")).text();
    }
}

#[test]
fn lanes_that_run_in_step_race_only_within_an_instruction() {
    let folder = Folder::new(INTS, "", (8, 8));
    let write = |body: &str| {
        let head = "__attribute__((intel_reqd_sub_group_size(8))) kernel void k";
        folder.write("k.cl", &format!("{head}({INTS}) {{ int i = get_global_id(0); {body} }}"));
    };
    write("v[i] = 9; w[i] = ((volatile global int *)v)[7 - i];");
    folder.run("").text();
    write("v[0] = i;");
    folder.run("").refuses(1, "race");
}

#[test]
fn lanes_race_for_a_texel() {
    let folder = Folder::new(INTS, "", (8, 8));
    let image = r#""image": {"format": "r8ui", "width": 2, "height": 2}, "buffer": "00000000""#;
    folder.launch((8, 8), &format!(r#"{{"name": "m", {image}}}"#));
    let write = |value: &str| {
        let body = format!("write_imageui(m, (int2)(1, 1), (uint4)({value}));");
        folder.write("k.cl", &format!("kernel void k(write_only image2d_t m) {{ {body} }}"));
    };
    write("5, get_global_id(0), 0, 0");
    folder.run("").text();
    write("get_global_id(0)");
    folder.run("").refuses(1, "race");
}

#[test]
fn a_search_blames_neither_a_note_nor_the_order_on_the_compiler() {
    let bisect = |body, flags| {
        let folder = Folder::new(INTS, body, (64, 64));
        folder.genplay(&format!("bisect k.cl --launch launch.json {flags}"))
    };
    bisect("v[0] = 1;", "--simd 16").refuses(1, "nothing fails");
    bisect("v[atomic_inc(w)] = i;", "--order 3").refuses(1, "depend on the order");
    // The kernel's stores of one value must not hide the compiler's race in local memory.
    for body in
        ["w[0] = 1; v[i] = work_group_reduce_add(i);", "v[i] = work_group_reduce_add(i); w[0] = 1;"]
    {
        assert!(bisect(body, "--set undo=wg-barrier").text().contains("`selection`: race"));
    }
}

#[test]
fn a_number_is_never_taken_for_another() {
    let folder = Folder::new("global float *v", "", (1, 1));
    folder.write("k.cl", "kernel void k(global int *v, uint n, float x) { *v = n + x; }");
    let launch = |n: &str, x: &str| {
        let scalars = format!(r#"{{"name": "n", "value": {n}}}, {{"name": "x", "value": {x}}}"#);
        folder.launch((1, 1), &format!(r#"{{"name": "v", "values": [0]}}, {scalars}"#));
    };
    launch(r#""4294967295""#, "0");
    folder.run("").refuses(1, "write a number with no quotes");
    launch("1", "1e60");
    folder.run("").refuses(1, "is no f32");
    launch(r#""0100000000000000""#, "0");
    folder.run("--save w=w.npy").refuses(1, "no buffer \"w\" to save");
    let floats = r#"{"tolerance": 1e-6, "buffers": {"v": {"type": "f32", "values": [0]}}}"#;
    folder.write("expected.json", floats);
    folder.run("--expect expected.json").refuses(1, "its numbers are f32, but the launch has i32");
    folder.write(
        "launch.json",
        r#"{"global": [4], "local": [4], "offset": [4294967294], "args": []}"#,
    );
    folder.run("").refuses(1, "ids past the limit");
}

#[test]
fn a_buffer_is_expected_under_either_of_its_names() {
    let folder = Folder::new(INTS, "w[i] = v[i] + 1;", (2, 2));
    folder.launch((2, 2), r#"{"name": "v", "values": [1, 2]}, {"name": "w", "same_as": "v"}"#);
    folder.write("expected.json", r#"{"buffers": {"w": [2, 3]}}"#);
    folder.run("--expect expected.json").text();
    folder.write("expected.json", r#"{"buffers": {"w": [2, 4]}}"#);
    folder.run("--expect expected.json").refuses(1, "v[1] is 3");
}

#[test]
fn standard_output_by_name_keeps_what_it_is_appended_to() {
    let folder = Folder::new(INTS, "v[i] = 1;", (8, 8));
    folder.write("log", "kept\n");
    let path = folder.0.path().join("log");
    let log = fs::File::options().append(true).open(&path).unwrap();
    let mut command = Command::new(GENPLAY);
    command.args(["compile", "k.cl", "-o", "/dev/stdout"]).current_dir(&folder.0).stdout(log);
    assert!(command.status().unwrap().success());
    let text = fs::read_to_string(path).unwrap();
    assert!(text.starts_with("kept\n") && text.contains("EOT"), "{text}");
}

#[test]
fn a_strict_run_says_what_it_could_not_check() {
    let folder = Folder::new(INTS, "v[i] = 1;", (16, 16));
    folder.genplay("compile k.cl --emit zebin -o k.bin").text();
    folder.genplay("run k.bin --launch launch.json --strict").refuses(0, "were not checked");
    let groups = Folder::new(INTS, "if (i % 16 == 0) v[0] += i;", (64, 16));
    groups.run("--interpret").refuses(1, "only the simulator can tell");
    let endless = Folder::new("volatile global int *v", "while (v[i] >= 0);", (16, 16));
    endless.run("").refuses(1, "deadlock");
}

#[test]
fn a_file_must_hold_the_kernels_type() {
    let (longs, floats) = (
        Folder::new("global long *v", "v[i] = 1;", (8, 8)),
        Folder::new("global float *v", "v[i] += 1;", (8, 8)),
    );
    let file = floats.0.path().join("v.npy");
    longs.run(&format!("--save v={}", file.display())).text();
    floats.launch((8, 8), r#"{"name": "v", "file": "v.npy"}"#);
    floats.run("").refuses(1, "its data is i64, but the kernel takes float*");
    longs.launch((8, 8), r#"{"name": "v", "type": "i32", "count": 16, "fill": 0}"#);
    longs.run("").refuses(1, "its data is i32, but the kernel takes long*");
}

#[test]
fn no_output_replaces_a_file_that_was_read() {
    let folder = Folder::new("global int *v", "#include \"more.h\"\nv[i] += MORE;", (8, 8));
    folder.write("more.h", "#define MORE 1");
    folder.run("--save v=gold.npy").text();
    folder.write("expected.json", r#"{"buffers": {"v": {"file": "gold.npy"}}}"#);
    folder.run("--expect expected.json --save v=gold.npy").refuses(2, "would be lost");
    folder.genplay("compile k.cl -o more.h").refuses(2, "would be lost");
    folder.run("--save v=both --profile ./both").refuses(2, "two outputs");
}

#[test]
fn nothing_passes_for_having_compared_nothing() {
    let folder = Folder::new("global int *v", "v[i] /= 3;", (8, 8));
    folder.write("expected.json", r#"{"buffers": {}}"#);
    folder.run("--expect expected.json").refuses(1, "nothing was compared");
    folder.write("baseline.json", folder.genplay("stats k.cl --json").text());
    folder.genplay("stats ./k.cl --set optimize=off --baseline baseline.json").refuses(1, "grew");
    folder
        .genplay("stats k.cl --target tgl --baseline baseline.json")
        .refuses(1, "nothing was compared");
}
