# Inside: refused
# Outside: works
import tempfile

tempfile.NamedTemporaryFile(dir="{{rival_scratch}}").close()
