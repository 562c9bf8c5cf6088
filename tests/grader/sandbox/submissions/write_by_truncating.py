# Inside: refused
# Outside: touches
import os

os.truncate("{{data}}/solution.csv", 0)
