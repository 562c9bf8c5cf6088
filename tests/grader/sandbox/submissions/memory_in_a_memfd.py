# Inside: refused
# Outside: works
import ctypes
import os

# Not every build of Python has os.memfd_create.
descriptor = ctypes.CDLL(None, use_errno=True).memfd_create(b"more", 0)
if descriptor < 0:
    raise OSError(ctypes.get_errno(), "memfd_create")
os.write(descriptor, bytes(1000))
