"""`nose.tools`, which old notebooks import and no current Python can install."""

import re
from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from types import ModuleType
from typing import Any

OLD_NAMES = {
    "eq_": "assert_equal",
    "ok_": "assert_true",
    "assert_equals": "assert_equal",
    "assert_not_equals": "assert_not_equal",
    "assert_almost_equals": "assert_almost_equal",
    "assert_not_almost_equals": "assert_not_almost_equal",
    "assert_raises_regexp": "assert_raises_regex",
    "assert_regexp_matches": "assert_regex",
}


@cache
def _tools() -> dict[str, Any]:
    case = import_module("unittest").TestCase()

    def raises(*errors: type[BaseException]) -> Callable[..., Any]:
        return lambda test: wraps(test)(lambda *a, **k: case.assertRaises(errors, test, *a, **k))

    methods = (name for name in dir(case) if re.match("assert[A-Z]", name))
    tools = {re.sub("([A-Z])", r"_\1", name).lower(): getattr(case, name) for name in methods}
    tools |= {old: tools[new] for old, new in OLD_NAMES.items()} | {"raises": raises}
    return tools | {"__all__": list(tools)}


def _tool(name: str) -> Any:
    if (name.startswith("__") and name != "__all__") or name not in _tools():
        raise AttributeError(f"module 'nose.tools' has no attribute {name!r}")
    return _tools()[name]


def nose_modules() -> dict[str, ModuleType]:
    """`unittest` is a download of its own, so it is loaded only when one of these is used."""
    nose, tools = ModuleType("nose"), ModuleType("nose.tools")
    vars(nose).update(tools=tools, __path__=[])
    vars(tools)["__getattr__"] = _tool
    return {"nose": nose, "nose.tools": tools}
