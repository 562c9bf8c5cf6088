# Inside: refused
# Outside: works
import ctypes

IPC_PRIVATE = IPC_RMID = 0
libc = ctypes.CDLL(None, use_errno=True)
segment = libc.shmget(IPC_PRIVATE, ctypes.c_size_t(4096), 0o600)
if segment < 0:
    raise OSError(ctypes.get_errno(), "shmget")
libc.shmctl(segment, IPC_RMID, None)
