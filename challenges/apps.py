from django.apps import AppConfig
from django.db.models.signals import post_delete

from challenges.files import delete_files_of


class ChallengesConfig(AppConfig):
    name = "challenges"

    def ready(self) -> None:
        for model in ("Challenge", "Revision", "Submission"):
            post_delete.connect(delete_files_of, self.get_model(model))
