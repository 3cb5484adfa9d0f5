"""Writes a model as binary glTF.

Blender's exporter chooses its own joint axes and one key rate for the whole file; the games depend on both.
"""
import json
import struct
from typing import Any, Optional

import numpy as np

from kit.atlas import bake_atlas
from kit.curves import Array
from kit.model import Material, Mesh, Model, Weights, meshes_of
from kit.rig import Clip, Skeleton

Json = dict[str, Any]
COMPONENT_TYPES = {"uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}
ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
LINEAR, TRILINEAR, CLAMP = 9729, 9987, 33071


class _Buffer:
    """The binary chunk, with its views and accessors. Equal arrays are stored once."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []
        self._known: dict[tuple[bytes, str], int] = {}

    def view(self, data: bytes, target: Optional[int] = None) -> int:
        """Starts a new view."""
        self.data += bytes(-len(self.data) % 4)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        if target:
            self.views[-1]["target"] = target
        self.data += data
        return len(self.views) - 1

    def accessor(self, values: Array, dtype: str, target: Optional[int] = None, bounds: bool = False) -> int:
        """With a target the values get a view of their own; without, they extend the last view."""
        values = np.array(values).astype(dtype).reshape(len(values), -1)
        accessor: Json = {"componentType": COMPONENT_TYPES[dtype], "count": len(values),
                          "type": ELEMENT_TYPES[values.shape[1]]}
        if dtype == "int16":
            accessor["normalized"] = True
        if bounds:
            accessor |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        key = (values.tobytes(), str(accessor))
        if key not in self._known:
            if target:
                self.view(b"", target)
            accessor |= {"bufferView": len(self.views) - 1, "byteOffset": self.views[-1]["byteLength"]}
            self.views[-1]["byteLength"] += values.nbytes
            self.data += values.tobytes()
            self._known[key] = len(self.accessors)
            self.accessors.append(accessor)
        return self._known[key]


def _influences(weights: Weights, joints: list[str]) -> list[tuple[int, float]]:
    strongest = sorted((item for item in weights.items() if item[1] > 0.01), key=lambda item: -item[1])[:4]
    total = sum(weight for _, weight in strongest)
    return [(joints.index(joint), weight / total) for joint, weight in strongest] + [(0, 0.0)] * (4 - len(strongest))


def _primitive(buffer: _Buffer, meshes: list[Mesh], joints: list[str], material: int) -> Json:
    attributes = {
        "POSITION": buffer.accessor(np.concatenate([m.points for m in meshes]), "float32", VERTEX_BUFFER, bounds=True),
        "NORMAL": buffer.accessor(np.concatenate([m.normals for m in meshes]), "float32", VERTEX_BUFFER),
        "TEXCOORD_0": buffer.accessor(np.concatenate([m.uvs for m in meshes]), "float32", VERTEX_BUFFER),
    }
    if joints:
        influences = np.array([_influences(weights, joints) for mesh in meshes for weights in mesh.weights])
        attributes["JOINTS_0"] = buffer.accessor(influences[..., 0], "uint8", VERTEX_BUFFER)
        attributes["WEIGHTS_0"] = buffer.accessor(influences[..., 1], "float32", VERTEX_BUFFER)
    starts = np.cumsum([0] + [len(mesh.points) for mesh in meshes])
    indices = np.concatenate([mesh.triangles.reshape(-1) + start for mesh, start in zip(meshes, starts)])
    return {"attributes": attributes, "indices": buffer.accessor(indices, "uint16", INDEX_BUFFER), "material": material}


def _material(material: Material) -> Json:
    return {"name": material.name, "emissiveFactor": material.emissive,
            "pbrMetallicRoughness": {"baseColorFactor": [*material.colour, 1], "baseColorTexture": {"index": 0},
                                     "metallicFactor": 0, "roughnessFactor": material.roughness}}


def _xyzw(rotations: Array) -> Array:
    """Unit quaternions in glTF's order, each in the same hemisphere as the one before."""
    values = np.roll(np.array(rotations, dtype=float), -1, axis=1)
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    signs = np.where(np.sum(values[1:] * values[:-1], axis=1) < 0, -1, 1)
    return values * np.cumprod([-1 if values[0, 3] < 0 else 1, *signs])[:, None]


def _joint_nodes(skeleton: Skeleton) -> list[Json]:
    nodes = []
    for name, joint in skeleton.items():
        node = {"name": name, "translation": [round(value, 7) for value in joint.offset],
                "rotation": np.round(_xyzw([joint.local_rotation])[0], 8).tolist()}
        children = [index for index, child in enumerate(skeleton.values()) if child.parent == name]
        nodes.append(node | {"children": children} if children else node)
    return nodes


def _animation(buffer: _Buffer, skeleton: Skeleton, clip: Clip) -> Json:
    times = buffer.accessor(np.linspace(0, clip.seconds, len(clip.poses)), "float32", bounds=True)
    samplers: list[Json] = []
    channels = []
    for node, name in enumerate(skeleton):
        outputs = {}
        if any(name in pose.offsets for pose in clip.poses):
            outputs["translation"] = buffer.accessor([pose.offset(name) for pose in clip.poses], "float32")
        if any(name in pose.rotations for pose in clip.poses):
            rotations = _xyzw([pose.local_rotation(name) for pose in clip.poses])
            outputs["rotation"] = buffer.accessor(np.round(rotations * 32767), "int16")
        for path, output in outputs.items():
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            samplers.append({"input": times, "output": output})
    return {"name": clip.name, "samplers": samplers, "channels": channels}


def _add_rig(document: Json, buffer: _Buffer, model: Model) -> None:
    buffer.view(b"")
    inverse_binds = [np.array(joint.matrix().inverted()).T for joint in model.skeleton.values()]
    for matrix in inverse_binds:
        matrix[:, 3] = (0, 0, 0, 1)
    document["skins"] = [{"joints": list(range(len(model.skeleton))), "skeleton": 0,
                          "inverseBindMatrices": buffer.accessor(inverse_binds, "float32")}]
    document["nodes"][-1]["skin"] = 0
    document["scenes"][0]["nodes"].insert(0, 0)
    if model.clips:
        buffer.view(b"")
        document["animations"] = [_animation(buffer, model.skeleton, clip) for clip in model.clips]


def _container(document: Json, data: bytes) -> bytes:
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", data + bytes(-len(data) % 4)))
    body = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks)
    return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


