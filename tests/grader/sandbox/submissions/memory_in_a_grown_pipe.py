# Inside: refused
# Outside: works
import fcntl
import os

fcntl.fcntl(os.pipe()[0], fcntl.F_SETPIPE_SZ, 1 << 20)
