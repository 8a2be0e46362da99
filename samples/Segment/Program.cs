using System.Text.Json.Nodes;
using Densor;
using Densor.Vision;
using Microsoft.ML.OnnxRuntime;

AppDomain.CurrentDomain.UnhandledException += (_, e) => { Console.Error.WriteLine(((Exception)e.ExceptionObject).Message); Environment.Exit(1); };
if (args is not [string folder, string photograph, string picture])
{
    Console.Error.WriteLine("usage: Segment FOLDER PHOTOGRAPH PICTURE");
    return 2;
}

DenseTensor<byte> photo = ImageFile.Load(photograph);
var preprocessor = ImagePreprocessor.Load(folder);
JsonNode? names = JsonNode.Parse(File.ReadAllText(Path.Join(folder, "config.json")))?["id2label"];
using var session = new InferenceSession(Path.Join(folder, File.Exists(Path.Join(folder, "model.onnx")) ? "" : "onnx", "model.onnx"));
DenseTensor<float> logits = session.Run<float>(preprocessor.Run(photo));
DenseTensor<int> labels = preprocessor.LabelsToSource(logits[0, ..], photo.Dimensions[0], photo.Dimensions[1]);

var pixels = new DenseTensor<int>(logits.Dimensions[1]);
pixels.IndexAccumulate(1, labels);
foreach ((int id, int count) in Enumerable.Index(pixels).Where(it => it.Item > 0).OrderByDescending(it => it.Item))
{
    Console.WriteLine($"{100.0 * count / labels.Length,5:F1}%  {names?[$"{id}"] ?? id}");
}

photo.DrawLabels(labels);
ImageFile.Save(picture, photo);
return 0;
