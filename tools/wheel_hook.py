"""Puts the built runtime into the wheel, so that installing the wheel needs no Node."""

import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AssetsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path[:0] = [self.root, f"{self.root}/py"]
        from tools.assets import build_assets

        build_assets()
        build_data["artifacts"].append("/py/forward_lab/_assets")
