"""What follows from each change: the network, the data and the run are kept in step here."""

from dataclasses import replace

from forward_lab.playground import export, table
from forward_lab.playground.edited import EditedCode, laid_out, sizes_of
from forward_lab.playground.editing import RESHAPING, Draft
from forward_lab.playground.examples import examples_of, problem_of
from forward_lab.playground.fitting import suits
from forward_lab.playground.questions import NeedsAnswerError
from forward_lab.playground.recipe import network_of, recipe_of, stated_features
from forward_lab.playground.state import Json, State, checked_features
from forward_lab.tutor.grading.network import Network
from forward_lab.tutor.words import say


def _draft(network: Network) -> Draft:
    return Draft.of(laid_out(network), network.convention)


def _redrawn(state: State, draft: Draft, code: EditedCode) -> State:
    """The weights that the seed gives. They are drawn for standardised rows."""
    draft.initialise(state.training.init, state.training.seed, code)
    network = draft.network()
    if problem := problem_of(state, network):
        network = problem.raw(laid_out(network), network.convention)
    return replace(state, network=recipe_of(network), seeded=True, opened=False, box=None, run=None)


def _new_record(state: State) -> State:
    """The run goes on, but no longer follows from its start."""
    return replace(state, run=state.run and replace(state.run, record=None))


def _without_misfits(state: State, sizes: list[int]) -> State:
    if state.features and len(state.features) != sizes[0]:
        state = replace(state, features=None)
    examples = examples_of(state.data)
    if examples and not examples.fit(sizes, state.features):
        return replace(state, data=replace(state.data, source="none", table=None))
    return state


def _opened(state: State, code: EditedCode) -> State:
    """A file's network keeps the data, to be trained further, if the two fit."""
    network = network_of(state.network, code)
    features = checked_features(stated_features(state.network["base"]))
    if features and len(features) != sizes_of(network)[0]:
        raise ValueError(
            say("The file's `features` must name one for each input of the first layer.")
        )
    state = replace(state, features=features, seeded=False, opened=True, box=None, run=None)
    if export.parameter_count(network) <= export.SMALL:
        state = replace(state, network=recipe_of(network))
    return _without_misfits(state, sizes_of(network))


def _restored(state: State, code: EditedCode) -> State:
    """Version 1 stored edits that draw weights, and points whether or not they fit."""
    network = network_of(state.network, code)
    if any(edit["kind"] in (*RESHAPING, "initialise") for edit in state.network["edits"]):
        state = replace(state, network=recipe_of(network))
    return _without_misfits(state, sizes_of(network))


def _with_new_data(state: State, painting: bool, code: EditedCode) -> State:
    """Opened weights are kept if their shape fits, and hand-set ones if their scale does too."""
    choice = state.data.table
    if state.data.source == "table" and choice and choice.get("target") is None:
        raise NeedsAnswerError(table.question(choice))
    examples = examples_of(state.data)
    if not examples:
        return replace(state, run=None)
    network = network_of(state.network, code)
    draft = _draft(network)
    if state.data.source == "given":
        return replace(state, seeded=False, run=None)
    if examples.X.shape[1] != 2 or examples.names:
        state = replace(state, features=None)
    inputs = len(state.features or ()) or examples.X.shape[1]
    if inputs == draft.sizes[0] and examples.fit(draft.sizes, state.features):
        if painting:  # the epoch begins again, as it has other rows now
            return _new_record(replace(state, run=state.run and replace(state.run, row=0)))
        problem = problem_of(state, network)
        if not state.seeded and problem and (state.opened or suits(network, problem, code)):
            return replace(state, run=None)
    draft.resize([inputs, *draft.sizes[1:-1], examples.outputs], code)
    draft.layers[-1] = (*draft.layers[-1][:2], examples.activation)
    return _redrawn(replace(state, inputs=None), draft, code)


def _edited(state: State, edit: Json, code: EditedCode) -> State:
    network = network_of(state.network, code)
    reshapes = edit["kind"] in RESHAPING
    if reshapes or edit["kind"] == "activation":  # it is another network now
        state = replace(state, run=None)
        if state.seeded:
            draft = _draft(network)
            draft.apply(edit, code)
            return _redrawn(_without_misfits(state, draft.sizes), draft, code)
    state = _new_record(replace(state, seeded=state.seeded and edit["kind"] == "convention"))
    if not reshapes and export.parameter_count(network) > export.SMALL:
        return replace(state, network=state.network | {"edits": [*state.network["edits"], edit]})
    problem = problem_of(state, network) if reshapes else None
    draft = _draft(problem.standardised(network) if problem else network)
    draft.apply(edit, code)
    network = draft.network()
    if problem and problem.examples.fit(draft.sizes, state.features):
        network = problem.raw(laid_out(network), network.convention)
    return _without_misfits(replace(state, network=recipe_of(network)), draft.sizes)


def changed(state: State, edit: Json, code: EditedCode) -> State:
    """The page has already put any new setting, file or code into `state`."""
    match edit["kind"]:
        case "open":
            return _opened(state, code)
        case "restore":
            return _restored(state, code)
        case "data" | "paint":
            return _with_new_data(state, edit["kind"] == "paint", code)
        case "code":
            return _new_record(state)
        case "restart" if not state.seeded:
            origin = state.run.origin if state.run else state.network
            return replace(state, network=origin, run=None)
        case "restart" | "initialise":
            return _redrawn(state, _draft(network_of(state.network, code)), code)
        case _:
            return _edited(state, edit, code)
