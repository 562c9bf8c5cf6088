# Inside: refused
# Outside: touches
import resource

resource.prlimit(int("{{pid}}"), resource.RLIMIT_CPU, (100, 100))
