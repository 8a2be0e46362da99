namespace Samples;

/// <summary>Shows how far a step is, on standard error: a bar on a terminal, and one line when it is done in a log.</summary>
internal static class Progress
{
    private const int Width = 40;

    private static string s_shown = "";

    /// <summary>Redraws the bar if it has moved. The step is finished when <paramref name="done"/> reaches <paramref name="total"/>.</summary>
    public static void Show(string label, long done, long total)
    {
        bool finished = done >= total;
        int filled = finished ? Width : (int)(done * Width / total);
        string text = Console.IsErrorRedirected
            ? (finished ? $"{label}: done\n" : "")
            : $"\r{label} [{new string('#', filled),-Width}] {filled * 100 / Width}%{(finished ? "\n" : "")}";
        if (text != s_shown)
        {
            Console.Error.Write(s_shown = text);
        }
    }
}
