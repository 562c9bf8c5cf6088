"""The API's calls about challenges. The site mounts the router, and says who is calling."""

from challenges.api import calls, teaching
from challenges.api.routing import router

__all__ = ["calls", "router", "teaching"]
