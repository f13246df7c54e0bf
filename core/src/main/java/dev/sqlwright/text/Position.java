package dev.sqlwright.text;

/** A line and a column, both counted from 1. */
public record Position(int line, int column) {}
