# Inside: time
# Outside: works
import time

time.sleep(0.6)
