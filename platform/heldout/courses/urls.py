from django.urls import include, path

urlpatterns = [
    path("", include("heldout.courses.pages.urls")),
    path("", include("heldout.courses.gradebook.urls")),
    # Last, or /courses/join/TOKEN/ would hide the pages of a course named "join".
    path("", include("heldout.courses.people.urls")),
]
