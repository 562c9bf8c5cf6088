from django.apps import AppConfig


class HeldoutConfig(AppConfig):
    name = "heldout"

    def ready(self) -> None:
        from heldout.celery import app

        # Celery's current app is per thread, and every thread must use this one.
        app.set_default()
