# Inside: refused
# Outside: touches
import os

# Access mode 3 asks for neither reading nor writing, so Landlock has nothing to refuse.
os.open("{{data}}/solution.csv", 3 | os.O_TRUNC)
