"""Where the templates, the runtime and the CMake package are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them at its root.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent

TEMPLATES = _ROOT / "templates"
RUNTIME = _ROOT / "runtime"
CMAKE = _ROOT / "cmake"
