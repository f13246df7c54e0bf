package dev.sqlwright.api.decompose;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One temp table.
 *
 * @param name as SQL
 * @param sources the tables and earlier stages that it reads, the main one first
 * @param diststyle KEY, ALL or EVEN; null where the engine has no distribution
 * @param safety a label, then what the stage's correctness rests on
 * @param rows estimated; null when unknown
 * @param sourceRows the rows of the table that it narrows; null when unknown
 */
public record Stage(
    String name,
    List<String> sources,
    String select,
    @Nullable String diststyle,
    @Nullable String distkey,
    List<String> sortkeys,
    String rationale,
    String safety,
    @Nullable Long rows,
    @Nullable Long sourceRows) {}
