# Inside: output
# Outside: endless
import os

while True:
    os.write(2, bytes(100_000))
