# Inside: memory
# Outside: works

bytes(300_000_000)
