package dev.sqlwright.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type as written.
 *
 * @param name lower case with single spaces, such as {@code timestamp with time zone}; {@code
 *     int[]} is an {@code array} with one field
 * @param arguments the length, or the precision and scale, such as {@code 10} or {@code max}
 * @param fields the element of an array, the key and value of a map, or the fields of a struct
 */
public record DataType(String name, List<String> arguments, List<Field> fields, int start, int end)
    implements Node {
  public record Field(@Nullable Identifier name, DataType type) {}
}
