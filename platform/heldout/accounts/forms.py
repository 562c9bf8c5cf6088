from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.http import QueryDict

from challenges.names import look_alike_key
from heldout.accounts.models import Token, User


class FirstAdminForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        widgets = {"username": forms.TextInput({"autocomplete": "username"})}


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": "Where will you use it?"}
        widgets = {"name": forms.TextInput({"placeholder": "My notebook"})}


class DeletionForm(forms.Form):
    name = forms.CharField(
        label="To confirm, type your name",
        max_length=150,
        widget=forms.TextInput({"autocomplete": "off", "dir": "auto"}),
    )

    def __init__(self, user: User, sent: QueryDict | None) -> None:
        super().__init__(sent)
        self.user = user

    def clean_name(self) -> str:
        if look_alike_key(self.cleaned_data["name"]) != look_alike_key(str(self.user)):
            raise forms.ValidationError(f"Type “{self.user}” to delete this account.")
        return str(self.user)
