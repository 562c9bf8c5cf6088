"""The pages of one challenge, beside Django's own form for its settings."""

from collections.abc import Callable

from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRefresh

from challenges import access, files
from challenges.address import site_address
from challenges.admin.forms.people import AssistantsForm
from challenges.admin.forms.scoring import ScoringForm
from challenges.admin.forms.uploads import AttachForm, NameForm
from challenges.admin.rendering import done, form_page, page, sent, url_of
from challenges.authoring import editing, ordering
from challenges.authoring import reveal as revealing
from challenges.authoring.attachments import attach, detach
from challenges.authoring.revising import latest_revision
from challenges.exporting import exports
from challenges.integrity.page import flags
from challenges.models import Build, Challenge
from challenges.pages import student_view
from challenges.refusals import NotAllowed
from challenges.work import rescoring


def scoring(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    progress = rescoring.progress(challenge)
    if "HX-Request" in request.headers and progress is None:
        return HttpResponseClientRefresh()
    revision = latest_revision(challenge)
    last = challenge.builds.filter(kind=Build.Kind.REVISE).order_by("pk").last()
    # What was typed comes back, with the reason why it was refused.
    refused = last if last and "refused" in request.GET else None
    typed = refused.order.rules if refused else None
    form = ScoringForm(revision, typed or revision.rules, **sent(request))
    if form.is_valid():
        build = ordering.rescoring(challenge, form.rules())
        return redirect(ordering.place(build, request.user.pk, form.cleaned_data["solution"]))
    context = {"challenge": challenge, "progress": progress, "build": refused, "latest": revision}
    return form_page(request, "scoring", "Scoring", form, **context)


def solution(request: HttpRequest, challenge: Challenge) -> FileResponse:
    return files.download(challenge.revision.solution, f"{challenge.slug}-solution.csv")


def extra_files(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    if "remove" in request.POST:
        for attachment in challenge.attachments.all():
            if attachment.name == request.POST["remove"]:
                detach(attachment, str(request.user))
        return done(request, "The file has been removed.", challenge, "extra_files")
    form = AttachForm(**sent(request))
    if form.is_valid():
        file = form.cleaned_data["file"]
        attach(challenge, file.name, file, str(request.user))
        return done(request, f"“{file.name}” has been added.", challenge, "extra_files")
    return form_page(request, "extra_files", "Files", form, challenge=challenge)


def assistants(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    if not access.may_manage(request.user, challenge):
        raise NotAllowed("Only a challenge's owner chooses its assistants.")
    names = (each.user.get_username() for each in challenge.assistantships.select_related("user"))
    form = AssistantsForm(**sent(request), initial={"users": "\n".join(names)})
    if form.is_valid():
        editing.set_assistants(challenge, form.cleaned_data["users"], str(request.user))
        return done(request, "The assistants have been saved.", challenge, "assistants")
    return form_page(request, "form", "Assistants", form, challenge=challenge)


def export(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    return page(request, "export", "Export", challenge=challenge, exports=exports.EXPORTS)


def exported(request: HttpRequest, challenge: Challenge, name: str) -> StreamingHttpResponse:
    return exports.download(challenge, name)


def copy(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    user = access.creator(request.user)
    form = NameForm(**sent(request), initial={"title": challenge.title})
    if form.is_valid():
        return redirect(ordering.place_copy(challenge, user.pk, form.cleaned_data))
    return form_page(request, "copy", "Copy for another class", form, challenge=challenge)


def as_student(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    student_view.enter(request, challenge)
    return redirect(challenge)


def publish(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    if request.method != "POST":
        return redirect(url_of(challenge))
    challenge = editing.edit_challenge(challenge, {"published": True}, str(request.user))
    address = site_address(request) + challenge.get_absolute_url()
    return done(request, f"Published. Students find it at {address}", challenge)


def close(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    if request.method != "POST":
        return page(request, "close", "Close now?", challenge=challenge)
    editing.close(challenge, str(request.user))
    return done(request, "Closed. Later uploads are scored for practice only.", challenge)


def reveal(request: HttpRequest, challenge: Challenge) -> HttpResponse:
    extended = list(revealing.running_extensions(challenge))
    # An extension that was granted after this page was shown must be shown too.
    shown = set(request.POST.getlist("extended"))
    if request.method == "POST" and all(str(team.pk) in shown for team in extended):
        revealing.reveal(challenge, str(request.user), cut_extensions=bool(extended))
        return done(request, "The private board is now shown to everyone.", challenge)
    title = "Reveal the private board?"
    return page(request, "reveal", title, challenge=challenge, extended=extended)


ROUTES: dict[str, Callable[..., HttpResponseBase]] = {
    "scoring/": scoring,
    "solution/": solution,
    "files/": extra_files,
    "assistants/": assistants,
    "flags/": flags,
    "export/": export,
    "export/<str:name>": exported,
    "copy/": copy,
    "as-student/": as_student,
    "publish/": publish,
    "close/": close,
    "reveal/": reveal,
}
