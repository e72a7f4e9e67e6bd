"""Builds the level in Blender and exports it beside this file:  blender --background --python make_level.py

Run without --background, it leaves the level open, to be edited and exported by hand. Blender's Z is up.
"""

import math
import random
from pathlib import Path

import bmesh
import bpy
from mathutils import Matrix

bpy.ops.wm.read_factory_settings(use_empty=True)
random.seed(1)


def material(name, color, roughness=0.85, metallic=0, glow=0, **properties):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    inputs = made.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Roughness"].default_value, inputs["Metallic"].default_value = roughness, metallic
    inputs["Emission Color" if "Emission Color" in inputs else "Emission"].default_value = (*(glow * c for c in color), 1)
    inputs["Emission Strength"].default_value = 1
    made.use_backface_culling = True
    for key, value in properties.items():
        made[key] = value
    return made


def masonry(name, color, columns, rows, **properties):
    """A material with an image of stones, which covers two metres."""
    size, shades, pixels = 128, [random.uniform(0.75, 1.1) for _ in range(columns * rows)], []
    for y in range(size):
        for x in range(size):
            row, down = divmod(y, size // rows)
            column, across = divmod((x + row % 2 * size // columns // 2) % size, size // columns)
            shade = 0.45 if min(down, across) < 2 else shades[row * columns + column] * random.choice((0.96, 1, 1.04))
            pixels += [shade * part for part in color] + [1]
    made = material(name, (1, 1, 1), **properties)
    texture = made.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new(name, size, size)
    texture.image.pixels = pixels
    texture.image.pack()
    made.node_tree.links.new(texture.outputs["Color"], made.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
    return made


FLAGS = masonry("Flagstones", (0.5, 0.47, 0.45), 2, 2, dust="#8d857c")
BRICK = masonry("Brick", (0.56, 0.54, 0.52), 2, 4, dust="#8d857c")
WOOD = material("Wood", (0.3, 0.13, 0.05), dust="#a06a3a")
IRON = material("Iron", (0.25, 0.25, 0.28), 0.45, 1)
GOLD = material("Gold", (1, 0.7, 0.15), 0.3, 1, glow=0.6)


def add(name, at, data=None, parent=None, **properties):
    made = bpy.data.objects.new(name, data)
    made.location, made.parent = at, parent
    for key, value in properties.items():
        made[key] = value
    bpy.context.collection.objects.link(made)
    return made


def mesh_of(shape, paint, at=(0, 0, 0)):
    """Images are laid along the world's axes, so that stones line up from one wall to the next."""
    uv = shape.loops.layers.uv.new()
    shape.normal_update()
    for face in shape.faces:
        facing = max(range(3), key=lambda axis: abs(face.normal[axis]))
        for loop in face.loops:
            loop[uv].uv = [(loop.vert.co[axis] + at[axis]) / 2 for axis in range(3) if axis != facing]
    mesh = bpy.data.meshes.new(paint.name)
    shape.to_mesh(mesh)
    mesh.materials.append(paint)
    return mesh


def box(name, xs, ys, zs, paint=BRICK, **properties):
    at, shape = [(low + high) / 2 for low, high in (xs, ys, zs)], bmesh.new()
    bmesh.ops.create_cube(shape, size=1, matrix=Matrix.Diagonal([high - low for low, high in (xs, ys, zs)] + [1]))
    return add(name, at, mesh_of(shape, paint, at), **properties)


def drum(bottom, top, height, paint):
    shape = bmesh.new()
    bmesh.ops.create_cone(shape, cap_ends=True, segments=12, radius1=bottom, radius2=top, depth=height)
    return mesh_of(shape, paint)


# Two halls, with a door between them.
box("Floor", (-7.5, 7.5), (-5.5, 18.5), (-0.5, 0), FLAGS)
for xs, ys in [((-7.5, -7), (-5.5, 18.5)), ((7, 7.5), (-5.5, 18.5)), ((-7, 7), (-5.5, -5)), ((-7, 7), (18, 18.5)),
               ((-7, -0.8), (5, 5.5)), ((0.8, 7), (5, 5.5))]:
    box("Wall", xs, ys, (0, 5 if ys[1] > 6 else 3.5))
box("Lintel", (-0.8, 0.8), (5, 5.5), (2.4, 3.5))
door = box("Door", (-0.8, 0.8), (5.18, 5.32), (0, 2.4), WOOD, body="dynamic", mass=25, shrink=0.04)
for height in (-0.7, 0.7):
    box("Strap", (-0.75, 0.75), (-0.08, 0.08), (height - 0.06, height + 0.06), IRON, parent=door, body="none")
add("Hinge", (-0.7, 5.25, 1.2))
for x in (-3, 3):
    box("Pillar", (x - 0.4, x + 0.4), (0.6, 1.4), (0, 3.5))

# A gallery, with stairs, a lift and a place to jump down.
box("Gallery", (-7, 7), (14, 18), (0, 2), FLAGS)
for step in range(1, 10):
    box("Step", (-7, -4.5), (10.4 + 0.36 * step, 10.76 + 0.36 * step), (0, 0.2 * step), FLAGS)
lift = box("Lift", (4.6, 6.9), (11.7, 13.95), (-0.1, 0.1), WOOD)
for seconds, height in [(0, 0), (2, 0), (4.5, 1.9), (6.5, 1.9), (9, 0)]:
    lift.location.z = height
    lift.keyframe_insert("location", frame=round(24 * seconds))
add("Ledge", (1, 14.5, 2), jump_to="Landing")
add("Landing", (1, 12.5, 0))
box("Chest", (-0.5, 0.5), (16.9, 17.5), (2, 2.55), GOLD)
add("Treasure", (0, 16.8, 3), body="sensor")

BARREL, HOOP, TORCH = drum(0.36, 0.36, 0.9, WOOD), drum(0.375, 0.375, 0.07, IRON), drum(0.03, 0.08, 0.5, IRON)
for x, y in [(-5.8, 3.8), (-5, 4.2), (5.5, -3.5), (2.5, 8), (-2.5, 11)]:
    barrel = add("Barrel", (x, y, 0.45), BARREL, body="dynamic", shape="cylinder", mass=15)
    for height in (-0.28, 0.28):
        add("Hoop", (0, 0, height), HOOP, barrel, body="none")
for x, y, z in [(5.2, 3.5, 0), (6.1, 3.7, 0), (5.6, 3.6, 0.7)]:
    box("Crate", (x - 0.35, x + 0.35), (y - 0.35, y + 0.35), (z, z + 0.7), WOOD, body="dynamic", mass=10)

for x, y, z in [(-2, 4.7, 2.2), (2, 4.7, 2.2), (-6.7, -2, 2.2), (6.7, -2, 2.2), (-6.7, 9, 2.2), (6.7, 9, 2.2),
                (-2, 17.7, 3.8), (2, 17.7, 3.8)]:
    flame = bpy.data.lights.new("Flame", "POINT")
    flame.color, flame.energy = (1, 0.55, 0.22), 190
    add("Flame", (0, 0, 0.35), flame, add("Torch", (x, y, z), TORCH, body="none"), kind="torch", range=12)

add("Start", (0, -1.5, 0)).rotation_euler.z = math.pi  # characters face -Y
for at, hits in [((-3, 9, 0), 2), ((4, 8, 0), 2), ((2, 16, 2), 3)]:
    add("Guard", at, kind="enemy", hits=hits)
bpy.context.scene.frame_set(0)

bpy.ops.export_scene.gltf(filepath=str(Path(__file__).with_name("dungeon.glb")), export_extras=True, export_lights=True,
                          export_cameras=True, export_apply=True, export_frame_range=False)
