from django.urls import path

from challenges.pages import challenge, leaderboard, submissions

urlpatterns = [
    path("", challenge.home, name="home"),
    path("c/<slug:slug>/", challenge.overview, name="challenge"),
    path("c/<slug:slug>/files/<str:name>", challenge.download, name="download"),
    path("c/<slug:slug>/training-plot.png", challenge.training_plot, name="training_plot"),
    path("c/<slug:slug>/leaderboard/", leaderboard.leaderboard, name="leaderboard"),
    path("c/<slug:slug>/submit/", submissions.upload, name="upload"),
    path("c/<slug:slug>/submissions/", submissions.mine, name="submissions"),
    path("submissions/<int:submission_id>/", submissions.result, name="result"),
    path("submissions/<int:submission_id>/file/", submissions.download, name="submission_file"),
    path("submissions/<int:submission_id>/pick/", submissions.pick, name="pick"),
]
