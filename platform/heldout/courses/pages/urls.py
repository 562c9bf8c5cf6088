from django.urls import path

from heldout.courses.pages import assignment, handins, part

_PART = "a/<slug:assignment>/parts/<slug:part>/"

urlpatterns = [
    path("courses/<slug:course>/", assignment.course_home, name="course"),
    path("a/<slug:assignment>/", assignment.overview, name="assignment"),
    path("a/<slug:assignment>/files/<str:name>", assignment.handout, name="handout"),
    path(_PART, part.overview, name="part"),
    path(f"{_PART}skeleton/", part.skeleton, name="skeleton"),
    path(f"{_PART}submit/", handins.upload, name="hand_in"),
    path(f"{_PART}answer/", part.answer, name="answer"),
    path(f"{_PART}regrade-request/", part.request_regrade, name="request_regrade"),
    path("handins/<int:submission_id>/", handins.result, name="handin"),
    path("handins/<int:submission_id>/file/", handins.download, name="handin_file"),
    path("handins/<int:submission_id>/pictures/<int:picture_id>/", handins.picture, name="picture"),
]
