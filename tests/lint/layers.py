"""Checks that includes point one way, as docs/architecture.md draws them."""

import re

USES = {
    "core": [],
    "collision": ["core"],
    "physics": ["collision"],
    "animation": ["core"],
    "model": ["animation"],
    "character": ["physics", "model"],
    "simulation": ["character"],
    "navigation": ["character"],
    "render": ["simulation", "navigation"],
    "platform": ["core"],
    "import": ["model", "platform"],
    "bindings": ["render", "import"],
    "host": ["bindings"],
}

# Who may include each outside library.
LIBRARIES = {
    r"(lua|lauxlib|lualib)\.h": {"bindings", "host"},
    r"SDL(?!_opengl)": {"platform"},
    r"Recast|Detour": {"navigation"},
    r"SDL_opengl": {"render"},
}

INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)[>"]')


def reachable(layer):
    return {layer}.union(*(reachable(used) for used in USES[layer]))


def layer_of(name):
    parts = name.removeprefix("runtime/include/sinew/").removeprefix("runtime/").split("/")
    if parts[0] == "bindings":
        return "host" if parts[1] == "host" else "bindings"
    return parts[0] if parts[0] in USES else None


def problem_with(name, layer, bracket, included):
    for pattern, layers in LIBRARIES.items():
        if re.match(pattern, included) and layer not in layers:
            return f"{layer} may not include {included}"
    if name.startswith("runtime/include/") and bracket == '"':
        return f"a public header may not include the internal {included}"
    if ".." in included:
        return f"{included} must be named from the top of runtime/ or bindings/"
    target = included.removeprefix("sinew/").split("/")[0]
    if "/" in included and target in USES and target not in reachable(layer):
        return f"{layer} may not include {included}"
    return None


def problems_in(root, name):
    layer = layer_of(name) if name.endswith((".c", ".h")) else None
    if not layer:
        return
    for number, line in enumerate((root / name).read_text().splitlines(), 1):
        include = INCLUDE.match(line)
        problem = include and problem_with(name, layer, *include.groups())
        if problem:
            yield f"{name}:{number}: {problem}"
