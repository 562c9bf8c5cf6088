# Inside: disk
# Outside: works
import ctypes
import mmap
import tempfile

libc = ctypes.CDLL(None)
for _ in range(4):
    with tempfile.TemporaryFile() as file:
        file.write(bytes(2_000_000))
        page, start = ctypes.c_size_t(4096), ctypes.c_long(0)
        libc.mmap(None, page, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), start)
