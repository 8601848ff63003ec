"""The `taquin` command."""

import signal
import sys

from ._native import run_command


def main() -> None:
    """Runs the command, which handles Ctrl-C itself."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["taquin", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
