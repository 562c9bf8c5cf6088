from functools import lru_cache

import segno
from django.utils.safestring import SafeString, mark_safe


@lru_cache(maxsize=256)
def qr_code(address: str) -> SafeString:
    """An SVG element, dark on light in any theme, since some cameras read no other."""
    return mark_safe(
        segno.make_qr(address).svg_inline(omitsize=True, light="#fff", title="QR code")
    )
