# Inside: refused
# Outside: works
import os

if os.fork() == 0:
    os.setsid()
    os._exit(0)
