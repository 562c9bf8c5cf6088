# Inside: refused
# Outside: works
import os

os.write(os.memfd_create("more"), bytes(1000))
