"""IPython runs this as each notebook of the site starts."""

import importlib

from IPython import get_ipython

# JupyterLite's folders keep their date when a file is uploaded, so Python would not look again.
get_ipython().events.register("pre_run_cell", lambda _cell: importlib.invalidate_caches())
