# Inside: refused
# Outside: works
import tempfile

tempfile.NamedTemporaryFile(dir="/dev/shm").close()
