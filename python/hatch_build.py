"""Puts the lab's built core and page into the package, and takes its version from package.json."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

HERE = Path(__file__).parent
CARRIED = ["package.json", "LICENSE", "dist/node", "dist/page"]
# An sdist holds them built, in this folder. A checkout has their sources one folder up.
BUILT = HERE / "core"
ROOT = BUILT if BUILT.is_dir() else HERE.parent


class Version(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        metadata["version"] = json.loads((ROOT / "package.json").read_text(encoding="utf-8"))["version"]


class Core(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if ROOT != BUILT:
            build()
        if version == "editable":
            return
        folder = "core" if self.target_name == "sdist" else "replay_lab/core"
        build_data["force_include"].update({str(ROOT / path): f"{folder}/{path}" for path in CARRIED})


def build() -> None:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        raise RuntimeError(
            "Building replay_lab needs Node 20.19 or a later 20, or 22.12 or later, with npm. "
            "Install it from https://nodejs.org."
        )
    if not (ROOT / "node_modules").is_dir():
        subprocess.run(
            [npm, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=ROOT, check=True
        )
    subprocess.run([node, "scripts/build-stale.js", "--page"], cwd=ROOT, check=True)
