"""Reading and writing frameworks."""

import subprocess
from itertools import pairwise

import networkx
import pytest
import samples
from clingo import Control
from effort import scaled
from hypothesis import given, settings, strategies as st
from prerequisites import program

import pdgp
from pdgp.formats import FORMATS
from pdgp.support.files import canonical, shipped

READABLE = [name for name in FORMATS if name != "dot"]
AWKWARD = [
    'a "b"',
    "back\\slash\\",
    "<script>&amp;",
    "Zoë",
    "NGO",
    "not",
    "007",
    "x).att(x,x",
    "%*",
    "#",
]


@pytest.mark.filterwarnings("ignore::pdgp.Notice")
@pytest.mark.parametrize(
    ("name", "kind", "arguments", "attacks"),
    [
        ("aif_nodeset213.json", "dung", 11, 0),
        ("att_before_arg.apx", "dung", 3, 2),
        ("comment_space.apx", "dung", 3, 2),
        ("iccma23.af", "dung", 101, 101),
        ("labels.tgf", "dung", 2, 1),
        ("made_crlf.tgf", "dung", 4, 6),
        ("made_pyarg_native.json", "dung", 5, 6),
        ("made_quoted.apx", "dung", 2, 1),
        ("nonl.tgf", "dung", 4, 6),
        ("pyarg_dix.json", "dung", 3, 4),
        ("pyarg_wild_animals.json", "dung", 24, 32),
        ("several_per_line.af", "setaf", 6, 8),
        ("uppercase_nonl.apx", "dung", 5, 6),
        ("vaf_bench_capon.apx", "vaf", 8, 10),
    ],
)
def test_files_as_people_write_them(reference, name, kind, arguments, attacks):
    framework = pdgp.read_framework(reference / "data/files" / name)
    total = len(framework.attacks) + len(getattr(framework, "joint_attacks", ()))
    assert (framework.kind, len(framework.arguments), total) == (kind, arguments, attacks)


def test_comments_are_not_obeyed_and_preferences_are_kept():
    framework = pdgp.parse_framework(
        "ARG(a). arg( b ).\n% att(b,a).\n%* att(a,a).\n*% att(a, b). val(a,v). valpref(w,v)."
    )
    assert (framework.attacks, framework.audience.pairs) == ((("a", "b"),), [("w", "v")])


@pytest.mark.parametrize("name", READABLE)
@pytest.mark.parametrize(
    "sample", [samples.dung, samples.value_based, samples.extended, samples.collective]
)
def test_round_trip_or_refusal(name, sample):
    for seed in range(scaled(40)):
        framework = pdgp.parse_framework(pdgp.format_framework(sample(seed), "json"))
        if framework.kind not in ("dung", *FORMATS[name].holds):
            with pytest.raises(pdgp.InputError, match="would lose"):
                pdgp.format_framework(framework, name)
            expected, text = framework.plain(), pdgp.format_framework(framework, name, lossy=True)
        else:
            expected, text = framework, pdgp.format_framework(framework, name)
        again = pdgp.parse_framework("\ufeff" + text.replace("\n", "\r\n"))
        assert list(again.graph) == list(expected.graph)
        assert name == "af" or again == expected


@pytest.mark.parametrize("name", ["apx", "json", "pyarg", "xray", "aif", "graphml"])
@settings(max_examples=scaled(40))
@given(
    st.lists(
        st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]), min_size=1).map(canonical),
        max_size=4,
    )
)
def test_any_name_stays_text(name, more):
    names = list(dict.fromkeys([*AWKWARD, *more]))
    framework = pdgp.Framework(names, pairwise(names))
    assert pdgp.parse_framework(pdgp.format_framework(framework, name)) == framework


def test_clingo_reads_our_apx_with_our_encodings():
    framework = pdgp.Framework(AWKWARD, [AWKWARD[:2], AWKWARD[1::-1], AWKWARD[4:6]])
    control = Control(["0", "--heuristic=Domain", "--enum-mode=domRec"])
    for name in ("extended", "preferred"):
        control.load(str(shipped("encodings") / f"solving/{name}.lp"))
    control.add(pdgp.format_framework(framework, "apx"))
    control.ground()
    with control.solve(yield_=True) as models:
        assert [len(model.symbols(shown=True)) for model in models] == [len(AWKWARD) - 2] * 2


