using System.Buffers.Binary;
using System.IO.Compression;
using Densor.Vision;

namespace Densor.Tests.ImageFiles;

public sealed class ImageLoadTests : IDisposable
{
    private readonly Scratch _folder = new();

    public void Dispose() => _folder.Dispose();

    [Theory]
    [InlineData("jpeg")]
    [InlineData("png")]
    [InlineData("webp")]
    [InlineData("tiff")]
    public void EachOrientation_IsAlikeFromAPathBytesAndAStream(string format)
    {
        // The name says nothing of the format.
        string path = _folder["é 写真.gif"];
        foreach (int orientation in Enumerable.Range(1, 8))
        {
            ImageCase it = ImageCase.All.Single(it => it.Name == $"{format} orientation {orientation}");
            File.WriteAllBytes(path, it.File);
            Stream Within() => new MemoryStream([1, 2, 3, .. it.File]) { Position = 3 };

            DenseTensor<byte>[] images = [ImageFile.Load(path), ImageFile.Load(it.File), ImageFile.Load(Within()), ImageFile.Load(new Trickle(it.File))];
            Assert.All(images, image => Assert.Equal(it.Answers["Rgb"], ImageCase.Answer(image)));
            (int, int)[] sizes = [ImageFile.Size(path), ImageFile.Size(it.File), ImageFile.Size(Within()), ImageFile.Size(new Trickle(it.File))];
            Assert.All(sizes, size => Assert.Equal(orientation < 5 ? (70, 3) : (3, 70), size));
            if (it.Answers.TryGetValue("Raw", out string? raw))
            {
                Assert.All([ImageFile.LoadRaw(path), ImageFile.LoadRaw(Within())], numbers => Assert.Equal(raw, ImageCase.Answer(numbers)));
            }
        }
    }

    [Fact]
    public void SixteenBits_GiveTheirHighByte()
    {
        byte[] file = ImageCase.Named("png five levels");
        Holds<byte>(ImageFile.Load(file, ColorMode.Gray), [1, 5, 1], 0, 0, 1, 128, 255);
        Holds<ushort>(ImageFile.LoadRaw(file), [1, 5, 1], 0, 255, 256, 32768, 65535);
    }

    [Fact]
    public void APaletteMask_GivesItsClassNumbers() => Holds<ushort>(ImageFile.LoadRaw(ImageCase.Named("png mask")), [1, 5, 1], 0, 1, 2, 20, 255);

    [Fact]
    public void ALightYcckPicture_IsNotNearlyBlack() => Assert.All(Values(ImageFile.Load(ImageCase.Named("jpeg light YCCK"))), level => Assert.InRange(level, 220, 240));

    [Fact]
    public void AFileCutAnywhere_ThrowsOrHasEveryPixel()
    {
        // Grey takes the other way through each decoder, in bands. A cut can also lose the metadata that turns an image.
        IEnumerable<ImageCase> upright = ImageCase.All.Where(it => !it.Name.Contains("orientation") && !it.Name.Contains("EXIF") && !it.Name.Contains("XMP"));
        foreach ((int number, ImageCase it) in upright.Index())
        {
            ColorMode mode = number % 2 == 0 ? ColorMode.Rgb : ColorMode.Gray;
            int[] lengths = [it.File.Length / 3, it.File.Length * 3 / 4, .. Enumerable.Range(0, 6).Select(step => it.File.Length - (1 << step))];
            foreach (int length in lengths.Where(length => length > 0))
            {
                try
                {
                    Assert.True(it.Answers[$"{mode}"] == ImageCase.Answer(ImageFile.Load(it.File.AsSpan(0, length), mode)), $"{it.Name} cut to {length}");
                }
                catch (InvalidDataException failure)
                {
                    Assert.DoesNotContain("panicked", failure.Message);
                }
            }
        }
    }

    [Theory]
    [InlineData("jpeg RGB (70, 9)")]
    [InlineData("jpeg restarts")]
    [InlineData("jpeg a scan for each channel")]
    [InlineData("jpeg YCCK")]
    public void AJpegThatEndsEarly_IsNeverFilledWithGrey(string name)
    {
        byte[] file = ImageCase.Named(name);
        int scan = file.AsSpan().IndexOf<byte>([0xFF, 0xDA]);
        IEnumerable<int> cuts = Enumerable.Range(scan, file.Length - scan - 4).Where(cut => cut % 37 == 0 || file[cut] == 0xFF);
        foreach ((int cut, ColorMode mode) in cuts.SelectMany(cut => Enum.GetValues<ColorMode>().Select(mode => (cut, mode))))
        {
            Refused<InvalidDataException>("cut short", () => ImageFile.Load(file.AsSpan(0, cut), mode));
            Refused<InvalidDataException>("cut short", () => ImageFile.Load([.. file[..cut], 0xFF, 0xD9], mode));
        }
    }

