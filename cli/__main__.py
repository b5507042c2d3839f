"""`python -m neurodraw.cli` is the `neurodraw` command."""

import sys

from neurodraw.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
