"""Files that are easily misread: each gives the right links, or a question."""

import io
import signal
import subprocess
import sys
import uuid
import zipfile
from pathlib import Path

import networkx as nx
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nx_bipartite_rw.projection.engine import Engine

CASES = Path(__file__).parents[1] / "data/cases"
BASKETS = "milk-tea 3, jam-tea 3, jam-milk 3, milk-rye 2, jam-rye 2, rye-tea 1"
PAIRS = "user,item\na,x\nb,x\nb,y\nc,y\n"
LONG = "".join(f"u{at},f{at % 7},fine\n" for at in range(25_000))


@pytest.fixture
def links(run):
    """The links as text, and the summary. The source is a case's name, or a file's content."""

    def call(source, options="", name=None):
        if name is None and "\n" not in source:
            source, name = None, str(CASES / source)
        status, rows, said = run(
            source, "--method", "count", *options.split(), name=name or "in.csv"
        )
        return None if status else {f"{'-'.join(sorted(x[:2]))} {x[2]}" for x in rows[1:]}, said

    return call


@pytest.mark.parametrize(
    ("source", "options", "expected", "summary"),
    [
        ("stray_quote.tsv", "--no-quotes", "u1-u2 1, u1-u3 1, u2-u3 1", "4 rows"),
        ('who\tfilm\n"Weird Al" Y\tx\nb\tx\n', "", '"Weird Al" Y-b 1', "tabs"),
        ("u0,f0\nu1,f1\nu2,f0\n", "", "u0-u2 1", "no header"),
        ("u0,f0\nu1,f1\nu2,f1\n", "", "u1-u2 1", "3 rows"),
        (
            "unlabelled_counts.csv",
            "--incidence --no-header --no-row-labels",
            None,
            "4 x 3 nodes, 7",
        ),
        ('who,item\n"a\nb",x\n"a\r\nb",x\n', "", None, "2 x 1 nodes"),
        (
            "authors_in_one_cell.csv",
            "--onto Authors --via EID --split ;",
            "Ames A.-Bell B. 2, Ames A.-Cruz C. 1, Bell B.-Cruz C. 1, Cruz C.-Dorn D. 1",
            "split at ';'",
        ),
        ("author,title\na;b,One; two\n,Three\n", "--split author=;", "a-b 1", "2 x 2"),
        ("baskets.csv", "--lists", BASKETS, "5 rows"),
        ("baskets_padded.csv", "--lists", BASKETS, "5 rows"),
        ("matrix_corner.csv", "--incidence", "fox-hare 1, fox-owl 1", "ignores weights"),
        ("margin_sampled.csv", "--incidence", None, "--drop 'Num. of hosts sampled'"),
        ("margin_totals.csv", "--incidence --drop Total", "Ada-Bo 1", "dropped 1 + 1"),
        ("numeric_ids.csv", "--incidence", "102-103 1", "3 x 3"),
        ("spaces.txt", "", "1-2 1, 2-3 1", "blanks"),
        ("colons.dat", "", "1-2 1", "'::'"),
        ("size_line.mtx", "", "1-2 1", "3 x 4"),
        ("two_mode.net", "", "Ada-Bo 1, Bo-Cy 1", "Pajek"),
        ("blank_id.csv", "--onto keyword --drop-missing", "bat-owl 2", "1 row(s) without an id"),
        (",x,y\na,TRUE,FALSE\nb,TRUE,TRUE\n", "--incidence", "a-b 1", "3 edges"),
        ("who,site,day\na,s,1\nb,s,1\nc,s,2\n", "--via site --via day", "a-b 1", "3 x 2"),
        ("# user id\titem id\n1\t5\n2\t5\n", "", "1-2 1", "'user id'"),
        ("user,item,n\na,x,1\nb,x,0\nb,y,2\n", "", "a-b 1", "no weight column"),
        ("a;x;1,5\nb;x;2,5\nb;y;1,0\n", "--weight 3 --method dot", "a-b 3.75", "';'"),
        ("cosponsor,sponsor,count\n11,7,2\n12,7,1\n", "", "11-12 1", "2 x 1"),
        ("old_excel.xls", "--decimal , --method dot", "1-2 2.468", "sheet 'S'"),
        ("user,item,rating\n1,2,1\n2,2,\n2,3,2\n", "", "1-2 1", "3 edges"),
        (PAIRS + "a,x\n", "--binary", "a-b 1, b-c 1", "weight 1"),
        ("who,item,weight\na,x,9\na,y,1\nb,x,9\nc,y,9\n", "--rca", "a-b 1", "3 after RCA"),
    ],
)
def test_the_right_links(links, source, options, expected, summary):
    found, said = links(source, options)
    assert found is not None, said
    assert summary in said
    assert expected is None or found == set(expected.split(", "))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("stray_quote.tsv", "", "line 2 closes in line 4"),
        pytest.param(f'user,film,x\n{LONG}u,f,"best\n{LONG}', "", "line 25002", id="open quote"),
        pytest.param(f"{LONG}u,f,x,y\n{LONG}", "", "line 25001", id="late long row"),
        ("user,item\na,x,1\nb,x,2\n", "--header", "line 2 ('a, x, 1') has more cells"),
        ("numbered_header.csv", "", "--header or --no-header"),
        ("ann,tea\nbob,jam\ncy,jam\n", "", "--header or --no-header"),
        (PAIRS + PAIRS, "--onto user", "line 6 repeats the header"),
        (PAIRS + "Total,4\n", "", "seems to be a total"),
        ("unlabelled_counts.csv", "--incidence", "--no-header"),
        ("repeated_column.csv", "--incidence", "several columns are named 'EC'"),
        ("authors_in_one_cell.csv", "--onto Authors --via EID", "--split ';'"),
        ("author,title\na;b,One; two\nb;c,Three\n", "--split ;", "--split 'author=;'"),
        ("baskets.csv", "", "--lists"),
        ("item1,item2,item3\n1,2,3\n2,3,\n1,3,2\n", "", "has the ids of those before it"),
        ("baskets_padded.csv", "", "--lists"),
        ("matrix_corner.csv", "", "--incidence"),
        ("old_excel.xls", "--weight ratio", "cell D3 holds the error #DIV/0!"),
        ("species,site1,site2\nhare,3,0\nfox,3,1\nowl,0,2\n", "", "--incidence"),
        ("margin_totals.csv", "--incidence", "--drop Total"),
        ("blank_id.csv", "", "--drop-missing"),
        ("Ada,Reading Group\nBo,Choir\nCy,Choir\nBo,Book Club\n", "", "--header or"),
        ("Ada King,Alien\nBo Li,Top Gun\nCy Young,Top Gun\n", "", "--header or"),
        ('"","Var1","Var2","Freq"\n1,a,x,1\n2,b,x,0\n3,a,y,0\n4,b,y,2\n', "", "['Freq'] hold"),
        ("tea\nmilk,egg\nrye,jam\nrye,tea\n", "--no-header", "line 1 ('tea') has fewer"),
        ("Item 1,Item 2,Item 3\ntea,milk,\nmilk,jam,tea\n", "--lists", "could be a header"),
        ("x,y,z\n1,0,2\n3,1,0\n4,1,1\n", "--incidence", "--row-labels"),
        ("site,x,y\na,1,2\nb,2,1\n合计,3,3\n", "--incidence", "is the sum"),
        ("1 7 1,5\n2 7 2,5\n2 8 1,0\n", "--no-header", "--sep"),
        ("country,product,value\na,x,9\na,y,1\nb,x,9\n", "--rca", "['value'] hold"),
        ("author,paper\n\"['a', 'b']\",1\n\"['c']\",2\n", "", "as Python or R prints"),
        ("author,paper\n\"['a', 'b']\",1\n\"['c']\",2\n", "--split ,", "as Python or R prints"),
        ("author,paper\nAl A and Bo B,1\nBo B and Cy C,2\n", "", "--split ' and '"),
        ('author,paper\n"Al A, Bo B.",1\n"Bo B, Cy C, Di D.",2\n', "", "--split ,"),
        ("author,paper\n" + "".join(f"a{x},{x}\n" for x in range(40)) + "a1; b,7\n", "", "--split"),
        ("1 7 {}\n2 7 {'weight': 3}\n", "--no-header", "write_weighted_edgelist"),
        ("% sym unweighted\n1 2\n", "", "one mode"),
        ("dl n=2\nformat=edgelist1\ndata:\n1 2\n", "", "UCINET DL. Export"),
        ("FN Clarivate\nVR 1.0\nPT J\nAU Ames\n", "", "Web of Science's tagged text. Export"),
    ],
)
def test_a_question_instead_of_a_guess(links, source, options, message):
    found, said = links(source, options)
    assert found is None
    assert message in said


