"""What an exercise's `figure.py` imports: controls, and views. docs/figures.md describes them.

A view is plain data, which `web/views/` draws. A learner's own pictures are the same views.
"""

from forward_lab.tutor.values import NoPictureError, shaped
from forward_lab.tutor.views.controls import Button, Choice, File, Number, Slider, Text
from forward_lab.tutor.views.maps import heat_map
from forward_lab.tutor.views.numbers import agree
from forward_lab.tutor.views.others import Node, bars, graph, passage, progress, table, tokens
from forward_lab.tutor.views.plots import Axis, Line, lines

__all__ = [
    "Axis",
    "Button",
    "Choice",
    "File",
    "Line",
    "NoPictureError",
    "Node",
    "Number",
    "Slider",
    "Text",
    "agree",
    "bars",
    "graph",
    "heat_map",
    "lines",
    "passage",
    "progress",
    "shaped",
    "table",
    "tokens",
]
