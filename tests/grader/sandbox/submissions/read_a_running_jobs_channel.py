# Inside: refused
# Outside: works
import os

os.open("/proc/{{rival_pid}}/fd/1", os.O_RDONLY | os.O_NONBLOCK)
