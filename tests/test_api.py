"""The public names."""

import inspect
import re
import sys
from collections import Counter
from importlib import import_module
from pkgutil import walk_packages

import pdgp


def own_classes():
    names = [each.name for each in walk_packages(pdgp.__path__, "pdgp.")]
    modules = [import_module(name) for name in names if name != "pdgp.__main__"]
    things = {
        thing for module in modules for thing in vars(module).values() if inspect.isclass(thing)
    }
    return [thing for thing in things if thing.__module__.startswith("pdgp.")]


def test_no_two_classes_share_a_name():
    assert Counter(each.__name__ for each in own_classes()).most_common(1)[0][1] == 1


def test_every_type_that_a_public_function_returns_is_public():
    classes, functions = own_classes(), [getattr(pdgp, name) for name in pdgp.__all__]
    for function in filter(inspect.isfunction, functions):
        for word in re.findall(r"\w+", function.__annotations__["return"]):
            if word in {each.__name__ for each in classes}:
                assert word in pdgp.__all__, function.__name__


def test_importing_pdgp_shadows_no_public_name():
    own_classes()
    assert not [name for name in pdgp.__all__ if getattr(pdgp, name) in sys.modules.values()]
