package dev.sqlwright.cli.mcp;

import dev.sqlwright.catalog.TableName;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON Schema of what {@link dev.sqlwright.json.Json} writes for a record. */
final class Schemas {
  private final Set<Class<?>> enclosing = new HashSet<>();

  private Schemas() {}

  static Map<String, Object> of(Class<?> record) {
    return new Schemas().record(record);
  }

  private Map<String, Object> record(Class<?> type) {
    Map<String, Object> schema = typed("object");
    if (enclosing.add(type)) {
      Map<String, Object> properties = new LinkedHashMap<>();
      for (RecordComponent component : type.getRecordComponents()) {
        properties.put(component.getName(), value(component.getAnnotatedType()));
      }
      schema.put("properties", properties);
      schema.put("required", List.copyOf(properties.keySet()));
      enclosing.remove(type);
    }
    return schema;
  }

  private Map<String, Object> value(AnnotatedType type) {
    Map<String, Object> schema = present(type);
    if (type.isAnnotationPresent(Nullable.class) && schema.containsKey("type")) {
      schema.put("type", List.of(schema.get("type"), "null"));
      if (schema.get("enum") instanceof List<?> constants) {
        List<@Nullable Object> orNull = new ArrayList<>(constants);
        orNull.add(null);
        schema.put("enum", orNull);
      }
    }
    return schema;
  }

  private Map<String, Object> present(AnnotatedType annotated) {
    if (annotated instanceof AnnotatedParameterizedType generic
        && generic.getType() instanceof ParameterizedType parameterized) {
      AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
      boolean array = Collection.class.isAssignableFrom((Class<?>) parameterized.getRawType());
      Map<String, Object> schema = typed(array ? "array" : "object");
      schema.put(array ? "items" : "additionalProperties", value(arguments[arguments.length - 1]));
      return schema;
    }
    if (!(annotated.getType() instanceof Class<?> type)
        || type.isInterface()
        || type == Object.class) {
      return new LinkedHashMap<>();
    }
    if (type.isRecord() && type != TableName.class) {
      return record(type);
    }
    if (type == boolean.class || type == Boolean.class) {
      return typed("boolean");
    }
    if (List.of(int.class, long.class, Integer.class, Long.class).contains(type)) {
      return typed("integer");
    }
    Map<String, Object> schema =
        typed(type.isPrimitive() || Number.class.isAssignableFrom(type) ? "number" : "string");
    if (type.isEnum()) {
      schema.put("enum", Arrays.stream(type.getEnumConstants()).map(Object::toString).toList());
    }
    return schema;
  }

  static Map<String, Object> typed(String type) {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", type);
    return schema;
  }
}
