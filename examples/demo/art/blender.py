"""Builds models in Blender and exports them, leaving the time and the user's name out of the files."""

import datetime
import re
from math import atan, radians, tan
from pathlib import Path
from typing import Any
from unittest.mock import patch

import bpy
from shapes import Clip, Model, Paint, Point, Pose, Shape

FPS = 24
EPOCH = datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)


def z_up(point: Point) -> Point:
    return point[0], -point[2], point[1]


def start_scene() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    bpy.context.scene.frame_start = 0


def add_object(name: str, data: Any) -> Any:
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def material(paint: Paint) -> Any:
    if paint.name not in bpy.data.materials:
        made = bpy.data.materials.new(paint.name)
        made.use_nodes = made.use_backface_culling = True
        color = [((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in paint.color.to_bytes(3, "big")] + [1]
        inputs = made.node_tree.nodes["Principled BSDF"].inputs
        inputs["Base Color"].default_value = inputs["Emission Color"].default_value = color
        inputs["Roughness"].default_value = paint.roughness
        inputs["Metallic"].default_value = paint.metallic
        inputs["Emission Strength"].default_value = paint.glow
    return bpy.data.materials[paint.name]


def add_shape(shape: Shape, rig: Any) -> None:
    mesh = bpy.data.meshes.new(shape.name)
    mesh.from_pydata([z_up(point) for point in shape.points], [], [face.corners for face in shape.faces])
    paints = list(dict.fromkeys(face.paint for face in shape.faces))
    for paint in paints:
        mesh.materials.append(material(paint))
    for polygon, face in zip(mesh.polygons, shape.faces):
        polygon.material_index, polygon.use_smooth = paints.index(face.paint), face.is_smooth
    if shape.has_uvs:
        mesh.uv_layers.new().data.foreach_set("uv", [part for face in shape.faces for uv in face.uvs for part in uv])
    made = add_object(shape.name, mesh)
    if shape.weights:
        made.parent = made.modifiers.new("Skin", "ARMATURE").object = rig
        groups = {bone.name: made.vertex_groups.new(name=bone.name) for bone in rig.data.bones}
        for index, weights in enumerate(shape.weights):
            for bone, weight in weights.items():
                groups[bone].add([index], weight, "REPLACE")


def add_rig(model: Model) -> Any:
    rig = bpy.context.view_layer.objects.active = add_object("Rig", bpy.data.armatures.new("Rig"))
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (parent, (x, y, z)) in model.bones.items():
        # A bone that points up has the engine's axes as its own.
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = z_up((x, y, z)), z_up((x, y + 0.1, z))
        bone.parent = rig.data.edit_bones[parent] if parent else None
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def add_clip(clip: Clip, rig: Any) -> None:
    action = rig.animation_data_create().action = bpy.data.actions.new(clip.name)
    action.use_fake_user = True
    frames = round(clip.seconds * FPS)
    for frame in range(frames + 1):
        poses = clip.poses(frame / frames)
        for bone in rig.pose.bones:
            pose = poses.get(bone.name, Pose())
            bone.rotation_mode = "ZXY"
            bone.rotation_euler, bone.location = [radians(angle) for angle in pose.turn], pose.move
            bone.keyframe_insert("rotation_euler", frame=frame)
            bone.keyframe_insert("location", frame=frame)


def export(model: Model, path: Path) -> None:
    """As binary glTF or FBX, by the path's ending."""
    start_scene()
    rig = add_rig(model) if model.bones else None
    for shape in model.shapes:
        add_shape(shape, rig)
    for clip in model.clips:
        add_clip(clip, rig)
    bpy.context.scene.frame_set(0)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".glb":
        bpy.ops.export_scene.gltf(filepath=str(path))
        return
    with patch("io_scene_fbx.export_fbx_bin.datetime") as clock:
        clock.datetime.now.return_value = EPOCH
        bpy.ops.export_scene.fbx(filepath=str(path), add_leaf_bones=False, bake_anim_use_nla_strips=False)


def export_flight(keys: list[tuple[float, Point, float, float]], fov: float, path: Path) -> None:
    """A camera on Bézier curves, as Collada. A key has its seconds, position, and a level's pitch and yaw."""
    start_scene()
    camera = add_object("Camera", bpy.data.cameras.new("Camera"))
    # Blender's angle is across a picture of 16:9, and the engine's is from top to bottom.
    camera.data.angle = 2 * atan(tan(radians(fov / 2)) * 16 / 9)
    for seconds, position, pitch, yaw in keys:
        camera.location = z_up(position)
        camera.rotation_euler = radians(90 - pitch), 0, radians(180 + yaw)
        camera.keyframe_insert("location", frame=round(seconds * FPS))
        camera.keyframe_insert("rotation_euler", frame=round(seconds * FPS))
    bpy.context.scene.frame_end = round(keys[-1][0] * FPS)
    bpy.context.scene.frame_set(0)
    bpy.ops.wm.collada_export(
        filepath=str(path),
        export_animation_type_selection="keys",
        export_animation_transformation_type_selection="decomposed",
        export_object_transformation_type_selection="decomposed",
        keep_smooth_curves=True,
    )
    text = re.sub(r"<(created|modified)>[^<]*", rf"<\1>{EPOCH:%Y-%m-%dT%H:%M:%S}", path.read_text("utf-8"))
    path.write_text(re.sub(r"\s*<author>.*</author>", "", text), "utf-8", newline="\n")