def awkward_dot():
    framework = pdgp.ExtendedFramework(AWKWARD, [AWKWARD[:2]], [(AWKWARD[2], *AWKWARD[:2])])
    return pdgp.format_framework(framework, "dot")


def test_dot_quotes_every_name():
    assert '"a \\"b\\"" -> via1' in awkward_dot()
    assert 'via1 -> "back\\\\slash\\\\";' in awkward_dot()


def test_graphviz_reads_our_dot():
    layout = subprocess.check_output([program("dot"), "-Tplain"], input=awkward_dot(), text=True)
    assert layout.count("\nnode ") == len(AWKWARD) + 1


def test_aif_says_what_it_leaves_out():
    nodes = [("1", "I"), ("2", "I"), ("3", "CA"), ("4", "RA"), ("5", "CA")]
    edges = ["13", "32", "24", "41", "15", "54"]
    text = '{"nodes": [%s], "edges": [%s]}' % (  # noqa: UP031
        ",".join(f'{{"nodeID": "{n}", "type": "{kind}"}}' for n, kind in nodes),
        ",".join(f'{{"fromID": {a}, "toID": {b}}}' for a, b in edges),
    )
    with pytest.warns(pdgp.Notice, match="1 RA .*1 CA"):
        assert pdgp.parse_framework(text).attacks == (("1", "2"),)


def test_networkx_and_pyarg_objects():
    assert pdgp.from_networkx(networkx.DiGraph([(1, 2)])) == pdgp.Framework("12", [("1", "2")])
    for name in ("hal-carla", "weather"):
        framework = pdgp.read_framework(f"example:{name}")
        assert pdgp.from_networkx(pdgp.to_networkx(framework)) == framework
    pytest.importorskip("py_arg")
    assert pdgp.from_pyarg(pdgp.to_pyarg(samples.dung(3))) == samples.dung(3)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "empty"),
        ("p af 99999999999", 1, "limit"),
        ("p af x", 1, "header"),
        ("p af 2\n1 2\n1 3\n", 3, "no argument 3"),
        ("p af 2\n0 1\n", 2, "no argument 0"),
        ("p af 2\n1 2\n1\n2\n", 3, "not an attack"),
        ("p af 2\n1 2 1 2\n", 2, "not an attack"),
        ("p af 2\n1 -2\n", 2, "not an attack"),
        ("p af 2\n1 " + "9" * 30, 2, "not an attack"),
        ("arg(a).\n% arg(b).\natt(a,b).", 3, "unknown argument 'b'"),
        ("arg(a).\narg(b)\n", 2, "full stop"),
        ("arg(a).\narg(1..3).", 2, "cannot read"),
        ("arg(a).\nsupport(a,a).", 2, "unknown fact support/2"),
        ("arg(a).\n%* att(a,a).", 2, "never closed"),
        ("arg(a).\nval(a,v).\nval(a,w).", 3, "two values"),
        ("arg(a).\nvalpref(v,w). valpref(w,v).", 2, "circle"),
        ("arg(a). arg(b).\nd(a,a,b).", 1, "no such attack"),
        ("a\nb\n#\na c\n", 4, "unknown argument 'c'"),
        ("a\nb\n#\na\n", 4, "not an attack"),
        ('{"arguments": ["a"],\n"attack": []}', 2, "unknown field"),
        ('{"arguments": ["a"],\n"attacks": [}', 2, "not JSON"),
        ('{"arguments": [], "attacks": [],\n"version": 2}', 2, "version"),
        ("<graphml>\n<graph></graphml>", 2, "not XML"),
        ("hello\nworld", 1, "format"),
    ],
)
def test_bad_input_is_refused_at_its_line(text, line, words):
    with pytest.raises(pdgp.InputError) as refusal:
        pdgp.parse_framework(text)
    assert (refusal.value.place.line, words in str(refusal.value)) == (line, True), refusal.value


def test_preferences_between_arguments_are_transitive():
    text = (
        "paf. arg(a). arg(b). arg(c). arg(d). att(a,c). att(c,a). att(d,b). pref(a,b). pref(b,c)."
    )
    assert list(pdgp.extensions(pdgp.parse_framework(text))) == [("a", "d")]
    for more in ("pref(a,z).", "val(a,v)."):
        with pytest.raises(pdgp.InputError, match=r"<text>:2:"):
            pdgp.parse_framework(f"{text}\n{more}" if "z" in more else f"{more}\n{text}")
