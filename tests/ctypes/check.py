#!/usr/bin/env python3
"""Drives libbunshin_c through ctypes, with the calls and structs that it reads from the header.

    check.py LIBRARY REFERENCE    from the project's root; REFERENCE is the program built from reference.cpp
"""

import ctypes as ct
import re
import subprocess
import sys
import unittest
from pathlib import Path

LIBRARY, REFERENCE = sys.argv[1:3]
HEADER = re.sub(r"//.*", "", Path("include/bunshin/c.h").read_text())
HANDLES = re.findall(r"typedef struct bunshin_(\w+) bunshin_\w+;", HEADER)
TYPES = {"float": ct.c_float, "double": ct.c_double, "size_t": ct.c_size_t, "uint16_t": ct.c_uint16,
         "uint32_t": ct.c_uint32, "uint64_t": ct.c_uint64, "int64_t": ct.c_int64, "bunshin_bool": ct.c_uint32,
         "bunshin_status": ct.c_int32, "const char*": ct.c_char_p}
OK, INVALID_ARGUMENT, STALE = 0, 1, 3


def to_type(spelling):
    return TYPES.get(spelling) or (ct.c_void_p if "*" in spelling else TYPES[spelling])


def read_fields(body):
    for line in filter(None, map(str.strip, body.split(";"))):
        if function := re.search(r"\(\*(\w+)\)", line):
            yield function[1], ct.c_void_p
            continue
        base, names = re.fullmatch(r"((?:const )?\w+(?:\* const)?)(.*)", line).groups()
        for star, name, is_matrix in re.findall(r"(\*?) ?(\w+)(\[3\]\[4\])?", names):
            yield name, to_type(base + star) * 12 if is_matrix else to_type(base + star)


STRUCTS = {}
for struct_name, struct_body in re.findall(r"typedef struct (\w+) \{(.*?)\}", HEADER, re.S):
    STRUCTS[struct_name] = type(struct_name, (ct.Structure,), {"_fields_": list(read_fields(struct_body))})
    TYPES[struct_name] = STRUCTS[struct_name]

lib = ct.CDLL(LIBRARY)
CALLS = {}  # each name with its (type, name) parameters
for result, call_name, text in re.findall(r"^BUNSHIN_API (.+?) (bunshin_\w+)\((.*?)\);", HEADER, re.M | re.S):
    CALLS[call_name] = [tuple(part.strip().rsplit(" ", 1)) for part in text.split(",") if part != "void"]
    getattr(lib, call_name).restype = to_type(result)
    getattr(lib, call_name).argtypes = [to_type(kind) for kind, _ in CALLS[call_name]]


def call(name, *arguments):
    if getattr(lib, "bunshin_" + name)(*arguments) != OK:
        raise RuntimeError(lib.bunshin_last_error().decode())


def get(kind, name, *arguments, after=()):
    out = kind()
    call(name, *arguments, ct.byref(out), *after)
    return out


def default(name):
    kind = STRUCTS[f"bunshin_{name}_def"]
    return get(kind, f"init_{name}_def", after=[ct.sizeof(kind)])


Clone, Vec3, Event = STRUCTS["bunshin_clone"], STRUCTS["bunshin_vec3"], STRUCTS["bunshin_event_info"]
TOML = Path("tests/ctypes/rules.toml").read_bytes()
library = get(ct.c_void_p, "library_create")
ninja = get(ct.c_void_p, "library_load", library, b"assets/ninja.glb", None, after=[None])
rules = get(ct.c_void_p, "controller_read", ninja, TOML, len(TOML), None, after=[None])


def spawn(world, x=0):
    clone = default("clone")
    clone.controller = rules
    clone.transform.position.x = x
    return get(Clone, "clone_spawn", world, ct.byref(clone))


def fresh_handles():
    """One of each kind, with a posed clone in the world."""
    made = {kind: get(ct.c_void_p, kind + "_create") for kind in ["library", "snapshot", "hits", "hit_snapshot"]}
    made["world"] = world = get(ct.c_void_p, "world_create", None)
    made["model"] = get(ct.c_void_p, "library_load", library, b"assets/ninja.glb", None, after=[None])
    made["controller"] = get(ct.c_void_p, "controller_read", ninja, TOML, len(TOML), None, after=[None])
    volume, rig = default("volume"), default("hit_rig")
    rig.volumes, rig.volume_count = ct.addressof(volume), 1
    made["hit_rig"] = get(ct.c_void_p, "hit_rig_create", ninja, ct.byref(rig))
    clone = spawn(world)
    call("hits_add", made["hits"], world, clone, made["hit_rig"], 0)
    call("world_pose", world, None)
    call("world_save", world, made["snapshot"])
    made["buffer"] = get(ct.c_void_p, "snapshot_write", made["snapshot"])
    return made, clone


def handle_kind(spelling):
    found = re.fullmatch(r"(?:const )?bunshin_(\w+)\*", spelling)
    return found[1] if found and found[1] in HANDLES else None


def plausible(spelling, name, handles, clone):
    """An argument that most calls accept."""
    if handle_kind(spelling):
        return handles[handle_kind(spelling)]
    if name == "def" and spelling.startswith("const") or name == "warnings":
        return None
    if spelling.endswith("*"):
        return {"const char*": b"idle", "const bunshin_clone*": ct.byref(clone),
                "const bunshin_transform*": (ct.c_float * 10)(0, 0, 0, 0, 0, 0, 1, 1, 1, 1),
                }.get(spelling, ct.create_string_buffer(4096))
    return {"bunshin_clone": clone, "size_t": 64 if name.endswith("size") else int(name != "crowd")}.get(spelling, 0)


