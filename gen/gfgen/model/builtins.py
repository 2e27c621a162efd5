"""The built-in types and stock assets, and the other spellings that a schema may use."""

from gfgen.model.field_types import Builtin, CString, StockAsset
from gfgen.model.naming import Stem, snake_case

XNA = "Microsoft.Xna.Framework."

BOOL = Builtin("bool", "bool", 1, 1, "bool", "System.Boolean")
I8 = Builtin("i8", "int8_t", 1, 1, "signed", "System.SByte", aliases="sbyte")
I16 = Builtin("i16", "int16_t", 2, 2, "signed", "System.Int16", aliases="short")
I32 = Builtin("i32", "int32_t", 4, 4, "signed", "System.Int32", aliases="int")
I64 = Builtin("i64", "int64_t", 8, 8, "signed", "System.Int64", aliases="long")
U8 = Builtin("u8", "uint8_t", 1, 1, "unsigned", "System.Byte", aliases="byte")
U16 = Builtin("u16", "uint16_t", 2, 2, "unsigned", "System.UInt16", aliases="ushort")
U32 = Builtin("u32", "uint32_t", 4, 4, "unsigned", "System.UInt32", aliases="uint unsigned")
U64 = Builtin("u64", "uint64_t", 8, 8, "unsigned", "System.UInt64", aliases="ulong")
F32 = Builtin("f32", "float", 4, 4, "float", "System.Single")
F64 = Builtin("f64", "double", 8, 8, "float", "System.Double")
CHAR = Builtin("char", "uint16_t", 2, 2, "char", "System.Char")
STRING = Builtin("string", "GfString", 16, 8, "view", "System.String")
BYTES = Builtin("bytes", "GfBytes", 16, 8, "view")
ANY = Builtin("any", "GfAny", 16, 8, "view", "System.Object")
CSTRING = CString("cstring", "ptr", None, is_const=True)


def _compound(name: str, c_name: str, dotnet: str, *groups: tuple[Builtin, str]) -> Builtin:
    parts = tuple((path, number) for number, paths in groups for path in paths.split())
    align = max(number.align for _, number in parts)
    size = sum(number.size for _, number in parts)
    return Builtin(name, c_name, size + -size % align, align, "compound", dotnet, parts=parts)


def _xyz(*vectors: str) -> str:
    return " ".join(f"{vector}.{axis}" for vector in vectors for axis in "xyz")


BUILTINS = {
    builtin.spelling: builtin
    for builtin in (
        *(BOOL, I8, I16, I32, I64, U8, U16, U32, U64, F32, F64, CHAR, STRING, BYTES, ANY),
        _compound("vec2", "GfVec2", XNA + "Vector2", (F32, "x y")),
        _compound("vec3", "GfVec3", XNA + "Vector3", (F32, "x y z")),
        _compound("vec4", "GfVec4", XNA + "Vector4", (F32, "x y z w")),
        _compound("quat", "GfQuat", XNA + "Quaternion", (F32, "x y z w")),
        _compound("mat4", "GfMat4", XNA + "Matrix", (F32, " ".join(f"m[{i}]" for i in range(16)))),
        _compound("color", "GfColor", XNA + "Color", (U8, "r g b a")),
        _compound("point", "GfPoint", XNA + "Point", (I32, "x y")),
        _compound("rect", "GfRect", XNA + "Rectangle", (I32, "x y width height")),
        _compound("plane", "GfPlane", XNA + "Plane", (F32, _xyz("normal") + " d")),
        _compound("ray", "GfRay", XNA + "Ray", (F32, _xyz("position", "direction"))),
        _compound("box", "GfBox", XNA + "BoundingBox", (F32, _xyz("min", "max"))),
        _compound("sphere", "GfSphere", XNA + "BoundingSphere", (F32, _xyz("center") + " radius")),
        _compound("timespan", "GfTimeSpan", "System.TimeSpan", (I64, "ticks")),
        _compound("datetime", "GfDateTime", "System.DateTime", (U64, "ticks"), (U8, "kind")),
        _compound(
            "decimal",
            "GfDecimal",
            "System.Decimal",
            *((U32, "low middle high"), (U8, "scale"), (BOOL, "negative")),
        ),
        Builtin("curve", "GfCurve", 24, 8, "class", XNA + "Curve"),
        Builtin("frustum", "GfFrustum", 64, 4, "class", XNA + "BoundingFrustum"),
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

ALIASES = {
    **{builtin.c_name: name for name, builtin in BUILTINS.items() if builtin is not CHAR},
    **{asset.stem.pascal: name for name, asset in STOCK_ASSETS.items()},
    **{
        alias: name
        for name, builtin in BUILTINS.items()
        for alias in f"{builtin.aliases} {builtin.dotnet_class}".split()
    },
    "List": "list",
    "Dictionary": "map",
    "Nullable": "optional",
}
