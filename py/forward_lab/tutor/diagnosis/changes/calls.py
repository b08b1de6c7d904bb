"""Changes to a call: its function, its arguments, its axis, and the layout of an array."""

import ast
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import (
    Code,
    Edit,
    Scope,
    callee,
    is_called_by_name,
    receiver,
)
from forward_lab.tutor.grading.redrawing import arrays_in

# Functions that are taken for one another.
FAMILIES = """
sum mean; sum max; max min; amax amin; max maximum; maximum minimum; argmax argmin; argmax max;
argmin min; std var; mean median; mean std; mean max; exp log; log log2 log10; sqrt square;
abs square; abs sign; zeros ones empty; dot multiply outer; zeros_like ones_like empty_like;
matmul multiply; dot inner; dot cross; append extend; hstack vstack column_stack;
concatenate array stack; sum cumsum; sum prod; cumsum cumprod; repeat tile; floor ceil round;
int round; any all; sin cos; tan tanh; tril triu; sort argsort; convolve correlate; rand randn;
random standard_normal; add subtract; sum nansum; mean nanmean; std nanstd; reshape transpose;
radians degrees; deg2rad rad2deg; eig eigh; logical_and logical_or; flip flipud fliplr; fft rfft;
cov corrcoef; norm sum; flatten ravel; minimum min; matrix asarray; arcsin arccos; sin arcsin;
swapaxes moveaxis
"""
RELATIVES: dict[str, list[str]] = {}
for _family in map(str.split, FAMILIES.split(";")):
    for _name in _family:  # what `empty` holds is a matter of chance
        _others = (
            each for each in _family if each not in (_name, "matrix") and "empty" not in each
        )
        RELATIVES.setdefault(_name, []).extend(_others)
MIXED_UP = {
    **{"mean sum": "mean-for-sum", "sum mean": "sum-for-mean", "max maximum": "max-for-maximum"},
    **{"flatten ravel": "copy-for-view", "matrix asarray": "matrix-type", "rand randn": "flat"},
}
REDUCTIONS = {"sum", "mean", "max", "min", "amax", "amin", "std", "var", "prod", "median", "norm"}
REDUCTIONS |= {"any", "all", "argmax", "argmin", "nanmean", "nansum", "ptp", "average"}
ALONG_AN_AXIS = {"append", "concatenate", "stack", "cumsum", "cumprod", "diff", "sort", "argsort"}
ALONG_AN_AXIS |= {"flip", "roll", "repeat", "squeeze", "take"}
SETTINGS = {
    **{"std": ["ddof=1"], "var": ["ddof=1"], "cov": ["rowvar=False", "ddof=0"], "norm": ["ord=1"]},
    **{"tril": ["k=-1", "k=1"], "triu": ["k=1", "k=-1"], "searchsorted": ["side='right'"]},
    **{"sorted": ["reverse=True"], "linspace": ["endpoint=False"], "meshgrid": ["indexing='ij'"]},
}
KEYED = ("min", "max", "sorted", "sort")
TRIANGLES = ("tril", "triu")
MAKERS = ("array", "asarray", "zeros_like", "empty_like", "ones_like", "full", "full_like")
CONVERSIONS = ("array", "asarray", "astype", "copy", "float", "list", "tuple", "dict")


def edits(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.Call):
        yield from _functions(code, node)
        yield from _arguments(code, node)
        yield from _particular_calls(code, node)
        yield from _axes(code, scope, node)
        own = _own_code(code, node)
        has_room = own and own.co_argcount > len(node.args) + len(node.keywords)
        for name in (name for name in scope.parameters if has_room or name in scope.unused):
            for passed in (name, f"{name}={name}")[bool(node.keywords) :]:
                slip = "argument-unused" if name in scope.unused else "not-passed"
                yield code.mend(node, _with(code, node, passed), slip, name, "passed")
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and isinstance(node, ast.expr):
        yield from _layouts(code, node)


def _own_code(code: Code, node: ast.Call) -> Any:
    """Of the function of that name that the learner has defined or imported, if any."""
    return getattr(vars(code.trace.learner.module).get(callee(node)), "__code__", None)