    [Theory]
    [InlineData("jpeg RGB (13, 19)")]
    [InlineData("jpeg progressive RGB (13, 19)")]
    [InlineData("png RGB of 8 bits (1, 1)")]
    [InlineData("png RGB of 8 bits (1, 1) interlaced")]
    [InlineData("webp lossy RGB (13, 19)")]
    [InlineData("webp lossless RGB (13, 19)")]
    [InlineData("webp lossless RGBA (13, 19) animated")]
    [InlineData("gif P (1, 1)")]
    [InlineData("bmp RGB (1, 1)")]
    [InlineData("bmp runs of bytes")]
    [InlineData("tiff RGB raw")]
    public void ASmallFileThatClaimsAHugePicture_CostsNextToNothing(string name)
    {
        foreach (int side in new[] { 3000, 16000 })
        {
            byte[] file = FalseSize.Of(ImageCase.Named(name), side, side);
            Assert.Equal((side, side), ImageFile.Size(file));
            long before = GC.GetAllocatedBytesForCurrentThread();
            Refused<InvalidDataException>("damaged", () => ImageFile.Load(file));
            Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 1 << 20);
        }
    }

    [Fact]
    public void AWebPFrameOfTwoSizes_IsRefused()
    {
        byte[] file = ImageCase.Named("webp lossy RGBA (13, 19) animated");
        const int FrameWidth = 14;
        file[file.AsSpan().IndexOf("ANMF"u8) + FrameWidth] -= 6;
        Refused<InvalidDataException>("two sizes", () => ImageFile.Load(file));
    }

    [Fact]
    public void MorePixelsThanTheLimit_AreRefusedFromTheHeader()
    {
        byte[] file = ImageCase.Named("jpeg RGB (13, 19)");
        Assert.Equal(13 * 19 * 3, ImageFile.Load(file, maxPixels: 13 * 19).Length);
        Refused<InvalidDataException>("19 x 13 = 247 pixels, and maxPixels is 246", () => ImageFile.Load(file, maxPixels: 246));
        Refused<InvalidDataException>("maxPixels is 268435456", () => ImageFile.LoadRaw(FalseSize.Of(ImageCase.Named("png mask"), 100_000, 100_000)));
    }

    [Fact]
    public void ALargePictureOfOneColour_IsNotTakenForAFalseClaim()
    {
        Tensor<byte> blank = new DenseTensor<byte>([1, 1500]).Expand(1500, 1500);
        foreach (string name in new[] { "blank.png", "blank.webp" })
        {
            ImageFile.Save(_folder[name], blank);
            Assert.Equal([1500, 1500, 4], ImageFile.Load(_folder[name], ColorMode.Rgba).Dimensions.ToArray());
        }
    }

    [Theory]
    [InlineData("zTXt", "Comment\0\0")]
    [InlineData("iCCP", "Profile\0\0")]
    [InlineData("zTXt", "Raw profile type exif\0\0")]
    [InlineData("iTXt", "XML:com.adobe.xmp\0\u0001\0\0\0")]
    public void AHugeCompressedComment_IsNotInflated(string chunk, string heading)
    {
        // Each flushed block is a megabyte of zeros by itself, so repeating one makes a stream of 4 GB that ends badly.
        using var packed = new MemoryStream();
        using var zlib = new ZLibStream(packed, CompressionLevel.SmallestSize);
        byte[] Block()
        {
            packed.SetLength(0);
            zlib.Write(new byte[1 << 20]);
            zlib.Flush();
            return packed.ToArray();
        }

        byte[] comment = [.. System.Text.Encoding.ASCII.GetBytes(chunk + heading), .. Block(), .. Enumerable.Repeat(Block(), 4096).SelectMany(block => block)];
        byte[] clean = ImageCase.Named("png five levels"), length = new byte[4];
        BinaryPrimitives.WriteInt32BigEndian(length, comment.Length - 4);
        const int HeaderEnd = 33;
        byte[] file = [.. clean[..HeaderEnd], .. length, .. comment, .. FalseSize.Crc(comment), .. clean[HeaderEnd..]];
        Assert.Equal(Values(ImageFile.Load(clean)), Values(ImageFile.Load(file)));
    }

    [Fact]
    public void NeitherSizeNorLoad_ReadsAnAppendedVideo()
    {
        byte[] photo = ImageCase.Named("jpeg orientation 6"), file = [.. photo, .. new byte[1 << 20]];
        Trickle sized = new(file), loaded = new(file);
        Assert.Equal((3, 70), ImageFile.Size(sized));
        Assert.Equal(3 * 70 * 3, ImageFile.Load(loaded).Length);
        Assert.InRange(Math.Max(sized.Served, loaded.Served), photo.Length, 10_000);
        Assert.Equal((3, 70), ImageFile.Size(photo.AsSpan(0, photo.AsSpan().IndexOf<byte>([0xFF, 0xDA]))));
    }

    [Theory]
    [InlineData("", "is empty")]
    [InlineData("<!DOCTYPE html>\n<title>Not found</title>", "is text, and starts with \"<!DOCTYPE html>\"")]
    [InlineData("BMW prices, by year and model", "is text")]
    [InlineData("RIFF$\0\0\0WAVEfmt ", "is a sound (WAV), which AudioFile reads")]
    [InlineData("ID3\u0004\0\0\0\0\0\0", "is a sound (MP3)")]
    [InlineData("fLaC\0\0\0\"", "is a sound (FLAC)")]
    [InlineData("\0\0\0\u0010ftypM4A \0\0\0\0", "is a sound (M4A)")]
    [InlineData("\0\0\0\u0010ftypmp42\0\0\0\0", "is a video")]
    [InlineData("\u0093NUMPY\u0001\0", "is a .npy array")]
    [InlineData("\u0001\u0002\u0003", "is of an unknown format, and starts with the bytes [01, 02, 03]")]
    public void WhatIsNoImage_IsNamed(string contents, string words)
    {
        string path = _folder["photo.jpg"];
        File.WriteAllText(path, contents, System.Text.Encoding.Latin1);
        Refused<InvalidDataException>($"{path}: the file {words}", () => ImageFile.Load(path));
        Refused<InvalidDataException>(words, () => ImageFile.Size(File.ReadAllBytes(path)));
        Refused<InvalidDataException>(words, () => ImageFile.LoadRaw(new Trickle(File.ReadAllBytes(path))));
    }

    [Theory]
    [InlineData("heic\0\0\0\0mif1heic", "HEIC")]
    [InlineData("mif1\0\0\0\0mif1heic", "HEIC")]
    [InlineData("avif\0\0\0\0avifmif1", "AVIF")]
    [InlineData("mif1\0\0\0\0mif1avif", "AVIF")]
    public void HeicAndAvif_AreNotSupportedByName(string brands, string format) =>
        Refused<NotSupportedException>($"is {format}", () => ImageFile.Load(System.Text.Encoding.ASCII.GetBytes($"\0\0\0\u0018ftyp{brands}")));

    [Fact]
    public void AFileThatCannotBeRead_GivesItsOwnException()
    {
        Refused<IOException>("is a folder", () => ImageFile.Load(_folder.Folder));
        Refused<FileNotFoundException>("absent.png", () => ImageFile.Size(_folder["absent.png"]));
        Refused<IOException>("the line went dead", () => ImageFile.Load(new Trickle(ImageCase.Named("jpeg luma (4, 1)"), failsAt: 900)));
    }

    [Fact]
    public void ABadCall_IsRefused()
    {
        byte[] jpeg = ImageCase.Named("jpeg L (1, 1)");
        Refused<NotSupportedException>("LoadRaw reads PNG and TIFF, and this file is JPEG", () => ImageFile.LoadRaw(jpeg));
        Refused<ArgumentException>("7 is not a ColorMode", () => ImageFile.Load(jpeg, (ColorMode)7));
        Refused<ArgumentOutOfRangeException>("maxPixels", () => ImageFile.Load(jpeg, maxPixels: 0));
        Refused<ArgumentNullException>("path", () => ImageFile.Load((string)null!));
        Refused<ArgumentNullException>("stream", () => ImageFile.Size((Stream)null!));
    }
}
