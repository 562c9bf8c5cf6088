from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_delete

from challenges.files import delete_files_of
from grader import custom


class ChallengesConfig(AppConfig):
    name = "challenges"

    def ready(self) -> None:
        custom.hide(settings.DATA_FOLDER.path)
        for model in ("Attachment", "Build", "Challenge", "Revision", "Submission"):
            post_delete.connect(delete_files_of, self.get_model(model))