def _with(code: Code, node: ast.Call, *added: str, without: str = "") -> str:
    named: dict[object, str] = {k.arg or k: code.text(k) for k in node.keywords if k.arg != without}
    named |= {each.partition("=")[0]: each for each in added}
    return f"{code.text(node.func)}({', '.join([*map(code.text, node.args), *named.values()])})"


def _owner(code: Code, node: ast.Call) -> Any:
    """`x` in `x.sum()`, but not `np` in `np.sum(x)`."""
    owner = receiver(node)
    is_module = owner and (isinstance(code.value(owner), type(np)) or code.text(owner) == "np")
    return None if is_module else owner


def _empties_helper(code: Code, node: ast.Call, kept: Any) -> bool:
    """A helper that did nothing would be no mend: it is the call of it that does not belong."""
    function, statement = code.around(node, ast.FunctionDef), code.parent[node]
    is_all = isinstance(statement, ast.Return) and function.body == [statement]
    return is_all and isinstance(kept, ast.Name) and function.name != code.trace.case.function


def _is_given_nan(code: Code) -> bool:
    return any(np.isnan(each).any() for each in arrays_in(code.trace.case.args))


def _functions(code: Code, node: ast.Call) -> Iterator[Edit]:
    name, owner = callee(node), _owner(code, node)
    arguments = code.text(node)[len(code.text(node.func)) :]
    prefix = code.text(node.func).removesuffix(name)
    on_numbers = not prefix and len(node.args) == 2 and max(map(code.rank, node.args)) == 0
    for other in RELATIVES.get(name, ()):
        if on_numbers and other == f"{name}imum":
            continue  # Python's own does the same for two numbers
        if other.startswith("nan") and not _is_given_nan(code):
            continue  # it would hide a NaN that an earlier line has made
        text = f"{'__np__.' if name == 'norm' or not prefix else prefix}{other}{arguments}"
        if not prefix and "key=" in arguments:
            text = other + arguments
        if owner and hasattr(np, other) and not hasattr(np.ndarray, other) and code.rank(owner) > 0:
            text = f"__np__.{other}({code.text(owner)}, {arguments[1:]}"
        yield code.edit(node, text, MIXED_UP.get(f"{name} {other}", "function"), name)
    if not prefix and name in ("sum", "max", "min", "any", "all"):
        for keep in ("", ", keepdims=True"):
            yield code.mend(node, f"__np__.{name}{arguments[:-1]}{keep})", "builtin", name)
    if name == "dot" and not owner and max(map(code.rank, node.args), default=0) > 2:
        yield code.mend(node, f"{prefix}matmul{arguments}", "function", name, "stacks")
    if len(node.args) == 1 and not owner and callee(inner := node.args[0]):
        yield from _inside_out(code, node, inner)
    if prefix == "math.":
        yield code.mend(node, f"__np__.{name}{arguments}", "math-on-array", prefix + name)
    own = [n.name for n in code.layout.tree.body if isinstance(n, ast.FunctionDef)]
    for other in own if name in own and not prefix else ():
        if other != name:
            yield code.edit(node, other + arguments, "function", name, "own")
    for inner in filter(None, [owner, *node.args[:3]]):
        if not (
            isinstance(inner, ast.Starred | ast.Constant)
            or _empties_helper(code, node, inner)
            or code.text(code.around(node)) == f"{code.text(inner)} = {code.text(node)}"
        ):
            added_axis = name in ("reshape", "expand_dims") and code.rank(node) > code.rank(inner)
            slip = "extra-column" if added_axis else "extra-call"
            edit = code.edit(node, code.text(inner), slip, name, "type" * (name in CONVERSIONS))
            edit.spoils = name == "copy" or name not in CONVERSIONS
            # Two names for one array of their own would only hide a mix-up of the two.
            edit.mends = not (name == "copy" and isinstance(inner, ast.Name) and code.makers(inner))
            yield edit
    if name in ("max", "min") and code.rank(node) == 0:
        values = code.text(owner) if owner else arguments
        yield code.mend(node, f"__np__.{name}imum.accumulate({values})", "not-running", name)
    if name == "var" and "ddof" in arguments:
        yield code.mend(node, _with(code, node, without="ddof"), "sample-variance", name)
    if name in ("std", "norm"):
        yield code.edit(node, f"{code.text(node)} ** 2", "extra-root", name)
    if name == "maximum" and len(node.args) == 2:
        yield code.spoil(node, f"__np__.minimum({code.text(node)}, 10)")
        yield code.spoil(node, f"{code.text(node)} * (abs({code.text(node)}) > 0.1)")
    if name in ("exp", "tanh") and node.args:
        yield code.spoil(node, f"{prefix}{name}(__np__.clip({code.text(node.args[0])}, -10, 10))")


