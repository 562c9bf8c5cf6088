"""The API's calls about challenges. The site mounts the router, and says who is calling."""

from challenges.api.calls import router

__all__ = ["router"]
