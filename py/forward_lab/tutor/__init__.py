"""Runs, traces, grades and diagnoses a learner's code, natively and in the browser.

The names here are what an exercise's `cases.py` imports.
"""

from forward_lab.tutor.grading.case import Case, Mistake, Numbers, Remark
from forward_lab.tutor.grading.layers import live_layers, wide_layers
from forward_lab.tutor.values import transposed

__all__ = ["Case", "Mistake", "Numbers", "Remark", "live_layers", "transposed", "wide_layers"]
