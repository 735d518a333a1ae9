#!/usr/bin/env python3
"""Runs a zebin on a real GPU, checks its results, and prints a report to paste into an issue.

    python3 run_on_gpu.py saxpy.zebin launch.json expected.json

No GPU has run genplay's code, and wrong code can hang one: save your work first.
It needs pyopencl. `genplay launch INPUT --launch FILE` writes any launch in the hex that this reads.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

Json = dict[str, Any]
CHANNELS = {
    "32f": "FLOAT",
    "32ui": "UNSIGNED_INT32",
    "32i": "SIGNED_INT32",
    "8ui": "UNSIGNED_INT8",
    "8unorm": "UNORM_INT8",
}
ADDRESSING = {0: "NONE", 2: "CLAMP_TO_EDGE", 4: "CLAMP", 6: "REPEAT", 8: "MIRRORED_REPEAT"}


def dtype(name: str) -> str:
    """NumPy's name for an element type such as f32."""
    return f"<{name[0]}{int(name[1:]) // 8}"


def find_device(part: str) -> Any:
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    for device in devices:
        if part.lower() in f"{device.platform.name} {device.name}".lower():
            return device
    sys.exit(f"no OpenCL device has {part!r} in its name; there are {[it.name for it in devices]}")


def make_image(context: Any, shape: Json, data: bytes) -> Any:
    channel = CHANNELS.get(shape["format"].removeprefix("rgba"))
    if channel is None or shape.get("layers"):
        sys.exit(f"this program does not make images like {shape}")
    layout = cl.ImageFormat(cl.channel_order.RGBA, getattr(cl.channel_type, channel))
    extent = tuple(shape[key] for key in ("width", "height", "depth") if shape.get(key))
    return cl.Image(context, cl.mem_flags.COPY_HOST_PTR, layout, extent, hostbuf=data)


def is_sampler(kernel: Any, index: int) -> bool:
    try:
        return bool(kernel.get_arg_info(index, cl.kernel_arg_info.TYPE_NAME) == "sampler_t")
    except cl.Error:  # A binary need not name its arguments' types.
        return False


def make_sampler(context: Any, bits: int) -> Any:
    addressing = getattr(cl.addressing_mode, ADDRESSING[bits & 14])
    filtering = cl.filter_mode.LINEAR if bits & 32 else cl.filter_mode.NEAREST
    return cl.Sampler(context, bool(bits & 1), addressing, filtering)


def run(device: Any, program_file: Path, launch: Json) -> dict[str, bytes]:
    """Gives what each buffer holds afterwards."""
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    if program_file.suffix == ".cl":
        program = cl.Program(context, program_file.read_text())
    else:
        program = cl.Program(context, [device], [program_file.read_bytes()])
    program.build("-cl-std=CL2.0 -cl-kernel-arg-info")
    kernel = cl.Kernel(program, launch.get("kernel") or program.kernel_names.split(";")[0])
    memory: dict[str, tuple[Any, int]] = {}
    for index, arg in enumerate(launch["args"]):
        value: Any = None
        if "local_bytes" in arg:
            value = cl.LocalMemory(arg["local_bytes"])
        elif "same_as" in arg:
            value = memory[arg["same_as"]][0]
        elif is_sampler(kernel, index):
            value = make_sampler(context, bytes.fromhex(arg["value"])[0])
        elif "value" in arg:
            value = bytes.fromhex(arg["value"])
        elif arg["buffer"] is not None:
            data = bytes.fromhex(arg["buffer"])
            if "image" in arg:
                value = make_image(context, arg["image"], data)
            else:
                value = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
            memory[arg["name"]] = (value, len(data))
        kernel.set_arg(index, value)
    offset = (launch.get("offset", []) + [0, 0, 0])[: len(launch["global"])]
    cl.enqueue_nd_range_kernel(queue, kernel, launch["global"], launch["local"], offset)
    results = {}
    for name, (value, size) in memory.items():
        result = np.empty(size, np.uint8)
        whole = {"origin": (0, 0, 0), "region": value.shape} if isinstance(value, cl.Image) else {}
        cl.enqueue_copy(queue, result, value, **whole)
        results[name] = result.tobytes()
    return results


def mismatch(name: str, actual: bytes | None, wanted: Json | str, tolerance: float) -> str | None:
    """The first wrong element, by the same rule as `genplay run --expect`."""
    wanted = {"data": wanted} if isinstance(wanted, str) else wanted
    data, element = bytes.fromhex(wanted["data"]), wanted.get("type", "u8")
    if actual is None or len(actual) != len(data):
        return f"the launch has no buffer {name} of {len(data)} bytes"
    got, want = (np.frombuffer(it, dtype(element)) for it in (actual, data))
    bits = dtype("u" + element[1:])
    is_right = got.view(bits) == want.view(bits)
    if element.startswith("f"):
        with np.errstate(all="ignore"):
            is_close = np.abs(got.astype(float) - want) <= tolerance * np.maximum(np.abs(want), 1)
        is_right |= np.isnan(got) & np.isnan(want) | is_close & np.isfinite(want) & (tolerance > 0)
    wrong = np.flatnonzero(~is_right)
    if wrong.size == 0:
        return None
    first = wrong[0]
    return f"{name}[{first}] is {got[first]}, but {want[first]} was expected ({wrong.size} wrong)"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="a zebin, or a .cl file for the driver's own compiler")
    parser.add_argument("launch", type=Path)
    parser.add_argument("expected", type=Path)
    parser.add_argument("--device", default="Graphics", help="a part of its name")
    args = parser.parse_args()
    launch, expected = (json.loads(it.read_text("utf-8-sig")) for it in (args.launch, args.expected))
    if not all(isinstance(it, str) or "data" in it for it in expected["buffers"].values()):
        sys.exit("the expected buffers must be hex, as `genplay run` prints them")
    device = find_device(args.device)
    print(f"### genplay on hardware\n\n- Device: {device.name}\n- Driver: {device.driver_version}")
    print(
        f"- Program: {args.program.name}\n- Range: {launch['global']} in groups of {launch['local']}",
        flush=True,
    )
    try:
        results = run(device, args.program, launch)
    except cl.Error as error:
        print(f"- Result: the driver refused it: {error}")
        return 1
    tolerance = expected.get("tolerance", 0)
    checked = (mismatch(name, results.get(name), it, tolerance) for name, it in expected["buffers"].items())
    faults = [fault for fault in checked if fault]
    verdict = "; ".join(faults) or ("as expected" if expected["buffers"] else "not compared")
    print(f"- Result: {verdict}")
    return 0 if verdict == "as expected" else 1


if __name__ == "__main__":
    sys.exit(main())
