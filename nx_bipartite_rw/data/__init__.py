"""Graphs, tables and files in and out."""
