# Inside: memory
# Outside: works
import threading

threading.stack_size(65536)
done = threading.Event()
for _ in range(300):
    threading.Thread(target=done.wait, daemon=True).start()
