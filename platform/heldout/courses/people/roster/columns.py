"""Which of a roster's columns holds what."""

from grader.outcomes import InputError
from grader.tables.table import Column, Table, name_key
from grader.wording import quote

# For each meaning, its headings. Where a file has several, the earliest here wins.
_HEADINGS = {
    "last_name": "last name, surname, family name, student last name, last, lname, "
    "nachname, familienname, nom de famille, apellidos, apellido, apellido(s), achternaam",
    "first_name": "first name, given name, given names, forename, forenames, first names, "
    "student first name, first, fname, preferred first name, vorname, prénom, voornaam",
    "name": "student name, full name, name, sortable name, student, display name, legal name, "
    "name (last first), last name first name, last first, participant, nom, nombre, naam",
    "student_id": "SIS user ID, student ID, student number, student no, student num, student nr, "
    "student ID number, student #, SID, ID number, ID no, ID num, empl ID, UIN, banner ID, "
    "university ID, campus ID, SIS ID, org defined ID, registration number, reg no, roll number, "
    "roll no, matriculation number, matric number, matric no, Matrikelnummer, Matrikel-Nr., "
    "ID-Nummer, studentnummer, numéro étudiant, numéro d'identification, número de ID, ID, UID",
    "email": "university email, campus email, institutional email, school email, student email, "
    "student email address, email, email address, email addr, email ID, primary email, "
    "preferred email, mail, E-Mail-Adresse, e-mailadres, courriel, adresse de courriel, correo, "
    "correo electrónico, dirección de correo",
    "login": "SIS login ID, login ID, login, login name, username, net ID, network ID, "
    "computing ID, uniqname, user ID, Benutzername, Anmeldename",
    "canvas_id": "Canvas ID, Canvas user ID",
    "section": "section, section name, section number, section no, section code, section ID, "
    "sections, class section, course section, sec, sect, lab section, discussion section, "
    "lab group, tutorial group, tutorial, recitation, CRN, group, groups, gruppe, gruppen, "
    "groupe, groupes, grupo, grupos",
    "status": "enrolment status, enrollment status, registration status, reg status, "
    "enrl status, enrollment state, status, status note, student status, enrolled",
    "dropped": "dropped, withdrawn",
    "role": "role, roles, course role",
}
# "Student #" and "Student" must stay apart.
_RANKS = {
    name_key(heading.replace("#", "no")): (meaning, rank)
    for meaning, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split(", "))
}


def is_from_canvas(table: Table) -> bool:
    return bool(table.find("SIS Login ID") and table.find("ID"))


def columns_of(table: Table) -> dict[str, Column]:
    """By meaning, in the file's order."""
    ranks = _RANKS | ({"id": ("canvas_id", -1)} if is_from_canvas(table) else {})
    best: dict[str, tuple[int, Column]] = {}
    for column in table.columns:
        meaning, rank = ranks.get(name_key(column.name.replace("#", "no")), ("", 0))
        if not meaning or (len(table) and column.blanks().all()):
            continue
        if meaning not in best or rank < best[meaning][0]:
            best[meaning] = rank, column
        elif rank == best[meaning][0] and not column.cells.equals(best[meaning][1].cells):
            raise InputError(f"Two columns are named {quote(column.name)}. Remove the wrong one.")
    return _with_one_name({meaning: column for meaning, (_, column) in best.items()})


def _with_one_name(found: dict[str, Column]) -> dict[str, Column]:
    """A whole name or its two halves. In "Name, Vorname" and "Nombre, Apellidos" it is a half."""
    lacking = [half for half in ("last_name", "first_name") if half not in found]
    if "name" not in found or len(lacking) == 2:
        return found
    if lacking and found["name"].key in ("name", "nom", "nombre", "naam"):
        return {lacking[0] if meaning == "name" else meaning: c for meaning, c in found.items()}
    unused = ("last_name", "first_name") if lacking else ("name",)
    return {meaning: column for meaning, column in found.items() if meaning not in unused}
