namespace Densor.Vision;

/// <summary>The classes that <see cref="ImagePreprocessor.Load"/> knows. One whose rules are here already needs only a row.</summary>
internal static class ProcessorTable
{
    public static readonly (double[] Mean, double[] Std) ImageNet = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]);

    public static readonly ProcessorClass ViT = new("ViT", "vit clipseg dinat ijepa mgp-str swiftformer swin swinv2 trocr vit_mae vit_msn");

    private const Resampling Bicubic = Resampling.TorchBicubic;

    private static readonly (double[] Mean, double[] Std) OpenAi = ([0.48145466, 0.4578275, 0.40821073], [0.26862954, 0.26130258, 0.27577711]);

    private static readonly ProcessorClass Bit = new("Bit", "bit dinov2 focalnet hiera pixio")
    { Size = new(ShortestEdge: 224), Square = false, Resampling = Bicubic, Crops = true, CropSize = 224, Statistics = OpenAi, ConvertsToRgb = true };

    private static readonly ProcessorClass Detr = new("Detr", "detr omdet-turbo table-transformer")
    {
        Size = new(ShortestEdge: 800, LongestEdge: 1333),
        Square = false,
        Resize = ResizeStep.Detr,
        Crops = null,
        Statistics = ImageNet,
        Pads = true,
        OldKeys = ["max_size", "pad_and_return_pixel_mask"],
    };

    private static readonly ProcessorClass MobileNetV1 = new("MobileNetV1", "mobilenet_v1")
    { Size = new(ShortestEdge: 256), Square = false, Crops = true, CropSize = 224 };

    public static ProcessorClass[] All { get; } =
    [
        new("Beit", "beit data2vec-vision") { Resampling = Bicubic, CropSize = 224, Pad = PadStep.None },
        Bit,
        new("Blip", "blip blip-2 instructblip") { Size = new(384, 384), Resampling = Bicubic, Statistics = OpenAi, ConvertsToRgb = true },
        Bit.As("ChineseCLIP", "chinese_clip"),
        Bit.As("CLIP", "clip aimv2 aimv2_vision_model altclip florence2 git groupvit kosmos-2 metaclip_2 mlcd vipllava xclip") with { OldKeys = ["use_square_size"] },
        Detr.As("ConditionalDetr", "conditional_detr"),
        new("ConvNext", "convnext convnextv2 cvt regnet resnet")
            { Size = new(ShortestEdge: 384), Square = false, Resampling = Bicubic, Resize = ResizeStep.ConvNext, Pad = PadStep.None },
        Detr.As("DeformableDetr", "deformable_detr lw_detr"),
        new("DeiT", "deit") { Size = new(256, 256), Resampling = Bicubic, Crops = true, CropSize = 224 },
        Detr,
        new("DINOv3ViT", "dinov3_vit") { ResizesFloats = true, Statistics = ImageNet, Pad = PadStep.None },
        new("DPT", "dpt depth_anything") { Size = new(384, 384), Resampling = Bicubic, Resize = ResizeStep.Dpt, Pad = PadStep.Dpt },
        Detr.As("GroundingDino", "grounding-dino mm-grounding-dino"),
        Bit.As("Llava", "llava") with { Pad = PadStep.Llava },
        Detr.As("Mask2Former", "mask2former") with { Resize = ResizeStep.Mask2Former, Pad = PadStep.Always, OldKeys = ["max_size"] },
        MobileNetV1,
        MobileNetV1.As("MobileNetV2", "mobilenet_v2") with { Pad = PadStep.None },
        new("MobileViT", "mobilevit mobilevitv2")
            { Size = new(ShortestEdge: 224), Square = false, Resampling = Bicubic, Crops = true, CropSize = 256, Normalizes = null, Flips = true, Pad = PadStep.None },
        new("OwlViT", "owlvit") { Size = new(768, 768), Resampling = Bicubic, CropSize = 768, Statistics = OpenAi, ConvertsToRgb = true, OldKeys = ["rescale"] },
        new("Pvt", "pvt pvt_v2") { Resampling = Bicubic, Statistics = ImageNet },
        Detr.As("RTDetr", "rt_detr deimv2") with { Size = new(640, 640), Normalizes = false, Pads = false, OldKeys = [] },
        new("Sam", "sam sam_hq") { Size = new(LongestEdge: 1024), Resize = ResizeStep.Sam, Statistics = ImageNet, ConvertsToRgb = true, Pads = true, PadSize = 1024 },
        new("Sam2", "sam2 edgetam sam2_video") { Size = new(1024, 1024), Statistics = ImageNet, ConvertsToRgb = true },
        new("Sam3", "sam3 sam3_lite_text sam3_tracker sam3_tracker_video sam3_video") { Size = new(1008, 1008), ConvertsToRgb = true },
        new("Segformer", "segformer upernet") { Size = new(512, 512), Crops = null, Statistics = ImageNet, Pad = PadStep.None },
        new("Siglip", "siglip colpali gemma3n paligemma") { Square = false, Resampling = Bicubic, ConvertsToRgb = true },
        new("Swin2SR", "swin2sr") { Resize = ResizeStep.None, Crops = null, Normalizes = null, Pad = PadStep.Swin2SR, Pads = true },
        ViT,
        Detr.As("Yolos", "yolos") with { Resize = ResizeStep.Yolos },
    ];
}
