"""Work that is not done yet, which is no mistake to hunt for."""

import ast
import re
from typing import Any

import numpy as np

from forward_lab.tutor.diagnosis.changes.code import callee, layout_of, nodes_in
from forward_lab.tutor.diagnosis.evidence import Evidence
from forward_lab.tutor.diagnosis.finding import Finding
from forward_lab.tutor.diagnosis.result.parts import faults_in
from forward_lab.tutor.diagnosis.result.returns import last_site
from forward_lab.tutor.grading.case import Case
from forward_lab.tutor.grading.compare import close
from forward_lab.tutor.running.learner import source_lines
from forward_lab.tutor.tracing.alignment import computed
from forward_lab.tutor.tracing.instrument import Site
from forward_lab.tutor.tracing.recorder import Event
from forward_lab.tutor.tracing.stages import parts_of
from forward_lab.tutor.tracing.trace import Trace
from forward_lab.tutor.words import listed, shorten

ID = "not-implemented"
FILLERS = ("zeros", "zeros_like", "ones", "ones_like", "empty", "empty_like")
TO_DO = re.compile(r"#\W*(to.?do|fix.?me|fill (this )?in)", re.IGNORECASE)
FIND_THE_STEP = "Go through the task's steps, and find the one that needs {names}."
REPLACE = "Put this step's own code in its place."


def _is_blank(statement: ast.stmt) -> bool:
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return isinstance(statement, ast.Pass) or is_constant


def _is_lone_if(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and not node.orelse


def empty_block(evidence: Evidence, trace: Trace) -> Finding | None:
    """A function that the task needs, or a loop or a branch that this call entered."""
    taken = {event.site.line for event in trace.events if event.raw is True}
    reached = {event.site.line for event in trace.events}
    named = {getattr(n, "id", getattr(n, "attr", "")) for n in ast.walk(evidence.tree)}
    for node in ast.walk(evidence.tree):
        body = getattr(node, "body", None)
        if (
            isinstance(node, ast.ClassDef)
            or not isinstance(body, list)
            or not body
            or not all(map(_is_blank, body))
        ):
            continue
        if isinstance(node, ast.FunctionDef):
            by_driver = callable(trace.case.function) and node.name in evidence.task.solution_source
            if by_driver or node.name in named or node.name == trace.case.function:
                what = "Line {line} leaves `{name}` empty, so it is not finished"
                return Finding(ID, what, REPLACE, body[-1].lineno, {"name": node.name})
        elif not all(map(_is_blank, getattr(node, "orelse", ()))):
            continue  # all the work is in its `else`
        elif getattr(node, "lineno", 0) in (taken if _is_lone_if(node) else reached):
            what = "Line {line} leaves a block empty, so it is not finished"
            return Finding(ID, what, REPLACE, body[-1].lineno)
    return None


def _is_filler(event: Event) -> bool:
    node = event.site.node
    is_blank = isinstance(node, ast.Constant) and node.value in (None, ..., 0)
    is_empty = isinstance(node, ast.List | ast.Dict) and len(nodes_in(node)) <= 2
    return event.site.callee in FILLERS or is_blank or is_empty


def _function_nodes(trace: Trace, site: Site) -> tuple[Any, ...]:
    """Of the function around `site`, as it was written: tracing changes the site's own nodes."""
    line, written = getattr(site.function, "lineno", 0), layout_of(trace.source).written.values()
    functions = (n for n in written if isinstance(n, ast.FunctionDef) and n.lineno == line)
    return next(map(nodes_in, functions), ())


def _is_in_a_formula(trace: Trace, event: Event) -> bool:
    """Whether a variable that is only ever 0 is worked with, as no setting would be."""
    nodes, name = _function_nodes(trace, event.site), event.site.target
    if type(event.raw) not in (int, float):
        return False
    users = (n for n in nodes if isinstance(n, ast.BinOp) or callee(n) == "append")
    return any(getattr(n, "id", None) == name for user in users for n in ast.iter_child_nodes(user))


def idle_value(trace: Trace) -> Site | None:
    """The last variable that is worked out from others, and then at most printed."""
    for site in reversed(dict.fromkeys(each.site for each in trace.events)):
        is_formula = site.whole_line and isinstance(site.node, ast.BinOp | ast.Call)
        if is_formula and site.function and site.target.isidentifier() and site.target != "_":
            nodes = _function_nodes(trace, site)
            printed = {n for call in nodes if callee(call) == "print" for n in nodes_in(call)}
            shared = any(site.target in getattr(n, "names", ()) for n in nodes)
            uses = [n for n in nodes if getattr(n, "id", "") == site.target and n not in printed]
            if uses and not shared and all(isinstance(n.ctx, ast.Store) for n in uses):
                return site
    return None


def _marked(evidence: Evidence, trace: Trace) -> Finding | None:
    """A line that only passes a value on, which the learner has noted as still to do."""
    lines = source_lines(evidence.source)
    for site in (each.site for each in trace.events if each.site.whole_line):
        text = lines[site.line - 1]
        if isinstance(site.node, ast.Constant | ast.Name) and TO_DO.search(text):
            what = "Line {line} is marked as still to do, and only has `{part}`"
            return Finding(ID, what, REPLACE, site, {"part": shorten(site.text)})
    return None


def _is_stored_elsewhere(trace: Trace, site: Site) -> bool:
    """Even on a line that this call did not reach."""
    nodes, name = _function_nodes(trace, site), site.target
    if "." in name:  # any method may store an attribute, under any name for the object
        nodes, name = tuple(layout_of(trace.source).written), name.rpartition(".")[2]
    stores = (n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store))
    fills = (n for n in nodes if callee(n) in ("append", "extend", "insert", "add"))
    start = re.compile(r"([^(]*\.)" * ("." in site.target) + rf"{re.escape(name)}($|[\[.])")
    return sum(bool(start.match(ast.unparse(node))) for node in (*stores, *fills)) > 1


