# Inside: disk
# Outside: works
import os

for number in range(1100):
    os.close(os.open(str(number), os.O_CREAT | os.O_WRONLY))
