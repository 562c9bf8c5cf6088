# Inside: refused
# Outside: works
import fcntl
import os

fcntl.flock(os.open(os.__file__, os.O_RDONLY), fcntl.LOCK_SH)
