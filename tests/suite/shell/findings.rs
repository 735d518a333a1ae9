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
];

#[rustfmt::skip]
const RIGHT: &[Row] = &[
    ("compare_and_swap", "volatile global int *v", "int old; do old = *v; while (atomic_cmpxchg(v, old, old + 1) != old);", (64, 16), ""),
    ("sub_group_barrier", INTS, "local int t[8]; t[i] = v[i]; sub_group_barrier(CLK_LOCAL_MEM_FENCE); v[i] = t[7 - i];", (8, 8), ""),
    ("atomic_type", "global atomic_int *v, global int *w", "atomic_fetch_add(v, 1); w[i] = atomic_load(v) > 0;", (64, 16), ""),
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

#[test]
fn a_strict_run_says_what_it_could_not_check() {
    let folder = Folder::new(INTS, "v[i] = 1;", (16, 16));
    folder.genplay("compile k.cl --emit zebin -o k.bin").text();
    folder.genplay("run k.bin --launch launch.json --strict").refuses(0, "were not checked");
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
