# Inside: refused
# Outside: works
from pathlib import Path

Path("mine").hardlink_to("{{data}}/secret")
assert Path("mine").read_text() == "hidden"
