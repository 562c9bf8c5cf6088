# Inside: crash
# Outside: works
import os

pipes = [os.pipe() for _ in range(100)]
