//! What a dump does not say about memory.

use genplay::{
    frontend,
    ir::{Function, Op},
};

fn read(body: &str) -> Function {
    let text = format!(".decl_function k\ndecl_input.global %41 a\n{body}\nRET\n.end_function");
    frontend::kernels(&text).unwrap().remove(0)
}

fn volatile_loads(body: &str) -> Vec<bool> {
    let volatile = |op| if let Op::Load(access) = op { Some(access.volatile) } else { None };
    read(body).insts.iter().filter_map(|inst| volatile(inst.op)).collect()
}

#[test]
fn a_load_that_a_loop_polls_is_volatile() {
    let body = "MOV.int32 %50 %27
        LABEL $1
        LOAD.int32.global.aligned {%51} %0 bti:2
        LOAD.int32.global.aligned {%52} %50 bti:2
        LOAD.int32.global.aligned {%53} %27 bti:2
        ADD.int32 %50 %50 %53
        OR.int32 %54 %51 %52
        EQ.int32 %55 %54 %27
        BRA<%55> -> label$1";
    // The second moves on in each iteration. The third decides where the second goes.
    assert_eq!(volatile_loads(body), [true, false, true]);
    assert_eq!(volatile_loads(&body.replace("%51 %52", "%51 %51")), [true, false, false]);
}

#[test]
fn a_local_load_after_a_store_with_no_barrier_is_volatile() {
    let load = "LOAD.int32.local.aligned {%51} %1 bti:254";
    let body = format!(
        "{load}\nSTORE.int32.local.aligned %0 {{%51}} bti:254\n{load}\nSYNC.workgroup.local_read\n{load}"
    );
    assert_eq!(volatile_loads(&body), [false, true, false]);
}

#[test]
fn the_later_of_overlapping_constants_holds_in_both() {
    let kernel = read(".constant high 10 aabbccdd\n.constant low 8 11223344");
    let data: Vec<_> = kernel.signature.constants.iter().map(|it| hex::encode(&it.data)).collect();
    assert_eq!(data, ["3344ccdd", "11223344"]);
}

#[test]
fn a_load_sees_what_other_lanes_stored_in_the_iteration_before() {
    let text = "\
.decl_function k\ndecl_input.global %41 a\n.simd 8\n.slm_size 64
LOADI.uint32 %43 2\nSHL.int32 %44 %0 %43\nLOAD.int32.global.aligned {%45} %44 bti:2
STORE.int32.local.aligned %44 {%45} bti:254\nSYNC.workgroup.local_read.local_write
LOADI.uint32 %50 16\nLOADI.uint32 %51 4\nLOADI.uint32 %52 1\nGE.uint32 %53 %0 %51\nBRA<%53> -> label$3
LABEL $1\nADD.int32 %54 %44 %50\nLOAD.int32.local.aligned {%55} %54 bti:254
LOAD.int32.local.aligned {%56} %44 bti:254\nADD.int32 %57 %55 %56\nSTORE.int32.local.aligned %44 {%57} bti:254
SHR.uint32 %50 %50 %52\nGE.uint32 %58 %50 %51\nBRA<%58> -> label$1
LABEL $2\nSTORE.int32.global.aligned %44 {%57} bti:2\nLABEL $3\nRET\n.end_function";
    let launch = r#"{"global": [8], "local": [8], "args": [{"name": "a", "type": "u32", "values": [1, 2, 4, 8, 16, 32, 64, 128]}]}"#;
    let kernel = genplay::compile(text, &genplay::Options::new("skl").unwrap()).unwrap();
    assert!(
        kernel
            .run(launch)
            .unwrap()
            .buffer("a")
            .unwrap()
            .iter()
            .step_by(4)
            .take(4)
            .eq(&[255, 254, 252, 184])
    );
}
