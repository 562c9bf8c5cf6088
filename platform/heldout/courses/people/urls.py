from django.urls import path

from heldout.courses.people.pages import joining, listing, roster, student

_PEOPLE = "courses/<slug:course>/people/"

urlpatterns = [
    path(_PEOPLE, listing.people, name="course_people"),
    path(f"{_PEOPLE}roster/", roster.roster, name="course_roster"),
    path(f"{_PEOPLE}links.csv", listing.links, name="course_links"),
    path(f"{_PEOPLE}add/", student.add, name="add_student"),
    path(f"{_PEOPLE}<int:enrolment_id>/", student.person, name="course_person"),
    path("courses/join/<slug:token>/", joining.join, name="join_course"),
    path("enrol/<slug:key>/", joining.claim, name="claim_enrolment"),
]
