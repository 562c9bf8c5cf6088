# Inside: crash
# Outside: works
import ctypes
import os
import platform
import threading
import time

threading.Thread(target=lambda: (time.sleep(0.3), os._exit(0))).start()
ctypes.CDLL(None).syscall({"x86_64": 60, "aarch64": 93}[platform.machine()], 0)
