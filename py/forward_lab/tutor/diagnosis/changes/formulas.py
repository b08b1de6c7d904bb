"""Changes to a formula: its operators, brackets, comparisons, numbers and steps."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import Code, Edit, Scope, callee, receiver
from forward_lab.tutor.tracing.instrument import SYMBOLS

OTHER_OPERATORS = {
    **{"+": "- *", "-": "+ /", "*": "@ / + **", "/": "* // -", "@": "*", "//": "/ %"},
    **{"%": "//", "**": "*", "&": "|", "|": "&", "^": "**"},
}
KINDS = {"*@": "product-kind", "///": "division-kind", "+-": "sign", "**^": "caret"}
# What a formula has too much or too little of, by the operator that brings it in.
PARTS = {"+": "term", "-": "term", "*": "factor", "/": "division", "//": "division", "**": "power"}
COMPARISONS = {
    ast.Lt: ("<", "<= >"),
    ast.Gt: (">", ">= <"),
    ast.LtE: ("<=", "< >= >"),
    ast.GtE: (">=", "> <= <"),
    ast.Eq: ("==", "!= < >"),
    ast.NotEq: ("!=", "== >"),
    ast.Is: ("is", "=="),
}
# Steps that a value can lack, and those that only a whole line can.
STEPS = {
    "-({})": "missing-minus",
    "({}) ** 2": "missing-power",
    "1 - ({})": "missing-step",
    "2 * ({})": "missing-factor",
    "({}) / 2": "missing-division",
    "__np__.sqrt({})": "missing-root",
    "__np__.abs({})": "missing-size",
    "__np__.log({})": "missing-logarithm",
}
LAST_STEPS = {
    "__np__.sum({})": "not-summed",
    "__np__.mean({})": "not-averaged",
    "__np__.sum({}, axis=0)": "not-summed",
    "__np__.sum({}, axis=-1, keepdims=True)": "not-summed",
    "__np__.exp({})": "missing-step",
    "__np__.maximum({}, 0.0)": "missing-activation",
    "__np__.tanh({})": "missing-activation",
    "1 / (1 + __np__.exp(-({})))": "missing-activation",
}


def edits(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp) and type(node.op) in SYMBOLS:
        yield from _operators(code, node)
        yield from _brackets(code, node)
        yield from _calls_brackets(code, node)
    elif isinstance(node, ast.AugAssign) and type(node.op) in SYMBOLS:
        yield from _updates(code, node)
    elif isinstance(node, ast.Compare):
        yield from _comparisons(code, node)
    elif isinstance(node, ast.UnaryOp):
        yield from _signs(code, node)
    elif getattr(node, "attr", "") == "inf":
        signed = code.parent[node] if isinstance(code.parent[node], ast.UnaryOp) else node
        yield code.edit(signed, "0", "constant", code.text(signed))
    elif isinstance(node, ast.Constant) and type(node.value) in (int, float, bool):
        yield from _numbers(code, scope, node)
    elif isinstance(node, ast.Tuple) and len(node.elts) == 1:
        yield code.mend(node, code.text(node.elts[0]), "stray-comma")
    if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        yield from _further_steps(code, scope, node)


def _operators(code: Code, node: ast.BinOp) -> Iterator[Edit]:
    symbol, left, right = SYMBOLS[type(node.op)], code.text(node.left), code.text(node.right)
    if isinstance(code.value(node), str):
        return
    arrays = min(code.rank(node.left), code.rank(node.right)) > 0
    is_summed = callee(code.parent[node]) == "sum"  # and so a product of that kind already
    for other in OTHER_OPERATORS[symbol].split():
        idle = right == ("1" if other in ("*", "/", "//", "**") else "0")  # it only removes a step
        if (other != "@" or (arrays and not is_summed)) and not idle:
            slip = KINDS.get("".join(sorted(symbol + other)), "operator")
            yield code.edit(node, f"({left}) {other} ({right})", slip, symbol, symbol + other)
    if symbol == "+" and ast.List in (type(node.left), type(node.right)) and code.rank(node) > 0:
        yield code.mend(node, f"__np__.concatenate([{left}, {right}])", "plus-for-join")
    if symbol == "*" and isinstance(node.left, ast.List) and len(node.left.elts) == 1:
        rows = f"[{code.text(node.left.elts[0])} for _ in range({right})]"
        yield code.mend(node, rows, "aliased-rows")
    for factor, mask in ((left, right), (right, left)) if symbol == "*" else ():
        if factor.rstrip("')").endswith("inf"):
            yield code.mend(node, f"__np__.where({mask}, {factor}, 0)", "zero-by-infinity", mask)
    if symbol in "*@" and code.rank(node.left) == code.rank(node.right) == 1:
        yield code.edit(node, f"__np__.outer({left}, {right})", "outer", symbol)
    if symbol not in ("+", "*", "&", "|") or isinstance(code.value(node), list | tuple):
        yield code.edit(node, f"({right}) {symbol} ({left})", "sides", symbol, symbol)
    if symbol in "+-" and right == "1" and code.around(node, ast.Subscript):
        yield code.mend(node, left, "one-over", code.text(node))
    extra = f"extra-{PARTS.get(symbol, 'factor')}"
    yield code.edit(node, left, extra, right, "right")
    yield code.edit(node, right, extra if symbol in "+*" else "extra-step", left, "left")


def _brackets(code: Code, node: ast.BinOp) -> Iterator[Edit]:
    symbol, left, right = SYMBOLS[type(node.op)], code.text(node.left), code.text(node.right)
    if isinstance(inner := node.left, ast.BinOp) and (sign := SYMBOLS.get(type(inner.op))):
        a, b = code.text(inner.left), code.text(inner.right)
        together = f"({a}) {sign} (({b}) {symbol} ({right}))"
        if sign + symbol not in ("++", "+-", "**", "*/", "@@"):  # those change nothing
            yield code.edit(node, together, "grouping", sign=f"{sign} then {symbol}")
        if sign + symbol not in ("++", "+-", "-+", "--", "**", "*/", "/*", "//"):
            yield code.edit(node, f"(({a}) {symbol} ({right})) {sign} ({b})", "grouping")
    power = getattr(node.left, "right", None)
    if isinstance(power, ast.BinOp) and isinstance(power.op, ast.Pow):
        inside = code.put(power.right, f"({code.text(power.right)}) {symbol} ({right})")
        text = code.layout.spliced(inside, *code.span(node.left))
        yield code.mend(node, text, "grouping", sign=f"** then {symbol}")
    if isinstance(inner := node.right, ast.BinOp) and (sign := SYMBOLS.get(type(inner.op))):
        a, b = code.text(inner.left), code.text(inner.right)
        yield code.edit(node, f"(({left}) {symbol} ({a})) {sign} ({b})", "grouping", sign="right")
        yield code.edit(node, f"({a}) {sign} (({left}) {symbol} ({b}))", "grouping")
    if symbol in "+-" and left.startswith("-"):
        yield code.edit(node, f"-({left[1:]} {symbol} ({right}))", "minus")


def _calls_brackets(code: Code, node: ast.BinOp) -> Iterator[Edit]:
    """A part that belongs inside a call next to it, or outside the call that holds it."""
    symbol, left, right = SYMBOLS[type(node.op)], code.text(node.left), code.text(node.right)
    for side, other in ((node.left, node.right), (node.right, node.left)):
        if held := _subject(code, side):
            parts = (held, other) if side is node.left else (other, held)
            moved = f" {symbol} ".join(f"({code.text(part)})" for part in parts)
            text = code.layout.spliced(code.put(held, moved), *code.span(side))
            yield code.edit(node, text, "bracket", callee(side), "inwards")
    outer = code.parent[node]
    if isinstance(outer, ast.Attribute | ast.GeneratorExp | ast.ListComp):
        outer = code.parent[outer]
    if _subject(code, outer) is node:
        without_right, without_left = (
            code.layout.spliced(code.put(node, kept), *code.span(outer)) for kept in (left, right)
        )
        for text in (f"{without_right} {symbol} ({right})", f"({left}) {symbol} {without_left}"):
            yield code.edit(outer, text, "bracket", callee(outer), "outwards")


def _subject(code: Code, node: Any) -> Any:
    """What a call works on: `x` in `np.sqrt(x)` and in `x.sum()`."""
    if not isinstance(node, ast.Call) or callee(node) == "len":
        return None
    owner = receiver(node)
    is_method = owner and code.rank(owner) >= 0 and code.text(owner) != "np"
    subject = owner if is_method else next(iter(node.args), None)
    return getattr(subject, "elt", subject)  # the term that a comprehension adds up


def _updates(code: Code, node: ast.AugAssign) -> Iterator[Edit]:
    symbol, target, value = SYMBOLS[type(node.op)], code.text(node.target), code.text(node.value)
    for other in OTHER_OPERATORS[symbol].split()[:2]:
        slip = KINDS.get("".join(sorted(symbol + other)), "operator")
        yield code.edit(node, f"{target} {other}= {value}", slip, f"{symbol}=", symbol + other)
    loop = code.around(node, ast.While)
    if loop and value.isdigit() and target in code.text(loop.test).split():
        for step in (each for each in (int(value) + 1, int(value) - 1) if each > 0):
            yield code.mend(node.value, str(step), "step-size", target)
    term: Any = node.value
    turn = code.parent[node]
    is_sum = isinstance(term, ast.BinOp) and isinstance(term.op, ast.Add) and symbol == "+"
    if is_sum and isinstance(turn, ast.For):
        once = code.after(turn, f"{target} += {code.text(term.right)}")
        splices = code.put(term, code.text(term.left)) + once
        yield Edit("every-turn", node, splices, code.text(term.right), spoils=False)
    yield code.edit(node, f"{target} = {value}", "extra-total", target)
    yield code.mend(node, f"{target} = {target} {symbol} ({value})", "in-place", target)
    yield code.edit(node, "pass", f"extra-{PARTS.get(symbol, 'factor')}", value, "whole line")
    if isinstance(picked := node.target, ast.Subscript) and symbol in "+-":
        place = f"{code.text(picked.value)}, __np__.s_[{code.text(picked.slice)}]"
        place = (
            place.replace("__np__.s_[", "(").removesuffix("]") + ")" if ":" not in place else place
        )
        name = "add" if symbol == "+" else "subtract"
        yield code.mend(node, f"__np__.{name}.at({place}, {value})", "repeated-ids", target)


def _comparisons(code: Code, node: ast.Compare) -> Iterator[Edit]:
    left, right = code.text(node.left), code.text(node.comparators[0])
    symbol, others = COMPARISONS.get(type(node.ops[0]), ("", ""))
    if len(node.ops) > 1 or not symbol:
        return
    if right.endswith(".nan") and symbol in ("==", "!="):
        yield code.mend(node, "~" * (symbol == "!=") + f"__np__.isnan({left})", "equals-nan")
    if symbol == "==" and isinstance(code.parent[node], ast.Expr):
        yield code.mend(code.parent[node], f"{left} = {right}", "compared")
    if code.rank(node.left) > 0 and isinstance(node.comparators[0], ast.Constant):
        yield code.mend(node, left, "decided", left)
    for other in others.split():
        slip = "boundary" if other[0] == symbol[0] else "comparison"
        yield code.edit(node, f"({left}) {other} ({right})", slip, symbol)
    if isinstance(inner := node.left, ast.BinOp) and (sign := SYMBOLS.get(type(inner.op))):
        text = f"({code.text(inner.left)}) {sign} (({code.text(inner.right)}) {symbol} ({right}))"
        yield code.mend(node, text, "comparison-last")


def _signs(code: Code, node: ast.UnaryOp) -> Iterator[Edit]:
    inner = node.operand
    if getattr(code.parent[node], "step", None) is node:
        yield code.edit(node, "1", "direction", code.text(code.around(node, ast.Subscript)))
    elif isinstance(node.op, ast.USub):
        yield code.edit(node, code.text(inner), "extra-minus", code.text(node))
        if isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Add | ast.Sub):
            yield code.edit(node, f"-{code.text(inner)}", "minus")
    elif not isinstance(node.op, ast.UAdd):
        yield code.edit(node, code.text(inner), "negated")


def _numbers(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    number, written, parent = node.value, code.text(node), code.parent[node]
    if getattr(parent, "arg", None) in ("axis", "keepdims"):
        return
    if isinstance(getattr(parent, "op", None), ast.USub):
        yield code.edit(parent, "0", "constant", code.text(parent), f"{type(parent).__name__} near")
    if isinstance(number, bool):
        yield code.edit(node, repr(not number), "setting", written)
        return
    is_power = getattr(parent, "right", None) is node and isinstance(parent.op, ast.Pow)
    near = [number + 1, number - 1] if type(number) is int else []
    scaled = [float(f"{number * factor:.12g}") for factor in (100, 0.01) if number not in (0, 1, 2)]
    scaled += [float(f"{1 / number:.12g}")] if 0 < number <= 1e-4 or number >= 1e4 else []
    usual = [n for n in code.constants if type(n) is not str][:8]
    for other in dict.fromkeys([*near, 0, 1, 2, -1, 0.5, *usual, *scaled]):
        is_idle = other == 1 and isinstance(getattr(parent, "op", None), ast.Mult)  # as in `1 * x`
        is_idle |= other == 0 and isinstance(getattr(parent, "op", None), ast.USub | ast.Add)
        if other != number and not is_idle and not (is_power and other in (0, 1)):
            sign = f"{type(parent).__name__} {'near' * (other in near)}"
            yield code.edit(node, repr(other), "power" if is_power else "constant", written, sign)
    for name in (name for name in ("e", "pi") if 0 < abs(number - getattr(np, name)) < 0.02):
        yield code.mend(node, f"__np__.{name}", "rounded-constant", written)
    if written == "0":
        yield code.mend(node, "0.0", "whole-zero")
    if (number == 0 or abs(number) >= 1e3) and not isinstance(parent, ast.Compare):
        slip = "bound-from-zero" if isinstance(parent, ast.Assign) and not number else "constant"
        hides = callee(parent) == "where" or "[" in code.target(code.around(node))
        if not number and hides and "exp" in code.calls:
            yield code.mend(node, "-__np__.inf", "masked-by-zero", written)
        for bound in ("-__np__.inf", "__np__.inf"):
            yield code.mend(node, bound, slip, written, "infinity")
    floats = [name for name, value in scope.names(node).items() if isinstance(value, float)]
    unused = [name for name in scope.unused if name in scope.parameters]
    for name in dict.fromkeys([*unused, *floats, *scope.sizes(node)]):
        sign = "unused" if name in unused else "0 or 1" * (number in (0, 1))
        yield code.mend(node, name, "fixed-number", written, sign)


def _further_steps(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    parent, text, value = code.parent[node], code.text(node), code.value(node)
    is_object = callable(code.trace.case.function) and isinstance(node, ast.Attribute)
    holder = code.parent[parent] if isinstance(parent, ast.Tuple | ast.Dict) else parent
    if isinstance(holder, ast.Return) and (code.rank(node) > 0 or type(value) is list):
        for kept in ("[1:]", "[:-1]"):
            yield code.mend(node, f"({text}){kept}", "one-too-many", text)
    if code.rank(node) < 0 or isinstance(node, ast.Constant) or isinstance(parent, ast.Attribute):
        return
    if getattr(parent, "func", None) is node or (isinstance(node, ast.Tuple) and not is_object):
        return
    if type(value) is int:
        if not isinstance(getattr(node, "operand", None), ast.Constant):
            yield from _counts(code, scope, node)
        return
    if np.asarray(value).dtype == bool:
        yield code.edit(node, f"__np__.logical_not({text})", "negated")
        return
    whole = (
        isinstance(holder, ast.Assign | ast.AugAssign | ast.Return) or callee(parent) == "append"
    )
    sign = "whole" if whole else "argument" if isinstance(parent, ast.Call) else "part"
    for form, slip in (STEPS | LAST_STEPS if whole else STEPS).items():
        if code.rank(node) or slip not in ("not-summed", "not-averaged"):
            yield code.edit(node, form.format(text), slip, text, sign)
    for term in (number for op, number in code.lacking if op is ast.Add and sign != "part"):
        yield code.mend(node, f"({text}) + {term!r}", "missing-term", text, sign)
    if sign == "argument" and isinstance(node, ast.Name) and code.rank(node) == 0:
        yield code.mend(node, f"1 / {text}", "inverse", text)
    if isinstance(parent, ast.Return) and code.rank(node) and not isinstance(node, ast.Name):
        shape = getattr(value, "shape", 0)
        for name, held in scope.names(node).items():
            if name not in scope.parameters and getattr(held, "shape", None) == shape:
                yield code.mend(node, name, "extra-last-step", name)
    if isinstance(holder, ast.Return) and code.rank(node):
        for name in scope.parameters if "reshape" in map(callee, scope.nodes) else ():
            if getattr(scope.holds[name], "ndim", 0) > code.rank(node):
                restored = f"({text}).reshape(*{name}.shape[:-1], -1)"
                yield code.mend(node, restored, "not-reshaped", name)
    if type(value) is float and isinstance(node, ast.Name) and isinstance(parent, ast.BinOp):
        for name in (n for n in scope.parameters if type(scope.holds[n]) is int):
            yield code.mend(node, f"{text} ** {name}", "no-power", text)
    if whole:
        yield from _other_values(code, scope, node)


def _counts(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    text, parent = code.text(node), code.parent[node]
    wraps = isinstance(node, ast.BinOp) and isinstance(code.trace.attempt.error, IndexError)
    for size in scope.sizes(node) if wraps else ():
        yield code.mend(node, f"({text}) % {size}", "no-wrap", text)
    bound = getattr(parent, "comparators", [None])[0]
    for sign in "+-" if not isinstance(bound, ast.Constant) else ():  # another bound is plainer
        yield code.edit(node, f"({text}) {sign} 1", "off-by-one", text, type(parent).__name__)
    for name, held in scope.names(node).items() if text in scope.counters else ():
        if type(held) is int and name not in scope.counters:  # it has to move in strides
            yield code.edit(node, f"{text} * {name}", "missing-factor", text, "stride")
    *_, operator, last = None, *ast.iter_child_nodes(parent)
    if isinstance(operator, ast.Div) and last is node:
        for name, held in scope.names(node).items():
            if getattr(held, "shape", None) == (code.value(node),):
                yield code.mend(node, f"__np__.sum({name})", "count-for-total", text)
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Div | ast.Mult):
        sign = "count" + " as in the solution" * ("sqrt" in code.calls)
        yield code.edit(node, f"({text}) ** 0.5", "missing-root", text, sign)
        yield code.edit(node, f"2 * ({text})", "missing-factor", text, "count")


def _other_values(code: Code, scope: Scope, node: Any) -> Iterator[Edit]:
    """A line that leaves out an argument, a count or another single number."""
    text, names = code.text(node), scope.names(node)
    for name in (name for name in scope.unused if name in names and name != text):
        entries = [f"{name}[{each}]" for each in scope.counters if code.rank(node) == 0]
        for other in (name, *entries):
            for symbol in "/*+-":
                slip = "argument-unused" if name in scope.parameters else "value-unused"
                yield code.mend(node, f"({text}) {symbol} {other}", slip, name, symbol)
    sizes = scope.sizes(node)
    counts = {size: name for name, size in reversed(sizes.items()) if size != 1}
    # Two variables may be equal only in this call.
    named = [name for name in sizes if name in names and name not in scope.counters]
    numbers = [name for name, value in names.items() if isinstance(value, float) and name != text]
    if isinstance(getattr(node, "op", None), ast.MatMult) and "sqrt" in code.calls:
        width = f"({code.text(node.left)}).shape[-1]"
        yield code.mend(node, f"({text}) / __np__.sqrt({width})", "missing-division", text, "root")
    for divisor in (number for op, number in code.lacking if op is ast.Div):
        yield code.mend(node, f"({text}) / {divisor}", "missing-division", text, "the solution's")
    for name in dict.fromkeys([*counts.values(), *named, *numbers]):
        for symbol in "/*":
            sign = "number" if name in numbers else "count"
            yield code.edit(
                node, f"({text}) {symbol} {name}", f"missing-{PARTS[symbol]}", text, sign
            )
