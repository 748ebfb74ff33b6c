"""The command line, on small files in the forms that people save."""

import gzip
import io
import subprocess
import sys

import igraph
import networkx as nx
import openpyxl
import pandas as pd
import pytest

import nx_bipartite_rw as brw
from nx_bipartite_rw.backbone.null_models import NULLS
from nx_bipartite_rw.cli import main
from nx_bipartite_rw.projection.engine import Engine
from nx_bipartite_rw.projection.methods import METHODS

CLEAN = """person,film,weight
007,Up,1.5
7,Up,2
7,"Yes, No",3
NA,"Yes, No",1
Zoë 李,#tag,4
007,#tag,1
"""
DOT = [["007", "7", "3"], ["007", "Zoë 李", "4"], ["7", "NA", "3"]]
SEMICOLONS = CLEAN.replace(", ", "~").replace(",", ";").replace("~", ", ")
COMMAND = [sys.executable, "-m", "nx_bipartite_rw"]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, []),
        (SEMICOLONS.replace("1.5", "1,5"), []),
        (SEMICOLONS.replace(";", "\t"), []),
        ("sep=;\n" + SEMICOLONS, []),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), ["--onto", "PERSON"]),
        (CLEAN.replace("\n", "\r\n", 2), []),
        (CLEAN.replace("\n", "\n\n,,\n  \n"), []),
        (CLEAN.replace("\n", " \n ").replace(",Up,", " , Up , "), []),
        (CLEAN.replace("\n", ",,\n"), []),
        (CLEAN.replace("weight", "Weight"), []),
        ("Films seen\n\n" + CLEAN, []),
        ("Films seen,,\n" + CLEAN, []),
        ("Films seen, 2020\n" + CLEAN, []),
        ("a,b,c\nd,e,f\n" + CLEAN, ["--skip", "2"]),
        (CLEAN.partition("\n")[2], ["--weight", "3"]),
        (pd.read_csv(io.StringIO(CLEAN), dtype=str, keep_default_na=False).to_csv(), []),
        (CLEAN.encode("utf-16"), ["--encoding", "utf-16"]),
        (";Up;Yes;#tag\n007;1,5;;1\n7;2;3;0\nNA;0;1;0\nZoë 李;0;0;4\n", ["--incidence"]),
        ("Up,Yes,tag\n007,1.5,0,1\n7,2,3,0\nNA,0,1,0\nZoë 李,0,0,4\n", ["--incidence"]),
        (
            "film,007,7,NA,Zoë 李\nUp,1.5,2,0,0\nYes,0,3,1,0\ntag,1,0,0,4",
            ["--incidence", "--transpose"],
        ),
    ],
)
def test_files_as_people_save_them(run, content, options):
    status, rows, _ = run(content, "--method", "dot", *options)
    assert (status, rows) == (0, [["source", "target", "weight"], *DOT])


def test_other_formats(run, monkeypatch):
    table = pd.read_csv(io.StringIO(CLEAN), dtype={"person": str}, keep_default_na=False)
    table.to_parquet("in.parquet")
    book = openpyxl.Workbook()
    for row in [["A title"], [], list(table), *table.values.tolist()]:
        book.active.append([7 if cell == "7" else cell for cell in row])
    book.save("in.xlsx")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    for name in "in.parquet", "in.xlsx", "-":
        assert run(None, "--method", "dot", name=name)[1][1:] == DOT
    assert run(gzip.compress(CLEAN.encode()), "--method", "dot", name="in[1].csv.gz")[1][1:] == DOT


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv", "user,item\n1,1\n2,1\n2,3\n3,2\n"),
        ("in.csv", "1,1\n2,1\n2,3\n3,2\n"),
        ("out.sample", "% bip unweighted\n% 4 3 3\n1 1 \n2\t1 \n2 3 \n3 2 \n"),
    ],
)
def test_ids_shared_by_both_sides(run, name, content):
    _, rows, summary = run(content, "--method", "count", name=name)
    assert rows[1:] == [["1", "2", "1"]]
    assert "3 x 3 nodes, 4 edges" in summary


def test_two_encodings_of_an_accent_are_one_node(run):
    rows = run("who,what\nZo\xeb,x\nZoe\u0308,y\nb,x\nb,y\n", "--method", "count")[1]
    assert rows[1:] == [["Zoë", "b", "2"]]


