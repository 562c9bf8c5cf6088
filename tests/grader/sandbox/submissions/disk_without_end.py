# Inside: disk
# Outside: endless
import time
from pathlib import Path

number = 0
while True:
    number += 1
    Path(str(number)).write_bytes(bytes(100_000))
    time.sleep(0.001)
