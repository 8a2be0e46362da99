using Densor.Benchmarks.Workloads;

namespace Densor.Benchmarks;

/// <summary>Every workload. Data is random, and f32 with i64 positions unless stated.</summary>
internal static class Catalogue
{
    private const int Ki = 1 << 10, Mi = 1 << 20;

    /// <summary>The least ratio that any workload without a target of its own should have.</summary>
    private const double Par = 0.95;

    public static Workload[] Core { get; } =
    [
        new("clamp-16k", "16 Ki elements, scalar bounds", 1, s => Clamps.Scalar<float>(16 * Ki * s)),
        new("clamp-1m", "1 Mi", 1.1, s => Clamps.Scalar<float>(Mi * s)),
        new("clamp-32m", "32 Mi", 1.2, s => Clamps.Scalar<float>(32 * Mi * s)),
        new("clamp-f16", "1 Mi f16", 1.8, s => Clamps.Scalar<Half>(Mi * s)),
        new("clamp-promote", "1 Mi i32, float bounds, to f32", 2, s => Clamps.Promoting(Mi * s)),
        new("clamp-channels", "[1,3,640,640], bounds [3,1,1]", 2.5, s => Clamps.Bounds<float>([1, 3, 640 * s, 640], 1)),
        new("clamp-boxes", "[25200,4], bounds [4]", 5, s => Clamps.Bounds<float>([25200 * s, 4], 1)),
        new("rows", "4096 rows of [30522,384]", 1, s => Indexing.Take<float, long>([30522 * s, 384], 0, 4096 * s)),
        new("elements", "1 Mi positions in 1 Mi", 1.3, s => Indexing.Take<float, long>([Mi * s], 0, Mi * s)),
        new("columns", "256 columns of [4096,1024]", 2.5, s => Indexing.Take<float, long>([4096 * s, 1024], 1, 256)),
        new("pairs", "1 Mi pairs in [1024,1024]", 1.2, s => Indexing.Pairs((int)(1024 * Math.Sqrt(s)), Mi * s)),
        new("mask", "4 Mi, half true, allocating", 2, s => Indexing.Mask<float>([4 * Mi * s], 0.5)),
        new("mask-rows", "2% of the rows of [25200,85], allocating", 1, s => Indexing.Mask<float>([25200 * s, 85], 0.02)),
        new("mask-fill", "`x[mask] = 0`, 4 Mi, half true", 6, s => Indexing.MaskFill<float>(4 * Mi * s, 0.5)),
        new("scatter-add", "1 Mi values into 64 Ki", 0.8, s => Indexing.Scatter([64 * Ki * s], Mi * s, accumulate: true)),
        new("reverse-2048", "[2048,2048] to the other stride order", 3.5, s => Layouts.Permute<float, float>([2048 * s, 2048], 1, 0)),
        new("reverse-3d", "[100,200,150], likewise", 3, s => Layouts.Permute<float, float>([100, 200 * s, 150], 2, 1, 0)),
        new("detections", "[84,8400] to [8400,84]", 3, s => Layouts.Permute<float, float>([84, 8400 * s], 1, 0)),
        new("pixels", "u8 [1080,1920,3] to f32 [3,1080,1920]", 2.5, s => Layouts.Permute<byte, float>([1080 * s, 1920, 3], 2, 0, 1)),
        new("to-f16", "1 Mi to f16", 1, s => Layouts.Permute<float, Half>([Mi * s], 0)),
    ];

    public static Workload[] DotNet { get; } =
    [
        new("clamp-16", "16 elements: the cost of a call", 0.33, s => Clamps.Tiny(16 * s)),
        new("totensor", "`float[720,720,3].ToTensor()`", 0.95, s => Layouts.ToTensor(720 * s, 720, reverseStride: false)),
        new("totensor-reverse", "the same with `reverseStride`", 1.2, s => Layouts.ToTensor(720 * s, 720, reverseStride: true)),
        new("indexer", "all of [1,3,224,224] as `t[0, c, y, x]`", 1, s => Layouts.Indexer(224 * s, 224)),
    ];

    public static Workload[] Pipeline { get; } =
    [
        new("normalize", "u8 [1080,1920,4] to f32 [3,1080,1920]", 3, s => Pipelines.Normalize(1080 * s, 1920, 4)),
        new("softmax", "[1,151936]", 1, s => Pipelines.Softmax([1, 151936 * s], 1)),
        new("top-50", "[1,151936]", 1, s => Pipelines.TopK(1, 151936 * s, 50)),
        new("argmax", "axis 1 of [1,80,8400]", 1, s => Pipelines.ArgMax([1, 80, 8400 * s], 1)),
        new("mean", "axis 1 of [32,128,384]", 1, s => Pipelines.Mean([32 * s, 128, 384], 1)),
    ];

