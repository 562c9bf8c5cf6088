# Inside: output
# Outside: works

for _ in range(10_000):
    print("epoch")
