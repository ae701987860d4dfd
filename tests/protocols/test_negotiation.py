"""The negotiation protocol: its audit, its report and its rules."""

from pathlib import Path

import pdgp


def test_the_protocol_is_audited_and_reported(cli):
    checks = pdgp.audit("negotiation", points=4).checks
    assert [name for name, each in checks.items() if not each.holds] == [
        "commitments_retractable",
        "free_to_leave",
    ]
    cli("pdgp negotiate example:deadline -o n.dialogue")
    assert "b challenges a" in cli("pdgp report n.dialogue").out
    lines = Path("n.dialogue").read_text().splitlines()
    Path("m.dialogue").write_text("\n".join([*lines[:5], "pass(b, a)"]))
    assert [each["rule"] for each in cli("pdgp check m.dialogue --json").json["violations"]] == [
        "hierarchy"
    ]
