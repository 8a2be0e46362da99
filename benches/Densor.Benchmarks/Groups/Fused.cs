namespace Densor.Benchmarks.Groups;

/// <summary>Chains of element-wise operations. Each call builds its expression again, as a user's line does.</summary>
internal sealed class Fused() : Group("fused", "Fused expressions", order: 20)
{
    public override Workload[] Workloads =>
    [
        new("guidance", "`u + 7.5 * (c - u)` on [1,4,128,128]", s => Guidance([s, 4, 128, 128])),
        new("to-pixels", "scale, clamp and cast [3,1024,1024] to u8 [1024,1024,3]", s => ToPixels(1024 * s, 1024)),
        new("polynomial", "`x * x + 2 * (x * y) + 1` on 4 Mi", s => Polynomial(4 * Mi * s)),
        new("mask-logits", "`x.Sigmoid() > 0.5` on 4 Mi", s => MaskLogits(4 * Mi * s)),
    ];

    /// <summary>Values from -1.2 to 1.2, none of them very near 0.</summary>
    private static DenseTensor<float> Centred(params int[] shape)
    {
        DenseTensor<float> x = (Data.Values<float>(shape) - 60) / 50;
        x[x.Abs() < 1e-4] = 1;
        return x;
    }

    private static Contest Guidance(int[] shape)
    {
        DenseTensor<float> u = Centred(shape), c = Centred(shape), latents = new(shape);
        return new(() => (u + (7.5 * (c.Lazy() - u))).Evaluate(latents), () => latents, 3 * u.Bytes())
        {
            Python = ("fused.guidance", new() { ["u"] = u, ["c"] = c }),
            Tolerance = 1e-6,
        };
    }

    private static Contest ToPixels(int height, int width)
    {
        DenseTensor<float> x = Centred(3, height, width);
        DenseTensor<byte> pixels = new([height, width, 3]);
        Tensor<byte> planes = pixels.Permute(2, 0, 1);
        return new(() => (((x.Lazy() * 0.5) + 0.5).Clamp(0, 1) * 255).To<byte>().Evaluate(planes), () => pixels, x.Bytes() + pixels.Bytes())
        {
            Python = ("fused.to_pixels", new() { ["x"] = x }),
        };
    }

    private static Contest Polynomial(int count)
    {
        DenseTensor<float> x = Centred(count), y = Centred(count), result = new(count);
        return new(() => ((x.Lazy() * x) + (2 * (x.Lazy() * y)) + 1).Evaluate(result), () => result, 3 * x.Bytes())
        {
            Python = ("fused.polynomial", new() { ["x"] = x, ["y"] = y }),
            Tolerance = 1e-6,
        };
    }

    private static Contest MaskLogits(int count)
    {
        DenseTensor<float> x = Centred(count) * 8;
        DenseTensor<bool> mask = new(count);
        return new(() => (x.Lazy().Sigmoid() > 0.5).Evaluate(mask), () => mask, x.Bytes() + mask.Bytes())
        {
            Python = ("fused.mask_logits", new() { ["x"] = x }),
        };
    }
}
