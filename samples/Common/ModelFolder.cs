namespace Samples;

/// <summary>A folder that should hold a model.</summary>
internal static class ModelFolder
{
    /// <exception cref="FileNotFoundException">It lacks one of the files.</exception>
    public static void Require(string folder, string[] names)
    {
        if (names.FirstOrDefault(name => !File.Exists(Path.Join(folder, name))) is { } missing)
        {
            throw new FileNotFoundException($"the model's folder, {folder}, has no {missing}");
        }
    }
}