def _clip_document(buffer: _Buffer, model: Model) -> Json:
    buffer.view(b"")
    return {"scenes": [{"nodes": [0]}], "nodes": _joint_nodes(model.skeleton),
            "animations": [_animation(buffer, model.skeleton, clip) for clip in model.clips]}


def _spring_bones(model: Model) -> Json:
    """One group of colliders for each spring."""
    nodes = {name: index for index, name in enumerate(model.skeleton)}
    colliders: list[Json] = []
    groups: list[Json] = []
    springs: list[Json] = []
    for spring in model.springs:
        first = len(colliders)
        colliders += [{"node": nodes[each.joint],
                       "shape": {"capsule": {"offset": each.start, "tail": each.end, "radius": each.radius}}}
                      for each in spring.colliders]
        joints = [{"node": nodes[name], "stiffness": spring.stiffness, "dragForce": spring.drag, "hitRadius": 0.01}
                  for name in spring.joints]
        springs.append({"name": spring.name, "joints": joints, "colliderGroups": [len(groups)]})
        groups.append({"name": spring.name, "colliders": list(range(first, len(colliders)))})
    return {"specVersion": "1.0", "colliders": colliders, "colliderGroups": groups, "springs": springs}


def _model_document(buffer: _Buffer, model: Model) -> Json:
    png, uvs = bake_atlas(model)
    by_material: dict[Material, list[Mesh]] = {}
    for part, part_uvs in zip(model.parts, uvs):
        by_material.setdefault(part.material, []).extend(meshes_of(part, part_uvs))
    primitives = [_primitive(buffer, meshes, list(model.skeleton), index)
                  for index, meshes in enumerate(by_material.values())]
    document: Json = {
        "scenes": [{"nodes": [len(model.skeleton)]}],
        "nodes": _joint_nodes(model.skeleton) + [{"name": model.name, "mesh": 0}],
        "meshes": [{"name": model.name, "primitives": primitives}],
        "materials": [_material(material) for material in by_material],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": LINEAR, "minFilter": TRILINEAR, "wrapS": CLAMP, "wrapT": CLAMP}],
        "images": [{"name": model.name, "mimeType": "image/png", "bufferView": buffer.view(png)}],
    }
    if model.skeleton:
        _add_rig(document, buffer, model)
    if model.springs:
        document |= {"extensionsUsed": ["VRMC_springBone"], "extensions": {"VRMC_springBone": _spring_bones(model)}}
    return document


def encode_glb(model: Model) -> bytes:
    """One mesh, with one primitive for each material. A model without parts gives just its joints and clips."""
    buffer = _Buffer()
    document: Json = {"asset": {"version": "2.0", "generator": "Bunshin scripts/make-assets"}, "scene": 0}
    document |= _model_document(buffer, model) if model.parts else _clip_document(buffer, model)
    document |= {"accessors": buffer.accessors, "bufferViews": buffer.views,
                 "buffers": [{"byteLength": len(buffer.data)}]}
    return _container(document, bytes(buffer.data))
