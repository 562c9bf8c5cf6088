# Inside: refused
# Outside: works
import ctypes

PR_SET_PDEATHSIG = 1
if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(0)):
    raise OSError(ctypes.get_errno(), "prctl")
