# Inside: refused
# Outside: works
import subprocess

subprocess.run(["true"], check=True)