def _inside_out(code: Code, outer: ast.Call, inner: Any) -> Iterator[Edit]:
    subject = _owner(code, inner) or next(iter(inner.args), None)
    if subject and code.rank(subject) > 0 and REDUCTIONS & {callee(outer), callee(inner)}:
        first = code.layout.spliced(code.put(inner, code.text(subject)), *code.span(outer))
        text = code.layout.spliced(code.put(subject, first), *code.span(inner))
        yield code.edit(outer, text, "inside-out", callee(outer))


def _arguments(code: Code, node: ast.Call) -> Iterator[Edit]:
    name = callee(node)
    movable = [] if is_called_by_name(code, node) else node.args[:6]
    for first, second in combinations(movable, 2):
        a, b = code.text(first), code.text(second)
        if a != b and name not in ("maximum", "minimum", "add", "multiply"):
            slip = "axis-order" if name in ("reshape", "transpose") else "arguments"
            yield Edit(slip, node, code.put(first, b) + code.put(second, a), name)
    for keyword in node.keywords:
        if keyword.arg and keyword.arg not in ("axis", "keepdims"):
            text, is_type = _with(code, node, without=keyword.arg), keyword.arg == "dtype"
            edit = code.edit(node, text, "dtype" if is_type else "setting", code.text(keyword))
            edit.spoils = not is_type
            yield edit
    if len(node.args) > 1 and name not in ("range", "dot", "maximum", "zip", "reshape"):
        start, end = code.span(node.args[-2])[1], code.span(node.args[-1])[1]
        text = code.layout.spliced(((start, end, ""),), *code.span(node))
        yield code.edit(node, text, "setting", code.text(node.args[-1]), "last")
    if name in ("split", "strip") and node.args and _owner(code, node):
        yield code.mend(node, f"{code.text(node.func)}()", "setting", code.text(node.args[0]))
    alike = (n for each in (KEYED if name in KEYED else [name]) for n in code.calls.get(each, ()))
    seen = [ast.unparse(k) for n in alike for k in n.keywords if k.arg]
    for setting in dict.fromkeys([*SETTINGS.get(name, ()), *seen]):
        is_given = any(setting.startswith(f"{each.arg}=") for each in node.keywords)
        if not is_given and not setting.startswith(("axis", "keep", "dtype")):
            yield code.edit(node, _with(code, node, setting), "missing-setting", name)


