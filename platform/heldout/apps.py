from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class TeachingConfig(admin_apps.AdminConfig):
    default = False
    default_site = "heldout.admin_site.TeachingSite"


class HeldoutConfig(AppConfig):
    name = "heldout"

    def ready(self) -> None:
        from challenges.models import Job
        from heldout.celery import APPS

        # Celery's current app is per thread, and every thread must use this one.
        APPS[Job.Queue.FILES].set_default()
