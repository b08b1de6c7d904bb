"""The graph of a typed formula, with each Value's number and gradient, stepped backwards."""

import ast
import math
import operator
from typing import NamedTuple

from forward_lab.tutor.views import Node, NoPictureError, Slider, Text, agree, graph
from forward_lab.tutor.words import listed, say, say_count, wording

MOST = 20  # Values
# A step is named by its plain number, if it has one. A side that is a Value stays blank.
OPERATORS = {
    ast.Add: (wording("{left} plus {right}"), operator.add),
    ast.Sub: (wording("{left} minus {right}"), operator.sub),
    ast.Mult: (wording("{left} times {right}"), operator.mul),
    ast.Div: (wording("{left} over {right}"), operator.truediv),
    ast.Pow: (wording("{left} power {right}"), operator.pow),
}
HOW = "Write it like a = 2; b = -3; (a*b + 1).relu(), with + - * / **, exp and relu."


class Step(NamedTuple):
    name: str
    parents: tuple  # places in the list of steps
    make: object  # from the class and the parents, to a Value


def number_in(node):
    try:
        number = ast.literal_eval(node)
    except ValueError:
        return None
    return float(number) if type(number) in (int, float) else None


def name_of(kind, left=None, right=None):
    left, right = ("" if each is None else f"{each:g}" for each in (left, right))
    return say(OPERATORS[kind][0], left=left, right=right).strip()


def steps_of(formula):
    steps, places = [], {}

    def add(name, parents, make):
        steps.append(Step(name, parents, make))
        return len(steps) - 1

    def binary(node):
        _, apply = OPERATORS[kind := type(node.op)]
        left, right = number_in(node.left), number_in(node.right)
        if right is not None:
            return add(
                name_of(kind, right=right), (place(node.left),), lambda _, a: apply(a, right)
            )
        if kind is ast.Pow:
            raise NoPictureError(say("A power must be a plain number."))
        if left is not None:
            return add(name_of(kind, left), (place(node.right),), lambda _, b: apply(left, b))
        return add(
            name_of(kind), (place(node.left), place(node.right)), lambda _, a, b: apply(a, b)
        )

    def place(node):
        if (number := number_in(node)) is not None:
            return add("", (), lambda Value: Value(number))
        match node:
            case ast.Name(name) if name in places:
                return places[name]
            case ast.Name(name):
                raise NoPictureError(say("Give {name} a number first: {name} = 2;", name=name))
            case ast.BinOp(op=op) if type(op) in OPERATORS:
                return binary(node)
            case ast.UnaryOp(ast.USub(), inner):
                return add(name_of(ast.Sub), (place(inner),), lambda _, a: -a)
            case ast.Call(ast.Name(name), [inner]) | ast.Call(ast.Attribute(inner, name), []):
                if name in ("exp", "relu"):
                    return add(name, (place(inner),), lambda _, a: getattr(a, name)())
        raise NoPictureError(say(HOW))

    try:
        for statement in ast.parse(formula.strip().replace("^", "**").replace("−", "-")).body:
            count, last = len(steps), place(statement.value)
            for target in getattr(statement, "targets", []):
                places[target.id] = last
                if last >= count:
                    name = f"{target.id}: {steps[last].name}" if steps[last].name else target.id
                    steps[last] = steps[last]._replace(name=name)
    except (SyntaxError, AttributeError, ValueError, TypeError, OverflowError) as error:
        raise NoPictureError(say(HOW)) from error
    if not steps or len(steps) > MOST:
        raise NoPictureError(
            say_count(
                MOST,
                "Type a formula of up to {count} step.",
                "Type a formula of up to {count} steps.",
            )
        )
    return steps


def worked_out(Value, steps):
    """Each step's number and gradient."""
    values = []
    for step in steps:
        values.append(step.make(Value, *(values[at] for at in step.parents)))
        if not isinstance(values[-1], Value):
            raise NoPictureError(say("Your {step} does not return a Value.", step=step.name))
    numbers = [getattr(value, "data", None) for value in values]
    try:
        values[-1].backward()
    except NotImplementedError:
        return numbers, [None] * len(values)
    return numbers, [getattr(value, "grad", None) for value in values]


def written(number):
    return f"{number + 0.0:.4g}".replace("-", "−") if isinstance(number, int | float) else "?"


def differing(found, wanted):
    pairs = enumerate(zip(found, wanted, strict=True))
    return [at for at, (a, b) in pairs if not (isinstance(a, int | float) and agree(a, b))]


def handing_back(Value, steps, numbers, grads, at):
    """What one Value's turn does, in the reference's numbers."""
    step = steps[at]
    parents = [Value(numbers[each]) for each in step.parents]
    step.make(Value, *parents).backward()
    sums = [
        f"{written(grads[at])} × {written(parent.grad)} → `{steps[each].name or '·'}`"
        for each, parent in zip(step.parents, parents, strict=True)
    ]
    sentence = "`{name}` should add its gradient, times each slope, to its parents: {sums}."
    return say(sentence, name=step.name, sums=listed(sums, "{}"))


def turns_of(steps):
    return [at for at in reversed(range(len(steps))) if steps[at].parents]


def way_back(formula):
    try:
        count = len(turns_of(steps_of(formula)))
    except NoPictureError:
        return None
    return Slider("Steps back", 0, count, value=count) if count else None


CONTROLS = {
    "formula": Text(wording("Formula"), "a = 2; b = -3; c = a*b + a**2; L = c*c"),
    "back": way_back,
}


def draw(reference, yours, formula, back):
    steps = steps_of(formula)
    try:
        wanted = worked_out(reference.Value, steps)
        if not all(map(math.isfinite, wanted[0] + wanted[1])):
            raise ArithmeticError
    except (ArithmeticError, TypeError) as error:
        raise NoPictureError(say("This formula has no value or no slope there.")) from error
    numbers, grads = worked_out(yours.Value, steps) if yours else wanted
    turns = turns_of(steps)
    waiting = {parent for at in turns[back:] for parent in steps[at].parents}
    wrong_numbers, wrong_grads = differing(numbers, wanted[0]), differing(grads, wanted[1])
    first, note = None, ""
    if wrong_numbers:
        first = wrong_numbers[0]
        note = say(
            "The first wrong number is at `{name}`. It should be {number}.",
            name=steps[first].name,
            number=written(wanted[0][first]),
        )
    elif any(not steps[at].parents for at in wrong_grads):  # a design may keep only the inputs'
        first = wrong_grads[-1]
        sentence = "Going back, the first wrong gradient is at `{name}`. It should be {number}."
        note = say(sentence, name=steps[first].name, number=written(wanted[1][first]))
    current = turns[back - 1] if back else len(steps) - 1
    nodes = [
        Node(
            step.name or written(numbers[at]),
            [written(numbers[at]), "grad " + ("…" if at in waiting else written(grads[at]))],
            wrong=at == first,
            marked=at == current,
        )
        for at, step in enumerate(steps)
    ]
    edges = [(parent, at) for at, step in enumerate(steps) for parent in step.parents]
    title = say("Your Values" if yours else "The reference's Values")
    picture = graph(nodes, edges, title=title, right=first is None if yours else None, note=note)
    if not back:
        return [picture, say("The result's own gradient is 1.")]
    return [picture, handing_back(reference.Value, steps, *wanted, current)]
