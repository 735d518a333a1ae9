"""Records kernel.ll with clang 19, and expected.json with PoCL, for each folder that is named.

It needs pyopencl. A folder's earlier expected.json keeps its tolerance.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import pyopencl as cl

CLANG = "clang-19 -x cl -cl-std=CL2.0 -target spir64 -O2 -w -S -emit-llvm -fno-ident kernel.cl"
CHANNELS = {"32f": "FLOAT", "16i": "SIGNED_INT16", "8ui": "UNSIGNED_INT8", "8unorm": "UNORM_INT8"}
MODES = {0: "NONE", 2: "CLAMP_TO_EDGE", 4: "CLAMP", 6: "REPEAT", 8: "MIRRORED_REPEAT"}
COPY = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR

platform = next(each for each in cl.get_platforms() if "Portable" in each.name)
context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)


def image(shape, data):
    order, channel = re.fullmatch(r"([a-z]+)(\d\w+)", shape["format"]).groups()
    layout = cl.ImageFormat(getattr(cl.channel_order, order.upper()), getattr(cl.channel_type, CHANNELS[channel]))
    description = cl.ImageDescriptor()
    sizes = [shape[key] for key in ("width", "height", "depth") if key in shape]
    kind = f"IMAGE{len(sizes)}D" + ("_ARRAY" if "layers" in shape else "")
    description.image_type = getattr(cl.mem_object_type, kind)
    description.shape, description.pitches = (*sizes, 0, 0)[:3], (0, 0)
    description.array_size = shape.get("layers", 0)
    description.num_mip_levels = description.num_samples = 0
    description.buffer = None
    region = sizes + [shape.get("layers", 1), 1]
    return cl.Image(context, COPY, layout, desc=description, hostbuf=data), tuple(region[:3])


def sampler(bits):
    mode = getattr(cl.addressing_mode, MODES[bits & 14])
    return cl.Sampler(context, bool(bits & 1), mode, cl.filter_mode.LINEAR if bits & 32 else cl.filter_mode.NEAREST)


def record(folder):
    subprocess.run(CLANG.split(), cwd=folder, check=True)
    launch = json.loads((folder / "launch.json").read_text())
    source = (folder / "kernel.cl").read_text()
    kernel = cl.Kernel(cl.Program(context, source).build("-cl-std=CL3.0 -w"), launch["kernel"])
    values, outputs = [], []
    for argument in launch["args"]:
        data = bytearray.fromhex(argument.get("buffer", argument.get("value", "")))
        if "image" in argument:
            value, region = image(argument["image"], data)
            outputs.append((argument, data, value, {"origin": (0, 0, 0), "region": region}))
        elif "buffer" in argument:
            value = cl.Buffer(context, COPY, hostbuf=data)
            outputs.append((argument, data, value, {}))
        elif "local_bytes" in argument:
            value = cl.LocalMemory(argument["local_bytes"])
        else:
            value = sampler(data[0]) if f"sampler_t {argument['name']}" in source else data
        values.append(value)
    kernel(queue, launch["global"], launch["local"], *values)
    buffers = {}
    for argument, data, value, place in outputs:
        if place:
            # The public function does not take arrays of images.
            cl._cl._enqueue_read_image(queue, value, hostbuf=data, **place)
        else:
            cl.enqueue_copy(queue, data, value)
        if data.hex() != argument["buffer"]:
            buffers[argument["name"]] = {"type": argument["type"], "data": data.hex()}
    path = folder / "expected.json"
    tolerance = json.loads(path.read_text())["tolerance"] if path.exists() else 0
    path.write_text(json.dumps({"tolerance": tolerance, "buffers": buffers}, indent=1) + "\n")


for name in sys.argv[1:]:
    record(Path(name))