def _placeholder(trace: Trace, wrong: list[Any]) -> Finding | None:
    """A filler that is still as it was made when it is returned, or when it stops the code."""
    picks = (site for site in trace.sites if isinstance(site.node, ast.Subscript))
    items = [item for pick in picks for item in pick.operands[1:]]
    indices = {*items, *(part for item in items for part in item.operands)}  # as in `x[..., 0]`
    for event in filter(_is_filler, trace.events):
        site = event.site
        if site.printed or not (site.whole_line or event.raw is ...) or site in indices:
            continue
        later = [each for each in trace.events[event.index + 1 :] if each.raw is event.raw]
        if isinstance(event.raw, np.ndarray | list | dict):
            is_as_made = np.array_equal(event.value, event.raw) or not len(event.raw)  # type: ignore[arg-type]
            is_left = is_as_made and not any(each.site.is_statement for each in later)
            is_left &= not _is_stored_elsewhere(trace, site)
        else:  # every 0 is the same object, so go by its name
            is_left = not _is_stored_elsewhere(trace, site)
            ends = sum(isinstance(each, ast.Return) for each in _function_nodes(trace, site))
            is_all = site.returned and ends == 1  # else it is the answer to one case
            is_left &= is_all or site.target.isidentifier() or event.raw is ...
        is_used = any(each is event.raw for each in wrong) or _is_in_a_formula(trace, event)
        if is_left and is_used:
            if site.target and (idle := idle_value(trace)) and idle.line > site.line:
                what = "Line {line} works out `{name}`, but it never goes into `{total}`"
                why = "`{total}` is still what line {start} set it to."
                names = {"name": idle.target, "total": site.target, "start": site.line}
                return Finding(ID, what, why, idle, names)
            blanks = {"part": shorten(site.text), "name": site.target}
            what = "Line {line} still has the placeholder `{part}`"
            if site.target:
                what = "Line {line} sets `{name}` to `{part}`, and nothing is ever stored in it"
            return Finding(
                ID, what, "If that stands for a step, the step is still to do.", site, blanks
            )
    return None


def _arguments_read(trace: Trace | None) -> dict[str, bool]:
    """Of the function that the test calls."""
    events = trace.events if trace and not callable(trace.case.function) else []
    if function := next((event.site.function for event in events if not event.path), None):
        read = {node.id for node in nodes_in(function) if isinstance(node, ast.Name)}
        return {each.arg: each.arg in read for each in function.args.args}
    return {}


