import pytest
from django.core.exceptions import ValidationError
from hypothesis import example, given
from hypothesis import strategies as st

from challenges.names import clean_name, look_alike_key

FAMILY = "👨\u200d👩\u200d👧\u200d👦"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
AWKWARD = "aI \u200d\u200c\ufe0f\u0301\u202e\u3164\n\0é李क्👩\ud800"
any_text = st.text(st.characters() | st.sampled_from(AWKWARD), max_size=150)


@pytest.mark.parametrize(
    "name",
    [
        *["محمد", "علی\u200cرضا", "שָׁלוֹם", "प्रिया", "น้ำผึ้ง", "ကျော်လျှော့", "ශ්\u200dරී"],
        *["李明", "김민준", "Nguyễn", "O'Brien", "<b>Bo</b>", "x" * 30, "कि" * 30],
        *[FAMILY, SCOTLAND, "🏳\ufe0f\u200d🌈", "1\ufe0f\u20e3", "👍🏽", "🇧🇷" * 30],
    ],
)
def test_a_name_in_any_script_is_kept_as_typed(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ada \t\n\u00a0Lovelace\u3000", "Ada Lovelace"),
        ("Zoe\u0308", "Zoë"),
        ("\u202eAda\u2066\x1b\0", "Ada"),
        ("A\u200bd\u200da\u00ad \u3164 B", "Ada B"),
        ("李\u200d\u200d\u200d明", "李\u200d明"),
        ("\u0301Ada", "Ada"),
    ],
)
def test_what_cannot_be_seen_is_cleaned_away(typed, name):
    assert clean_name(typed) == name


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *[(blank, "nothing to see") for blank in ["", " ", "\u200d", "\u3164", "\u2800", "\u0301"]],
        ("Z" + "\u0351" * 5, "too many marks"),
        ("Z" + "\u0351\u200d" * 5, "too many marks"),
        ("क" + "ा" * 7, "too many marks"),
        ("Ada\uf8ff", "cannot show"),
        ("Ada\ud800", "cannot show"),
        ("x" * 31, "31 characters"),
        (FAMILY * 22, "too long"),
    ],
)
def test_a_refusal_gives_its_cause(typed, cause):
    with pytest.raises(ValidationError, match=cause):
        clean_name(typed)


@pytest.mark.parametrize(
    "names",
    [
        ["Ana", "ANA", "Ａｎａ", "A n a", "A\u200bna\u3164", "Аnа", "ΑΝΑ", "𝐀𝐧𝐚", "Ⓐⓝⓐ"],
        ["Bill", "BiII", "BILL", "Bi11", "Ві||"],
        ["Tom", "T0M", "Tοm", "ТОМ", "Torn"],
        ["Eva", "Eνa"],
        ["coco", "сосо", "ϲoϲo"],
        ["Νίκος", "ΝΊΚΟΣ", "νίκος"],
        ["Вера", "ВЕРА", "вера", "Bepa"],
        ["TeamВера", "teamвера"],
        ["Ðór", "ðór"],
        ["a-b", "ａ－ｂ"],
        ["İrem", "irem", "IREM"],
        ["Strauß", "STRAUSS"],
        ["O'Brien", "O’Brien", "O´Brien"],
        ["Zoë", "Zoe\u0308", "Zoё"],
        ["علی\u200cرضا", "علي رضا"],
        ["カタ", "ｶﾀ", "力夕"],
        ["❤", "❤\ufe0f"],
    ],
    ids=lambda names: names[0],
)
def test_look_alikes_share_a_key(names):
    assert [name for name in names if look_alike_key(name) != look_alike_key(names[0])] == []


def test_different_names_have_different_keys():
    names = [
        *["Ana", "Anna", "Ava", "team1", "team2", "Jose", "José", "李明", "李朋", "민수", "민서"],
        *["राम", "रमा", "रीमा", "रिमा", "रोमा", "ตา", "ดา", "حسن", "حسين", "Маша", "Миша"],
        *["Гля", "Уля", "はな", "ばな", "🐍", "🐢", "👍", "👍🏽"],
    ]
    assert len({look_alike_key(name) for name in names}) == len(names)


@given(any_text)
@example("")
@example("\ufdfa" * 150)
def test_any_text_has_a_key_that_can_be_stored(text):
    key = look_alike_key(text)
    assert 0 < len(key) <= 200
    assert key.isalnum()


@given(any_text)
def test_a_clean_name_stays_as_it_is(typed):
    try:
        name = clean_name(typed)
    except ValidationError:
        return
    assert clean_name(name) == name
