"""Users' text inside HTML and SVG."""

from __future__ import annotations

import html

from pdgp.support.wording import visible


def escape(text: str) -> str:
    """Escape text for HTML or SVG, and make its control characters visible."""
    return html.escape(visible(text))
