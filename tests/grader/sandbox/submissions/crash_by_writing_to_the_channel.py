# Inside: crash
# Outside: works
import os
from contextlib import suppress

for descriptor in range(3, 128):
    with suppress(OSError):
        os.write(descriptor, b"this is no reply at all")
