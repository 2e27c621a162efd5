"""Prints runtime/system/gf_fold_tables.h, from this Python's version of Unicode."""

import sys
import unicodedata

from gfgen.model.content_names import fold_letter

DECOMPOSED = [*range(0xF900), *range(0xFB00, 0x10000)]


def decompositions():
    for code in DECOMPOSED:
        parts = unicodedata.decomposition(chr(code)).split()
        if parts and not parts[0].startswith("<") and not 0xAC00 <= code <= 0xD7A3:
            yield [code, *(int(part, 16) for part in parts), 0][:3]


def mark_classes():
    rows = []
    for code in DECOMPOSED:
        rank = unicodedata.combining(chr(code))
        if rank and rows and rows[-1][1:] == [code - 1, rank]:
            rows[-1][1] = code
        elif rank:
            rows.append([code, code, rank])
    return rows


def case_folds():
    rows = []
    for code in range(sys.maxunicode + 1):
        folded = ord(fold_letter(chr(code)))
        if folded == code:
            continue
        first, last, step, target = rows[-1] if rows else (0, 0, 1, 0)
        in_step = code - last == step or (first == last and code - last == 2)
        if in_step and folded - code == target - first:
            rows[-1][1:3] = code, code - last
        else:
            rows.append([code, code, 1, folded])
    return rows


def table(comment, declaration, rows):
    lines = ["   "]
    for row in rows:
        text = (
            " {" + ",".join(min(hex(n), str(n), key=len) if n < 256 else hex(n) for n in row) + "},"
        )
        if len(lines[-1] + text) > 100:
            lines.append("   ")
        lines[-1] += text
    return "\n".join([f"/* {comment} */", f"static const {declaration} = {{", *lines, "};", ""])


def header():
    return "\n".join(
        [
            "/* Internal: the tables of gf_fold.c, from the Unicode Character Database, version "
            f"{unicodedata.unidata_version}.",
            " * gfgen's tests/python/content/fold_tables.py prints this file. */",
            "#ifndef GF_FOLD_TABLES_H\n#define GF_FOLD_TABLES_H\n",
            "#include <stdint.h>\n",
            "/* clang-format off */",
            table(
                "A letter and the one or two that it is made of.",
                "uint16_t gfi_decompositions[][3]",
                decompositions(),
            ),
            table(
                "The first and the last of some accents, and their rank among a letter's accents.",
                "uint32_t gfi_mark_classes[][3]",
                mark_classes(),
            ),
            table(
                "The first and the last of some capitals, their step, and what the first folds to.",
                "uint32_t gfi_case_folds[][4]",
                case_folds(),
            )
            + "/* clang-format on */\n",
            "#endif",
        ]
    )


if __name__ == "__main__":
    print(header())
