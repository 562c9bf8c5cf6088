from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from challenges.access import may_create, signed_in
from challenges.admin.rendering import form_page, page, sent
from challenges.refusals import NotAllowed
from grader.wording import count
from heldout.courses import access
from heldout.courses.admin.led import LedAdmin, confirm_deletion, url_of
from heldout.courses.authoring.courses import create_course, delete_course, rename_course
from heldout.courses.models import Course, Part


class CourseForm(forms.Form):
    name = forms.CharField(max_length=120, help_text="Such as “Machine learning, spring 2030”.")


def changelist(request: HttpRequest) -> HttpResponse:
    return page(request, "courses/courses", "Courses", courses=access.led_courses(request.user))


def add(request: HttpRequest) -> HttpResponse:
    if not may_create(user := signed_in(request.user)):
        raise NotAllowed("Only instructors can create courses.")
    form = CourseForm(**sent(request))
    if form.is_valid():
        return redirect(create_course(user.pk, form.cleaned_data["name"]))
    return form_page(request, "courses/form", "New course", form)


def change(request: HttpRequest, course: Course) -> HttpResponse:
    form = CourseForm(**sent(request), initial={"name": course.cohort.name})
    if form.is_valid():
        rename_course(course, form.cleaned_data["name"])
        messages.success(request, "The name has been saved.")
        return redirect(url_of(course))
    return form_page(request, "courses/course", str(course), form, course=course)


def delete(request: HttpRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        delete_course(course)
        messages.success(request, f"“{course}” has been deleted.")
        return redirect("admin:courses_course_changelist")
    return confirm_deletion(
        request,
        course,
        Part.objects.filter(assignment__course=course),
        f"a roster of {count(course.enrolments.count(), 'student')}, who keep their accounts",
        count(course.assignments.count(), "assignment"),
        course=course,
    )


@admin.register(Course)
class CourseAdmin(LedAdmin[Course]):
    general_views = {"": changelist, "add/": add}
    row_views = {"change/": change, "delete/": delete}

    def course_of(self, row: Course) -> Course:
        return row