def test_a_hash_between_blanks(links):
    assert links("#source target\n1 5\n2 5\n", name="in.txt")[0] == {"1-2 1"}
    tags = "#owl u1\n#bat u1\nfox u2\nelk u2\n"
    assert "'#owl u1', could be a comment" in links(tags, "--no-header", "in.txt")[1]
    assert links(tags, "--no-header --comment=", "in.txt")[0] == {"#bat-#owl 1", "elk-fox 1"}


def test_what_a_name_or_a_first_line_declares(links, run):
    assert links("commas_in_names.tsv", "--no-header")[0] == {
        "Alder, A.-Birch, B. 1",
        "Alder, C.-Birch, B. 1",
    }
    assert links(PAIRS, name="out.2024.csv")[0] == {"a-b 1", "b-c 1"}
    for name, options, said in [
        ("out.two_mode", [], "2 x 2 nodes"),
        ("out.directed", [], "3 nodes, 3 directed links"),
        ("both_ways.txt", [], "--mirrored"),
        ("both_ways.txt", ["--mirrored"], "4 nodes, 3 links"),
    ]:
        assert said in run(None, *options, name=str(CASES / name), command="filter")[2]


def workbook(rows, hidden=False):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    if hidden:
        book.create_sheet("lookup").append(["k", "v"])
        book["lookup"].sheet_state = "hidden"
        book.create_sheet("Read me").append(["Collected in 2020"])
    book.save(file)
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("cell", ["#DIV/0!", "#N/A", "=1+1"])
def test_a_cell_without_a_value_is_named(links, cell):
    content = workbook([["", "x", "y"], ["a", 1, 1], ["b", cell, 1]])
    assert "cell B3" in links(content, "--incidence", "in.xlsx")[1]


