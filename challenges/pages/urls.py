from django.urls import path

from challenges.debrief.page import debrief
from challenges.debrief.pipelines import pipeline, pipelines
from challenges.feedback import pages as feedback
from challenges.pages import challenge, controls, leaderboard, status, submissions, team
from challenges.projector.pages import challenge_projector
from challenges.validation.pages import learning_curve, validation

urlpatterns = [
    path("", challenge.home, name="home"),
    path("c/<slug:slug>/", challenge.overview, name="challenge"),
    path("c/<slug:slug>/files/<str:name>", challenge.download, name="download"),
    path("c/<slug:slug>/training-plot.png", feedback.training_plot, name="training_plot"),
    path("c/<slug:slug>/leaderboard/", leaderboard.leaderboard, name="leaderboard"),
    path("c/<slug:slug>/status/", status.status, name="status"),
    path("c/<slug:slug>/projector/", challenge_projector, name="projector"),
    path("c/<slug:slug>/debrief/", debrief, name="debrief"),
    path("c/<slug:slug>/pipelines/", pipelines, name="pipelines"),
    path("c/<slug:slug>/pipelines/<int:submission_id>/", pipeline, name="pipeline"),
    path("c/<slug:slug>/team/", team.challenge_team, name="team"),
    path("c/<slug:slug>/controls/", controls.challenge_controls, name="controls"),
    path("invite/<slug:invite>/", team.invitation, name="invitation"),
    path("c/<slug:slug>/submit/", submissions.upload, name="upload"),
    path("c/<slug:slug>/submissions/", submissions.mine, name="submissions"),
    path("submissions/<int:submission_id>/", submissions.result, name="result"),
    path("submissions/<int:submission_id>/file/", submissions.download, name="submission_file"),
    path("submissions/<int:submission_id>/feedback/", feedback.feedback, name="feedback"),
    path("submissions/<int:submission_id>/plots/<slug:name>.png", feedback.plot, name="plot"),
    path("submissions/<int:submission_id>/confusion/", feedback.confusion, name="confusion"),
    path("submissions/<int:submission_id>/validation/", validation, name="validation"),
    path("submissions/<int:submission_id>/curve.png", learning_curve, name="learning_curve"),
    path("submissions/<int:submission_id>/pick/", submissions.pick, name="pick"),
]
