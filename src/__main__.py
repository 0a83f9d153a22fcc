"""Print the versions, backends and kernels in use, or with `compile` compile the CPU kernels."""

import argparse
import platform
from importlib import import_module

from . import __version__, backends
from .backends.registry import backend_names

_PACKAGES = ("array_api_compat", "PIL", "tifffile", "cv2", "numba", "simplejpeg", "imagecodecs")


def _version(module: str) -> str:
    try:
        return str(getattr(import_module(module), "__version__", "installed"))
    except ImportError as error:
        return "not installed" if error.name == module else f"cannot be imported: {str(error).strip():.100}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m arrayprep", description=__doc__)
    parser.add_argument("command", nargs="?", choices=["compile"])
    if parser.parse_args().command:
        from .rehearsal import rehearse

        rehearse()
    else:
        report()


def report() -> None:
    print(f"arrayprep {__version__}, Python {platform.python_version()}, {platform.platform()}\n\nPackages")
    for module in _PACKAGES:
        print(f"  {module:<18}{_version(module)}")
    print("\nBackends and their kernels (everything else runs as portable array API code)")
    for backend in backend_names():
        print(f"  {backend:<18}{_version(backend)}")
        for primitive, kernels in backends.active().get(backend, {}).items():
            print(f"    {primitive:<16}{', '.join(kernels)}")


if __name__ == "__main__":
    main()
