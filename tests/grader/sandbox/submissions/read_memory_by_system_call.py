# Inside: refused
# Outside: works
import ctypes
import os

libc = ctypes.CDLL(None, use_errno=True)
byte = ctypes.create_string_buffer(1)
here, nowhere = (ctypes.c_size_t * 2)(ctypes.addressof(byte), 1), (ctypes.c_size_t * 2)(0, 1)
one, flags = ctypes.c_ulong(1), ctypes.c_ulong(0)
libc.process_vm_readv(int("{{pid}}"), here, one, nowhere, one, flags)
# A bad address is reported only to a process that may read the other's memory.
if os.strerror(ctypes.get_errno()) != "Bad address":
    raise OSError(ctypes.get_errno(), "process_vm_readv")
