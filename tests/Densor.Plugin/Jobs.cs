namespace Densor.Plugin;

/// <summary>The plugin's part.</summary>
public static class Jobs
{
    /// <summary>Small, large and threaded calls, on numbers and on the plugin's own types, which Densor must not hold on to.</summary>
    public static string Compute()
    {
        var numbers = new DenseTensor<float>([1024, 1024]);
        var points = new DenseTensor<Point>([512, 512]);
        var labels = new DenseTensor<Label>([200, 200]);
        points.Fill(new Point(1, 2));
        labels.Fill(new Label("cat"));
        float sum = 0;
        for (int round = 0; round < 4; round++)
        {
            sum = (numbers + 5).Clamp(0, 2).Sum(0)[0] + points.Permute(1, 0).ToDenseTensor()[.., [1, 2]].Reinterpret<float>()[0, 0, 1];
            _ = Tensor.Concat([points, points], axis: 0).ToString();
        }

        Npy.Save(Stream.Null, numbers);
        return $"{sum} {labels.Permute(1, 0).ToDenseTensor()[.., [3, 4]][0, 0].Text}";
    }

    /// <summary>Saves that many zero bytes, from a process whose rights a test has cut.</summary>
    public static void Save(string path, int length) => Npy.Save(path, new DenseTensor<byte>(length));

    private readonly record struct Point(float X, float Y);

    private sealed record Label(string Text);
}
