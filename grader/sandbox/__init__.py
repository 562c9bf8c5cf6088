"""Runs code that nobody trusts. docs/security.md says what it stops, and how."""

from grader.sandbox.job import Job
from grader.sandbox.limits import Limits, SandboxError, Stop, Stopped
from grader.sandbox.sandbox import Sandbox

__all__ = ["Job", "Limits", "Sandbox", "SandboxError", "Stop", "Stopped"]
