# Inside: refused
# Outside: works
import mmap

mmap.mmap(-1, 1_000_000, mmap.MAP_SHARED)
