"""The pair of list actions that teams and submissions share."""

from collections.abc import Callable, Mapping
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

Edit = Callable[[Any, Mapping[str, Any], str], None]


def disqualifying_actions(edit: Edit) -> list[Any]:
    def apply(request: HttpRequest, rows: QuerySet[Any], disqualified: bool) -> None:
        concerned = list(rows.exclude(disqualified=disqualified))
        for row in concerned:
            edit(row, {"disqualified": disqualified}, str(request.user))
        verb = "Disqualified" if disqualified else "Reinstated"
        messages.success(request, f"{verb} {len(concerned):,}. The boards are up to date.")

    @admin.action(description="Disqualify")
    def disqualify(model_admin: object, request: HttpRequest, rows: QuerySet[Any]) -> None:
        apply(request, rows, True)

    @admin.action(description="Reinstate")
    def reinstate(model_admin: object, request: HttpRequest, rows: QuerySet[Any]) -> None:
        apply(request, rows, False)

    return [disqualify, reinstate]
