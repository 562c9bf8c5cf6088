# Inside: crash
# Outside: works
import os
import time

os.closerange(0, 1024)
time.sleep(0.1)
