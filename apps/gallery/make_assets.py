#!/usr/bin/env python3
"""Writes assets/sunset.hdr and assets/walker.glb, which are committed."""

import json
import math
import pathlib
import struct

ASSETS = pathlib.Path(__file__).parent / "assets"


def mix(a, b, share):
    share = min(max(share, 0), 1)
    return [x + (y - x) * share for x, y in zip(a, b)]


def sunset(across, up):
    """The light from a direction, given in radians from -Z and from the horizon."""
    from_sun = math.acos(math.sin(up) * math.sin(0.2) + math.cos(up) * math.cos(0.2) * math.cos(across - 2.2))
    sky = mix([1.5, 0.75, 0.36], [0.12, 0.26, 0.7], math.sqrt(max(up, 0) * (1 + from_sun / 2)))
    cloud = math.sin(across * 5 + 3 * math.sin(up * 17)) * math.sin(up * 26 + 2 * math.sin(across * 3)) - 0.45
    sky = mix(sky, [1.5, 0.85, 0.7], cloud * 1.6 * max(1 - abs(up - 0.45) * 2.6, 0))
    light = [value + glow * (0.05 / (from_sun**2 + 0.01) + 250 * (from_sun < 0.045)) for value, glow in zip(sky, [1, 0.65, 0.3])]
    for height, waves, color in ((0.07, 4, [0.32, 0.2, 0.25]), (0.02, 7, [0.13, 0.1, 0.15]), (-0.06, 3, [0.07, 0.08, 0.07]), (-0.3, 5, [0.2, 0.13, 0.08])):
        ridge = height + 0.035 * math.sin(across * waves + waves) + 0.012 * math.sin(across * waves * 3)
        light = mix(light, color, (ridge - up) * 130 + 0.5)
    return light


def write_sky(width=512, height=256):
    data = bytearray(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode())
    for row in range(height):
        pixels = []
        for column in range(width):
            light = sunset(((column + 0.5) / width - 0.5) * math.tau, (0.5 - (row + 0.5) / height) * math.pi)
            exponent = math.frexp(max(light))[1]
            pixels.append([int(value * 256 / 2**exponent) for value in light] + [exponent + 128])
        data += struct.pack(">BBH", 2, 2, width)
        for channel in zip(*pixels):
            for start in range(0, width, 16):
                run = channel[start : start + 16]
                data += bytes([128 + 16, run[0]] if len(set(run)) == 1 else [16, *run])
    (ASSETS / "sunset.hdr").write_bytes(data)


# Each joint's parent, and where it is in the model.
JOINTS = {"hips": (None, (0, 0.85, 0)), "chest": ("hips", (0, 1.1, 0)), "head": ("chest", (0, 1.42, 0))}
for side, x in (("left", 1), ("right", -1)):
    JOINTS[f"{side} arm"] = ("chest", (0.27 * x, 1.33, 0))
    JOINTS[f"{side} forearm"] = (f"{side} arm", (0.27 * x, 1.05, 0))
    JOINTS[f"{side} thigh"] = ("hips", (0.1 * x, 0.85, 0))
    JOINTS[f"{side} shin"] = (f"{side} thigh", (0.1 * x, 0.45, 0))
NUMBERS = {name: number for number, name in enumerate(JOINTS)}


def swing(axis, middle, reach, phase):
    """A second of quaternions, as nine keys."""
    angles = [middle + reach * math.sin((key / 8 + phase) * math.tau) for key in range(9)]
    return [[math.sin(angle / 2) * (axis == i) for i in range(3)] + [math.cos(angle / 2)] for angle in angles]


CLIPS = {"Walk": {"chest": swing(1, 0, 0.15, 0)}, "Wave": {"right arm": swing(2, -2.0, 0.15, 0), "right forearm": swing(2, -0.7, 0.45, 0.5)}}
for side, phase in (("left", 0), ("right", 0.5)):
    CLIPS["Walk"][f"{side} thigh"] = swing(0, -0.1, 0.55, phase)
    CLIPS["Walk"][f"{side} shin"] = swing(0, 0.45, 0.45, phase - 0.2)
    CLIPS["Walk"][f"{side} arm"] = swing(0, 0, 0.6, phase + 0.5)
    CLIPS["Walk"][f"{side} forearm"] = swing(0, -0.5, 0.3, phase + 0.5)


