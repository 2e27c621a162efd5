import sys

from gfgen.cli import main

sys.exit(main())
