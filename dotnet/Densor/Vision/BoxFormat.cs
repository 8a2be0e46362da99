namespace Densor.Vision;

/// <summary>What the four numbers of a box are.</summary>
public enum BoxFormat
{
    /// <summary>Left, top, right and bottom.</summary>
    Xyxy,

    /// <summary>Left, top, width and height.</summary>
    Xywh,

    /// <summary>The centre's x and y, width and height.</summary>
    Cxcywh,
}
