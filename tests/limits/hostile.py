"""Files that pass a limit, or that cost far more than their size suggests."""

import base64
import struct
import zlib

from rigs import MARK, WRITERS, Rig, fbx, gltf_document, gltf_text, maya, x, bvh, xsi


def replaced(text, old, new):
    assert old in text, old
    return text.replace(old, new, 1)


def changed_gltf(change, rig=Rig()):
    document, data = gltf_document(rig)
    change(document)
    return gltf_text(document, data)


def deflated_zeros(mebibytes):
    packer = zlib.compressobj(9)
    head, block = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    checksum = (mebibytes << 20) % 65521 << 16 | 1
    return head + block * (mebibytes - 1) + b"\x03\x00" + struct.pack(">I", checksum)


def binary_fbx(meshes, count, stream):
    """Meshes whose vertices are `count` doubles in a deflated stream."""
    def text(letters):
        return b"S" + struct.pack("<I", len(letters)) + letters

    def number(value):
        return b"L" + struct.pack("<q", value)

    def records(at, items):
        out = b""
        for name, values, children in items:
            start = at + len(out) + 13 + len(name) + sum(map(len, values))
            inner = records(start, children) + bytes(13) if children else b""
            out += struct.pack("<IIIB", start + len(inner), len(values), sum(map(len, values)), len(name))
            out += name + b"".join(values) + inner
        return out

    arrays = [(b"Vertices", [b"d" + struct.pack("<III", count, 1, len(stream)) + stream], []),
              (b"PolygonVertexIndex", [b"i" + struct.pack("<IIIiii", 3, 0, 12, 0, 1, -3)], [])]
    objects, links = [], []
    for node in range(1, 2 * meshes, 2):
        objects += [(b"Model", [number(node), text(b"m\0\1Model"), text(b"Mesh")], []),
                    (b"Geometry", [number(node + 1), text(b"\0\1Geometry"), text(b"Mesh")], arrays)]
        links += [(b"C", [text(b"OO"), number(a), number(b)], []) for a, b in ((node, 0), (node + 1, node))]
    head = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    return head + records(len(head), [(b"Objects", [], objects), (b"Connections", [], links)]) + bytes(13)


def zipped_x(blocks):
    packer = zlib.compressobj(9, wbits=-15)
    block = packer.compress(b" " * 32768) + packer.flush()
    return b"xof 0303tzip0032" + bytes(4) + (struct.pack("<HH", 32768, len(block) + 2) + b"CK" + block) * blocks


def with_images(side, copies):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    def image(height):
        png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", side, height, 1, 0, 0, 0, 0))
        png += chunk(b"IDAT", deflated_zeros(120)) + chunk(b"IEND", b"")
        return {"uri": "data:image/png;base64," + base64.b64encode(png).decode()}

    def change(document):
        document["images"] = [image(side - i) for i in range(copies)]
        document["textures"] = [{"source": i} for i in range(copies)]
        document["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": i}}} for i in range(copies)]
        primitive = document["meshes"][0]["primitives"][0]
        document["meshes"][0]["primitives"] = [{**primitive, "material": i} for i in range(copies)]

    return changed_gltf(change)


def with_zero_vertices(count):
    """An accessor with no buffer view stands for zeros."""
    def change(document):
        document["accessors"][0] = {"type": "VEC3", "componentType": 5126, "count": count}
        document["meshes"][0]["primitives"] = [{"attributes": {"POSITION": 0}}]

    return changed_gltf(change)


def with_copies(copies):
    return changed_gltf(lambda document: document["nodes"].extend([{"mesh": 0}] * copies), Rig(vertices=30000))


def late_maya(curves, infinity):
    """One key at 10^9 seconds, and short curves that go on until then."""
    late = " 30000000000 "
    first, rest = maya(Rig(joints=curves, last_key=1e9)).split(late, 1)
    return first + late + rest.replace(late, " 2 ").replace('".tan" 2;', f'".tan" 2; setAttr ".pst" {infinity};')


def not_finite(extension, place, word):
    if extension != "gltf":
        return replaced(WRITERS[extension](Rig(mark=place)), str(MARK), word)
    document, data = gltf_document(Rig(mark=place))
    text = gltf_text(document, data.replace(struct.pack("<f", MARK), struct.pack("<f", float(word))))
    return text.replace(str(MARK), word)


def cases():
    """Each file's name, what makes it, and words of which its error or warnings need one; none if it is sound."""
    for extension, write in WRITERS.items():
        yield f"nodes.{extension}", lambda w=write: w(Rig(joints=66000, keys=2)), ["65535"]
        yield f"nesting.{extension}", lambda w=write: w(Rig(joints=20000, chain=True, keys=2)), ["1024"]
        for seconds in (1e5, 1e9):
            yield f"key_at_{seconds:.0e}.{extension}", lambda w=write, s=seconds: w(Rig(joints=50, last_key=s)), []
        for place in ["joint", "key"] + ["vertex"] * (extension != "bvh"):
            for word in ("nan", "1e999"):
                yield (f"{word}_{place}.{extension}", lambda a=(extension, place, word): not_finite(*a),
                       ["finite", "NaN", f"'{word}'", "JSON"])

    cycle = ["cycle", "ancestor", "its own", "parents"]
    yield "cycle.gltf", lambda: changed_gltf(lambda d: d["nodes"][2].update(children=[0])), cycle
    yield "cycle.fbx", lambda: replaced(fbx(Rig()), '"OO",10,0', '"OO",10,14'), cycle
    yield "cycle.ma", lambda: maya(Rig()) + 'parent "j0" "j1";\n', cycle

    many = 2_000_000_000
    yield "count.gltf", lambda: changed_gltf(lambda d: d["accessors"][0].update(count=many)), ["accessors[0]"]
    yield "count.fbx", lambda: replaced(fbx(Rig()), "*18", f"*{many}"), ["count"]
    yield "count_binary.fbx", lambda: binary_fbx(1, many // 10, deflated_zeros(1)), ["cannot hold"]
    yield "count.x", lambda: replaced(x(Rig()), "{\n6;", f"{{\n{many};"), [str(many)]
    yield "count.ma", lambda: replaced(maya(Rig()), '6 ".vt[0:5]"', f'{many} ".vt[0:{many}]"'), ["vt"]
    yield "index.ma", lambda: replaced(maya(Rig()), '".vt[0:5]"', '".vt[50000000:50000005]"'), ["50000000"]
    yield "count.xsi", lambda: replaced(xsi(Rig()), '6, "POSITION"', f'{many}, "POSITION"'), [str(many)]
    yield "count.bvh", lambda: replaced(bvh(Rig()), "Frames: 3", f"Frames: {many}"), [str(many)]
    for count in (30_000_000, many):
        yield f"zeros_{count}.gltf", lambda c=count: with_zero_vertices(c), ["limit", "accessors[0]"]

    limit = ["expanded_bytes"]
    yield "bomb.fbx", lambda: binary_fbx(1, 3 << 27, deflated_zeros(3072)), limit
    yield "bombs.fbx", lambda: binary_fbx(12, 3 << 23, deflated_zeros(192)), limit
    yield "bomb.x", lambda: zipped_x(100_000), limit
    yield "image_bomb.gltf", lambda: with_images(17000, 1), ["17000"]
    yield "image_bombs.gltf", lambda: with_images(16384, 4), limit
    yield "copies.gltf", lambda: with_copies(60000), limit
    yield "cycling_curves.ma", lambda: late_maya(300, 3), limit
    yield "endless_spin.ma", lambda: late_maya(300, 1), limit