def walker_mesh(sides=10):
    """Upright capsules, each of which bends from a lower joint to an upper one at the height of `bend`."""
    mesh = {name: [] for name in ("POSITION", "NORMAL", "COLOR_0", "JOINTS_0", "WEIGHTS_0", "belly", "indices")}
    shirt, trousers, skin = (0.85, 0.2, 0.06), (0.04, 0.1, 0.3), (0.9, 0.6, 0.42)
    capsules = [(0, 0.95, 1.24, 0.2, "hips", "chest", 1.1, shirt), (0, 1.6, 1.62, 0.17, "head", "head", 1.6, skin)]
    for side, x in (("left", 1), ("right", -1)):
        capsules.append((0.27 * x, 0.8, 1.33, 0.06, f"{side} forearm", f"{side} arm", 1.05, skin))
        capsules.append((0.1 * x, 0.085, 0.85, 0.085, f"{side} shin", f"{side} thigh", 0.45, trousers))
    for x, bottom, top, radius, lower, upper, bend, color in capsules:
        rings = [(bottom, -math.pi / 2 * step / 3) for step in (3, 2, 1, 0)]
        rings += [(bend + offset, 0) for offset in (-0.06, 0.06) if bottom < bend + offset < top]
        rings += [(top, math.pi / 2 * step / 3) for step in range(4)]
        for ring, (height, slope) in enumerate(rings):
            for corner in range(sides):
                turn = math.tau * corner / sides
                normal = (math.sin(turn) * math.cos(slope), math.sin(slope), math.cos(turn) * math.cos(slope))
                position = (x + normal[0] * radius, height + normal[1] * radius, normal[2] * radius)
                share = min(max((position[1] - bend) / 0.16 + 0.5, 0), 1) if lower != upper else 0
                swell = 0.17 * math.exp(-(((position[1] - 1) / 0.22) ** 2)) * (color == shirt)
                here = len(mesh["POSITION"])
                beside = here - corner + (corner + 1) % sides
                mesh["indices"] += [[i] for i in (here - sides, beside - sides, beside, here - sides, beside, here)] if ring else []
                mesh["POSITION"].append(position)
                mesh["NORMAL"].append(normal)
                mesh["COLOR_0"].append(color)
                mesh["JOINTS_0"].append((NUMBERS[lower] * (share < 1), NUMBERS[upper] * (share > 0), 0, 0))
                mesh["WEIGHTS_0"].append((1 - share, share, 0, 0))
                mesh["belly"].append((normal[0] * swell * 0.4, 0, normal[2] * swell * (1 if normal[2] > 0 else 0.3)))
    return mesh


def write_walker():
    data = bytearray()
    gltf = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": []}

    def accessor(rows, kind="f"):
        packed = b"".join(struct.pack(f"<{len(row)}{kind}", *row) for row in rows)
        gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed + bytes(-len(packed) % 4))
        columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}{kind}", packed)))
        shape = {1: "SCALAR", 16: "MAT4"}.get(len(columns), f"VEC{len(columns)}")
        described = {"count": len(rows), "type": shape, "componentType": {"f": 5126, "H": 5123}[kind]}
        gltf["accessors"].append({"bufferView": len(gltf["accessors"]), **described, "min": list(map(min, columns)), "max": list(map(max, columns))})
        return len(gltf["accessors"]) - 1

    mesh = {name: accessor(rows, "H" if name in ("indices", "JOINTS_0") else "f") for name, rows in walker_mesh().items()}
    primitive = {"indices": mesh.pop("indices"), "targets": [{"POSITION": mesh.pop("belly")}], "attributes": mesh, "material": 0}
    gltf["meshes"] = [{"primitives": [primitive], "extras": {"targetNames": ["Belly"]}}]
    gltf["materials"] = [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.6}}]
    gltf["nodes"] = []
    for name, (parent, place) in JOINTS.items():
        gltf["nodes"].append({"name": name, "translation": [a - b for a, b in zip(place, JOINTS[parent][1] if parent else (0, 0, 0))]})
        if parent:
            gltf["nodes"][NUMBERS[parent]].setdefault("children", []).append(NUMBERS[name])
    gltf["nodes"].append({"name": "body", "mesh": 0, "skin": 0})
    gltf["scenes"] = [{"nodes": [0, len(JOINTS)]}]
    binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, (x, y, z) in JOINTS.values()]
    gltf["skins"] = [{"joints": list(NUMBERS.values()), "inverseBindMatrices": accessor(binds)}]
    times = accessor([[key / 8] for key in range(9)])
    gltf["animations"] = [
        {
            "name": name,
            "samplers": [{"input": times, "output": accessor(keys)} for keys in clip.values()],
            "channels": [{"sampler": i, "target": {"node": NUMBERS[joint], "path": "rotation"}} for i, joint in enumerate(clip)],
        }
        for name, clip in CLIPS.items()
    ]
    gltf["buffers"] = [{"byteLength": len(data)}]
    text = json.dumps(gltf, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    (ASSETS / "walker.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


write_sky()
write_walker()
