"""Measures `gfgen import` on games of 300 and 3,000 content types."""

import sys
import tomllib
from pathlib import Path

from processes import GFGEN, cost_of, record, record_best, scratch_folder, wanted

ROUNDS_BY_TYPES = {300: 3, 3000: 2}

_TYPE = """using System.Collections.Generic;
using System.IO;
using Microsoft.Xna.Framework;
using Microsoft.Xna.Framework.Content;
using Microsoft.Xna.Framework.Graphics;

namespace Game
{
    /// <summary>One of many.</summary>
    public class Thing@
    {
        public string Title { get; set; }
        public List<Vector2> Stops = new List<Vector2>();
        public int Toll;
        public Texture2D Sign;

        static Thing@ Open(ContentManager content) => content.Load<Thing@>("Things/@");
"""
_READER = """
        class Reader : ContentTypeReader<Thing@>
        {
            protected override Thing@ Read(ContentReader input, Thing@ existing)
            {
                var thing = new Thing@ { Title = input.ReadString() };
                int count = input.ReadInt32();
                for (int i = 0; i < count; i++)
                    thing.Stops.Add(input.ReadVector2());
                thing.Toll = input.ReadInt32();
                string sign = Path.Combine("Signs", input.ReadString());
                thing.Sign = input.ContentManager.Load<Texture2D>(sign);
                return thing;
            }
        }
"""
# Most of a game's source has nothing to do with content, and must be parsed all the same.
_RULE = """
        public float Distance@(Vector2 from, bool withToll)
        {
            float total = withToll ? Toll * 0.25f : 0;
            foreach (Vector2 stop in Stops)
            {
                total += Vector2.Distance(from, stop);
                from = stop;
            }
            return total;
        }
"""


def write_game(folder: Path, types: int) -> int:
    """Half of the types have a reader. Returns the size of the source."""
    folder.mkdir()
    rules = "".join(_RULE.replace("@", str(number)) for number in range(8))
    size = 0
    for number in range(types):
        text = (_TYPE + _READER * (number % 2)).replace("@", str(number)) + rules + "    }\n}\n"
        size += (folder / f"Thing{number}.cs").write_text(text, encoding="utf-8")
    return size


def main() -> None:
    if not wanted("import, peak memory"):
        return
    with scratch_folder() as scratch:
        for types, rounds in ROUNDS_BY_TYPES.items():
            source, schema = scratch / str(types), scratch / f"{types}.toml"
            record("size of the C#", f"{types} types", write_game(source, types) / 1e6, "MB")
            costs = [cost_of([*GFGEN, "import", source, "-o", schema]) for _ in range(rounds)]
            entries = tomllib.loads(schema.read_text(encoding="utf-8"))["content"].values()
            if len(entries) <= types or any("custom" in entry for entry in entries):
                sys.exit("benchmark failed: import must follow every type")
            record_best("import", f"{types} types", costs)


if __name__ == "__main__":
    main()