def test_a_file_of_words_without_a_header(run):
    assert run("a,x\nb,x\na,y\nb,y\n", "--method", "count")[1][1:] == [["a", "b", "2"]]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN, ["--onto", "who"], "no column 'who'; the columns are ['person', 'film', 'weight']"),
        (CLEAN.replace("NA", ""), [], "line 5 has no id"),
        (CLEAN.replace(",2", ","), [], "line 3"),
        (CLEAN.replace(",2", ",-2"), [], "not negative"),
        (CLEAN.replace(",2", ",two"), [], "'two' in column 'weight'"),
        ('u,x,weight\na,x,"1,234"\nb,x,2\n', [], "--decimal"),
        ("u\tx\tweight\na\tx\t1.200\nb\tx\t2\n", [], "--decimal"),
        ("u;x;weight\na;x;1.234\nb;x;2\n", [], "--decimal"),
        ("u,x\nZoë,x\n".encode("cp1252"), [], "--encoding"),
        ("a,x\nb,x\nc,y\n", [], "--no-header"),
        ("Data, 2020 wave\nuser,item\n1,2\n", [], "--skip"),
        ("1,1,5\n2,1,3\n", [], "--no-weight"),
        ("a x\nb x\n", [], "--sep"),
        ("u,i\na,x\nb,y,z\nc,x\n", ["--sep", ","], "more cells than the header"),
        ("u,i\na,x\nb,y,z\n", [], "more cells than the header"),
        (",x,y,z\na,1,0,1\nb,1,1,0\n", [], "--incidence"),
        (",x,y\na,1,0\nb,1,1\nTotal,2,1\n", ["--incidence"], "'Total' is the sum"),
        (CLEAN.replace("1.5", "n/a"), [], "'n/a' in column 'weight'"),
        ("", [], "no rows"),
        (None, [], "no file"),
        (CLEAN, ["--method", "bpq"], "'bpq'"),
        (CLEAN, ["-o", "out.txt"], ".graphml"),
        (CLEAN, ["-o", "in.csv"], "is the input"),
        (CLEAN.replace("NA", "N\x01"), ["-o", "out.gexf"], "XML cannot hold"),
    ],
)
def test_errors_are_one_line_that_names_the_cause(run, content, options, message, tmp_path):
    status, rows, said = run(content, *options)
    assert (status, rows) == (1, [])
    assert message in said
    assert {path.name for path in tmp_path.iterdir()} <= {"in.csv"}


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError("disk full")])
@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_failed_run_leaves_the_old_file(run, failure, name, tmp_path, monkeypatch):
    blocks = Engine.blocks

    def failing(*args, **kwargs):
        yield from blocks(*args, **kwargs)
        raise failure

    monkeypatch.setattr(Engine, "blocks", failing)
    (tmp_path / name).write_text("precious")
    assert run(CLEAN, "-o", name)[0] != 0
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", name}
    assert (tmp_path / name).read_text() == "precious"


def test_labels_stay_text_in_every_format(run):
    safe = ['say "hi"', "a,b", "two\nlines", "<b>&amp;", "+1.5", "-5", "007"]
    risky = ["=1+1", "+SUM(A1)", "@x|y", "-A!B", "+1+1", "-2+3", "@A1", "-A1&B1", "＝1+1"]
    content = pd.DataFrame({"who": safe + risky, "hub": "x"}).to_csv(index=False)
    _, rows, summary = run(content, "--header")
    assert {end for row in rows[1:] for end in row[:2]} == {*safe, *(f"'{x}" for x in risky)}
    assert "9 label(s)" in summary
    for name in "out.parquet", "out.gexf", "out.graphml":
        assert "apostrophe" not in run(content, "--header", "-o", name)[2]
    for labels in [
        pd.read_parquet("out.parquet")[["source", "target"]].values.ravel(),
        nx.read_gexf("out.gexf"),
        nx.read_graphml("out.graphml"),
        igraph.Graph.Read_GraphML("out.graphml").vs["label"],
    ]:
        assert set(labels) == {*safe, *risky}


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "hub.csv").write_text("who,hub\n" + "".join(f"{i},x\n" for i in range(900)))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "project", tmp_path / "hub.csv"], **pipes) as process:
        assert process.stdout.readline() == b"source,target,weight\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "examples:" in done.stdout
    assert "numpy" not in done.stderr
    version = subprocess.run([*COMMAND, "--version"], capture_output=True, text=True).stdout
    assert version.split() == ["nx-bipartite-rw", brw.__version__]


def test_help_lists_the_choices_of_the_library(capsys, monkeypatch):
    monkeypatch.setitem(METHODS, "a_new_weight", METHODS["dot"])
    monkeypatch.setitem(NULLS, "a_new_null", NULLS["sdsm"])
    with pytest.raises(SystemExit):
        main(["backbone", "--help"])
    assert {*METHODS, *NULLS} <= set(capsys.readouterr().out.replace(",", " ").split())
