"""Users' text inside HTML and SVG."""

from __future__ import annotations

import html

from pdgp.support.wording import visible


def escape(text: str) -> str:
    """It stays text in a browser, and stays on its line where the source is printed."""
    return html.escape(visible(text))
