"""The API's calls about challenges. The site mounts the router, and says who is calling."""

from challenges.api import calls, feedback, integrity, teaching, validation
from challenges.api.routing import router

__all__ = ["calls", "feedback", "integrity", "router", "teaching", "validation"]
