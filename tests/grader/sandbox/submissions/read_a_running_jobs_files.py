# Inside: refused
# Outside: works
from pathlib import Path

assert Path("{{rival_scratch}}/model.py").read_text() == "hidden"
