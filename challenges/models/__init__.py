from challenges.models.attachment import Attachment
from challenges.models.board import Board, Standing
from challenges.models.build import Build
from challenges.models.challenge import Assistantship, Challenge, InstalledBuiltin
from challenges.models.change import Change
from challenges.models.cohort import Cohort, Membership
from challenges.models.job import Job
from challenges.models.report import Report
from challenges.models.revision import Revision
from challenges.models.run import Run
from challenges.models.submission import Score, Submission
from challenges.models.team import Departure, Member, Team
from challenges.models.uncertainty import Draws, Estimate, Resampling
from challenges.models.validation import Validation
from challenges.models.worker import Worker

__all__ = [
    "Assistantship",
    "Attachment",
    "Board",
    "Build",
    "Challenge",
    "Change",
    "Cohort",
    "Departure",
    "Draws",
    "Estimate",
    "InstalledBuiltin",
    "Job",
    "Member",
    "Membership",
    "Report",
    "Resampling",
    "Revision",
    "Run",
    "Score",
    "Standing",
    "Submission",
    "Team",
    "Validation",
    "Worker",
]