def test_a_workbooks_numbers_have_no_decimal_mark(run):
    content = workbook([["who", "item", "weight"], ["a", "x", 1.234], ["b", "x", "2,0"]])
    assert run(content, "--decimal", ",", "--method", "dot", name="in.xlsx")[1][1][2] == "2.468"


def test_the_fields_formats(links):
    rows = [line.split(",") for line in PAIRS.split()]
    B = nx.Graph(rows[1:])
    nx.set_node_attributes(B, {u: int(u in "xy") for u in B}, "bipartite")
    nx.write_gexf(B, "in.gexf")
    nx.write_graphml(B, "in.graphml")
    pd.DataFrame(rows[1:], columns=rows[0]).assign(z=[1, 1, 2, 2]).to_parquet(
        "folder", partition_cols="z"
    )
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    grid = "".join(f"<table:table-row>{(cell * 2).format(*x)}</table:table-row>" for x in rows)
    ods = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<a><table:table table:name="s">{grid}</table:table></a>',
    }
    for name, content in {
        "in.zip": zipped({"README.txt": "about", "data/pairs.csv": PAIRS}),
        "in.xlsm": workbook(rows, hidden=True),
        "in.ods": zipped(ods),
        **dict.fromkeys(["in.gexf", "in.graphml", "folder"]),
    }.items():
        found, said = links(content, name=name)
        assert found == {"a-b 1", "b-c 1"}, said


