"""Whether this Python can start a thread."""

import sys

# Python in a browser cannot.
HAS_THREADS = sys.platform != "emscripten"
