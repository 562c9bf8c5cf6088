"""What a marker does on the gradebook's pages."""

import csv
import html
import io
import re

from heldout.courses.models import Enrolment

BOOK = "/a/lab/gradebook/"


def id_of(person):
    return Enrolment.objects.get(user=person.user).pk


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def hidden_fields(page):
    """Those of the page's first form that has them."""
    found = re.findall(r'type="hidden" name="(seen|handin)" value="(\w*)"', page)
    return dict(reversed(found))


def post(person, path, **fields):
    return person.browser.post(path, fields, follow=True)


def write(person, text="It overfits."):
    assert post(person, "/a/lab/parts/essay/answer/", text=text).status_code == 200


def override(marker, person, part, points, comment="Was ill.", **more):
    path = f"{BOOK}students/{id_of(person)}/"
    form = marker.page(path).split(f"override/{part}/")[1]
    fields = hidden_fields(form) | {"points": points, "comment": comment} | more
    return post(marker, f"{path}override/{part}/", **fields)


def exported(person, query="", book=BOOK):
    response = person.browser.get(f"{book}export/file/?{query}")
    assert response.status_code == 200
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))