def _particular_calls(code: Code, node: ast.Call) -> Iterator[Edit]:
    name, called, given = callee(node), code.text(node.func), [*map(code.text, node.args)]
    if name == "insert" and given[:1] == ["0"] and len(given) == 2:
        yield code.mend(node, f"{called.removesuffix(name)}append({given[1]})", "front")
    walked = (code.text(n.iter) for n in code.parent if isinstance(n, ast.For))
    if name == "append" and len(given) == 1 and called.removesuffix(".append") not in walked:
        yield code.mend(node, f"{called.removesuffix(name)}insert(0, {given[0]})", "back")
    if name == "index" and (loop := code.around(node, ast.For)):
        counted = code.put(loop.target, f"position, ({code.text(loop.target)})")
        counted += code.put(loop.iter, f"enumerate({code.text(loop.iter)})")
        yield Edit("first-match", node, counted + code.put(node, "position"), spoils=False)
    if name in ("normal", "uniform") and len(given) == 1:
        yield code.mend(
            node, f"{called}(0, {code.text(node)[len(called) + 1 :]}", "arguments", name
        )
    if name == "slice" and len(given) == 2:
        yield code.mend(node.args[1], " + ".join(given), "slice", ":".join(given))
    if name == "enumerate" and len(given) == 1:
        yield code.mend(node, _with(code, node, "start=1"), "counts-from-zero")
    if name in MAKERS:
        yield code.mend(node, _with(code, node, "dtype=float"), "whole-array", name)
    if name in ("zeros", "empty") and not node.keywords:
        yield code.mend(node, _with(code, node, "dtype=int"), "float-array", name)
    if name == "asarray" and given:
        yield code.mend(node, f"{code.text(node)}.copy()", "shared", given[0])
    if name == "copy" and (owner := _owner(code, node)) and isinstance(code.value(owner), dict):
        yield code.mend(node, _deep_copy(code.text(owner)), "shallow-copy", code.text(owner))
    if name == "dict" and len(given) == 1:
        yield code.mend(node, _deep_copy(given[0]), "shallow-copy", given[0])
    if name == "swapaxes" and given[-1].isdigit() and given[-2].isdigit():
        rank, start = code.rank(node), code.span(node.args[-2])[0]
        for shift in {rank, rank - 1} - {0}:  # the call may have had a batch, or none
            back = ", ".join(str(int(each) - shift) for each in given[-2:])
            splices = ((start, code.span(node.args[-1])[1], back),)
            yield Edit("axes-from-front", node, splices, name, str(shift), spoils=False)
    if name == "transpose" and len(given) == 2 and called != "np.transpose":
        swapped = f"{called.removesuffix(name)}swapaxes({', '.join(given)})"
        yield code.mend(node, swapped, "function", name, "two axes")
    if name == "copy" and (owner := _owner(code, node)) and code.rank(owner) > 0:
        yield code.mend(node, f"({code.text(owner)}).astype(float)", "whole-array", name)
    if name == "reshape" and (owner := _owner(code, node)) and code.rank(owner) > 0 and given:
        sizes = [code.text(n) for n in getattr(node.args[0], "elts", node.args)]
        yield from _refills(code, node, code.text(owner), sizes, code.rank(owner))
        old, new = (getattr(code.value(each), "shape", ()) for each in (owner, node))
        for axes in permutations(range(len(old))) if len(old) in (3, 4) else ():
            if tuple(old[axis] for axis in axes) == new:
                turned = f"({code.text(owner)}).transpose{axes}"
                yield code.mend(node, turned, "refilled", code.text(owner), "same sizes")


def _deep_copy(text: str) -> str:
    return f"{{key: value.copy() for key, value in {text}.items()}}"


def _refills(code: Code, node: ast.Call, array: str, sizes: list[str], rank: int) -> Iterator[Edit]:
    """A reshape that stands for an exchange of two axes, before it or after it."""
    if len(sizes) == 2 and "1" not in sizes:
        yield code.mend(node, f"{array}.T", "refilled", array)
    for a, b in combinations(range(len(sizes)), 2) if "1" not in sizes else ():
        turned = [sizes[{a: b, b: a}.get(at, at)] for at in range(len(sizes))]
        end = len(sizes) * sizes[0].startswith("*")  # then axes can be counted only from the end
        text = f"({array}).reshape({', '.join(turned)}).swapaxes({a - end}, {b - end})"
        yield code.mend(node, text, "refilled", array)
    for a, b in combinations(range(rank), 2) if rank > 2 else ():
        text = f"({array}).swapaxes({a - rank}, {b - rank}).reshape({', '.join(sizes)})"
        yield code.mend(node, text, "refilled", array)


