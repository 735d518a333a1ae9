//! Real arithmetic, images and the geometry of a launch.

use genplay::{
    run::{
        device::{Geometry, image},
        launch::{ImageShape, Launch},
    },
    support::real::Real,
};

#[test]
fn mad_and_conversions_round_once() {
    let mut random = fastrand::Rng::with_seed(1);
    let real = Real::F32WithDenormals;
    for _ in 0..20_000 {
        let [a, b] = [0; 2].map(|_| f32::from_bits(random.u32(0x3000_0000..0x5000_0000)));
        // An addend far from the product, or close to its negation, is what a second rounding upsets.
        let c = [f32::from_bits(random.u32(..0x7f00_0000)), -(a * b)][random.usize(..2)];
        let [x, y, z] = [a, b, c].map(|it| u64::from(it.to_bits()));
        assert_eq!(real.mad(x, y, z), u64::from(a.mul_add(b, c).to_bits()), "{a} × {b} + {c}");
    }
    // Just above the tie between two halves, by less than a float can hold.
    assert_eq!(Real::F16.encode(1.0 + 2f64.powi(-11) + 2f64.powi(-40)), 0x3c01);
    assert_eq!(Real::F32.of_integer((1 << 60) + (1 << 36) + 1), 0x5d80_0001);
    assert_eq!(Real::F16.encode(1e300), 0x7c00);
}

#[test]
fn the_last_group_of_a_dimension_may_be_smaller() {
    let launch = Launch { global: vec![10, 3], local: vec![8, 2], ..Launch::default() };
    let geometry = Geometry::new(&launch);
    let sizes: Vec<_> =
        (0..geometry.group_count()).map(|index| geometry.group(index).size).collect();
    assert_eq!(sizes, [[8, 2, 1], [2, 2, 1], [8, 1, 1], [2, 1, 1]]);
    assert_eq!(geometry.group(1).local_id(3), [1, 1, 0]);
    assert_eq!(geometry.group(1).dispatch_mask(0, 8), 0b1111);
}

fn shape(json: &str) -> ImageShape {
    serde_json::from_str(json).unwrap()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[test]
fn samplers_address_and_filter_as_opencl_says() {
    let (shape, bytes) =
        (shape(r#"{"format": "r32f", "width": 4}"#), floats(&[1.0, 2.0, 4.0, 8.0]));
    let (normalised, edge, border, repeat, mirror, nearest, linear) = (1, 2, 4, 6, 8, 16, 32);
    for (sampler, u, red) in [
        (nearest | edge, 1.99, 2.0),
        (nearest | edge, 9.0, 8.0),
        (nearest | border, -0.1, 0.0),
        (nearest | normalised | repeat, 1.3, 2.0),
        (nearest | normalised | mirror, 1.3, 4.0),
        (nearest | normalised | mirror, -0.1, 1.0),
        (linear | edge, 2.25, 3.5),
        (linear | border, 4.0, 4.0),
        (linear | normalised | repeat, 0.0, 4.5),
        (linear | normalised | mirror, 1.0, 8.0),
    ] {
        let texel = image::sample(&shape, &bytes, sampler, [u, 7.0, 7.0]).map(f32::from_bits);
        assert_eq!(texel, [red, 0.0, 0.0, 1.0], "sampler {sampler} at {u}");
    }
}

#[test]
fn a_volume_blends_its_slices_and_an_array_picks_a_layer() {
    let bytes = floats(&[1.0, 3.0]);
    let sample =
        |json, w| f32::from_bits(image::sample(&shape(json), &bytes, 32 | 2, [0.5, 0.5, w])[0]);
    assert_eq!(sample(r#"{"format": "r32f", "width": 1, "height": 1, "depth": 2}"#, 1.0), 2.0);
    let array = r#"{"format": "r32f", "width": 1, "height": 1, "layers": 2}"#;
    assert_eq!([0.5, 0.6, 5.0].map(|layer| sample(array, layer)), [1.0, 3.0, 3.0]);
}

#[test]
fn writes_clamp_and_round_to_the_format() {
    let reals = [0.5, -2.0, 2.0, f32::NAN].map(f32::to_bits);
    let integers = [5, -300, 300, -1].map(i32::cast_unsigned);
    for (format, texel, stored) in [
        ("rgba8unorm", reals, [128, 0, 255, 0]),
        ("bgra8unorm", reals, [255, 0, 128, 0]),
        ("rgba8snorm", reals, [64, 129, 127, 0]),
        ("rgba8i", integers, [5, 128, 127, 255]),
        ("rgba8ui", integers, [5, 255, 255, 255]),
        ("rg16f", reals, [0, 0x38, 0, 0xc0]),
    ] {
        let (shape, mut bytes) =
            (shape(&format!(r#"{{"format": "{format}", "width": 1}}"#)), [0; 4]);
        image::write(&shape, &mut bytes, [0; 3], texel);
        assert_eq!(bytes, stored, "{format}");
        let read = image::read(&shape, &bytes, [0; 3]);
        image::write(&shape, &mut bytes, [0; 3], read);
        assert_eq!(bytes, stored, "{format}, written back");
    }
}
