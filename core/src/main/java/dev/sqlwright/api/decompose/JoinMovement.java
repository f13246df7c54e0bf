package dev.sqlwright.api.decompose;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one join of the original or of the final query is predicted to move data.
 *
 * @param tables those of its two sides that are a table or a stage, the inner one first
 * @param movement a {@code DS_*} label of EXPLAIN
 * @param bytes sent between nodes; null when table sizes are unknown
 */
public record JoinMovement(
    String outer,
    String inner,
    List<String> tables,
    String movement,
    @Nullable Long bytes,
    String reason) {}
