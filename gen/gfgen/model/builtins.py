"""The built-in types and stock assets, and the other spellings that a schema may use."""

from gfgen.model.field_types import Builtin, StockAsset
from gfgen.model.naming import Stem, snake_case

BOOL = Builtin("bool", "bool", 1, 1, "bool")
F32 = Builtin("f32", "float", 4, 4, "float")
F64 = Builtin("f64", "double", 8, 8, "float")
CHAR = Builtin("char", "uint16_t", 2, 2, "char")
I8, I16, I32, I64 = (
    Builtin(f"i{8 * size}", f"int{8 * size}_t", size, size, "signed") for size in (1, 2, 4, 8)
)
U8, U16, U32, U64 = (
    Builtin(f"u{8 * size}", f"uint{8 * size}_t", size, size, "unsigned") for size in (1, 2, 4, 8)
)
STRING = Builtin("string", "GfString", 16, 8, "view")
BYTES = Builtin("bytes", "GfBytes", 16, 8, "view")
ANY = Builtin("any", "GfAny", 16, 8, "view")


def _compound(name: str, c_name: str, *groups: tuple[Builtin, str]) -> Builtin:
    parts = tuple((path, number) for number, paths in groups for path in paths.split())
    align = max(number.align for _, number in parts)
    size = sum(number.size for _, number in parts)
    return Builtin(name, c_name, size + -size % align, align, "compound", parts)


def _xyz(*vectors: str) -> str:
    return " ".join(f"{vector}.{axis}" for vector in vectors for axis in "xyz")


BUILTINS = {
    builtin.spelling: builtin
    for builtin in (
        *(BOOL, I8, I16, I32, I64, U8, U16, U32, U64, F32, F64, CHAR, STRING, BYTES, ANY),
        _compound("vec2", "GfVec2", (F32, "x y")),
        _compound("vec3", "GfVec3", (F32, "x y z")),
        _compound("vec4", "GfVec4", (F32, "x y z w")),
        _compound("quat", "GfQuat", (F32, "x y z w")),
        _compound("mat4", "GfMat4", (F32, " ".join(f"m[{i}]" for i in range(16)))),
        _compound("color", "GfColor", (U8, "r g b a")),
        _compound("point", "GfPoint", (I32, "x y")),
        _compound("rect", "GfRect", (I32, "x y width height")),
        _compound("plane", "GfPlane", (F32, _xyz("normal") + " d")),
        _compound("ray", "GfRay", (F32, _xyz("position", "direction"))),
        _compound("box", "GfBox", (F32, _xyz("min", "max"))),
        _compound("sphere", "GfSphere", (F32, _xyz("center") + " radius")),
        _compound("timespan", "GfTimeSpan", (I64, "ticks")),
        _compound("datetime", "GfDateTime", (U64, "ticks"), (U8, "kind")),
        _compound(
            "decimal", "GfDecimal", (U32, "low middle high"), (U8, "scale"), (BOOL, "negative")
        ),
        Builtin("curve", "GfCurve", 24, 8, "class"),
        Builtin("frustum", "GfFrustum", 64, 4, "class"),
    )
}

_STOCK_NAMES = """
    Texture2D Texture3D TextureCube SpriteFont SoundEffect Song Video Model Effect EffectMaterial
    BasicEffect AlphaTestEffect DualTextureEffect EnvironmentMapEffect SkinnedEffect
    VertexBuffer IndexBuffer VertexDeclaration
"""

# A stock asset's stem has neither `Gf` nor the project's prefix.
STOCK_ASSETS = {
    f"Gf{name}": StockAsset(f"Gf{name}", f"Gf{name}", Stem(name, snake_case(name)))
    for name in _STOCK_NAMES.split()
}

_OTHER_SPELLINGS = {
    "bool": "Boolean",
    "i8": "sbyte SByte",
    "i16": "short Int16",
    "i32": "int Int32",
    "i64": "long Int64",
    "u8": "byte Byte",
    "u16": "ushort UInt16",
    "u32": "uint unsigned UInt32",
    "u64": "ulong UInt64",
    "f32": "Single",
    "f64": "Double",
    "char": "Char",
    "string": "String",
    "any": "Object",
    "vec2": "Vector2",
    "vec3": "Vector3",
    "vec4": "Vector4",
    "quat": "Quaternion",
    "mat4": "Matrix",
    "color": "Color",
    "point": "Point",
    "rect": "Rectangle",
    "plane": "Plane",
    "ray": "Ray",
    "box": "BoundingBox",
    "sphere": "BoundingSphere",
    "timespan": "TimeSpan",
    "datetime": "DateTime",
    "decimal": "Decimal",
    "curve": "Curve",
    "frustum": "BoundingFrustum",
    "list": "List",
    "map": "Dictionary",
    "optional": "Nullable",
}

ALIASES = {
    **{builtin.c_name: name for name, builtin in BUILTINS.items() if builtin is not CHAR},
    **{asset.stem.pascal: name for name, asset in STOCK_ASSETS.items()},
    **{alias: name for name, aliases in _OTHER_SPELLINGS.items() for alias in aliases.split()},
}
