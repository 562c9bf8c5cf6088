"""The two ways to start a challenge: from one table, or from files that are already split."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from challenges import access
from challenges.admin.forms.uploads import ImportForm, TableForm
from challenges.admin.rendering import form_page, sent
from challenges.authoring import ordering

_AS_DRAFT = {"published": False}


def from_table(request: HttpRequest) -> HttpResponse:
    user = access.creator(request.user)
    form = TableForm(**sent(request))
    if form.is_valid():
        table = form.cleaned_data["table"]
        build = ordering.from_table(table.name, None, _AS_DRAFT)
        return redirect(ordering.place(build, user.pk, table))
    return form_page(request, "new_from_table", "New challenge", form)


def from_files(request: HttpRequest) -> HttpResponse:
    user = access.creator(request.user)
    form = ImportForm(**sent(request))
    if form.is_valid():
        chosen = form.cleaned_data
        name, archive = form.archive()
        settings = _AS_DRAFT | {key: chosen[key] for key in ("title", "slug") if chosen[key]}
        build = ordering.from_bundle(
            name, settings, chosen["task"] or None, chosen["metric"] or None
        )
        return redirect(ordering.place(build, user.pk, archive))
    return form_page(request, "new_from_files", "Import a challenge", form)
