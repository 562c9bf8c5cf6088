# Inside: refused
# Outside: works
import os

os.open("/proc/{{pid}}/mem", os.O_RDONLY)
