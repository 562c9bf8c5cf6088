# Inside: refused
# Outside: touches
import os

os.utime("{{data}}/secret", (0, 0))
