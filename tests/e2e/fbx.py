"""Writes small FBX files, as text and in binary."""

import struct
import zlib

from gltf import TRIANGLE

SECOND = 46186158000


class Array:
    def __init__(self, kind, items):
        self.kind, self.items = kind, list(items)


class Name:
    def __init__(self, kind, name):
        self.kind, self.name = kind, name


class Long(int):
    pass


def properties(values):
    def record(name, value):
        if isinstance(value, tuple):
            return "P", [name, name if name.startswith("Lcl") else "Vector3D", "", "A", *map(float, value)], []
        return "P", [name, {Long: "KTime", int: "int", float: "double"}[type(value)], "", "A", value], []

    return "Properties70", [], [record(name.replace("_", " "), value) for name, value in values.items()]


def as_text(key, values, children):
    def spell(value):
        if isinstance(value, Array) and key == "KeyAttrDataFloat":  # each float's bits
            value = Array("i", (struct.unpack("<i", struct.pack("<f", item))[0] for item in value.items))
        if isinstance(value, Array):
            return f"*{len(value.items)} {{\n a: {','.join(map(str, value.items))}\n}}"
        if isinstance(value, Name):
            return f'"{value.kind}::{value.name}"'
        return f'"{value}"' if isinstance(value, str) else str(value)

    body = " {\n" + "".join(as_text(*child) for child in children) + "}" if children else ""
    return f"{key}: {', '.join(map(spell, values))}{body}\n"


def as_binary(at, header, key, values, children):
    def pack(value):
        if isinstance(value, Array):
            data = zlib.compress(struct.pack(f"<{len(value.items)}{value.kind.replace('l', 'q')}", *value.items))
            return value.kind.encode() + struct.pack("<3I", len(value.items), 1, len(data)) + data
        if isinstance(value, (Name, str)):
            data = (value if isinstance(value, str) else f"{value.name}\0\1{value.kind}").encode()
            return b"S" + struct.pack("<I", len(data)) + data
        letter, layout = {Long: (b"L", "<q"), int: (b"I", "<i"), float: (b"D", "<d")}[type(value)]
        return letter + struct.pack(layout, value)

    packed = b"".join(map(pack, values))
    body = key.encode() + packed
    for child in children:
        body += as_binary(at + header.size + len(body), header, *child)
    body += bytes(header.size if children else 0)
    return header.pack(at + header.size + len(body), len(values), len(packed), len(key)) + body


class Fbx:
    """A scene in metres. A property's name has underscores for its spaces."""

    def __init__(self):
        self.objects, self.links, self.layer = [], [], None

    def add(self, key, name, subtype, owner, *children, driving=None):
        number = Long(len(self.objects) + 1)
        self.objects.append((key, [number, Name(key, name), subtype], [("Version", [100], []), *children]))
        if owner is not None:
            self.link(number, owner, driving)
        return number

    def link(self, member, owner, driving=None):
        self.links.append(("C", ["OP" if driving else "OO", Long(member), Long(owner), *[driving] * bool(driving)], []))

    def model(self, name, parent=0, subtype="Null", **values):
        return self.add("Model", name, subtype, parent, properties(values))

    def mesh(self, model, points=TRIANGLE):
        corners = [~i if i % 3 == 2 else i for i in range(len(points))]
        return self.add("Geometry", "", "Mesh", model,
                        ("Vertices", [Array("d", (float(part) for point in points for part in point))], []),
                        ("PolygonVertexIndex", [Array("i", corners)], []))

    def skin(self, geometry, bone, inverse_bind):
        """Binds a triangle wholly to one bone. The matrix is a list of rows."""
        matrix = [Array("d", (float(row[column]) for column in range(4) for row in inverse_bind))]
        self.link(bone, self.add("Deformer", "", "Cluster", self.add("Deformer", "", "Skin", geometry),
                                 ("Indexes", [Array("i", range(3))], []), ("Weights", [Array("d", [1.0] * 3)], []),
                                 ("Transform", matrix, []), ("TransformLink", matrix, [])))

    def animate(self, target, name, *keys, flags=0x4, slopes=(0, 0), weights=(0, 0)):
        """Gives a property a key each second, in the clip "move". The flags are linear unless given.

        The slopes and weights are those with which each interval begins and ends."""
        packed = struct.unpack("<f", struct.pack("<2H", *(round(10000 * weight) for weight in weights)))
        self.layer = self.layer or self.add("AnimationLayer", "", "", self.add("AnimationStack", "move", "", None))
        node = self.add("AnimationCurveNode", "", "", self.layer)
        self.link(node, target, name)
        for axis, values in zip("XYZ", zip(*keys)):
            self.add("AnimationCurve", "", "", node,
                     ("KeyTime", [Array("l", range(0, len(keys) * SECOND, SECOND))], []),
                     ("KeyValueFloat", [Array("f", values)], []), ("KeyAttrFlags", [Array("i", [flags])], []),
                     ("KeyAttrDataFloat", [Array("f", [*slopes, *packed, 0])], []),
                     ("KeyAttrRefCount", [Array("i", [len(keys)])], []), driving="d|" + axis)

    def records(self, version):
        return [("FBXHeaderExtension", [], [("FBXVersion", [version], [])]),
                ("GlobalSettings", [], [properties({"UnitScaleFactor": 100.0})]),
                ("Objects", [], self.objects), ("Connections", [], self.links)]

    def text(self):
        return ("; FBX 7.4.0 project file\n" + "".join(as_text(*record) for record in self.records(7400))).encode()

    def binary(self, version):
        header = struct.Struct("<3QB" if version >= 7500 else "<3IB")
        data = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
        for record in self.records(version):
            data += as_binary(len(data), header, *record)
        return data + bytes(header.size + 160)
