"""An argumentation engine that says which plan is acceptable to whom, and why.

The public names are listed in `__init__.pyi`. Each is imported when it is first used, so a job
loads only the libraries that it needs.
"""

__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    # The list is read only now, as commands import their own modules and should not wait for it.
    import lazy_loader

    lookup, listing, names = lazy_loader.attach_stub(__name__, __file__)
    globals().update(__getattr__=lookup, __dir__=listing, __all__=names)
    return names if name == "__all__" else lookup(name)


def __dir__() -> object:
    return __getattr__("__all__")
