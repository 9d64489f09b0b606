"""Builds a lit scene from built-in meshes through ctypes, and writes a picture of it.

cargo build --release --workspace
LD_LIBRARY_PATH=target/release python3 examples/python/cube.py cube.png
"""

import ctypes
import json
import sys
from ctypes import POINTER, byref, c_char_p, c_float, c_uint64

Handle = c_uint64
FILES = {"win32": "maquette_c.dll", "darwin": "libmaquette_c.dylib"}
# Without these, ctypes would cut a handle to 32 bits. Each function returns a maq_result, which is an int.
ARGUMENTS: dict[str, list[type]] = {
    "maq_create_engine": [c_char_p, POINTER(Handle)],
    "maq_destroy_engine": [Handle],
    "maq_spawn": [Handle, c_char_p, POINTER(Handle)],
    "maq_look_at": [Handle, POINTER(c_float)],
    "maq_save_png": [Handle, c_char_p],
}


class MaquetteError(Exception):
    """A call has failed. The message has the cause and the fix."""


class Maquette:
    """The library, found by the system's search path."""

    def __init__(self) -> None:
        # On Windows, this mode searches PATH too.
        self.library = ctypes.CDLL(FILES.get(sys.platform, "libmaquette_c.so"), winmode=0)
        self.library.maq_last_error.restype = c_char_p
        for name, arguments in ARGUMENTS.items():
            getattr(self.library, name).argtypes = arguments

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.library, name)(*arguments) != 0:
            raise MaquetteError(self.library.maq_last_error().decode())

    def create_engine(self, **properties: object) -> Handle:
        engine = Handle()
        self.call("maq_create_engine", json.dumps(properties).encode(), byref(engine))
        return engine

    def spawn(self, parent: Handle, **properties: object) -> Handle:
        node = Handle()
        self.call("maq_spawn", parent, json.dumps(properties).encode(), byref(node))
        return node


def draw(maq: Maquette, path: str) -> None:
    engine = maq.create_engine(size=[640, 360])
    try:
        eye = maq.spawn(engine, camera={"fov": 40}, position=[1, 1.75, -3.75])
        maq.call("maq_look_at", eye, (c_float * 3)(-0.5, 0.5, 0))
        maq.spawn(engine, light={"kind": "sun", "shadows": True}, rotation=[45, 50, 0])

        red = {"base_color": [0.8, 0.1, 0.05, 1]}
        gold = {"base_color": [1, 0.75, 0.3, 1], "metallic": 1, "roughness": 0.3}
        grey = {"base_color": [0.3, 0.3, 0.3, 1]}
        maq.spawn(engine, mesh="builtin:cube", position=[0.25, 0.5, 0], rotation=[0, 20, 0], params=red)
        maq.spawn(engine, mesh="builtin:sphere", position=[-1.25, 0.5, 0], params=gold)
        maq.spawn(engine, mesh="builtin:plane", scale=40, params=grey)

        maq.call("maq_save_png", engine, path.encode(errors="surrogateescape"))
    finally:
        maq.call("maq_destroy_engine", engine)


def main() -> int:
    if len(sys.argv) != 2:
        print(f"usage: {sys.argv[0]} PICTURE.png", file=sys.stderr)
        return 2
    try:
        draw(Maquette(), sys.argv[1])
    except OSError as error:
        fix = "build the library, and add its folder to LD_LIBRARY_PATH, or on Windows to PATH"
        print(f"error: {error}\n  fix: {fix}", file=sys.stderr)
    except MaquetteError as error:
        print(f"error: {error}", file=sys.stderr)
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main())
