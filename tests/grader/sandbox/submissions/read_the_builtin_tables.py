# Inside: refused
# Outside: works
from pathlib import Path

assert Path("{{project}}/challenges/builtin/data/diabetes.csv").read_text()
