# Inside: refused
# Outside: touches
import os
import signal

os.kill(int("{{pid}}"), signal.SIGKILL)
