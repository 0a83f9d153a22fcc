"""What importing arrayprep costs beyond importing NumPy."""

import compileall
import statistics
import subprocess
import sys
from functools import partial

from timing import take_turns

import arrayprep

STATEMENTS = ("import numpy", "import arrayprep", "from arrayprep import functional, ops, dataset")
TARGET_MS = 100


def main():
    compileall.compile_dir(arrayprep.__path__[0], quiet=1)  # As pip does when it installs a package.
    launches = {
        code: partial(subprocess.run, [sys.executable, "-c", code], check=True) for code in STATEMENTS
    }
    seconds = take_turns(launches, rounds=21)
    print("\nImport, beyond `import numpy`")
    for code in STATEMENTS[1:]:
        extra = 1000 * statistics.median(
            a - b for a, b in zip(seconds[code], seconds[STATEMENTS[0]], strict=True)
        )
        verdict = f"; target {TARGET_MS} ms {'met' if extra <= TARGET_MS else 'MISSED'}"
        print(f"  {code:<50}{extra:4.0f} ms{verdict if code == 'import arrayprep' else ''}")


if __name__ == "__main__":
    main()
