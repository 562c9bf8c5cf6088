# Inside: crash
# Outside: works
import sys

sys.exit(0)
