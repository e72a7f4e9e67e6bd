"""Writes small glTF files, and evaluates any by the formulas of the glTF 2.0 specification, as plainly as it can."""

import base64
import bisect
import json
import math
import struct

BYTE, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT, FLOAT = 5120, 5121, 5122, 5123, 5125, 5126
FORMATS = {BYTE: "b", UNSIGNED_BYTE: "B", SHORT: "h", UNSIGNED_SHORT: "H", UNSIGNED_INT: "I", FLOAT: "f"}
LARGEST = {BYTE: 127, UNSIGNED_BYTE: 255, SHORT: 32767, UNSIGNED_SHORT: 65535}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


def multiply(a, b):
    return [[sum(a[row][k] * b[k][column] for k in range(4)) for column in range(4)] for row in range(4)]


def transform(matrix, point):
    return [row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3] for row in matrix[:3]]


def from_columns(numbers):
    return [list(numbers[row::4]) for row in range(4)]


def unit(vector):
    length = math.hypot(*vector)
    return [part / length for part in vector]


def matrix_of(node):
    if "matrix" in node:
        return from_columns(node["matrix"])
    x, y, z, w = unit(node.get("rotation", (0, 0, 0, 1)))
    turn = [[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]]
    scale, offset = node.get("scale", (1, 1, 1)), node.get("translation", (0, 0, 0))
    return [[turn[row][i] * scale[i] for i in range(3)] + [offset[row]] for row in range(3)] + [[0, 0, 0, 1]]


def slerp(a, b, t):
    a, b = unit(a), unit(b)
    cosine = sum(p * q for p, q in zip(a, b))
    angle = math.acos(min(abs(cosine), 1))
    first, second = (math.sin((1 - t) * angle), math.sin(t * angle)) if angle > 1e-6 else (1 - t, t)
    return [first * p + math.copysign(second, cosine) * q for p, q in zip(a, b)]


def interpolate(times, keys, interpolation, is_rotation, time):
    values = keys[1::3] if interpolation == "CUBICSPLINE" else keys
    i = bisect.bisect_right(times, time) - 1
    if i < 0 or i == len(times) - 1 or interpolation == "STEP":
        return values[max(i, 0)]
    span = times[i + 1] - times[i]
    t = (time - times[i]) / span
    if interpolation == "CUBICSPLINE":
        return [(2 * t**3 - 3 * t**2 + 1) * p + span * (t**3 - 2 * t**2 + t) * leaving
                + (3 * t**2 - 2 * t**3) * q + span * (t**3 - t**2) * arriving
                for p, leaving, arriving, q in zip(*keys[3 * i + 1:3 * i + 5])]
    if is_rotation:
        return slerp(values[i], values[i + 1], t)
    return [p + (q - p) * t for p, q in zip(values[i], values[i + 1])]


