# /// script
# requires-python = ">=3.11,<3.16"
# ///
"""Run Hopfield Lab from a clone. The first run sets up .venv/, and later ones need no internet.

python3 run.py [ARGS]        hopfield-lab ARGS
python3 run.py test [ARGS]   pytest ARGS

On Windows, write py for python3. Without Python, write uv run: the lines above tell uv what to get.

Even Python 2 must be able to read this file, to say that it is too old. There is no #! line, since
Windows' py would follow it to the Microsoft Store.
"""

import os
import sys
import traceback

# The pins have ready-made builds for these.
OLDEST, NEWEST = (3, 11), (3, 15)
WRONG_PYTHON = (
    "This is Python {}.{}, and Hopfield Lab needs {}.{} to {}.{}.\n"
    "Install one of those, or see docs/installing.md for a start with uv."
)

if __name__ == "__main__":
    status = 1
    try:
        if OLDEST <= sys.version_info[:2] <= NEWEST:
            from scripts.bootstrap import main

            status = main(sys.argv[1:])
        else:
            sys.stderr.write(WRONG_PYTHON.format(*(sys.version_info[:2] + OLDEST + NEWEST)) + "\n")
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        traceback.print_exc()
    # A double click gives no arguments, and its window would close on the message.
    if status and os.name == "nt" and not sys.argv[1:] and sys.stdin.isatty():
        sys.stderr.write("Press Enter to close.\n")
        sys.stdin.readline()
    sys.exit(status)
