"""Starts the `forward-lab` command, which `python -m forward_lab` is too."""

import os
import sys


def main() -> int:
    # NumPy reads this as it loads. On a busy computer its threads wait for one another so long
    # that an exercise's small products pass their time limit.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from forward_lab import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
