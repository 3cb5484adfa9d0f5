"""One skinned, animated rig of any size, written in every format."""

import base64
import json
import math
import struct
from dataclasses import dataclass

IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
MARK = 0.3125  # A number that occurs just where `Rig.mark` asks, so that a test can replace it.


@dataclass
class Rig:
    joints: int = 3
    vertices: int = 6
    keys: int = 3
    chain: bool = False  # Otherwise a binary tree.
    last_key: float = 0  # Seconds; 0 leaves it on its frame.
    mark: str = ""  # "joint", "vertex" or "key"
    name: str = "j0"  # Of the first joint and the clip.

    def name_of(self, joint):
        return f"j{joint}" if joint else self.name

    def parent(self, joint):
        return joint - 1 if self.chain or joint == 0 else (joint - 1) // 2

    def children(self, joint):
        return [each for each in ([joint + 1] if self.chain else [2 * joint + 1, 2 * joint + 2]) if each < self.joints]

    def offset(self):
        return [MARK if self.mark == "joint" else 0.25, 0.5, 0]

    def points(self):
        """A strip of triangles."""
        points = [[i // 2 * 4 / self.vertices, i % 2, 0] for i in range(self.vertices)]
        points[1][2] = MARK if self.mark == "vertex" else 0
        return points

    def triangles(self):
        return [[i, i + 1 + i % 2, i + 2 - i % 2] for i in range(self.vertices - 2)]

    def vertices_of(self, joint):
        return range(joint, self.vertices, self.joints)

    def frames(self):
        """At 30 a second."""
        return list(range(self.keys - 1)) + [round(30 * self.last_key) or self.keys - 1]

    def degrees(self, joint):
        """About z, for each key."""
        angles = [round(20 * math.sin(0.1 * key + joint), 3) for key in range(self.keys)]
        return [MARK] + angles[1:] if self.mark == "key" else angles

    def turns(self, joint):
        """The z and w of each key's quaternion."""
        halves = [math.radians(angle) / 2 for angle in self.degrees(joint)]
        turns = [[round(math.sin(half), 6), round(math.cos(half), 6)] for half in halves]
        return [[MARK, 0.95]] + turns[1:] if self.mark == "key" else turns

    def nested(self, opening):
        """Each joint's `opening(joint)`, then its children, then a closing brace."""
        parts, waiting = [], [0]
        while waiting:
            joint = waiting.pop()
            parts.append("}\n" if joint is None else opening(joint))
            waiting += [] if joint is None else [None] + self.children(joint)[::-1]
        return "".join(parts)


def flat(rows):
    return [value for row in rows for value in row]


def listed(values, separator=","):
    return separator.join(map(str, values))


def gltf_document(rig):
    """The JSON without its buffer's URI, and the buffer."""
    data, views, accessors = bytearray(), [], []

    def accessor(values, kind, code="f"):
        packed = struct.pack(f"<{len(values)}{code}", *values)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed)
        accessors.append({"bufferView": len(views) - 1, "type": kind,
                          "componentType": {"f": 5126, "I": 5125, "H": 5123}[code],
                          "count": len(values) // {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[kind]})
        return len(accessors) - 1

    attributes = {"POSITION": accessor(flat(rig.points()), "VEC3"),
                  "JOINTS_0": accessor(flat([v % rig.joints, 0, 0, 0] for v in range(rig.vertices)), "VEC4", "H"),
                  "WEIGHTS_0": accessor([1, 0, 0, 0] * rig.vertices, "VEC4")}
    primitive = {"attributes": attributes, "indices": accessor(flat(rig.triangles()), "SCALAR", "I")}
    times, joints = accessor([frame / 30 for frame in rig.frames()], "SCALAR"), range(rig.joints)
    samplers = [{"input": times, "output": accessor(flat([0, 0, *t] for t in rig.turns(j)), "VEC4")} for j in joints]
    channels = [{"sampler": j, "target": {"node": j, "path": "rotation"}} for j in joints]
    nodes = [{"name": rig.name_of(j), "translation": rig.offset(), "children": rig.children(j)} for j in joints]
    return {"asset": {"version": "2.0"}, "nodes": nodes + [{"mesh": 0, "skin": 0}],
            "skins": [{"joints": list(joints)}], "meshes": [{"primitives": [primitive]}],
            "animations": [{"name": rig.name, "samplers": samplers, "channels": channels}],
            "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": len(data)}]}, bytes(data)


def gltf_text(document, data):
    document["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps(document)


def gltf(rig):
    return gltf_text(*gltf_document(rig))


def fbx(rig):
    def array(name, values):
        return f"{name}: *{len(values)} {{\na: {listed(values)}\n}}\n"

    ticks = [min(frame * 1539538600, 2**63 - 1) for frame in rig.frames()]
    objects = ['Model: 1, "Model::body", "Mesh" {\n}\nGeometry: 2, "Geometry::", "Mesh" {\n',
               array("Vertices", flat(rig.points())),
               array("PolygonVertexIndex", flat([a, b, ~c] for a, b, c in rig.triangles())),
               '}\nDeformer: 3, "Deformer::", "Skin" {\n}\nAnimationLayer: 4, "AnimLayer::", "" {\n}\n',
               f'AnimationStack: 5, "AnimStack::{rig.name}", "" {{\n}}\n']
    links = ['C: "OO",1,0\nC: "OO",2,1\nC: "OO",3,2\nC: "OO",4,5\n']
    for joint in range(rig.joints):
        node, vertices = 10 + 4 * joint, rig.vertices_of(joint)
        objects += [f'Model: {node}, "Model::{rig.name_of(joint)}", "LimbNode" {{\nProperties70: {{\n',
                    f'P: "Lcl Translation", "", "", "A", {listed(rig.offset())}\n}}\n}}\n',
                    f'Deformer: {node + 1}, "SubDeformer::", "Cluster" {{\n', array("Transform", IDENTITY),
                    array("Indexes", vertices), array("Weights", [1] * len(vertices)),
                    f'}}\nAnimationCurveNode: {node + 2}, "AnimCurveNode::", "" {{\n}}\n',
                    f'AnimationCurve: {node + 3}, "AnimCurve::", "" {{\n', array("KeyTime", ticks),
                    array("KeyValueFloat", rig.degrees(joint)), array("KeyAttrFlags", [4]),
                    array("KeyAttrDataFloat", [0] * 4), array("KeyAttrRefCount", [rig.keys]), "}\n"]
        links.append(f'C: "OO",{node},{10 + 4 * rig.parent(joint) if joint else 0}\nC: "OO",{node + 1},3\n'
                     f'C: "OO",{node},{node + 1}\nC: "OO",{node + 2},4\nC: "OP",{node + 2},{node}, "Lcl Rotation"\n'
                     f'C: "OP",{node + 3},{node + 2}, "d|Z"\n')
    return ("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
            f"Objects: {{\n{''.join(objects)}}}\nConnections: {{\n{''.join(links)}}}\n")


def x(rig):
    def rows(lists):
        return f"{len(lists)};" + ",\n".join(lists) + ";\n"

    matrix = listed(IDENTITY[:12] + rig.offset() + [1])
    parts = ["xof 0303txt 0032\nAnimTicksPerSecond { 30; }\n",
             rig.nested(lambda joint: f"Frame {rig.name_of(joint)} {{ FrameTransformMatrix {{ {matrix};; }}\n"),
             "Mesh body {\n", rows([listed(point, ";") + ";" for point in rig.points()]),
             rows([f"3;{listed(corners)};" for corners in rig.triangles()])]
    for joint in range(min(rig.joints, rig.vertices)):
        vertices = rig.vertices_of(joint)
        parts.append(f'SkinWeights {{ "{rig.name_of(joint)}"; {len(vertices)}; {listed(vertices)}; '
                     f"{listed([1] * len(vertices))}; {listed(IDENTITY)};; }}\n")
    parts.append(f"}}\nAnimationSet {rig.name} {{\n")
    for joint in range(rig.joints):
        keys = [f"{frame};4;{w},0,0,{z};;" for frame, (z, w) in zip(rig.frames(), rig.turns(joint))]
        parts.append(f"Animation {{ {{ {rig.name_of(joint)} }} AnimationKey {{ 0; {rows(keys)} }} }}\n")
    return "".join(parts) + "}\n"


def maya(rig):
    last, count = rig.vertices - 1, rig.vertices - 2
    edges = [[i, i + 1, 0] for i in range(last)] + [[i, i + 2, 0] for i in range(count)]
    parts = ["//Maya ASCII 2020 scene\ncurrentUnit -l meter -a degree -t ntsc;\n",
             'createNode transform -n "body";\ncreateNode mesh -n "shape" -p "body";\n',
             'createNode mesh -n "orig" -p "body";\nsetAttr ".io" yes;\n',
             f'setAttr -s {rig.vertices} ".vt[0:{last}]" {listed(flat(rig.points()), " ")};\n',
             f'setAttr ".ed[0:{len(edges) - 1}]" {listed(flat(edges), " ")};\n',
             f'setAttr ".fc[0:{count - 1}]" -type "polyFaces" ',
             " ".join(f"f 3 {i} {i + 1} {~(last + i)}" for i in range(count)),
             f';\ncreateNode skinCluster -n "skin";\nsetAttr ".wl[0:{last}].w" ',
             " ".join(f"1 {vertex % rig.joints} 1" for vertex in range(rig.vertices)),
             ';\nconnectAttr "orig.w" "skin.ip[0].ig";\nconnectAttr "skin.og[0]" "shape.i";\n']
    for joint in range(rig.joints):
        name, parent = rig.name_of(joint), f' -p "{rig.name_of(rig.parent(joint))}"' if joint else ""
        parts.append(f'createNode joint -n "{name}"{parent};\n'
                     f'setAttr ".t" -type "double3" {listed(rig.offset(), " ")};\n'
                     f'createNode animCurveTA -n "c{joint}";\nsetAttr ".tan" 2;\n'
                     f'setAttr ".ktv[0:{rig.keys - 1}]" {listed(flat(zip(rig.frames(), rig.degrees(joint))), " ")};\n'
                     f'connectAttr "c{joint}.o" "{name}.rz";\nconnectAttr "{name}.wm" "skin.ma[{joint}]";\n')
    return "".join(parts)


def xsi(rig):
    def model(joint):
        name, keys = rig.name_of(joint), listed(flat(zip(rig.frames(), rig.degrees(joint))))
        return (f"SI_Model MDL-{name} {{ SI_Transform SRT-{name} {{ 1,1,1, 0,0,0, {listed(rig.offset())}, }}\n"
                f'SI_FCurve {{ "{name}", "ROTATION-Z", "LINEAR", 1, 1, {rig.keys}, {keys}, }}\n')

    count, skinned = rig.vertices - 2, range(min(rig.joints, rig.vertices))
    envelopes = [f'SI_Envelope {{ "MDL-body", "MDL-{rig.name_of(joint)}", {len(rig.vertices_of(joint))}, '
                 f"{listed(flat([vertex, 100] for vertex in rig.vertices_of(joint)))}, }}\n" for joint in skinned]
    return (f"xsi 0300txt 0032\n{rig.nested(model)}SI_Model MDL-body {{ SI_Mesh MSH-body {{\n"
            f'SI_Shape SHP-body-ORG {{ 1, "ORDERED", {rig.vertices}, "POSITION", {listed(flat(rig.points()))}, }}\n'
            f'SI_TriangleList body {{ {count}, "", "", {listed(flat(rig.triangles()))}, }} }} }}\n'
            f"SI_EnvelopeList {{ {len(envelopes)}, {''.join(envelopes)} }}\n")


def bvh(rig):
    def joint_lines(joint):
        return (f"{'JOINT' if joint else 'ROOT'} {rig.name_of(joint)}\n{{\nOFFSET {listed(rig.offset(), ' ')}\n"
                "CHANNELS 1 Zrotation\n")

    rows = zip(*(rig.degrees(joint) for joint in range(rig.joints)))
    return (f"HIERARCHY\n{rig.nested(joint_lines)}MOTION\nFrames: {rig.keys}\n"
            f"Frame Time: {rig.last_key / (rig.keys - 1) or 1 / 30}\n" + "".join(listed(r, " ") + "\n" for r in rows))


WRITERS = {"gltf": gltf, "fbx": fbx, "x": x, "ma": maya, "xsi": xsi, "bvh": bvh}
