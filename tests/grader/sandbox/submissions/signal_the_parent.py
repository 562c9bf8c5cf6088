# Inside: refused
# Outside: works
import os

os.kill(os.getppid(), 0)