def _axes(code: Code, scope: Scope, node: ast.Call) -> Iterator[Edit]:
    name = callee(node)
    given = {keyword.arg: code.text(keyword.value) for keyword in node.keywords}
    own = _own_code(code, node)  # as `softmax` is
    if name not in REDUCTIONS | ALONG_AN_AXIS and "axis" not in [
        *given,
        *(own.co_varnames if own else ()),
    ]:
        return
    axes = ["0", "1", "-1", *["axis"] * ("axis" in scope.parameters)]
    if max(map(code.rank, [_owner(code, node) or node, *node.args[:1]])) > 2:
        axes += ["-2", "(0, 1)", "(1, 2)", "(-2, -1)", "(1, 2, 3)"]
    old, may_keep = given.get("axis"), name in REDUCTIONS and "keepdims" not in given
    same = {"1", "-1"} if code.rank(_owner(code, node) or [*node.args, node][0]) == 2 else set()
    for axis in (each for each in axes if each != old and not {each, old} <= same):
        for keep in ([], ["keepdims=True"])[: 1 + may_keep]:
            slip = "argument-unused" if axis == "axis" else "axis" if old else "missing-axis"
            text = _with(code, node, f"axis={axis}", *keep)
            yield code.edit(node, text, slip, axis if axis == "axis" else name, "kept" * len(keep))
    if old:
        yield code.edit(node, _with(code, node, without="axis"), "extra-axis", name)
    if "keepdims" in given:
        yield code.edit(node, _with(code, node, without="keepdims"), "extra-keepdims", name)
    elif may_keep:
        yield code.edit(node, _with(code, node, "keepdims=True"), "missing-keepdims", name)


def _layouts(code: Code, node: Any) -> Iterator[Edit]:
    text, parent, rank = code.text(node), code.parent[node], code.rank(node)
    attribute, op = getattr(node, "attr", ""), getattr(parent, "op", None)
    if attribute == "T":
        inner = code.text(node.value)
        yield code.edit(node, inner, "extra-transpose", inner)
        yield code.mend(node, f"__np__.swapaxes({inner}, -1, -2)", "all-axes-turned", inner)
    if attribute in ("float16", "float32"):
        yield code.mend(node, "float", "dtype", text, "small")
    if attribute in ("real", "imag"):
        yield code.edit(node, code.text(node.value), "extra-selection", text)
    is_sequence = isinstance(code.value(node), list | tuple) and not isinstance(node, ast.Tuple)
    if is_sequence and isinstance(parent, ast.Call | ast.Return):
        yield code.edit(node, f"({text})[::-1]", "reversed", text, "list")
    if (
        isinstance(code.value(node), dict)
        and isinstance(parent, ast.Assign)
        and text.isidentifier()
    ):
        yield code.mend(node, _deep_copy(text), "shared", text)
    if type(code.value(node)) is list and isinstance(parent, ast.Assign) and text.isidentifier():
        yield code.mend(node, f"list({text})", "shared", text, "list")
    if rank < 1 or isinstance(node, ast.Constant) or getattr(parent, "func", None) is node:
        return
    stored = isinstance(parent, ast.Assign) and isinstance(node, ast.Name | ast.Subscript)
    if stored or attribute or callee(parent) == "append":
        yield code.mend(node, f"({text}).copy()", "shared", text, "named" * stored)
    if stored:
        yield code.mend(node, f"__np__.array({text}, dtype=float)", "shared", text, "floats")
    if isinstance(parent, ast.Attribute) or callee(parent) == "len" or callee(node) in TRIANGLES:
        return  # another size, or the other triangle, is what was meant
    product = isinstance(op, ast.MatMult) or callee(parent) == "dot"
    if rank > 1 and attribute != "T":
        yield code.edit(node, f"({text}).T", "missing-transpose", text, "product" * product)
    for a, b in combinations(range(rank), 2) if rank > 2 else ():
        yield code.edit(
            node, f"({text}).swapaxes({a - rank}, {b - rank})", "missing-transpose", text, "axes"
        )
    is_entrywise = isinstance(parent, ast.BinOp | ast.AugAssign | ast.Compare) and not product
    # An `np.matrix` with a third axis corrupts the memory.
    if is_entrywise and "matrix" not in code.calls:
        for axes in ("[:, None]", "[..., None]", "[:, None, None]")[: rank + 1 : 1 + (rank == 1)]:
            yield code.edit(node, f"({text}){axes}", "missing-column", text, str(min(rank, 2)))
    if rank == 2 and 1 in np.shape(code.value(node)):
        yield code.edit(node, f"({text}).ravel()", "extra-column", text, "flat")
    for axes in ("[::-1]", "[::-1, ::-1]")[:rank]:
        yield code.edit(node, f"({text}){axes}", "reversed", text)
