# Inside: memory
# Outside: works

kept = [bytes(1_000_000) for _ in range(300)]
