"""Filling in an admin form as a browser would, hidden fields and all."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.toy import run_jobs


class OpenForm:
    """It keeps what its page showed when it was opened."""

    def __init__(self, person, path):
        self.person, self.path = person, path
        self.form = person.browser.get(path).context["adminform"].form
        self.shown = {}
        for field in self.form:
            value = field.field.widget.format_value(field.value())
            if field.widget_type == "checkbox":
                value = "on" if field.value() else None
            if value is not None:
                self.shown[field.html_name] = value
            if field.field.show_hidden_initial and field.value() is not None:
                self.shown[field.html_initial_name] = str(field.value())

    def name_of(self, label):
        [name] = [
            field.name
            for field in self.form
            if label in (field.label, field.field.widget.attrs.get("aria-label"))
        ]
        return name

    def save(self, *, work=True, **typed):
        """The page that follows. Bytes are sent as a file, and False unticks a box."""
        data = {
            name: SimpleUploadedFile("upload", value) if isinstance(value, bytes) else value
            for name, value in (self.shown | typed).items()
            if value is not False
        }
        response = self.person.browser.post(self.path, data)
        if work:
            run_jobs()
        if response.status_code == 302:
            response = self.person.browser.get(response.url, follow=True)
        assert response.status_code == 200
        return response.text


def admin_path(row, page="change"):
    return f"/admin/courses/{row._meta.model_name}/{row.pk}/{page}/"
