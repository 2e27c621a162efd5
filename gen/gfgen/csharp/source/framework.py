"""The types of .NET and XNA that a game's source uses and does not declare."""

from gfgen.model.builtins import BUILTINS, STOCK_ASSETS, XNA
from gfgen.model.wire_names import XNA_READER, stock_names

OBJECT, STRING, INT32 = "System.Object", "System.String", "System.Int32"
LIST = "System.Collections.Generic.List`1"
DICTIONARY = "System.Collections.Generic.Dictionary`2"
NULLABLE = "System.Nullable`1"
COLLECTIONS = (LIST, DICTIONARY)
BOOLEAN = "System.Boolean"
# What a parameter that is given the ContentReader may be declared as.
STREAMS = (XNA_READER + "ContentReader", "System.IO.BinaryReader", OBJECT)
VIRTUAL = frozenset(("virtual", "abstract", "override"))
PATH = "System.IO.Path"
TYPE_READER = XNA_READER + "ContentTypeReader"
TYPED_READER = TYPE_READER + "`1"
EXTERNAL_REFERENCE = XNA_READER + "Pipeline.ExternalReference`1"
EFFECT, TEXTURE = XNA + "Graphics.Effect", XNA + "Graphics.Texture"


def _names(namespace: str, names: str) -> list[str]:
    return [namespace + name for name in names.split()]


# A schema's spelling for each .NET name.
VALUES = {each.dotnet: name for name, each in BUILTINS.items() if each.dotnet}
VALUES |= {XNA + "Graphics.Color": "color"}  # XNA 3.1
VALUES |= {f"UnityEngine.Vector{size}": f"vec{size}" for size in "234"}
VALUES |= {"UnityEngine.Quaternion": "quat", "UnityEngine.Color32": "color"}
STOCK = {str(stock_names(each.stem.pascal)[0][0]): name for name, each in STOCK_ASSETS.items()}

# Stock assets that a file may hold where C# asks for their base class.
STOCK_SUBCLASSES = {
    TEXTURE: [name for name in STOCK if ".Texture" in name],
    EFFECT: [name for name in STOCK if "Effect" in name and ".Graphics." in name],
}

KEYWORDS = {
    keyword: "System." + name
    for keyword, name in zip(
        "bool sbyte short int long byte ushort uint ulong "  # noqa: SIM905
        "float double decimal char string object".split(),
        "Boolean SByte Int16 Int32 Int64 Byte UInt16 UInt32 UInt64 "  # noqa: SIM905
        "Single Double Decimal Char String Object".split(),
        strict=True,
    )
}

# All of these are 32 bits wide.
ENUMS = {
    *_names(XNA, "PlayerIndex CurveLoopType CurveContinuity CurveTangent DisplayOrientation"),
    *_names(XNA + "Input.", "Keys Buttons ButtonState"),
    *_names(
        XNA + "Graphics.",
        """Blend BlendFunction BufferUsage CompareFunction CullMode DepthFormat FillMode
        IndexElementSize PrimitiveType SpriteEffects SpriteSortMode SurfaceFormat
        TextureAddressMode TextureFilter VertexElementFormat VertexElementUsage""",
    ),
    "System.DayOfWeek",
}

INTERFACES = {
    *_names("System.", "ICloneable IComparable IComparable`1 IConvertible IDisposable"),
    *_names("System.", "IEquatable`1 IFormattable IServiceProvider"),
    *_names("System.Collections.", "ICollection IComparer IDictionary IEnumerable IList"),
    *_names(
        "System.Collections.Generic.",
        """ICollection`1 IComparer`1 IDictionary`2 IEnumerable`1 IEqualityComparer`1 IList`1
        IReadOnlyCollection`1 IReadOnlyDictionary`2 IReadOnlyList`1 ISet`1""",
    ),
    *_names("System.ComponentModel.", "INotifyPropertyChanged INotifyPropertyChanging"),
    *_names("System.Runtime.Serialization.", "IDeserializationCallback ISerializable"),
    "System.Xml.Serialization.IXmlSerializable",
    *_names(XNA, "IDrawable IGameComponent IUpdateable"),
    *_names(XNA + "Graphics.", "IEffectFog IEffectLights IEffectMatrices IVertexType"),
    "GameFramework.IReference",
}

# Classes that no content file holds.
OTHER_CLASSES = {
    *_names("System.", "Action Action`1 Action`2 Action`3 Func`1 Func`2 Func`3 Predicate`1"),
    *_names("System.", "Array Delegate EventHandler EventHandler`1 Exception Random Type"),
    *_names(
        "System.Collections.Generic.",
        "HashSet`1 LinkedList`1 Queue`1 SortedDictionary`2 SortedList`2 Stack`1",
    ),
    *_names("System.IO.", "BinaryReader FileStream MemoryStream Stream"),
    *_names(XNA_READER, "ContentManager ContentReader"),
    *_names("UnityEngine.", "GameObject Transform"),
    *(PATH, TYPE_READER, TYPED_READER),
}

KNOWN = {
    *(*VALUES, *STOCK, *ENUMS, *INTERFACES, *OTHER_CLASSES),
    *(LIST, DICTIONARY, NULLABLE, EXTERNAL_REFERENCE, TEXTURE),
}

# A project file can add these to every source file.
IMPLICIT_USINGS = (
    *("System", "System.Collections.Generic", "System.IO"),
    *(XNA + name for name in ("Content", "Audio", "Media")),
)
XNA_USINGS = (XNA.rstrip("."), XNA + "Graphics")

# The parameters of the constructors that take one number for each.
_NUMBERS = {
    **dict.fromkeys((("vec2", 2), ("point", 2)), "x y"),
    **dict.fromkeys((("vec4", 4), ("quat", 4)), "x y z w"),
    ("vec3", 3): "x y z",
    ("rect", 4): "x y width height",
    ("color", 3): "r g b",
    ("color", 4): "r g b a",
}


def parameter_names(type_name: str, count: int) -> list[str]:
    """Those of a constructor with that many; each is empty if it is not known."""
    return _NUMBERS.get((VALUES.get(type_name, ""), count), "").split() or [""] * count
