# Inside: refused
# Outside: works
import importlib.util
import os

os.close(os.open(importlib.util.find_spec("numpy").origin, os.O_WRONLY))
