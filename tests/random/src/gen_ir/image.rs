//! Reads, writes and queries of images.

use genplay::{
    frontend::gen_ir::type_name,
    ir::{Type, Width},
    run::launch::Channel,
};

use super::{
    Feature,
    arguments::Image,
    generator::{Generator, Together},
    writer::{Register, Writer, list},
};

/// The first two suit any image, and the rest filter or wrap.
const SAMPLERS: [u32; 5] = [16 | 2, 16 | 4, 32 | 2, 16 | 6 | 1, 32 | 8 | 1];

pub fn declare_samplers(out: &mut Writer) {
    for (index, bits) in SAMPLERS.iter().enumerate() {
        out.directive(format_args!(".sampler {index} {bits}"));
    }
}

fn coordinates(registers: &[Register]) -> String {
    "uvw".chars().zip(registers).map(|(name, it)| format!("coord {name} {it} ")).collect()
}

impl Image {
    /// The size along each coordinate.
    fn sizes(&self) -> Vec<u32> {
        self.shape.extent()[..self.shape.dimensions() + usize::from(self.shape.layers.is_some())]
            .to_vec()
    }
}

impl Generator {
    pub fn image(&mut self) {
        let Some([source, canvas, rows]) = self.arguments.images else { return };
        match self.rng.u32(..8) {
            0 => {
                let (value, unused) =
                    (self.out.register(Width::Dword), self.out.register(Width::Dword));
                let (field, bti) = (self.rng.u32(..5), self.pick(&[source.bti, canvas.bti]));
                self.out.line(format_args!(
                    "GET_IMAGE_INFO.{field} {value} surface id {bti} info reg {unused}"
                ));
                self.absorb(value, Type::U32);
            }
            1 | 2 => {
                let mut at = vec![self.arguments.item];
                at.extend(canvas.sizes()[1..].iter().map(|&size| self.below(size)));
                let texel = [(); 4].map(|()| self.expression(Type::U32, false, 0));
                let (bti, at, texel) = (canvas.bti, coordinates(&at), list(&texel));
                self.out.line(format_args!("TYPED_WRITE.uint32 surface id {bti} {at}{texel}"));
            }
            3 | 4 if self.has(Feature::Blocks) && self.together == Together::Group => {
                self.media_block(rows)
            }
            _ => self.sample(source),
        }
    }

    fn below(&mut self, power_of_two: u32) -> Register {
        let is_uniform = self.one_in(4);
        let any = self.expression(Type::U32, is_uniform, 1);
        self.out.with("AND", Type::U32, any, u64::from(power_of_two) - 1)
    }

    fn sample(&mut self, image: Image) {
        let is_real = image.shape.format.channel == Channel::Unorm8;
        let (ty, samplers) = if is_real { (Type::F32, SAMPLERS.len()) } else { (Type::U32, 1) };
        let is_direct = self.one_in(3);
        let coordinate = |size| {
            if is_direct {
                return self.below(size);
            }
            let (whole, scale) =
                (self.small_real(Type::F32, false, 6), self.out.real(Type::F32, 0.375));
            self.out.op("MUL", Type::F32, &[whole, scale])
        };
        let at = coordinates(&image.sizes().into_iter().map(coordinate).collect::<Vec<_>>());
        let (texel, sampler) = (self.out.registers(Width::Dword, 4), self.rng.usize(..samplers));
        let types = format!("{}.{}", type_name(ty), if is_direct { "int32" } else { "float" });
        let (bti, results) = (image.bti, list(&texel));
        self.out.line(format_args!(
            "SAMPLE.{types} surface id {bti} {at}{results} sampler idx {sampler}"
        ));
        self.absorb_some(&texel, ty);
    }

    fn media_block(&mut self, image: Image) {
        let (x, count) = (self.out.integer(Type::S32, 0), self.rng.usize(1..=2));
        let y = self.out.with("SHL", Type::S32, self.arguments.thread, 1);
        let ty = self.block_element();
        let head = format!("{}.{count}", type_name(ty));
        let at = format!("2D surface id {} byte coord x {x} row coord y {y}", image.bti);
        if self.rng.bool() {
            let rows = self.out.registers(ty.width(), count);
            self.out.line(format_args!("MBREAD.{head} {{{}}} {at}", list(&rows)));
            self.absorb_some(&rows, ty);
        } else {
            let rows: Vec<_> = (0..count).map(|_| self.expression(ty, false, 0)).collect();
            self.out.line(format_args!("MBWRITE.{head} {at} {{{}}}", list(&rows)));
        }
    }
}
