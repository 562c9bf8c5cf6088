"""Forms that name accounts. Names are typed, since a list would show everyone's."""

from typing import Any

from django import forms
from django.contrib.auth import get_user_model
from django.contrib.auth.models import AbstractUser

from challenges.models import Challenge


def _account(name: str) -> AbstractUser:
    if user := get_user_model().objects.filter(username__iexact=name).first():
        return user
    raise forms.ValidationError(f"There is no account “{name}”. They need to sign up first.")


class AssistantsForm(forms.Form):
    users = forms.CharField(
        label="Usernames",
        required=False,
        max_length=5_000,
        widget=forms.Textarea({"rows": 5}),
        help_text="One on each line. Assistants see the solution, every submission and the private "
        "scores, and run this challenge as you do. They cannot delete it or add others.",
    )

    def clean_users(self) -> list[AbstractUser]:
        names = self.cleaned_data["users"].replace(",", " ").split()
        return list(dict.fromkeys(map(_account, names)))


class EntrantForm(forms.Form):
    challenge = forms.ModelChoiceField(Challenge.objects.none(), help_text="One of yours.")
    user = forms.CharField(
        label="Username",
        help_text="A team exists from its first upload. Add one here to give time or attempts to "
        "someone who has not submitted yet.",
    )

    def __init__(self, challenge_ids: list[int], **sent: Any) -> None:
        super().__init__(**sent)
        self.fields["challenge"].queryset = Challenge.objects.filter(pk__in=challenge_ids)  # type: ignore[attr-defined]

    def clean_user(self) -> AbstractUser:
        return _account(self.cleaned_data["user"])