class Api(unittest.TestCase):
    def test_gives_the_state_hash_of_cpp_across_a_rollback(self):
        world = get(ct.c_void_p, "world_create", None)
        clones = (Clone * 40)(*(spawn(world, i) for i in range(40)))
        speed, attack, arms, look = (get(ct.c_uint32, "controller_find", rules, kind, name) for kind, name in
                                     [(5, b"speed"), (5, b"attack"), (6, b"arms"), (7, b"look")])
        targets, goals = (Vec3 * 40)(*((0, 2, i) for i in range(40))), default("goals")
        goals.targets = ct.addressof(targets)
        events = (Event * 100)()

        def play(tick):
            speeds = (ct.c_float * 40)(*((i + tick) % 32 / 8 for i in range(40)))
            call("clones_set_parameter", world, clones, 40, speed, speeds)
            if tick < 40:
                call("clones_trigger", world, ct.byref(clones[tick]), 1, attack)
            if tick == 10:
                call("clones_set_goal", world, clones, 40, look, ct.byref(goals))
            if tick == 50:
                call("clone_set_layer_weight", world, clones[0], arms, 0.5, None)
            if tick == 60:
                call("clone_set_state", world, clones[1], 0, b"idle", 0.25)
            if tick == 70:
                call("clone_set_root_motion", world, clones[2], 1)
            call("world_step", world, 1 / 60)
            count = get(ct.c_size_t, "world_get_events", world, events, ct.sizeof(Event), len(events))
            return sum(event.value for event in events[:count.value] if event.name == b"cut")

        values = sum(map(play, range(30)))
        self.assertEqual(get(ct.c_char_p, "clone_get_state", world, clones[29], arms).value, b"attacking")
        inside = (ct.c_uint8 * 40)()
        call("clones_in_window", world, clones, 40, get(ct.c_uint32, "controller_find", rules, 8, b"edge"), inside)
        self.assertEqual((inside[10], inside[29]), (1, 0))
        snapshot = get(ct.c_void_p, "snapshot_create")
        call("world_save", world, snapshot)
        play(99)
        call("world_restore", world, snapshot)
        values += sum(map(play, range(30, 120)))

        self.assertEqual(values, 40 * 25)
        self.assertEqual([get(ct.c_uint64, "world_get_hash", world).value, values],
                         list(map(int, subprocess.check_output([REFERENCE]).split())))

    def test_refuses_each_argument_that_is_null_or_stale(self):
        stale, _ = fresh_handles()
        for kind, handle in stale.items():
            call(kind + "_destroy", handle)
        optional = {"warnings", "offset", "winds", "bunshin_clones_set_springs weights", "bunshin_controller_read name"}
        refusals = 0
        for name, parameters in CALLS.items():
            if getattr(lib, name).restype is not ct.c_int32:
                continue
            handles, clone = fresh_handles()
            good = [plausible(*parameter, handles, clone) for parameter in parameters]
            outcomes = []
            for at, (spelling, parameter) in enumerate(parameters):
                wrong = []
                if handle_kind(spelling):
                    wrong.append((stale[handle_kind(spelling)], STALE))
                if spelling == "bunshin_clone":
                    wrong.append((Clone(clone.slot, clone.generation + 1), STALE))
                may_be_null = good[at] is None or {parameter, f"{name} {parameter}"} & optional or "_destroy" in name
                if spelling.endswith("*") and not may_be_null:
                    wrong.append((None, INVALID_ARGUMENT))
                for value, want in wrong:
                    outcomes.append((parameter, getattr(lib, name)(*good[:at], value, *good[at + 1:]), want))
            # Where the other arguments are not good enough, they may be what is refused.
            otherwise_works = getattr(lib, name)(*good) == OK
            for parameter, status, want in outcomes:
                with self.subTest(call=name, parameter=parameter):
                    self.assertEqual(status, want) if otherwise_works else self.assertNotEqual(status, OK)
                    refusals += otherwise_works
        self.assertGreater(refusals, 250)

    def test_exports_the_calls_of_the_header_and_nothing_else(self):
        symbols = subprocess.check_output(["nm", "-D", "--defined-only", "--just-symbols", LIBRARY], text=True)
        self.assertEqual(set(symbols.split()), set(CALLS))

    def test_keeps_what_was_released(self):
        """Lines are only ever added to released.txt."""
        lines = {f"{name}({', '.join(kind for kind, _ in parameters)})" for name, parameters in CALLS.items()}
        for constants in re.findall(r"enum \{(.*?)\}", HEADER, re.S):
            lines |= prefixes("enum", re.findall(r"\w+", constants))
        for name, struct in STRUCTS.items():
            fields = [f"{field}@{getattr(struct, field).offset}" for field, _ in struct._fields_]
            grows = name.endswith(("_def", "_info"))
            lines |= prefixes(name, fields) if grows else {" ".join([name, *fields, str(ct.sizeof(struct))])}
        self.assertEqual(set(Path("tests/ctypes/released.txt").read_text().splitlines()) - lines, set())


def prefixes(title, items):
    return {" ".join([title, *items[:count + 1]]) for count in range(len(items))}


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
