from django.apps import AppConfig
from django.db.models.signals import post_delete


class CoursesConfig(AppConfig):
    name = "heldout.courses"

    def ready(self) -> None:
        from challenges import signals
        from challenges.files import delete_files_of
        from challenges.request_size import UPLOAD_LIMITS
        from challenges.results import MARKERS
        from challenges.tasks import HANDLERS
        from heldout.accounts.sso.identities import vouched
        from heldout.courses import handing_in, results, scheduling, teammates, work
        from heldout.courses.people.admitting import admit_at_sign_on

        HANDLERS.update(work.HANDLERS)
        MARKERS.append(results.mark_results)
        UPLOAD_LIMITS.append(handing_in.upload_limit)
        signals.built.connect(scheduling.adopt_challenge)
        signals.regrouped.connect(scheduling.follow_teams)
        signals.leaving.connect(teammates.refuse_leaving)
        signals.erasing.connect(teammates.hand_time_on)
        vouched.connect(admit_at_sign_on)
        post_delete.connect(handing_in.delete_submission_of, self.get_model("Handin"))
        for model in ("Exercise", "Handout", "Picture"):
            post_delete.connect(delete_files_of, self.get_model(model))
