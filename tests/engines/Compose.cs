// Does the jobs of run_time.py with the C# composer.
using System;
using System.IO;
using System.Linq;
using Newtonsoft.Json;
using Spritebake;

public class Job
{
    public string atlas;
    public Look look;
    public string move;

    static T Read<T>(string file) => JsonConvert.DeserializeObject<T>(File.ReadAllText(file));

    static Picture Load(string file)
    {
        byte[] raw = File.ReadAllBytes(file + ".raw");
        var data = new byte[raw.Length - 8];
        Buffer.BlockCopy(raw, 8, data, 0, data.Length);
        return new Picture(BitConverter.ToInt32(raw, 0), BitConverter.ToInt32(raw, 4), data);
    }

    static void Main()
    {
        Directory.CreateDirectory("results");
        Job[] jobs = Read<Job[]>("jobs.json");
        var composers = jobs.Select(job => job.atlas).Distinct().ToDictionary(atlas => atlas,
            atlas => new Composer(Read<Manifest>($"out/{atlas}/manifest.json"), file => Load($"out/{atlas}/{file}")));
        for (int number = 0; number < jobs.Length; number++)
        {
            Job job = jobs[number];
            try
            {
                Picture sheet = composers[job.atlas].Compose(job.look, job.move == "" ? null : job.move);
                File.WriteAllBytes($"results/{number}", sheet.Data);
            }
            catch (ArgumentException error)
            {
                File.WriteAllText($"results/{number}", error.Message);
            }
        }
        foreach (var variant in Read<Manifest>("out/flag/manifest.json").variants)
            File.WriteAllBytes($"results/{variant.Key}",
                Composer.Recolor(Load("out/flag/page-0.png"), variant.Value).Data);
    }
}
