# Inside: refused
# Outside: works
import os

os.kill(0, 0)
