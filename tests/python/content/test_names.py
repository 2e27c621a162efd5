"""What a name is: the runtime and the packer agree, and files are found in any spelling."""

import random
import struct
import sys
import time
import unicodedata

import pytest

import fold_tables
from gfgen.model.content_names import name_key
from harness import ROOT, build, check, generate

SCHEMA = '[content.Number]\nis = "i32"\n'
# It takes its commands from a file, one a line, as Windows has no UTF-8 arguments.
DRIVER = r"""
#include <stdio.h>
#include <string.h>
#include "game.h"
#include "gf_fold.h"

static size_t requests;
static void *count(void *user, size_t size, size_t align) {
    requests++;
    return gf_default_allocator().alloc(user, size, align);
}

int main(void) {
    GfContent content;
    char line[1024], key[GFI_MAX_FOLDED];
    GfAllocator allocator = {count, gf_default_allocator().free, NULL};
    game_content_init(&content, &(GfContentConfig){.language = "en-US", .allocator = allocator});
    FILE *commands = fopen("commands", "rb");
    while (fgets(line, sizeof line, commands)) {
        char *text = line + 1;
        *strchr(text, '\n') = '\0';
        if (*line == 'f') {
            printf("%.*s\n", (int)gfi_fold(key, text, strlen(text)), key);
        } else if (*line == 'l') {
            const Number *number = number_load(&content, text);
            printf("%d\n", number ? *number : -1);
        } else if (*line == 'm') {
            rename("spare", text);
        } else {
            printf("%zu\n", *line == 'a' ? gf_content_stats(&content).assets : requests);
        }
    }
    fclose(commands);
    gf_content_destroy(&content);
}
"""


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    return build(generate(tmp_path_factory.mktemp("names"), SCHEMA), DRIVER)


def run(driver, folder, commands):
    (folder / "commands").write_bytes("".join(f"{each}\n" for each in commands).encode())
    return check([driver], cwd=folder).split("\n")[:-1]


def write_number(path, number):
    reader = b"Microsoft.Xna.Framework.Content.Int32Reader"
    body = bytes([1, len(reader)]) + reader + bytes(5) + b"\1" + struct.pack("<i", number)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"XNBd\5\0" + struct.pack("<I", len(body) + 10) + body)


def test_the_runtime_folds_as_the_packer_does(driver, tmp_path):
    tables = (ROOT / "runtime/system/gf_fold_tables.h").read_text(encoding="utf-8")
    is_same_unicode = f"version {unicodedata.unidata_version}." in tables
    assert not is_same_unicode or tables == fold_tables.header() + "\n"
    known = unicodedata if is_same_unicode else unicodedata.ucd_3_2_0
    letters = [chr(code) for code in range(32, min(sys.maxunicode, 0x1FFFF))]
    letters = [letter for letter in letters if known.category(letter)[0] != "C"]
    marks = [letter for letter in letters if unicodedata.combining(letter)]
    changed = [letter for letter in letters if name_key(letter) != letter and letter < "\uac00"]
    chance = random.Random(1)
    texts = ["".join(letters[at : at + 100]) for at in range(0, len(letters), 100)]
    texts += ["".join(map(chance.choice, [changed, marks, marks] * 4)) for _ in range(2000)]
    texts += ["\ud7a3" * 170, "\u0344" * 256, "\u0390" * 256]  # Those that grow most.
    keys = [name_key(text) for text in texts]
    assert run(driver, tmp_path, [f"f{text}" for text in texts]) == keys
    assert [name_key(key) for key in keys[: len(letters) // 100]] == keys[: len(letters) // 100]


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
def test_a_file_is_found_in_any_case_and_form(driver, tmp_path, stored):
    names = ["Café/Việt", "한글/Ǆ", "Հայ/ΟΔΟΣ", "plain/Ⱥ𐐀"]
    commands = []
    for number, name in enumerate(names):
        write_number(tmp_path / unicodedata.normalize(stored, f"{name}.EN.xnb"), number)
        for form in ("NFD", "NFC"):
            commands += [f"l{unicodedata.normalize(form, each)}" for each in (name.lower(), name)]
    expected = [str(number) for number in range(len(names)) for _ in range(4)]
    assert run(driver, tmp_path, [*commands, "lCafe/Viet", "a"]) == [*expected, "-1", "4"]


@pytest.mark.parametrize("age", [0, 0.05])
def test_a_file_that_appears_later_is_found(driver, tmp_path, age):
    write_number(tmp_path / "art/old.xnb", 1)
    write_number(tmp_path / "spare", 2)
    time.sleep(age)
    commands = ["lart/OLD", "lart/NEW", "mart/new.xnb", "lart/NEW"]
    assert run(driver, tmp_path, commands) == ["1", "-1", "2"]


def test_a_folder_is_listed_once(driver, tmp_path):
    """Each listing takes a dozen allocations, and each load four."""
    for number in range(500):
        write_number(tmp_path / f"art/{number}a.xnb", number)
    has_fractions = (tmp_path / "art").stat().st_ctime_ns % 10**9
    time.sleep(0.05 if has_fractions and sys.platform != "darwin" else 2.1)
    *numbers, requests = run(driver, tmp_path, [*(f"lart/{n}A" for n in range(500)), "r"])
    assert numbers == [str(number) for number in range(500)]
    assert int(requests) < 5 * 500
