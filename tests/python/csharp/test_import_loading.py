"""An imported schema loads the bytes that the game's C# would read."""

import struct

from harness import build, check, generate
from importing import import_code

GAME = """
public enum Slot : byte { Hand = 1, Head }
public class Gear {
    public int Weight;
    public string Name { get; set; }
    public Slot Slot;
}
public class Place { public string Title; }
class PlaceReader : ContentTypeReader<Place> {
    protected override Place Read(ContentReader input, Place place) {
        place = place ?? new Place();
        place.Title = input.ReadString();
        return place;
    }
}
public class Entry<T> {
    public T Content; public int Count;
    public class Reader : ContentTypeReader<Entry<T>> {
        protected override Entry<T> Read(ContentReader input, Entry<T> existing) => new Entry<T> {
            Content = input.ContentManager.Load<T>(Path.Combine("Gear", input.ReadString())),
            Count = input.ReadInt16(),
        };
    }
}
public struct Step { public Vector2 At; public bool Waits; }
public class Shop : Place {
    public List<Entry<Gear>> Stock { get; private set; }
    public Step[] Path; public int? Price; public Gear Prize;
    class Reader : ContentTypeReader<Shop> {
        protected override Shop Read(ContentReader input, Shop existing) {
            var shop = new Shop();
            input.ReadRawObject<Place>(shop);
            shop.Stock = input.ReadObject<List<Entry<Gear>>>();
            shop.Path = new Step[input.ReadInt32()];
            for (int i = 0; i < shop.Path.Length; i++) {
                shop.Path[i].Waits = input.ReadBoolean();
                shop.Path[i].At = input.ReadVector2();
            }
            if (input.ReadBoolean()) shop.Price = input.ReadInt32();
            input.ReadSharedResource<Gear>(gear => shop.Prize = gear);
            return shop;
        }
    }
}"""

MAIN = r"""
    #include <stdio.h>
    #include "game.h"

    int main(void) {
        GfContent content;
        game_content_init(&content, &(GfContentConfig){.root = "Content"});
        Shop *shop = place_as_shop(place_load(&content, "shop"));
        if (shop) {
            EntryGear *entry = shop->stock.items[0];
            Gear *axe = entry->content;
            Step step = shop->path.items[1];
            printf("%s; %d %s %d %d; ", shop->base.title.data, entry->count, axe->name.data,
                   axe->weight, axe->slot == SLOT_HAND);
            printf("%d %g %g; %d; %s", step.waits, step.at.x, step.at.y, shop->price.value,
                   shop->prize->name.data);
        }
        puts(shop ? "" : gf_content_error(&content)->message);
        gf_content_destroy(&content);
    }"""

XNA = "Microsoft.Xna.Framework.Content."
GEAR_READERS = [XNA + "ReflectiveReader`1[[Game.Gear, Game]]", XNA + "StringReader"]


def string(text):
    return bytes([len(text)]) + text.encode()


def write_xnb(path, readers, shared, objects):
    names = b"".join(string(each) + bytes(4) for each in readers)
    body = bytes([len(readers)]) + names + bytes([shared]) + objects
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"XNBw\5\0" + struct.pack("<I", 10 + len(body)) + body)


def gear(name, weight, slot):
    return b"\1\2" + string(name) + struct.pack("<iB", weight, slot)


def test_a_game_loads_with_no_edit(tmp_path):
    found = import_code(tmp_path / "src", GAME)
    assert found.warnings == []
    write_xnb(tmp_path / "Content/Gear/axe.xnb", GEAR_READERS, 0, gear("Axe", 12, 1))
    readers = [
        *GEAR_READERS,
        "Game.Shop+Reader, Game, Version=1.0.0.0",
        XNA + "ListReader`1[[Game.Entry`1[[Game.Gear, Game]], Game]]",
        "Game.Entry`1+Reader[[Game.Gear, Game]], Game",
        "Game.PlaceReader, Game",
    ]
    stock = b"\4" + struct.pack("<i", 1) + b"\5" + string("axe") + struct.pack("<h", 3)
    path = struct.pack("<i?ff?ff", 2, False, 0, 0, True, 1.5, -2)
    shop = b"\3" + string("Smithy") + stock + path + struct.pack("<?i", True, 40) + b"\1"
    write_xnb(tmp_path / "Content/shop.xnb", readers, 1, shop + gear("Crown", 1, 2))

    program = build(generate(tmp_path, found.text), MAIN)
    assert check([program], cwd=tmp_path) == "Smithy; 3 Axe 12 1; 1 1.5 -2; 40; Crown\n"