class Gltf:
    """A document with one buffer."""

    def __init__(self, document=None, data=b""):
        self.json = document or {"asset": {"version": "2.0"}}
        self.data = bytes(data)

    @classmethod
    def read(cls, path):
        content = path.read_bytes()
        if not content.startswith(b"glTF"):
            document = json.loads(content)
            return cls(document, (path.parent / document["buffers"][0]["uri"]).read_bytes())
        end = 20 + struct.unpack_from("<I", content, 12)[0]
        return cls(json.loads(content[20:end]), content[end + 8:])

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **extra):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=len(data), **extra)
        self.data += data + bytes(-len(data) % 4)
        return index

    def accessor(self, rows, component=FLOAT, stride=0, **extra):
        rows = [row if isinstance(row, (tuple, list)) else (row,) for row in rows]
        width = len(rows[0])
        data = b"".join(struct.pack(f"<{width}{FORMATS[component]}", *row).ljust(stride, b"\xff") for row in rows)
        view = self.view(data, **({"byteStride": stride} if stride else {}))
        kind = next(name for name, count in WIDTHS.items() if count == width)
        return self.add("accessors", bufferView=view, componentType=component, count=len(rows), type=kind, **extra)

    def mesh(self, positions=TRIANGLE, attributes=None, **extra):
        attributes = {"POSITION": self.accessor(positions), **(attributes or {})}
        return self.add("meshes", primitives=[{"attributes": attributes, **extra}])

    def animation(self, name, *channels):
        """Each channel is (node, path, interpolation, times, values)."""
        return self.add(
            "animations", name=name,
            samplers=[{"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
                      for _, _, interpolation, times, values in channels],
            channels=[{"sampler": i, "target": {"node": node, "path": path}}
                      for i, (node, path, *_) in enumerate(channels)])

    def text(self, uri=None, **options):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"uri": uri, "byteLength": len(self.data)}]}, **options).encode()

    def binary(self):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def rows(self, index):
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        layout = struct.Struct(f"<{WIDTHS[accessor['type']]}{FORMATS[accessor['componentType']]}")
        start, stride = view.get("byteOffset", 0) + accessor.get("byteOffset", 0), view.get("byteStride", layout.size)
        rows = [layout.unpack_from(self.data, start + i * stride) for i in range(accessor["count"])]
        if accessor.get("normalized"):
            return [[max(part / LARGEST[accessor["componentType"]], -1) for part in row] for row in rows]
        return rows

    def animated_nodes(self, clip, time):
        nodes = [dict(node) for node in self.json["nodes"]]
        animation = next(item for i, item in enumerate(self.json["animations"]) if item.get("name", f"#{i}") == clip)
        for channel in animation["channels"]:
            sampler, path = animation["samplers"][channel["sampler"]], channel["target"]["path"]
            node, times = nodes[channel["target"]["node"]], [row[0] for row in self.rows(sampler["input"])]
            keys = self.rows(sampler["output"])
            if path == "weights":
                count = len(self.json["meshes"][node["mesh"]]["primitives"][0]["targets"])
                keys = [[value for value, in keys[i:i + count]] for i in range(0, len(keys), count)]
            node[path] = interpolate(times, keys, sampler.get("interpolation"), path == "rotation", time)
        return nodes

    def node_matrices(self, clip, time):
        nodes = self.animated_nodes(clip, time)
        parents = {child: i for i, node in enumerate(nodes) for child in node.get("children", ())}
        matrices = {}

        def in_scene(i):
            if i not in matrices:
                matrices[i] = multiply(in_scene(parents[i]), matrix_of(nodes[i])) if i in parents else matrix_of(nodes[i])
            return matrices[i]

        return [in_scene(i) for i in range(len(nodes))]

    def morphed(self, node, primitive):
        points = self.rows(primitive["attributes"]["POSITION"])
        weights = node.get("weights", self.json["meshes"][node["mesh"]].get("weights", ()))
        for weight, target in zip(weights, primitive.get("targets", ())):
            points = [[p + weight * d for p, d in zip(point, offset)]
                      for point, offset in zip(points, self.rows(target["POSITION"]))]
        return points

    def skinned(self, positions, attributes, skin, matrices):
        joints = [multiply(matrices[node], from_columns(inverse_bind))
                  for node, inverse_bind in zip(skin["joints"], self.rows(skin["inverseBindMatrices"]))]
        sets = [(self.rows(attributes[name]), self.rows(attributes[name.replace("JOINTS", "WEIGHTS")]))
                for name in attributes if name.startswith("JOINTS_")]
        for v, position in enumerate(positions):
            pairs = [(transform(joints[joint], position), weight)
                     for indices, weights in sets for joint, weight in zip(indices[v], weights[v]) if weight]
            total = sum(weight for _, weight in pairs)
            yield [sum(point[axis] * weight for point, weight in pairs) / total for axis in range(3)]

    def corners(self, clip, time):
        """The three corners of each triangle of each node's mesh, in order."""
        matrices, corners = self.node_matrices(clip, time), []
        for node, matrix in zip(self.animated_nodes(clip, time), matrices):
            for primitive in self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
                attributes, positions = primitive["attributes"], self.morphed(node, primitive)
                if "skin" in node:
                    points = list(self.skinned(positions, attributes, self.json["skins"][node["skin"]], matrices))
                else:
                    points = [transform(matrix, position) for position in positions]
                corners += [points[i] for i, in self.rows(primitive["indices"])] if "indices" in primitive else points
        return corners
