namespace SemanticSearch;

internal static class Progress
{
    private static string s_shown = "";

    /// <summary>Redraws a bar on standard error, when it has moved.</summary>
    public static void Show(string label, long done, long total)
    {
        const int Width = 40;
        int filled = (int)(done * Width / total);
        string bar = $"\r{label} [{new string('#', filled),-Width}] {filled * 100 / Width}%{(done == total ? "\n" : "")}";
        if (bar != s_shown)
        {
            Console.Error.Write(s_shown = bar);
        }
    }
}
