using Densor.Benchmarks.Workloads;

namespace Densor.Benchmarks.Groups;

/// <summary>What the library was first built for.</summary>
internal sealed class Core() : Group("core", "Clamp, index and layout", order: 10)
{
    public override Workload[] Workloads =>
    [
        new("clamp-16k", "16 Ki elements, scalar bounds", s => Clamps.Scalar<float>(16 * Ki * s)),
        new("clamp-1m", "1 Mi", s => Clamps.Scalar<float>(Mi * s)),
        new("clamp-32m", "32 Mi", s => Clamps.Scalar<float>(32 * Mi * s)),
        new("clamp-f16", "1 Mi f16", s => Clamps.Scalar<Half>(Mi * s)),
        new("clamp-promote", "1 Mi i32, float bounds, to f32", s => Clamps.Promoting(Mi * s)),
        new("clamp-channels", "[1,3,640,640], bounds [3,1,1]", s => Clamps.Bounds<float>([1, 3, 640 * s, 640], 1)),
        new("clamp-boxes", "[25200,4], bounds [4]", s => Clamps.Bounds<float>([25200 * s, 4], 1)),
        new("rows", "4096 rows of [30522,384]", s => Indexing.Take<float, long>([30522 * s, 384], 0, 4096 * s)),
        new("elements", "1 Mi positions in 1 Mi", s => Indexing.Take<float, long>([Mi * s], 0, Mi * s)),
        new("columns", "256 columns of [4096,1024]", s => Indexing.Take<float, long>([4096 * s, 1024], 1, 256)),
        new("pairs", "1 Mi pairs in [1024,1024]", s => Indexing.Pairs((int)(1024 * Math.Sqrt(s)), Mi * s)),
        new("mask", "4 Mi, half true; new", s => Indexing.Mask<float>([4 * Mi * s], 0.5)),
        new("mask-rows", "2% of the rows of [25200,85]; new", s => Indexing.Mask<float>([25200 * s, 85], 0.02)),
        new("mask-fill", "`x[mask] = 0`, 4 Mi, half true", s => Indexing.MaskFill<float>(4 * Mi * s, 0.5)),
        new("scatter-add", "1 Mi values into 64 Ki", s => Indexing.Scatter([64 * Ki * s], Mi * s, accumulate: true)),
        new("reverse-2048", "[2048,2048] to the other stride order", s => Layouts.Permute<float, float>([2048 * s, 2048], 1, 0)),
        new("reverse-3d", "[100,200,150], likewise", s => Layouts.Permute<float, float>([100, 200 * s, 150], 2, 1, 0)),
        new("detections", "[84,8400] to [8400,84]", s => Layouts.Permute<float, float>([84, 8400 * s], 1, 0)),
        new("pixels", "u8 [1080,1920,3] to f32 [3,1080,1920]", s => Layouts.Permute<byte, float>([1080 * s, 1920, 3], 2, 0, 1)),
        new("to-f16", "1 Mi to f16", s => Layouts.Permute<float, Half>([Mi * s], 0)),
    ];
}
