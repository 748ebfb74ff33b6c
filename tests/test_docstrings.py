"""Every public signature against its docstring."""

import inspect
import re
import typing

import pytest

import nx_bipartite_rw as brw


def public_objects():
    for name in brw.__all__:
        value = getattr(brw, name)
        if inspect.ismodule(value):
            yield from ((f"{name}.{own}", getattr(value, own)) for own in value.__all__)
        else:
            yield name, value


def methods_of(name, kind):
    for own, member in vars(kind).items():
        if not own.startswith("_") and inspect.isfunction(getattr(member, "__func__", member)):
            yield f"{name}.{own}", getattr(kind, own)


OBJECTS = dict(public_objects())
CLASSES = {name: value for name, value in OBJECTS.items() if inspect.isclass(value)}
FUNCTIONS = {name: value for name, value in OBJECTS.items() if name not in CLASSES}
METHODS = dict(method for item in CLASSES.items() for method in methods_of(*item))
# The other classes are results, which users do not construct.
CONSTRUCTORS = {name: CLASSES[name] for name in ("Biadjacency", "GHypE")}
CALLABLES = FUNCTIONS | METHODS | CONSTRUCTORS


def sections(value):
    _, *parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(value), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.mark.parametrize("name", CALLABLES)
def test_the_docstring_explains_each_parameter_in_order(name):
    parameters = dict(inspect.signature(CALLABLES[name]).parameters)
    parameters.pop("self", None)
    assert all(p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL) for p in parameters.values())
    text = sections(CALLABLES[name]).get("Parameters", "")
    entries = re.findall(r"^(\w[\w, ]*) : (.+)\n    \S", text, flags=re.MULTILINE)
    assert [own for names, _ in entries for own in names.split(", ")] == list(parameters)
    for names, kind in entries:
        if stated := re.search(r", default (.+)", kind):
            assert all(parameters[own].default == eval(stated[1]) for own in names.split(", "))


@pytest.mark.parametrize("name", CALLABLES)
def test_the_docstring_has_every_section(name):
    found = sections(CALLABLES[name])
    assert name in CONSTRUCTORS or "Returns" in found
    if name not in METHODS:
        assert "See Also" in found
        assert ">>> " in found["Examples"]
    for source in found.get("References", "").strip().split("\n\n"):
        assert not source or "https://doi.org/10." in source
    assert not re.search(r"^\$\w+$", inspect.getdoc(CALLABLES[name]), flags=re.MULTILINE)


@pytest.mark.parametrize("name", [*FUNCTIONS, *METHODS, *CLASSES])
def test_every_type_of_ours_that_comes_back_is_exported(name):
    value = (CALLABLES | CLASSES)[name]
    hints = typing.get_type_hints(value)
    returned = hints.values() if name in CLASSES else [hints["return"]]
    ours = {x for x in returned if getattr(x, "__module__", "").startswith("nx_bipartite_rw")}
    assert {kind for kind in ours if inspect.isclass(kind)} <= set(CLASSES.values())


def test_a_mistyped_option_gets_pythons_own_error():
    with pytest.raises(TypeError, match=r"project\(\) got an unexpected keyword argument 'topk'"):
        brw.project(brw.Biadjacency([[1]]), topk=3)
