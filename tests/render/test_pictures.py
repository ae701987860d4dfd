"""Drawings and the report: what they show, and that names stay text."""

import json
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest
import samples
from effort import scaled
from prerequisites import program

import pdgp
from pdgp.render.layout import lay_out

NAMES = ["<script>alert(1)</script>", 'say "no"', "back\\slash\\input{x}", "Zoë & 50%_$#"]
AWKWARD = pdgp.ValueFramework(
    NAMES, [NAMES[:2], NAMES[2:]], dict(zip(NAMES, reversed(NAMES), strict=True))
)


def svg_texts(text):
    return [each.text for each in ElementTree.fromstring(text).iterfind(".//{*}text")]


def test_boxes_never_overlap_and_acyclic_edges_run_down():
    for seed in range(scaled(150)):
        graph = samples.dung(seed).graph
        sizes = [(30 + 25 * node, 30) for node in range(graph.size)]
        layout, components = lay_out(sizes, list(graph)), graph.components()
        for a, b in combinations(range(graph.size), 2):
            (xa, ya), (xb, yb) = layout.centres[a], layout.centres[b]
            assert abs(xa - xb) >= (sizes[a][0] + sizes[b][0]) / 2 or abs(ya - yb) >= 30
        assert all(
            w / 2 <= x <= layout.width - w / 2
            for (x, _), (w, _) in zip(layout.centres, sizes, strict=True)
        )
        assert all(
            layout.centres[a][1] < layout.centres[b][1]
            for a, b in graph
            if components[a] != components[b]
        )


def test_failed_attacks_are_dashed_and_attacked_attacks_have_a_point():
    hal = pdgp.read_framework("example:hal-carla")
    assert [
        pdgp.draw(hal, audience=order).count("dasharray") for order in ("", "life > property")
    ] == [0, 1]
    assert pdgp.draw(pdgp.read_framework("example:weather")).count("<circle") == 3


def test_a_large_graph_shows_a_neighbourhood():
    with pytest.warns(pdgp.Notice, match="nearest to 5000"):
        texts = svg_texts(pdgp.draw(pdgp.generate("grid", 10_000), focus="5000", most=9))
    assert len(texts) == 18
    assert {"5000", "4999", "4900", "5100"} < set(texts)


def test_names_stay_text_in_svg():
    assert set(NAMES) < set(svg_texts(pdgp.draw(AWKWARD)))


def test_names_stay_text_in_dot():
    drawn = subprocess.run(
        [program("dot"), "-Tsvg"],
        input=pdgp.draw(AWKWARD, "dot"),
        capture_output=True,
        text=True,
        check=True,
    )
    assert set(NAMES) < set(svg_texts(drawn.stdout))


def test_names_stay_text_in_tikz():
    text = pdgp.draw(AWKWARD, "tikz")
    assert r"back\char92{}slash\char92{}input\char123{}x\char125{}" in text
    assert r"Zoë \char38{} 50\char37{}\char95{}\char36{}\char35{}" in text
    assert text.count("{") == text.count("}")


def test_notebook_display():
    scenario = pdgp.read_scenario("example:journey")
    assert "dry" in svg_texts(
        pdgp.read_framework("example:weather")._repr_mimebundle_()["image/svg+xml"]
    )
    assert "<table>" in pdgp.evaluate(scenario)._repr_mimebundle_()["text/html"]
    assert "Agreed: PL2" in pdgp.simulate(scenario)._repr_mimebundle_()["text/plain"]


def test_the_report_in_a_browser(cli, page, tmp_path):
    order = "v_mob > v_hh > v_tt > v_sec > v_NGOsec > v_saveResources"
    dialogue = "--transcript example:ngo-refinement"
    cli(f"pdgp report example:ngo-relief {dialogue} --audience '{order}' -o r.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    card = page.locator(".card:visible", has_text="PL_G1").first
    assert card.locator(".verdict").inner_text() == "accepted"
    page.get_by_role("button", name=order).click()
    assert card.locator(".verdict").inner_text() == "rejected"
    for _ in range(3):
        page.get_by_role("button", name="Next").click()
    assert "is committed to warningZone(9)" in page.locator("[data-step]:visible").inner_text()
    assert page.locator(".faulty").count() > 0
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert requests == [(tmp_path / "r.html").as_uri()]


def test_names_stay_text_in_the_report(page, tmp_path):
    script, agent, plan, value = map(json.dumps, NAMES)
    text = (
        f"title = {script}\n[values]\n{value} = "
        f"{{}}\n[agents.{agent}]\n[agents.{script}]\n[plans.{plan}]\nby = {agent}\nlabel = "
        f"{script}\ndemotes = [{value}]\n[plans.{script}]\nby = {agent}"
    )
    scenario = pdgp.parse_scenario(text)
    (tmp_path / "r.html").write_text(
        pdgp.report(pdgp.evaluate(scenario), pdgp.simulate(scenario).transcript), encoding="utf-8"
    )
    page.goto((tmp_path / "r.html").as_uri())
    assert page.locator("script").count() == 1
    assert all(name in page.locator("body").inner_text() for name in NAMES)
