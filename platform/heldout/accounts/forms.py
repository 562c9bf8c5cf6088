from django import forms
from django.contrib.auth.forms import UserCreationForm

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
