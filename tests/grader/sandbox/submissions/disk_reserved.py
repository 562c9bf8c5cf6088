# Inside: refused
# Outside: works
import ctypes
import os

KEEP_SIZE = 1
file = os.open("empty", os.O_CREAT | os.O_WRONLY)
start, length = ctypes.c_long(0), ctypes.c_long(8_000_000)
if ctypes.CDLL(None, use_errno=True).fallocate(file, KEEP_SIZE, start, length):
    raise OSError(ctypes.get_errno(), "fallocate")