def test_parquet_as_pandas_and_arrow_write_it(links):
    def read(table, options=""):
        pq.write_table(pa.table(table), "in.parquet")
        return links(None, options, "in.parquet")

    pairs = pd.read_csv(io.StringIO(PAIRS))
    assert read(pairs.groupby(["user", "item"]).size().to_frame("n"))[0] == {"a-b 1", "b-c 1"}
    for index in pd.RangeIndex(1, 4), pd.Index([1, 2, 3]):
        matrix = pd.DataFrame({"x": [1, 1, 0], "y": [0, 0, 1]}, index)
        assert read(matrix, "--incidence")[0] == {"1-2 1"}
    assert "row 2 has no id" in read({"u": [1.0, float("nan")], "x": [1, 1]})[1]
    table = {"u": [12345678901234.0, 2.0], "x": [1, 1], "blob": [b"\xff", b"\xfe"]}
    assert read(table)[0] == {"12345678901234-2 1"}
    if hasattr(pa, "uuid"):
        a, b = uuid.UUID(int=1), uuid.UUID(int=2)
        assert read({"u": pa.array([a.bytes, b.bytes], pa.uuid()), "x": [1, 1]})[0] == {
            f"{a}-{b} 1"
        }


def test_node_attributes_reach_every_export(run):
    Path("nodes.csv").write_text("user,id,age,note\na,007,30,=1+1\nb,8,,x\nz,9,1,y\n")
    _, rows, said = run(PAIRS, "--nodes", "nodes.csv")
    first = dict(zip(*rows[:2], strict=True))
    assert (first["source_id"], first["target_age"], first["source_note"]) == ("007", "", "'=1+1")
    assert "attributes for 2 nodes" in said
    for name in "out.gexf", "out.graphml", "out.parquet":
        run(PAIRS, "--nodes", "nodes.csv", "-o", name)
    for G in nx.read_gexf("out.gexf"), nx.read_graphml("out.graphml"):
        assert G.nodes["a"] == {"label": "a", "node_id": "007", "age": 30, "note": "=1+1"}
    assert pd.read_parquet("out.parquet").source_age[0] == 30
    assert "is the input" in run(PAIRS, "--nodes", "nodes.csv", "-o", "nodes.csv")[2]


def test_no_edge_has_the_weight_that_gephi_deletes(run):
    options = "--alternative", "two-sided", "-o", "x.gexf"
    run(None, *options, name=str(CASES / "two_camps.csv"), command="backbone")
    edges = [own for *_, own in nx.read_gexf("x.gexf").edges(data=True)]
    assert (len(edges), sum(own["exact_weight"] == 0 for own in edges)) == (66, 36)
    assert all(own["weight"] > 1e-37 for own in edges)


def test_standard_input_is_not_overwritten(tmp_path):
    (path := tmp_path / "in.csv").write_text(PAIRS)
    command = [sys.executable, "-m", "nx_bipartite_rw", "project", "-", "-o", path]
    with path.open() as file:
        assert b"is the input" in subprocess.run(command, stdin=file, capture_output=True).stderr
    assert path.read_text() == PAIRS


@pytest.mark.parametrize("name", [x for x in ("SIGHUP", "SIGTERM") if hasattr(signal, x)])
def test_a_signal_leaves_no_partial_file(run, name, tmp_path, monkeypatch):
    number = getattr(signal, name)
    before = signal.signal(number, lambda *_: pytest.fail("the command did not heed it"))
    monkeypatch.setattr(Engine, "blocks", lambda *_, **__: signal.raise_signal(number))
    try:
        assert run(PAIRS, "-o", "out.csv")[0] == 130
    finally:
        signal.signal(number, before)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]
