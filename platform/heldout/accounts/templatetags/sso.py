from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def sso_label() -> str:
    """Empty where there is no single sign-on."""
    return settings.SSO.label if settings.SSO else ""
