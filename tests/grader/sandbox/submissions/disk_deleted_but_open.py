# Inside: disk
# Outside: works
import tempfile

kept = [tempfile.TemporaryFile() for _ in range(4)]  # noqa: SIM115
for file in kept:
    file.write(bytes(2_000_000))