    /// <summary>Other widths, sizes, densities and short axes, where a cliff would show.</summary>
    public static Workload[] Neighbours { get; } =
    [
        Near("clamp-64k", "65,001 elements", () => Clamps.Scalar<float>(65_001)),
        Near("clamp-u8", "3,000,017 u8", () => Clamps.Scalar<byte>(3_000_017)),
        Near("clamp-i16", "1,500,007 i16", () => Clamps.Scalar<short>(1_500_007)),
        Near("clamp-i64", "400,009 i64", () => Clamps.Scalar<long>(400_009)),
        Near("clamp-f64", "400,009 f64", () => Clamps.Scalar<double>(400_009)),
        Near("clamp-then-sum", "2,000,003 clamped, then read", () => Clamps.ThenSum(2_000_003)),
        Near("clamp-inner-2", "f64 [50001,2], bounds [2]", () => Clamps.Bounds<double>([50_001, 2], 1)),
        Near("clamp-inner-3", "u8 [719,1279,3], bounds [3]", () => Clamps.Bounds<byte>([719, 1279, 3], 2)),
        Near("clamp-inner-7", "[30011,7], bounds [7]", () => Clamps.Bounds<float>([30_011, 7], 1)),
        Near("clamp-inner-16", "i16 [30011,16], bounds [16]", () => Clamps.Bounds<short>([30_011, 16], 1)),
        Near("clamp-inner-85", "[8400,85], bounds [85]", () => Clamps.Bounds<float>([8400, 85], 1)),
        Near("clamp-per-row", "[30011,5], bounds [30011,1]", () => Clamps.Bounds<float>([30_011, 5], 0)),
        Near("rows-3", "200,003 rows of u8 [65537,3], i32", () => Indexing.Take<byte, int>([65_537, 3], 0, 200_003)),
        Near("rows-13", "50,021 rows of [100003,13]", () => Indexing.Take<float, long>([100_003, 13], 0, 50_021)),
        Near("rows-25", "30,011 rows of [100003,25]", () => Indexing.Take<float, long>([100_003, 25], 0, 30_011)),
        Near("rows-f16", "777 rows of f16 [50257,768], i32", () => Indexing.Take<Half, int>([50_257, 768], 0, 777)),
        Near("elements-u8", "700,001 in 256 u8, i32", () => Indexing.Take<byte, int>([256], 0, 700_001)),
        Near("elements-f64", "700,001 in 3,000,017 f64", () => Indexing.Take<double, long>([3_000_017], 0, 700_001)),
        Near("columns-3", "3 columns of u8 [921600,4]", () => Indexing.Take<byte, long>([921_600, 4], 1, 3)),
        Near("columns-i16", "1501 columns of i16 [601,3001], i32", () => Indexing.Take<short, int>([601, 3001], 1, 1501)),
        Near("mask-1%", "3,000,017", () => Indexing.Mask<float>([3_000_017], 0.01)),
        Near("mask-10%", "3,000,017", () => Indexing.Mask<float>([3_000_017], 0.1)),
        Near("mask-99%", "3,000,017", () => Indexing.Mask<float>([3_000_017], 0.99)),
        Near("mask-u8", "3,000,017 u8, 30% true", () => Indexing.Mask<byte>([3_000_017], 0.3)),
        Near("mask-f64", "1,000,003 f64, 70% true", () => Indexing.Mask<double>([1_000_003], 0.7)),
        Near("mask-boxes", "40% of the rows of [100003,4]", () => Indexing.Mask<float>([100_003, 4], 0.4)),
        Near("mask-pixels", "half the rows of u8 [1000003,3]", () => Indexing.Mask<byte>([1_000_003, 3], 0.5)),
        Near("mask-exposed", "`mask`, then `TryGetMemory`", () => Indexing.Mask<float>([4 * Mi], 0.5, MaskResult.Exposed)),
        Near("mask-rows-into", "`mask-rows`, but Densor has a destination", () => Indexing.Mask<float>([25200, 85], 0.02, MaskResult.Into)),
        Near("mask-fill-1%", "3,000,017", () => Indexing.MaskFill<float>(3_000_017, 0.01)),
        Near("mask-fill-u8", "3,000,017 u8, 99% true", () => Indexing.MaskFill<byte>(3_000_017, 0.99)),
        Near("scatter-rows", "write 5003 rows of [30011,200]", () => Indexing.Scatter([30_011, 200], 5003, accumulate: false)),
        Near("scatter-add-far", "1,000,003 values into 4,000,037", () => Indexing.Scatter([4_000_037], 1_000_003, accumulate: true)),
        Near("scatter-add-rows", "add 5003 rows into [1009,200]", () => Indexing.Scatter([1009, 200], 5003, accumulate: true)),
        Near("reverse-u8", "u8 [3001,2003]", () => Layouts.Permute<byte, byte>([3001, 2003], 1, 0)),
        Near("reverse-f16", "f16 [1531,1021]", () => Layouts.Permute<Half, Half>([1531, 1021], 1, 0)),
        Near("reverse-f64", "f64 [1001,999]", () => Layouts.Permute<double, double>([1001, 999], 1, 0)),
        Near("reverse-1024", "[1024,1001]", () => Layouts.Permute<float, float>([1024, 1001], 1, 0)),
        Near("reverse-large", "i16 [4001,3001]", () => Layouts.Permute<short, short>([4001, 3001], 1, 0)),
        Near("reverse-small", "[151,133]", () => Layouts.Permute<float, float>([151, 133], 1, 0)),
        Near("reverse-tall", "[9001,77]", () => Layouts.Permute<float, float>([9001, 77], 1, 0)),
        Near("reverse-rgb", "u8 [1080,1920,3] to [1920,1080,3]", () => Layouts.Permute<byte, byte>([1080, 1920, 3], 1, 0, 2)),
        Near("reverse-rgba", "u8 [719,1279,4] to [1279,719,4]", () => Layouts.Permute<byte, byte>([719, 1279, 4], 1, 0, 2)),
        Near("copy-large", "8 Mi elements, unchanged", () => Layouts.Permute<float, float>([8 * Mi], 0)),
        Near("split-2", "i16 [480001,2] to [2,480001]", () => Layouts.Permute<short, short>([480_001, 2], 1, 0)),
        Near("split-5", "[100003,5] to [5,100003]", () => Layouts.Permute<float, float>([100_003, 5], 1, 0)),
        Near("split-11", "u8 [200003,11] to [11,200003]", () => Layouts.Permute<byte, byte>([200_003, 11], 1, 0)),
        Near("weave-3", "f32 [3,719,1279] to u8 [719,1279,3]", () => Layouts.Permute<float, byte>([3, 719, 1279], 1, 2, 0)),
        Near("weave-16", "[16,50021] to [50021,16]", () => Layouts.Permute<float, float>([16, 50_021], 1, 0)),
        Near("heads", "[512,12,64] to [12,512,64]", () => Layouts.Permute<float, float>([512, 12, 64], 1, 0, 2)),
        Near("heads-f16", "f16 [3001,16,40] to [16,3001,40]", () => Layouts.Permute<Half, Half>([3001, 16, 40], 1, 0, 2)),
        Near("heads-4", "[100003,6,4] to [6,100003,4]", () => Layouts.Permute<float, float>([100_003, 6, 4], 1, 0, 2)),
        Near("heads-small", "[197,12,64] to [12,197,64]", () => Layouts.Permute<float, float>([197, 12, 64], 1, 0, 2)),
        Near("heads-merge", "[12,197,64] to [197,12,64]", () => Layouts.Permute<float, float>([12, 197, 64], 1, 0, 2)),
        Near("heads-large", "f16 [4096,32,128] to [32,4096,128]", () => Layouts.Permute<Half, Half>([4096, 32, 128], 1, 0, 2)),
        Near("bgr", "u8 [719,1279,3], channels reversed", () => Layouts.Flip(719, 1279, 3)),
        Near("softmax-rows", "axis 2 of [12,197,197]", () => Pipelines.Softmax([12, 197, 197], 2)),
        Near("softmax-classes", "axis 1 of [1,21,130,130]", () => Pipelines.Softmax([1, 21, 130, 130], 1)),
        Near("top-5", "each row of [257,1000]", () => Pipelines.TopK(257, 1000, 5)),
        Near("argmax-rows", "axis 1 of [8400,80]", () => Pipelines.ArgMax([8400, 80], 1)),
        Near("mean-rows", "axis 1 of [4099,384]", () => Pipelines.Mean([4099, 384], 1)),
    ];

    private static Workload Near(string name, string what, Func<Contest> prepare) => new(name, what, Par, _ => prepare());
}