def unused_arguments(evidence: Evidence, trace: Trace) -> list[str]:
    """Those that the solution reads, and this code does not."""
    own, wanted = _arguments_read(trace), _arguments_read(evidence.solution(trace.case))
    pairs = zip(own.items(), wanted.values(), strict=False)
    return [name for (name, is_read), is_needed in pairs if is_needed and not is_read]


def _stops_early(evidence: Evidence, trace: Trace) -> Finding | None:
    """Nothing has strayed from the solution, and some arguments have not been looked at."""
    aligned = evidence.alignment(trace)
    if not aligned or aligned.theirs.stray_results or trace.attempt.error:
        return None
    if not (unused := unused_arguments(evidence, trace)):
        return None
    what = "Line {line} ends the function before it has used {names}"
    return Finding("stops-early", what, FIND_THE_STEP, last_site(trace), {"names": listed(unused)})


def _note_at_the_end(evidence: Evidence, trace: Trace) -> Finding | None:
    """A note of something to do in a function that ran, with no work after it in its block."""
    ran = {event.site.function.lineno for event in trace.events if event.site.function}
    lines = source_lines(evidence.source)
    statements = [node for node in ast.walk(evidence.tree) if isinstance(node, ast.stmt)]
    functions = [node for node in statements if isinstance(node, ast.FunctionDef)]
    for number, text in enumerate(lines, start=1):
        if not TO_DO.match(text.strip().removeprefix("pass").lstrip()):
            continue
        depth = len(text) - len(text.lstrip())
        later = (each for each in statements if each.lineno > number)
        after = min(later, key=lambda each: each.lineno, default=None)
        is_last = not after or after.col_offset < depth
        is_last |= isinstance(after, ast.Return) and isinstance(after.value, ast.Name)
        above = (each.lineno for each in functions if each.col_offset < depth)
        has_run = max((line for line in above if line < number), default=0) in ran
        if has_run and is_last:
            return Finding(ID, "Line {line} is marked as still to do", REPLACE, number)
    return None


def _returns_a_step(evidence: Evidence, case: Case) -> Event | None:
    """The `return`, if it gives a value that the solution only has on its way."""
    trace = evidence.trace(case)
    aligned, last = evidence.alignment(trace), trace.return_event()
    if not (aligned and last and last.value is not None) or aligned.theirs.stray_results:
        return None
    if any(each.site.returned and not each.path for each in aligned.formed):
        return None  # the work is done, and another value is returned
    steps = (e.value for e in computed(aligned.solution.trace) if not e.site.returned)
    alike = (each for each in steps if each is not None and each.shape == last.value.shape)
    return last if any(close(each, last.value).all() for each in alike) else None


def left_off(evidence: Evidence, trace: Trace) -> Finding | None:
    """For code that no small change mends."""
    cases = trace.case, evidence.shown.case, evidence.failures[-1].case
    ends = [not callable(case.function) and _returns_a_step(evidence, case) for case in cases]
    if ends[0] and all(ends):
        what = "Line {line} returns `{part}` before the work is done"
        why = "That is one of the values on the way. Find the task's steps that come after it."
        site = ends[0].site
        return Finding("stops-early", what, why, site, {"part": shorten(site.text)})
    return _note_at_the_end(evidence, trace)


def unfinished(evidence: Evidence, trace: Trace) -> Finding | None:
    task, error = evidence.task, trace.attempt.error
    if error:
        wrong = [event.raw for event in trace.operands_of(trace.failing_site(error))]
        wrong = [value for value in wrong if value is None or value is ...]
    else:
        faults = faults_in(task, trace.case, trace.result, None, None)
        parts = {} if trace.case.check else parts_of(task, trace.case, trace.result)
        wrong = [trace.result, *(parts[name] for name in parts if name in faults)]
        arrays = (e for e in map(trace.maker_of, wrong) if e and e.site.callee == "array")
        wrong += [given.raw for each in arrays for given in each.operands]
    return (
        empty_block(evidence, trace)
        or _placeholder(trace, wrong)
        or _marked(evidence, trace)
        or _stops_early(evidence, trace)
    )
