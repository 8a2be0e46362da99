namespace SemanticSearch;

/// <summary>The model's files.</summary>
public static class Model
{
    public const string Vocabulary = "vocab.txt", Network = "onnx/model.onnx";
    private const string Source = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/";

    /// <summary>Downloads the files that are not yet in the user's folder for them, and gives that folder.</summary>
    public static async Task<string> DownloadAsync()
    {
        string data = Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData, Environment.SpecialFolderOption.Create);
        string folder = Path.Join(data, "densor", "all-MiniLM-L6-v2");
        foreach (string name in new[] { Vocabulary, Network }.Where(name => !File.Exists(Path.Join(folder, name))))
        {
            try
            {
                await DownloadAsync(name, Path.Join(folder, name));
            }
            catch (Exception failure) when (failure is HttpRequestException or HttpIOException or TaskCanceledException)
            {
                throw new IOException($"could not download {Source}{name} ({failure.Message}). If you have the model, pass --model FOLDER.", failure);
            }
        }

        return folder;
    }

    private static async Task DownloadAsync(string name, string path)
    {
        using var client = new HttpClient();
        using HttpResponseMessage response = await client.GetAsync(Source + name, HttpCompletionOption.ResponseHeadersRead);
        await using Stream body = await response.EnsureSuccessStatusCode().Content.ReadAsStreamAsync();
        Directory.CreateDirectory(Path.GetDirectoryName(path)!);

        // Only a whole file gets the real name.
        await using (FileStream draft = File.Create(path + ".part"))
        {
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = await body.ReadAsync(buffer)) > 0;)
            {
                await draft.WriteAsync(buffer.AsMemory(0, count));
                Progress.Show($"Downloading {name}", draft.Length, response.Content.Headers.ContentLength ?? long.MaxValue);
            }
        }

        File.Move(path + ".part", path, overwrite: true);
    }
}
