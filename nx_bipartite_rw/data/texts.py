"""Shared documentation of the parameters that bring data in."""

from ..support.docstrings import texts

DATA = texts(
    two_mode="""
    B : NetworkX graph or Biadjacency
        Two-mode data. It is never changed. Parallel edges add up, and weight 0 is no edge. A
        directed graph whose edges all run one way is read as undirected.
    nodes : iterable
        The whole side to project onto. Leave it out for a :class:`Biadjacency`.
    """,
    weight="""
    weight : str or None, default "weight"
        The edge attribute that holds weights. An edge without it counts 1; None makes all 1.
    """,
)

READING = texts(
    path="""
    path : str or path
        Delimited text, a spreadsheet, Parquet, Pajek, Matrix Market, GEXF or GraphML; also
        compressed or in a zip. ``"-"`` is standard input.
    """,
    weight_column="""
    weight : column name or None, default "auto"
        The weights. The default is a column named ``weight``, in any letter case, if there is
        one. With None each row counts 1.
    """,
    split="""
    split : str, dict or False, optional
        The mark between several ids in a cell, or ``{column: mark}``. An empty cell is then an
        empty list. Cells that look like lists are refused unless this is given or False.
    """,
    drop="""
    drop : iterable, default ()
        Labels to leave out, on whichever side they are.
    """,
    drop_missing="""
    drop_missing : bool, default False
        Leave out rows that lack an id, which are otherwise refused.
    """,
    shape="""
    incidence : bool, default False
        The table is a matrix, with labels in its first row and column. A blank is 0.
    lists : bool, default False
        Each line is a list, such as a basket. Its items are the first side, and the numbers of
        the lines the second.
    labels : bool, optional
        Whether each line of a matrix or of lists starts with its own label.
    transpose : bool, default False
        Swap the two sides.
    """,
    node_file="""
    nodes : str or path, optional
        A table whose first column holds ids. Its other columns become node attributes.
    """,
    dialect="""
    header : bool, optional
        Whether the first row names the columns. This and the options below are needed only
        where the file leaves doubt, and the error then names the one that settles it.
    skip : int, optional
        The number of lines above the table.
    sep : str, optional
        What separates the cells. ``" "`` is any run of blanks.
    quotes : bool, optional
        Whether ``"`` encloses cells, or is a character like any other.
    decimal : {".", ","}, optional
        The decimal mark.
    comment : str, optional
        Lines that start with this are left out. ``""`` says that there are none.
    encoding : str, default "utf-8"
        Of a text file, such as ``"cp1252"`` or ``"utf-16"``.
    sheet : str, optional
        The worksheet, or the file in a zip, if there are several.
    """,
)
