from django.urls import include, path

urlpatterns = [
    path("", include("heldout.courses.pages.urls")),
    path("", include("heldout.courses.people.urls")),
    path("", include("heldout.courses.gradebook.urls")),
]
