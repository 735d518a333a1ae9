//! Launches, expected results and kernel images.

use genplay::{
    frontend,
    hardware::{
        abi::{Interface, KernelImage},
        target::Target,
    },
    run::{
        device::Memory,
        launch::{self, Buffer, Content, Element, Expected, Launch, Usage},
        sim::{self, Settings},
    },
};
use serde_json::{Value, json};

use super::programs::{assemble, launch};
use crate::corpus::{self, Case};

#[test]
fn files_survive_being_written_and_read() {
    for case in corpus::cases() {
        let launch = Launch::from_json(&case.read("launch.json")).unwrap();
        assert_eq!(Launch::from_json(&launch.to_json()), Ok(launch));
        let expected = Expected::from_json(&case.read("expected.json")).unwrap();
        assert_eq!(Expected::from_json(&expected.to_json()), Ok(expected));
    }
    let image = assemble("nop", Target::Hsw);
    assert_eq!(KernelImage::from_json(&format!("\u{feff}{}", image.to_json())), Ok(image));
}

/// Replaces the value at a JSON pointer, or adds the key.
fn edited(json: &str, pointer: &str, value: &Value) -> String {
    let (mut root, (parent, key)): (Value, _) =
        (json.parse().unwrap(), pointer.rsplit_once('/').unwrap());
    root.pointer_mut(parent).unwrap()[key] = value.clone();
    root.to_string()
}

#[test]
fn bad_files_are_refused_with_the_reason() {
    let (image, launch) = (assemble("nop", Target::Skl).to_json(), launch(16, 1).to_json());
    let refusal = |image: &str, launch: &str| {
        let run = || {
            sim::run(
                &KernelImage::from_json(image)?,
                &Launch::from_json(launch)?,
                &Settings::default(),
            )
        };
        let message = run().unwrap_err().0;
        message.split(" at line ").next().unwrap().to_owned()
    };
    let launches = [
        ("/version", json!(2)),
        ("/global", json!([])),
        ("/global", json!([16, 1])),
        ("/local", json!([0])),
        ("/local", json!([2048])),
        ("/global", json!([4_000_000_000u32])),
        ("/args", json!([])),
        ("/args/0/buffer", json!("123")),
        ("/args/0/buffer", json!("12zz")),
        ("/args/0/type", json!("float")),
        ("/args/0/value", json!("00")),
        ("/args/0/name", json!("picture")),
        ("/args/1/image", json!(null)),
        ("/args/1/image/format", json!("rgb8")),
        ("/args/1/image/width", json!(5)),
    ];
    let images = [
        ("/target", json!("gen6")),
        ("/target", json!("tgl")),
        ("/simd", json!(32)),
        ("/payload_bytes", json!(64)),
        ("/slm_bytes", json!(100_000)),
        ("/scratch_bytes", json!(u32::MAX)),
        ("/payload/2/index", json!(2)),
        ("/args/0/bti", json!(3)),
        ("/args/0/bti", json!(254)),
        ("/images/0/arg", json!(0)),
        ("/constants", json!([{"name": "far", "offset": u32::MAX, "data": "00"}])),
    ];
    let mut text = String::new();
    for (at, value) in &launches {
        text +=
            &format!("launch{at} = {value}\n  {}\n", refusal(&image, &edited(&launch, at, value)));
    }
    for (at, value) in &images {
        text +=
            &format!("image{at} = {value}\n  {}\n", refusal(&edited(&image, at, value), &launch));
    }
    insta::assert_snapshot!(text);

    let deep = edited(&image, "/stack_bytes_per_lane", &json!(65_536));
    let wide = edited(&launch, "/global", &json!([100_000]));
    assert!(refusal(&deep, &wide).contains("local memory in a whole run"));
}

#[test]
fn results_are_compared_by_type_and_tolerance() {
    let check = |element: Element, tolerance, expected: &str, actual: &str| {
        let buffer =
            |text| [Buffer { name: "out".into(), element, data: element.parse(text).unwrap() }];
        let expected = Expected { tolerance, ..Expected::exactly(&buffer(expected)) };
        expected.check(&buffer(actual)).map_err(|mismatch| mismatch.to_string())
    };
    assert_eq!(check(Element::F32, 0.01, "100 0 nan", "101 0.01 -nan"), Ok(()));
    assert_eq!(
        check(Element::F32, 0.01, "1 100", "1 102"),
        Err("out[1] is 102.0, but 100.0 was expected".into())
    );
    assert!(check(Element::F32, 0.01, "inf", "1e38").is_err());
    assert!(check(Element::F64, 0.0, "0", "-0").is_err());
    assert!(check(Element::I32, 0.5, "100", "101").is_err());
    assert_eq!(
        check(Element::I8, 0.0, "1 2", "1"),
        Err("out has 1 bytes, but 2 were expected".into())
    );
    assert_eq!(
        check(Element::I8, 0.0, "1 2 3", "1 -2 0"),
        Err("out[1] is -2, but 2 was expected (the first of 2 wrong values in out)".into())
    );
}

#[test]
fn numbers_are_read_as_people_type_them() {
    assert_eq!(Element::I8.parse(" 1,\u{a0}−2\r\n0xFF, +3,"), Ok(vec![1, 254, 255, 3]));
    assert_eq!(Element::F16.parse("1.5 -inf"), Ok(vec![0, 0x3e, 0, 0xfc]));
    assert_eq!(
        Element::U8.parse("1 256").unwrap_err().0,
        r#"number 2 is "256", which is not a value of type u8"#
    );
}

fn proposal(case: &Case, seed: u64) -> (Interface, Launch) {
    let function = &frontend::kernels(&case.read("kernel.gir")).unwrap()[0];
    let interface = Interface::from(&function.signature);
    let launch = launch::propose(&interface, &Usage::from(function), seed);
    (interface, launch)
}

#[test]
fn a_proposed_launch_fits_its_kernel() {
    for case in corpus::cases() {
        let (interface, launch) = proposal(&case, 1);
        Memory::bind(&interface, &launch, 0)
            .unwrap_or_else(|error| panic!("{}: {error}", case.name));
    }
    let saxpy = |seed| proposal(&Case::named("saxpy"), seed).1;
    assert!(saxpy(1) == saxpy(1) && saxpy(1) != saxpy(2));
}

#[test]
fn a_proposed_launch_has_the_types_and_dimensions_that_the_code_shows() {
    let mut text = String::new();
    for name in [
        "saxpy",
        "matmul_tiled",
        "histogram",
        "image_zoom",
        "double_arithmetic",
        "range_3d",
        "cl2_gather",
    ] {
        let (_, launch) = proposal(&Case::named(name), 1);
        text += &format!("{name} {:?} in {:?}\n", launch.global, launch.local);
        for argument in launch.args {
            let content = match &argument.content {
                Content::Buffer(data) | Content::Value(data) => {
                    let first: Vec<_> = argument
                        .element
                        .split(data)
                        .take(3)
                        .map(|it| argument.element.show(it))
                        .collect();
                    format!("{} bytes: {}", data.len(), first.join(" "))
                }
                Content::Image(shape, _) => format!("{} {:?}", shape.format, shape.extent()),
                Content::LocalBytes(bytes) => format!("{bytes} local bytes"),
                other @ (Content::SameAs(_) | Content::Null) => format!("{other:?}"),
            };
            text += &format!("  {} {}, {content}\n", argument.name, argument.element.name());
        }
    }
    insta::assert_snapshot!(text);
}
