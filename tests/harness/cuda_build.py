"""Compile a CUDA kernel: for real GPUs by NVRTC, and for this processor by its C++ compiler."""

import ctypes
import os
import subprocess
import sysconfig
import tempfile
from functools import cache
from pathlib import Path

PRELUDE = Path(__file__).with_name("cuda_prelude.h")
SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")
_ADDED_BY_CUPY = ["-ftz=true", "--device-as-default-execution-space"]
_SANITIZERS = ["-g1", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


@cache
def for_host(source, name, options):
    """The function `run` of cuda_prelude.h. It holds the GIL, since a block's state is global."""
    command = [
        *("c++", "-shared", "-fPIC", "-ffp-contract=off", "-fno-gnu-unique", "-nodefaultlibs"),
        *("-include", PRELUDE, f"-DKERNEL={name}", f"-DHAS_BARRIERS={int('__syncthreads' in source)}"),
        *(option for option in options if option != "--fmad=false"),
        *(_SANITIZERS if SANITIZED else []),
    ]
    libraries = ["-lm", "-lc", "-lgcc", *(["-lubsan"] if SANITIZED else [])]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        target = Path(folder, f"{name}.so")
        subprocess.run(
            [*command, "-xc++", "-", "-o", target, *libraries],
            input=f"{source}\nDRIVER",
            text=True,
            check=True,
        )
        return ctypes.PyDLL(str(target)).run


def sanitizer_environment():
    """The environment in which a new Python builds kernels with AddressSanitizer; None without it."""
    found = subprocess.run(["c++", "-print-file-name=libasan.so"], capture_output=True, text=True, check=True)
    library = found.stdout.strip()
    if not Path(library).is_absolute():
        return None
    return os.environ | {"LD_PRELOAD": library, "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0"}


@cache
def nvrtc():
    """The library, or None if its wheel is not installed."""
    folder = Path(sysconfig.get_path("purelib"), "nvidia")
    paths = sorted(folder.glob("*/lib/libnvrtc-builtins.so.*")) + sorted(folder.glob("*/lib/libnvrtc.so.*"))
    return [None, *(ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL) for path in paths)][-1]


def for_gpu(source, name, options, architecture):
    """The machine code, which is empty if the kernel does not compile, and the compiler's remarks."""
    library, program, size = nvrtc(), ctypes.c_void_p(), ctypes.c_size_t()
    flags = [flag.encode() for flag in (*_ADDED_BY_CUPY, f"-arch={architecture}", *options)]
    assert (
        library.nvrtcCreateProgram(ctypes.byref(program), source.encode(), name.encode(), 0, None, None) == 0
    )
    library.nvrtcCompileProgram(program, len(flags), (ctypes.c_char_p * len(flags))(*flags))

    def fetch(what):
        getattr(library, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        getattr(library, f"nvrtcGet{what}")(program, buffer)
        return buffer.raw

    code, log = fetch("CUBIN"), fetch("ProgramLog")
    library.nvrtcDestroyProgram(ctypes.byref(program))
    return code, log.rstrip(b"\0").decode()
