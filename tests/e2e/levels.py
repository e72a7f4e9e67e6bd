"""Writes small levels as glTF, in the form that Blender exports them."""

import itertools

from gltf import UNSIGNED_SHORT, Gltf

CORNERS = list(itertools.product((-1, 1), repeat=3))
TOP = [2, 3, 7, 2, 7, 6]
SIDES = [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3]


class Level(Gltf):
    def __init__(self):
        super().__init__()
        self.cube = self.mesh(CORNERS, indices=self.accessor(TOP + SIDES, UNSIGNED_SHORT))

    def empty(self, name, at=(0, 0, 0), size=(2, 2, 2), parent=None, rotation=(0, 0, 0, 1), **properties):
        index = self.add("nodes", name=name, translation=at, scale=[side / 2 for side in size], rotation=rotation,
                         extras=properties)
        if parent is not None:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def box(self, name, *place, mesh=None, **properties):
        index = self.empty(name, *place, **properties)
        self.json["nodes"][index]["mesh"] = self.cube if mesh is None else mesh
        return index

    def floor(self):
        return self.box("Floor", (0, -0.5, 0), (40, 1, 40))

    def turf(self):
        """A cube's mesh, with grass on top and earth around it."""
        points = self.accessor(CORNERS)
        return self.add("meshes", extras={"kind": "turf", "wet": 0}, primitives=[
            {"attributes": {"POSITION": points}, "indices": self.accessor(indices, UNSIGNED_SHORT),
             "material": self.add("materials", name=name, extras={"sound": name.lower()})}
            for name, indices in (("Earth", [0, 0, 1] + SIDES), ("Grass", TOP))])

    def lamp(self, name, *place, intensity=6830, **properties):
        index = self.empty(name, *place, **properties)
        lights = self.json.setdefault("extensions", {"KHR_lights_punctual": {"lights": []}})["KHR_lights_punctual"]["lights"]
        lights.append({"type": "point", "intensity": intensity})
        self.json["nodes"][index]["extensions"] = {"KHR_lights_punctual": {"light": len(lights) - 1}}
        return index

    def camera(self, name, *place, height=None, **properties):
        index = self.empty(name, *place, **properties)
        kind, lens = ("orthographic", {"xmag": height, "ymag": height / 2}) if height else ("perspective", {"yfov": 0.7})
        self.json["nodes"][index]["camera"] = self.add("cameras", type=kind, **{kind: {**lens, "znear": 0.1}})
        return index

    def keys(self, node, path, times, values, interpolation="LINEAR"):
        self.animation(self.json["nodes"][node]["name"] + "Action", (node, path, interpolation, times, values))
