"""Mistakes in what the learner defines: a missing name, or other parameters."""

import ast
import copy
import difflib
from collections.abc import Iterator

from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.grading.compare import same_again
from forward_lab.tutor.grading.grade import Attempt
from forward_lab.tutor.grading.task import Task
from forward_lab.tutor.running.learner import learner_frames
from forward_lab.tutor.tracing.trace import Trace

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def _blanks(task: Task, name: str) -> dict[str, object]:
    parameters = [p.replace(annotation=p.empty) for p in task.signature(name).parameters.values()]
    return {"name": name, "heading": f"{name}({', '.join(map(str, parameters))})"}


def _missing(task: Task, tree: ast.Module, name: str) -> Finding:
    definitions = [node for node in ast.walk(tree) if isinstance(node, Definition)]
    blanks = _blanks(task, name)
    if nested := next((n for n in definitions if n.name == name and n not in tree.body), None):
        what = "Line {line} defines `{name}` inside something else"
        why = "The tests call `{heading}`, so it has to start at the left margin."
        return Finding("function-nested", what, why, nested.lineno, blanks)
    others = {n.name.lower(): n for n in definitions if n.name not in task.required_names()}
    why = "The tests call `{heading}` by exactly that name."
    if similar := difflib.get_close_matches(name.lower(), others, n=1, cutoff=0.5):
        node = others[similar[0]]
        what = "Line {line} defines `{other}`, and nothing defines `{name}`"
        return Finding("function-name", what, why, node.lineno, blanks | {"other": node.name})
    return Finding("function-missing", "Your code does not define `{name}`", why, None, blanks)


def _order_matters(task: Task, tree: ast.Module, failed: Attempt) -> bool:
    """`x` and `w` may swap places in a dot product, and nothing comes of it."""
    tree, name = copy.deepcopy(tree), str(failed.case.function)
    order = [parameter.lower() for parameter in task.signature(name).parameters]
    for node in (n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == name):
        node.args.args.sort(key=lambda each: order.index(each.arg.lower()))
    other = Trace(task, ast.unparse(tree), failed.case).attempt
    alike = same_again(other.value, failed.value, failed.case.rules)
    return type(other.error) is not type(failed.error) or not alike


def _wrong_parameters(task: Task, tree: ast.Module, failed: Attempt) -> Finding | None:
    name, error = failed.case.function, failed.error
    definitions = [n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == name]
    if not isinstance(name, str) or not definitions:
        return None
    line, blanks = definitions[-1].lineno, _blanks(task, name)
    why = "Arguments are matched by position, and the tests call `{heading}`."
    if isinstance(error, TypeError) and not learner_frames(error) and f"{name}()" in str(error):
        what = "Line {line} gives `{name}` other parameters than the tests pass"
        return Finding("wrong-signature", what, why, line, blanks)
    theirs = [argument.arg.lower() for argument in definitions[-1].args.args]
    ours = [parameter.lower() for parameter in task.signature(name).parameters]
    if theirs != ours and sorted(theirs) == sorted(ours) and _order_matters(task, tree, failed):
        what = "Line {line} lists the parameters in another order than the tests pass them"
        return Finding("parameter-order", what, why, line, blanks)
    return None


def _misspelt_init(task: Task, tree: ast.Module) -> Finding | None:
    used = {*task.required_names(), *(getattr(node, "id", "") for node in ast.walk(tree))}
    for owner in (n for n in tree.body if isinstance(n, ast.ClassDef) and n.name in used):
        methods = {node.name: node for node in owner.body if isinstance(node, ast.FunctionDef)}
        near = [name for name in methods if name.strip("_") in ("init", "int") and name[0] == "_"]
        if near and "__init__" not in methods and near[0] != "__int__":
            what = "Line {line} defines `{name}`, and the class has no `__init__`"
            why = (
                "Python sets an object up by calling `__init__`, with two underscores on each side."
            )
            return Finding("misspelt-name", what, why, methods[near[0]].lineno, {"name": near[0]})
    return None


def wrong_definitions(evidence: Evidence, trace: Trace) -> Iterator[Finding]:
    task, called = evidence.task, evidence.function
    names = [called] if isinstance(called, str) else task.required_names()
    if absent := [name for name in names if name not in vars(trace.learner.module)]:
        yield _missing(task, evidence.tree, absent[0])
    elif finding := _misspelt_init(task, evidence.tree) or _wrong_parameters(
        task, evidence.tree, evidence.failures[0]
    ):
        yield finding
