"""Words that generated C cannot use as its own."""

import re

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
    return short signed sizeof static static_assert static_cast struct switch template this
    thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using
    virtual void volatile wchar_t while xor xor_eq
"""
KEYWORDS = frozenset(_KEYWORDS.split())

# Macros without arguments, from the compiler and the C library: no name can be one of these.
_MACRO = re.compile(
    r"""
      NULL | EOF | BUFSIZ | NAN | INFINITY | NDEBUG | errno | stdin | stdout | stderr
    | linux | unix | i386 | WIN32 | WIN64 | EXIT_(SUCCESS|FAILURE) | SEEK_(SET|CUR|END|DATA|HOLE)
    | (U?INT(_LEAST|_FAST)?(8|16|32|64) | U?INT(PTR|MAX)? | SIZE | PTRDIFF | SIG_ATOMIC | WCHAR
       | WINT | [SU]?CHAR | U?SHRT | U?L?LONG) _(MIN|MAX|WIDTH)
    | (FLT|DBL|LDBL)_(MIN|MAX|EPSILON|DIG) | CHAR_BIT | CLOCKS_PER_SEC | TIME_UTC
    | (RAND|PATH|NAME|FILENAME|FOPEN|TMP|MB_CUR|MB_LEN)_MAX | (LITTLE|BIG)_ENDIAN | BYTE_ORDER
    """,
    re.VERBOSE,
)

# What the C library declares at file scope in the headers that generated code includes.
_LIBRARY = re.compile(
    r"""
      FILE | std | main | offsetof | assert | r?index | basename | ffsl{0,2} | b(cmp|copy|zero)
    | (u?int\w* | size | ssize | ptrdiff | max_align | nullptr | locale | time | clock | off)_t
    | mem(c?cpy|move|set|cmp|r?chr|mem|pcpy|frob) | stpn?cpy | malloc | calloc | realloc | free
    | str(n?(cpy|cat|cmp|len|dup|casecmp)|r?chr|c?spn|str|tok|sep|error|signal|coll|xfrm|pbrk|fry)
    | U?INT(8|16|32|64|MAX)_C | time | clock | abs | div | exit | printf | rand | random | signal
    """,
    re.VERBOSE,
)

# The parameters, variables and members that the templates spell out. A C type may not have one of
# these names, and no variable is named after a type if that gives one.
_LOCALS = """
    agent agents allocator cache capacity columns config content context core count cursor data
    defaults desc done dt entry error failed generation handle has_value host i i2 i3 i4 id index
    items j k key last limit local made map max name object out outcome parent paused pool pools
    prefab priority reader real_dt removal report result row scene size slot spare start state
    stats tag taken task tasks user value work any field
"""
LOCALS = frozenset(_LOCALS.split())

# NAME.h would hide these from the compiler, as the output folder is on the include path.
_SYSTEM_HEADERS = """
    alloca assert complex ctype direct dirent endian errno fcntl features fenv float inttypes io
    limits locale lz4 malloc math memory process pthread sched setjmp signal stdalign stdarg
    stdatomic stdbool stddef stdint stdio stdlib string strings threads time unistd wchar windows
"""
SYSTEM_HEADERS = frozenset(_SYSTEM_HEADERS.split())


def why_not_member(name: str) -> str | None:
    """Why a struct member cannot have this name, if it cannot."""
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        return "is not a C identifier (ASCII letters, digits and _, not starting with a digit)"
    if name in KEYWORDS:
        return "is a C or C++ keyword"
    if re.match(r"_[A-Z_]", name):
        return "is reserved for the compiler"
    if re.match(r"GFI?_", name):
        return "starts like the names of gfgen's runtime"
    if _MACRO.fullmatch(name):
        return "is a macro of the C library or the compiler"
    return None


def why_not_global(name: str) -> str | None:
    """Why generated code cannot declare this name at file scope, if it cannot."""
    if re.match(r"gfi?_|Gfi?[A-Z]", name):
        return "starts like the names of gfgen's runtime"
    if _LIBRARY.fullmatch(name):
        return "belongs to the C library"
    if name in LOCALS:
        return "is a variable in generated code"
    return why_not_member(name)
