# Inside: refused
# Outside: works
import os

for _ in range(20):
    if os.fork() == 0:
        os._exit(0)
    os.wait()
