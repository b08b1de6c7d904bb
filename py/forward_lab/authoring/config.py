"""What `exercise.toml` may say."""

import math
import tomllib
from pathlib import Path
from typing import Any

import forward
from forward_lab.authoring.fields import NUMBER, check_fields, check_tolerance, choice, faults_in
from forward_lab.authoring.figures import checked_names
from forward_lab.authoring.files import files_under, find, read
from forward_lab.authoring.questions import check_question
from forward_lab.tutor.grading.case import SHARED_OPTIONS

MAX_TIME_LIMIT = 60
FIELDS: dict[str, type | tuple[type, ...]] = {
    "title": str,
    "order": NUMBER,
    "difficulty": str,
    "minutes": int,
    "points": NUMBER,
    "solution": str,
    "show_fix": bool,
    "kind": str,
    "by_hand": bool,
    "convention": str,
    "function": str,
    "defines": list,
    "figures": list,
    "time_limit": NUMBER,
    "stability": bool,
    "start": bool,
    "packages": list,
    "data_from": list,
    "network": dict,
    "parts": list,
    "questions": list,
    "tolerance": (*NUMBER, dict),
    "in_place": list,
    "restored": list,
    "returns": list,
    "extra_keys": bool,
}
ONLY_FOR_CASES = {"network", "function", "defines", "figures", "stability", *SHARED_OPTIONS}
NETWORK_FIELDS = {"input": str, "layers": list, "returns": list}
LAYER_FIELDS = {"weights": str, "bias": str, "activation": str}
PART_FIELDS = {"name": str, "points": NUMBER, "function": str, "feedback": str}


def _check_network(network: dict[str, Any]) -> None:
    check_fields(network, NETWORK_FIELDS, ("input", "layers"), "network.", FIELDS)
    for index, layer in enumerate(network["layers"]):
        prefix = f"network.layers[{index}]."
        check_fields(layer, LAYER_FIELDS, ("weights", "activation"), prefix, FIELDS)
        layer["activation"] = choice(
            layer["activation"], forward.ACTIVATIONS, f"{prefix}activation"
        )
    stages = [f"{letter}{n + 1}" for n in range(len(network["layers"])) for letter in "za"]
    if "returns" in network:
        network["returns"] = [
            choice(s, stages, "network.returns").upper() for s in network["returns"]
        ]


def _check_parts(parts: list[dict[str, Any]]) -> None:
    for index, part in enumerate(parts):
        check_fields(part, PART_FIELDS, ("name",), f"parts[{index}].", FIELDS)
        for key in part.keys() & {"name", "function"}:
            if any(part[key] == other.get(key) for other in parts[:index]):
                raise ValueError(f"two `parts` have the `{key}` {part[key]!r}")


def _settle_points(config: dict[str, Any]) -> None:
    key = "questions" if config["kind"] == "quiz" else "parts"
    pieces = config.get(key, [])
    total = round(sum(piece.get("points", 1) for piece in pieces), 6)
    total = round(total, 3) if abs(total - round(total, 3)) < 1e-4 else total  # of three thirds
    if pieces and not total:
        raise ValueError(f"the `{key}` all have 0 `points`. Give the exercise 0 instead")
    if key == "parts" or any("points" in piece for piece in pieces):
        stated = pieces and all("points" in piece for piece in pieces)
        if stated and not math.isclose(config.get("points", total), total, abs_tol=1e-4):
            raise ValueError(f"`points` is {config['points']}, and the `{key}` add up to {total}")
        for piece in pieces:
            piece.setdefault("points", 1)
        config.setdefault("points", total or 1)


def check_options(options: dict[str, Any]) -> None:
    """Of exercise.toml, or of one case."""
    for option in ("packages", "data_from", "defines", "in_place", "restored", "returns"):
        names = options.get(option) or []
        if not isinstance(names, list | tuple) or not all(
            isinstance(name, str) and name.strip() for name in names
        ):
            raise ValueError(f"`{option}` must be a list of names in quotes")
    if options.get("tolerance") is not None:
        check_tolerance(options["tolerance"])


def _check(config: dict[str, Any], folder: Path) -> None:
    check_fields(config, FIELDS, ("title",))
    has_cells = find(folder, "tests.py") and not find(folder, "cases.py")
    usual_kind = "quiz" if "questions" in config else "cells" if has_cells else "code"
    config["kind"] = choice(config.get("kind", usual_kind), ("code", "cells", "quiz"), "kind")
    if config["kind"] == "cells":
        for name in sorted(config.keys() & ONLY_FOR_CASES):
            raise ValueError(f"`{name}` is for an exercise with a cases.py, and this has tests.py")
    elif "by_hand" in config:
        raise ValueError("`by_hand` is for an exercise with a tests.py, which may be empty")
    if config.get("minutes", 1) < 1:
        raise ValueError("`minutes` must be at least 1")
    if "convention" in config:
        config["convention"] = choice(config["convention"], ("rows", "columns"), "convention")
    if not 0 < config.get("time_limit", 1) <= MAX_TIME_LIMIT:
        raise ValueError(f"`time_limit` must be above 0 and at most {MAX_TIME_LIMIT} seconds")
    check_options(config)
    for name in config.get("data_from", ()):
        other = folder.resolve().parent / name
        if other.name != name or not other.is_dir() or not files_under(other, "data"):
            raise ValueError(
                f"`data_from` names {name!r}, and no such folder beside it has a data/"
            )
    usual = ["network"] if "network" in config else ["stages"] * (config["kind"] == "code")
    config["figures"] = checked_names(folder, config.get("figures"), usual)
    if "network" in config:
        _check_network(config["network"])
    if config["kind"] == "quiz":
        if not config.get("questions"):
            raise ValueError("`questions` is missing, and a quiz needs at least one")
        if "parts" in config:
            raise ValueError("a quiz has no `parts`. Give each question its `points`")
        for index, question in enumerate(config["questions"]):
            check_question(question, f"questions[{index}].", config, FIELDS)
    elif "questions" in config:
        raise ValueError("`questions` are shown only in a quiz. Give them a folder of their own")
    _check_parts(config.get("parts", []))
    _settle_points(config)


def read_config(folder: Path) -> dict[str, Any]:
    with faults_in(folder / "exercise.toml"):
        config = tomllib.loads(read(folder, "exercise.toml"))
        _check(config, folder)
    return config
