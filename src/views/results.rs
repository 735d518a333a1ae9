//! A finished run's buffers, beside those that they are compared with.

use super::{
    Result,
    data::run::{Buffer, Element, ElementsRequest, Finding, Picture, PictureRequest, RunResult},
    verdict::Judgement,
    window,
};
use crate::{
    driver::profile::Profile,
    run::{
        device::image,
        launch::{self, Content, Encoding, Expected, ImageShape, Launch},
        sim::Outcome,
    },
};

pub struct Results {
    pub summary: RunResult,
    columns: Vec<Columns>,
}

/// One buffer before the run, after it, and as it should be.
struct Columns {
    element: launch::Element,
    shape: Option<ImageShape>,
    before: Vec<u8>,
    after: Vec<u8>,
    reference: Option<Vec<u8>>,
    wrong: Vec<u32>,
}

impl Results {
    pub fn new(
        ran: &Outcome,
        findings: Vec<Finding>,
        profile: Profile,
        threads: u32,
        launch: &Launch,
        judgement: Judgement,
    ) -> Self {
        let Judgement { verdict, sentence, reference, blames_compiler } = judgement;
        let expected = reference.as_ref().map(|(_, expected)| expected);
        // A thread's cycles are counted as it ends.
        let was_stopped = ran.was_stopped();
        let columns: Vec<_> =
            ran.buffers.iter().map(|it| Columns::new(it, launch, expected)).collect();
        let describe = |(buffer, columns): (&launch::Buffer, &Columns)| Buffer {
            name: buffer.name.clone(),
            element_type: columns.element.name().into(),
            elements: columns.len() as u32,
            written: columns.before != columns.after,
            differences: columns.wrong.len() as u32,
            first_difference: columns.wrong.first().copied(),
            is_image: columns.shape.is_some(),
        };
        let summary = RunResult {
            issued: ran.issued as f64,
            sends: ran.sends as f64,
            cycles: (!was_stopped).then_some(ran.cycles as f64),
            threads,
            buffers: ran.buffers.iter().zip(&columns).map(describe).collect(),
            reference: reference.as_ref().map(|(kind, _)| *kind),
            sentence,
            output: ran.output.clone(),
            notes: ran.notes.clone(),
            profile,
            blames_compiler,
            findings,
            verdict,
        };
        Self { summary, columns }
    }

    fn columns(&self, buffer: u32) -> Result<&Columns> {
        self.columns.get(buffer as usize).ok_or_else(|| format!("there is no buffer {buffer}"))
    }

    /// A buffer's name, and the bytes of one of its elements.
    pub fn locate(&self, buffer: u32, element: u32) -> Result<(&str, std::ops::Range<usize>)> {
        let columns = self.columns(buffer)?;
        let (size, element) = (columns.element.bytes(), (element as usize).min(columns.len()));
        Ok((&self.summary.buffers[buffer as usize].name, element * size..(element + 1) * size))
    }

    pub fn elements(&self, request: &ElementsRequest) -> Result<Vec<Element>> {
        let columns = self.columns(request.buffer)?;
        let element = |index: usize| {
            let show = |data: &[u8]| {
                let bits =
                    columns.element.split(data.get(index * columns.element.bytes()..)?).next()?;
                Some(columns.element.show(bits))
            };
            Element {
                index: index as u32,
                before: show(&columns.before).unwrap_or_default(),
                result: show(&columns.after).unwrap_or_default(),
                reference: columns.reference.as_deref().and_then(show),
                differs: columns.wrong.binary_search(&(index as u32)).is_ok(),
            }
        };
        Ok(window(request.start, request.count, columns.len()).map(element).collect())
    }

    /// Layers lie one below the other. Integers are shown by their low byte.
    pub fn picture(&self, request: &PictureRequest) -> Result<Picture> {
        let columns = self.columns(request.buffer)?;
        let shape = columns.shape.ok_or("this buffer is not an image")?;
        let data =
            if request.reference { columns.reference.as_ref() } else { Some(&columns.after) };
        let data = data.ok_or("there is nothing to compare this image with")?;
        let level = |bits: u32| match shape.format.channel.encoding() {
            Encoding::Signed | Encoding::Unsigned => bits as u8,
            _ => (f32::from_bits(bits) * 255.0 + 0.5) as u8,
        };
        let has_alpha = shape.format.order.components().len() == 4;
        let [width, rows, layers] = shape.extent();
        let pixel = |index: u32| {
            let at = [index % width, index / width % rows, index / width / rows];
            let [red, green, blue, alpha] =
                image::read(&shape, data, at.map(|it| it as i32)).map(level);
            [red, green, blue, if has_alpha { alpha } else { u8::MAX }]
        };
        let height = rows * layers;
        Ok(Picture { width, height, rgba: (0..width * height).flat_map(pixel).collect() })
    }
}

impl Columns {
    fn new(buffer: &launch::Buffer, launch: &Launch, expected: Option<&Expected>) -> Self {
        let mut arguments = launch.args.iter().filter(|argument| argument.name == buffer.name);
        let before = arguments.find_map(|argument| match &argument.content {
            Content::Buffer(data) => Some((data.clone(), None)),
            Content::Image(shape, data) => Some((data.clone(), Some(*shape))),
            _ => None,
        });
        let (before, shape) = before.unwrap_or_default();
        let reference = expected.and_then(|expected| expected.buffers.get(&buffer.name));
        let wrong = expected.into_iter().flat_map(|expected| expected.wrong_elements(buffer));
        Self {
            element: reference.map_or(buffer.element, |reference| reference.element),
            shape,
            before,
            after: buffer.data.clone(),
            reference: reference.map(|reference| reference.data.clone()),
            wrong: wrong.map(|(index, ..)| index as u32).collect(),
        }
    }

    fn len(&self) -> usize {
        self.after.len().div_ceil(self.element.bytes())
    }
}
