using System.Text.Json.Nodes;
using Densor;
using Densor.Vision;
using Microsoft.ML.OnnxRuntime;

AppDomain.CurrentDomain.UnhandledException += (_, e) => { Console.Error.WriteLine(((Exception)e.ExceptionObject).Message); Environment.Exit(1); };
if (args is not [string folder, string photograph, string picture])
{
    Console.Error.WriteLine("usage: Detections FOLDER PHOTOGRAPH PICTURE");
    return 2;
}

DenseTensor<byte> photo = ImageFile.Load(photograph);
var preprocessor = ImagePreprocessor.Load(folder);
JsonObject names = JsonNode.Parse(File.ReadAllText(Path.Join(folder, "config.json")))?["id2label"]?.AsObject() ?? [];
using var session = new InferenceSession(Path.Join(folder, File.Exists(Path.Join(folder, "model.onnx")) ? "" : "onnx", "model.onnx"));
(string Name, Tensor Value)[] inputs = [("pixel_values", preprocessor.Run(photo)), ("pixel_mask", preprocessor.PixelMask([photo]))];
ModelOutputs outputs = session.Run([.. inputs.Where(input => session.InputNames.Contains(input.Name))]);

// DETR has one class more than it has names, for no object. RT-DETR has not.
(Tensor<float> logits, Tensor<float> boxes) = (outputs.Get<float>("logits"), outputs.Get<float>("pred_boxes"));
(int height, int width) = (photo.Dimensions[0], photo.Dimensions[1]);
Detections found = logits.Dimensions[^1] == names.Count ? Detections.FromRtDetr(logits, boxes, height, width) : Detections.FromDetr(logits, boxes, height, width);

string[] labels = [.. found.Classes.Zip(found.Scores, (id, score) => $"{names[$"{id}"] ?? id} {score:F3}")];
Console.WriteLine(string.Join('\n', labels.Select((label, i) => $"{label} at {string.Join(", ", found.Boxes[i, ..].Select(at => $"{at:F1}"))}").DefaultIfEmpty("nothing found")));
photo.DrawBoxes(found.Boxes, labels);
ImageFile.Save(picture, photo);
return 0;
