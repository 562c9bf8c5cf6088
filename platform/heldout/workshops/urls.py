from django.urls import path

from heldout.workshops import joining, leading, people, room

urlpatterns = [
    path("join/<slug:token>/", joining.join, name="join_workshop"),
    path("w/<slug:workshop>/", room.home, name="workshop"),
    path("w/<slug:workshop>/team/", room.team, name="workshop_team"),
    path("w/<slug:workshop>/projector/", room.workshop_projector, name="workshop_projector"),
    path("w/<slug:workshop>/controls/", leading.workshop_controls, name="workshop_controls"),
    path("w/<slug:workshop>/people/", people.people, name="workshop_people"),
    path("w/<slug:workshop>/run-again/", leading.run_again, name="run_again"),
]
