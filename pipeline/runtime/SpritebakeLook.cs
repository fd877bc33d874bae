// Composes paper dolls and applies variants while a Unity or MonoGame game runs. It gives the very pixels that the
// baker gives, and needs no other file.
//
//   var manifest = JsonConvert.DeserializeObject<Spritebake.Manifest>(text);
//   var composer = new Spritebake.Composer(manifest, file => LoadPicture(file));
//   Spritebake.Picture sheet = composer.Compose(manifest.characters.looks["knight"], "walk");
//
// The fields of the plain classes have the names of the manifest's keys, so that a JSON library can fill them.
//
// MIT licence; copyright the spritebake authors.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Spritebake
{
    /// <summary>Four bytes for each pixel: red, green, blue and straight alpha. Rows run from the top.</summary>
    public sealed class Picture
    {
        public readonly int Width;
        public readonly int Height;
        public readonly byte[] Data;

        public Picture(int width, int height, byte[] data)
        {
            if (data.Length != 4 * width * height) throw new ArgumentException("a pixel takes four bytes");
            Width = width;
            Height = height;
            Data = data;
        }
    }

    /// <summary>
    /// A look, as written in a rule. "wear" has a colour for each item, or "true" for an item in its own colours.
    /// </summary>
    public sealed class Look
    {
        public string body;
        public string skin;
        public Dictionary<string, string> wear = new Dictionary<string, string>();
    }

    public sealed class Variant
    {
        public Dictionary<string, string> swap = new Dictionary<string, string>();
        public string tint = "#ffffff";
    }

    public sealed class Manifest
    {
        public Characters characters;
        public Dictionary<string, Variant> variants;
    }

    public sealed class Characters
    {
        public sealed class Frames
        {
            public int columns;
            public Dictionary<string, int> frames;
        }

        public sealed class Body
        {
            public int cell;
            public int columns;
            public string[] items;
            public Dictionary<string, int> walk;
            public Dictionary<string, Frames> moves;
        }

        public sealed class Item
        {
            public string slot;
            public int z;
            public string colors;
            public string[] hide = new string[0];
        }

        public sealed class Move
        {
            public string name;
            public int frame_ms;
            public int repeat;
        }

        public sealed class Band
        {
            public double[] scale;
            public double[] add;
        }

        public Dictionary<string, Body> bodies;
        public Dictionary<string, Item> items;
        public Dictionary<string, Look> looks;
        public Dictionary<string, string> base_colors;
        public string[] slots;
        public string[] skin_tones;
        public string[] palette;
        public string[] directions;
        public Move[] moves;
        public string sheets_folder;
        public int shade_step;
        public Band[] ramp;
    }

    public sealed class Composer
    {
        // The body's own garments. A look may colour them, and they are drawn under whatever else it wears.
        static readonly string[] BaseGarments = { "top_tee", "bottom_shorts" };

        readonly Characters section;
        readonly Func<string, Picture> picture;
        readonly Dictionary<string, Picture> sheets = new Dictionary<string, Picture>();

        /// <param name="picture">Loads a sheet by its path from the manifest's folder. Called once per sheet.</param>
        public Composer(Manifest manifest, Func<string, Picture> picture)
        {
            section = manifest.characters ?? throw Refusal("this atlas is not of the kind \"characters\"");
            this.picture = picture;
        }

        /// <summary>The direction of each row of a composed picture, from the top.</summary>
        public string[] Directions =>
            section.moves != null ? section.directions : section.directions.Concat(new[] { "west" }).ToArray();

        /// <summary>
        /// Draws every frame of a look, with a row for each of Directions and a column for each frame. If the rule has
        /// moves, <paramref name="move"/> is one of them, and by default "stand". If not, column 0 is the
        /// standing frame and the others are the walk. Throws an ArgumentException that names what the atlas lacks.
        /// </summary>
        public Picture Compose(Look look, string move = null)
        {
            move = move ?? section.moves?[0].name;
            if (!section.bodies.TryGetValue(look.body ?? "", out Characters.Body body))
                throw Refusal($"the atlas has no body \"{look.body}\"");
            if (move != null && body.moves?.ContainsKey(move) != true)
                throw Refusal($"the body \"{look.body}\" has no move \"{move}\"");
            int width = body.cell * (move != null ? body.moves[move].columns : body.columns);
            int height = body.cell * Directions.Length;
            var result = new Picture(width, height, new byte[4 * width * height]);

            string[] parts = { section.sheets_folder, look.body, move };
            string folder = string.Join("/", parts.Where(part => part != null));
            Action<string> drawFixed = id => Draw(result, $"{folder}/{id}.png", null);
            Action<string, string> drawShades = (id, dye) => Draw(result, $"{folder}/{id}_shade.png", Shades(id, dye));
            drawShades("skin", look.skin ?? section.skin_tones.FirstOrDefault() ?? "#ffffff");
            foreach (string id in BaseGarments)
                drawShades(id, look.wear.TryGetValue(id, out string color) ? color : section.base_colors[id]);
            drawFixed("body");
            foreach (string id in ShownItems(look, body))
            {
                if (section.items[id].colors != "own") drawShades(id, look.wear[id]);
                drawFixed(id);
            }
            if (move == null) MirrorEast(result, body.cell);
            return result;
        }

        /// <summary>A copy of the picture in the colours of one of the manifest's variants.</summary>
        public static Picture Recolor(Picture picture, Variant variant)
        {
            var swaps = variant.swap.ToDictionary(
                swap => Key(Channels("swap", swap.Key), 0), swap => Channels("swap", swap.Value));
            byte[] tint = Channels("tint", variant.tint);
            var data = (byte[])picture.Data.Clone();
            for (int at = 0; at < data.Length; at += 4)
            {
                if (swaps.TryGetValue(Key(data, at), out byte[] target))
                {
                    Array.Copy(target, 0, data, at, 3);
                    data[at + 3] = Product(data[at + 3], target[3]);
                }
                for (int i = 0; i < 4; i++) data[at + i] = Product(data[at + i], tint[i]);
                if (data[at + 3] == 0) Array.Clear(data, at, 3);
            }
            return new Picture(picture.Width, picture.Height, data);
        }

        static int Key(byte[] bytes, int at) => bytes[at] << 16 | bytes[at + 1] << 8 | bytes[at + 2];

        static byte Product(int one, int other) => (byte)((one * other + 127) / 255);

        static ArgumentException Refusal(string message) => new ArgumentException("spritebake: " + message);

        static byte[] Channels(string owner, string color)
        {
            if (!Regex.IsMatch(color ?? "", "^#([0-9a-fA-F]{2}){3,4}$"))
                throw Refusal($"\"{owner}\" takes a colour, such as \"#c03030\"");
            return new[] { 1, 3, 5, 7 }.Select(at => Convert.ToByte((color + "ff").Substring(at, 2), 16)).ToArray();
        }

        // The worn items that no other item hides, from the bottom layer up.
        IEnumerable<string> ShownItems(Look look, Characters.Body body)
        {
            var bySlot = new Dictionary<string, string>();
            foreach (string id in look.wear.Keys.Except(BaseGarments))
            {
                if (string.Equals(look.wear[id], "false", StringComparison.OrdinalIgnoreCase)) continue;
                if (!body.items.Contains(id)) throw Refusal($"the body \"{look.body}\" has no item \"{id}\"");
                string slot = section.items[id].slot;
                if (bySlot.ContainsKey(slot))
                    throw Refusal($"\"{bySlot[slot]}\" and \"{id}\" are both in the slot \"{slot}\"");
                bySlot[slot] = id;
            }
            IEnumerable<string> hidden = bySlot.Values.SelectMany(id => section.items[id].hide);
            return section.slots.Except(hidden).Where(bySlot.ContainsKey).Select(slot => bySlot[slot]);
        }

        // The RGBA bytes of each shade band of a colour.
        byte[] Shades(string id, string color)
        {
            byte[] channels = Channels(id, color);
            return section.ramp.SelectMany(band => Enumerable.Range(0, 4).Select(i =>
                i == 3 ? (byte)255 : Mix(channels[i], band.scale[i], band.add[i]))).ToArray();
        }

        // Computes in integer thousandths, since the manifest's floating-point values would round some halves down.
        static byte Mix(int channel, double scale, double add) =>
            (byte)((channel * (int)Math.Round(scale * 1000) + (int)Math.Round(add * 1000) + 500) / 1000);

        // "shades" is null for a sheet whose pixels keep their colour.
        void Draw(Picture target, string file, byte[] shades)
        {
            if (!sheets.TryGetValue(file, out Picture sheet))
                sheet = sheets[file] = picture(file) ?? throw Refusal($"there is no picture for the sheet {file}");
            int height = target.Height / Directions.Length * section.directions.Length;
            if (sheet.Width != target.Width || sheet.Height != height)
                throw Refusal($"the sheet {file} does not have the size that the manifest gives");
            byte[] data = sheet.Data;
            for (int at = 0; at < data.Length; at += 4)
            {
                if (data[at + 3] == 0) continue;
                int from = shades == null ? at : 4 * (data[at] / section.shade_step - 1);
                Buffer.BlockCopy(shades ?? data, from, target.Data, at, 4);
            }
        }

        // The sheets of a rule with no moves have no row for west, which is east mirrored.
        void MirrorEast(Picture sheet, int cell)
        {
            int row = cell * sheet.Width;
            int east = row * Array.IndexOf(section.directions, "east");
            int west = row * section.directions.Length;
            for (int at = 0; at < row; at++)
            {
                int mirrored = at + cell - 1 - 2 * (at % cell);
                Buffer.BlockCopy(sheet.Data, 4 * (east + mirrored), sheet.Data, 4 * (west + at), 4);
            }
        }
    }
}
