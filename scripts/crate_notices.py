"""Print the licences of the crates that a Rust library links, given `cargo metadata` on stdin."""

import json
import sys
from pathlib import Path

metadata = json.load(sys.stdin)
nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}

linked: set[str] = set()
pending = [metadata["resolve"]["root"]]
while pending:
    for dep in nodes[pending.pop()]["deps"]:
        # The other kinds are tests' and build scripts' dependencies.
        if dep["pkg"] not in linked and any(use["kind"] is None for use in dep["dep_kinds"]):
            linked.add(dep["pkg"])
            pending.append(dep["pkg"])

for crate in metadata["packages"]:
    if crate["id"] in linked:
        print(f"\n===== {crate['name']} {crate['version']} ({crate['license']}) =====\n")
        for path in sorted(Path(crate["manifest_path"]).parent.iterdir()):
            if path.is_file() and path.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                print(path.read_text(encoding="utf-8", errors="replace"))
