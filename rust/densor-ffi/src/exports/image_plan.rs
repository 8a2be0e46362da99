//! A preprocessor as C# holds it: a plain value, whose zeros stand for steps that are left out.

use crate::choice::choice;
use crate::read::items;
use densor::Result;
use densor::raw::ops::image::{self, Filter};
use interoptopus::ffi;

choice! {
    /// Whose pixels a resize gives, bit for bit.
    enum Resampling in "Densor.Vision" => image::Resampling {
        /// torchvision's <c>InterpolationMode.NEAREST_EXACT</c>.
        Nearest => image::Resampling::Nearest,
        /// torchvision's antialiased <c>InterpolationMode.BILINEAR</c> on a u8 tensor.
        TorchBilinear => image::Resampling::Torch(Filter::Bilinear),
        /// torchvision's antialiased <c>InterpolationMode.BICUBIC</c> on a u8 tensor.
        TorchBicubic => image::Resampling::Torch(Filter::Bicubic),
        /// torchvision's <c>InterpolationMode.LANCZOS</c> on a u8 tensor.
        TorchLanczos => image::Resampling::Torch(Filter::Lanczos),
        /// Pillow's <c>Image.Resampling.BILINEAR</c>.
        PillowBilinear => image::Resampling::Pillow(Filter::Bilinear),
        /// Pillow's <c>Image.Resampling.BICUBIC</c>.
        PillowBicubic => image::Resampling::Pillow(Filter::Bicubic),
        /// Pillow's <c>Image.Resampling.LANCZOS</c>.
        PillowLanczos => image::Resampling::Pillow(Filter::Lanczos),
        /// OpenCV's <c>INTER_LINEAR</c>, which does not antialias.
        OpenCvLinear => image::Resampling::OpenCvLinear,
    }
}

choice! {
    /// How the size of a resized image follows from the image's.
    enum SizeRule => image::SizeRule {
        Unchanged => image::SizeRule::Unchanged,
        Exactly => image::SizeRule::Exactly,
        ShortestEdge => image::SizeRule::ShortestEdge,
        LongestEdge => image::SizeRule::LongestEdge,
        BetweenEdges => image::SizeRule::BetweenEdges,
        DetrEdges => image::SizeRule::DetrEdges,
        YolosEdges => image::SizeRule::YolosEdges,
        Within => image::SizeRule::Within,
        WithinTruncated => image::SizeRule::WithinTruncated,
        WithinUnenlarged => image::SizeRule::WithinUnenlarged,
        TimmWithin => image::SizeRule::TimmWithin,
        TimmCovering => image::SizeRule::TimmCovering,
        DptStretched => image::SizeRule::DptStretched,
        DptProportional => image::SizeRule::DptProportional,
    }
}

choice! {
    /// Which way a side goes to a multiple.
    enum SizeRounding => image::Rounding {
        Nearest => image::Rounding::Nearest,
        Down => image::Rounding::Down,
        Up => image::Rounding::Up,
    }
}

choice! {
    /// Where a crop lies on the image.
    enum CropAnchor => image::Anchor {
        Centre => image::Anchor::Centre,
        CentreTiesToEven => image::Anchor::CentreTiesToEven,
        Start => image::Anchor::Start,
    }
}

choice! {
    /// What is added after the normalisation.
    enum InputPadding => image::Padding {
        Nothing => image::Padding::None,
        ToSize => image::Padding::ToSize,
        ToLargest => image::Padding::ToLargest,
        CentredToMultiple => image::Padding::CentredToMultiple,
        MirroredPastMultiple => image::Padding::MirroredPastMultiple,
    }
}

/// A rule for the size, and the lengths that it reads. Each side then becomes a multiple, unless that is 0.
#[ffi]
#[derive(Clone, Copy)]
pub struct Sizing {
    pub size_rule: u32,
    pub height: i32,
    pub width: i32,
    pub shortest_edge: i32,
    pub longest_edge: i32,
    pub multiple: i32,
    pub size_rounding: u32,
}

/// Cuts an image to a size, and pads it where it is smaller. With a height of 0 there is no crop.
#[ffi]
#[derive(Clone, Copy)]
pub struct Crop {
    pub height: i32,
    pub width: i32,
    pub crop_anchor: u32,
    /// If not 0, the padding leaves out every whole run of so many pixels.
    pub stride: i32,
}

/// A byte of one channel becomes (byte - offset) / divisor. A crop pads with the fill.
#[ffi]
#[derive(Clone, Copy)]
pub struct ChannelTerms {
    pub offset: f32,
    pub divisor: f32,
    pub fill: u8,
}

/// The steps from an image to a model's input, in their order.
#[ffi]
#[derive(Clone, Copy)]
pub struct Plan {
    pub sizing: Sizing,
    pub resampling: u32,
    pub resizes_floats: bool,
    pub crop: Crop,
    pub second_crop: Crop,
    pub bgr: bool,
    /// The result's first channel.
    pub first: ChannelTerms,
    pub second: ChannelTerms,
    pub third: ChannelTerms,
    pub input_padding: u32,
    pub padded_height: i32,
    pub padded_width: i32,
    /// Whether the model takes one channel, so that a grey image is not repeated.
    pub keeps_grey: bool,
}

/// A negative length becomes one that is refused as too long.
pub fn pixels(length: i32) -> usize {
    length as u32 as usize
}

/// The kernels' form of a plan.
pub unsafe fn read_plan(plan: *const Plan) -> Result<image::Plan> {
    let plan = unsafe { items(plan, 1) }?[0];
    let channels = [plan.first, plan.second, plan.third];
    Ok(image::Plan {
        sizing: image::Sizing {
            rule: SizeRule::decode(plan.sizing.size_rule)?,
            size: [plan.sizing.height, plan.sizing.width].map(pixels),
            shortest_edge: pixels(plan.sizing.shortest_edge),
            longest_edge: pixels(plan.sizing.longest_edge),
            multiple: pixels(plan.sizing.multiple),
            rounding: SizeRounding::decode(plan.sizing.size_rounding)?,
        },
        resampling: Resampling::decode(plan.resampling)?,
        resizes_floats: plan.resizes_floats,
        crops: [read_crop(plan.crop)?, read_crop(plan.second_crop)?],
        bgr: plan.bgr,
        fill: channels.map(|it| it.fill),
        offsets: channels.map(|it| it.offset),
        divisors: channels.map(|it| it.divisor),
        padding: InputPadding::decode(plan.input_padding)?,
        padded_size: [plan.padded_height, plan.padded_width].map(pixels),
        keeps_grey: plan.keeps_grey,
    })
}

fn read_crop(crop: Crop) -> Result<Option<image::Crop>> {
    let (size, anchor) = ([crop.height, crop.width].map(pixels), CropAnchor::decode(crop.crop_anchor)?);
    Ok((crop.height != 0).then_some(image::Crop { size, anchor, stride: pixels(crop.stride) }))
}
