namespace Samples;

/// <summary>Fetches a model's files from Hugging Face, once.</summary>
internal static class Download
{
    /// <summary>Downloads the files that are not yet in the user's folder for a repository, and gives that folder.</summary>
    /// <param name="repository">Its owner and name, as in <c>Xenova/all-MiniLM-L6-v2</c>.</param>
    /// <param name="names">Paths in the repository, which are also their paths in the folder.</param>
    /// <exception cref="IOException">A file cannot be had.</exception>
    public static async Task<string> ModelAsync(string repository, params string[] names)
    {
        string data = Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData, Environment.SpecialFolderOption.Create);
        string folder = Path.Join(data, "densor", Path.GetFileName(repository));
        foreach (string name in names.Where(name => !File.Exists(Path.Join(folder, name))))
        {
            var source = new Uri($"https://huggingface.co/{repository}/resolve/main/{name}");
            try
            {
                await FileAsync(source, Path.Join(folder, name), $"Downloading {name}");
            }
            catch (Exception failure) when (failure is HttpRequestException or HttpIOException or TaskCanceledException)
            {
                throw new IOException($"could not download {source} ({failure.Message}). If you have the model, pass --model FOLDER.", failure);
            }
        }

        return folder;
    }

    private static async Task FileAsync(Uri source, string path, string label)
    {
        using var client = new HttpClient();
        using HttpResponseMessage response = await client.GetAsync(source, HttpCompletionOption.ResponseHeadersRead);
        await using Stream body = await response.EnsureSuccessStatusCode().Content.ReadAsStreamAsync();
        Directory.CreateDirectory(Path.GetDirectoryName(path)!);

        // Only a whole file gets the real name, and two programs may be fetching it at once.
        string draft = $"{path}.{Path.GetRandomFileName()}.part";
        try
        {
            await using (FileStream file = File.Create(draft))
            {
                byte[] buffer = new byte[1 << 16];
                for (int count; (count = await body.ReadAsync(buffer)) > 0;)
                {
                    Progress.Show(label, file.Position, response.Content.Headers.ContentLength ?? long.MaxValue);
                    await file.WriteAsync(buffer.AsMemory(0, count));
                }

                Progress.Show(label, file.Position, file.Position);
            }

            File.Move(draft, path, overwrite: true);
        }
        finally
        {
            File.Delete(draft);
        }
    }
}
