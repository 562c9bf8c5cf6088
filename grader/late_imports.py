"""Large libraries are imported when they are first needed, so that a start is quick."""

import threading

# Two threads that enter one such library at different modules can deadlock, and one then fails.
LATE_IMPORT = threading.RLock()
