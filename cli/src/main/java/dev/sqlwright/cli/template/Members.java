package dev.sqlwright.cli.template;

import dev.sqlwright.cli.io.Documents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The attributes and methods of strings, lists and mappings, as Python has them. These are all that
 * a template can reach: no Java member is ever looked up.
 */
final class Members {
  private Members() {}

  static @Nullable Object attribute(@Nullable Object base, @Nullable Object name) {
    if (base instanceof Map<?, ?> map) {
      return map.get(Values.text(name));
    }
    if (base instanceof DbtRelation relation) {
      return relation.attribute(Values.text(name));
    }

    if (name instanceof Number number && (base instanceof List<?> || base instanceof String)) {
      List<?> items = base instanceof List<?> list ? list : Values.items(base);
      long index = number.longValue() < 0 ? items.size() + number.longValue() : number.longValue();
      return index >= 0 && index < items.size() ? items.get((int) index) : null;
    }
    return null;
  }

  @SuppressWarnings("unchecked")
  static @Nullable Object call(@Nullable Object base, String method, Callable.Arguments arguments) {
    if (base instanceof String text) {
      return ofString(text, method, arguments);
    }
    if (base instanceof List<?>) {
      return ofList((List<Object>) base, method, arguments);
    }
    if (base instanceof Map<?, ?>) {
      return ofMap(Documents.map(base), method, arguments);
    }
    if (base instanceof DbtRelation
        && List.of("render", "include", "quote", "incorporate").contains(method)) {
      return base;
    }
    throw unknown(method);
  }

  private static Object ofString(String text, String method, Callable.Arguments arguments) {
    return switch (method) {
      case "lower" -> text.toLowerCase(Locale.ROOT);
      case "upper" -> text.toUpperCase(Locale.ROOT);
      case "strip", "lstrip", "rstrip" ->
          strip(text, method, arguments.get(0) == null ? " \t\r\n" : arguments.text(0));
      case "startswith" ->
          anyOf(arguments).stream().anyMatch(prefix -> text.startsWith(Values.text(prefix)));
      case "endswith" ->
          anyOf(arguments).stream().anyMatch(suffix -> text.endsWith(Values.text(suffix)));
      case "find", "index" -> (long) text.indexOf(arguments.text(0));
      case "isdigit" -> !text.isEmpty() && text.chars().allMatch(Character::isDigit);
      case "title" ->
          Pattern.compile("\\p{L}+").matcher(text).replaceAll(word -> capitalized(word.group()));
      case "capitalize" -> capitalized(text);
      case "zfill" -> Formats.padded(text, Values.whole(arguments.get(0)));
      case "count" -> text.split(Pattern.quote(arguments.text(0)), -1).length - 1L;
      case "replace" ->
          arguments.get(2, "count") == null
              ? replace(text, arguments.text(0), arguments.text(1))
              : join(
                  arguments.text(1),
                  List.of(
                      text.split(
                          Pattern.quote(arguments.text(0)),
                          (int) Values.whole(arguments.get(2, "count")) + 1)));
      case "join" -> join(text, arguments.get(0));
      case "format" -> Formats.braces(text, arguments);
      case "split" -> {
        int limit =
            arguments.has(1, "maxsplit")
                ? (int) Values.whole(arguments.get(1, "maxsplit")) + 1
                : -1;
        yield new ArrayList<>(
            List.of(
                arguments.get(0) == null
                    ? text.strip().split("\\s+", limit)
                    : text.split(Pattern.quote(arguments.text(0)), limit)));
      }
      default -> throw unknown(method);
    };
  }

  private static String capitalized(String text) {
    int first = Math.min(1, text.length());
    return text.substring(0, first).toUpperCase(Locale.ROOT)
        + text.substring(first).toLowerCase(Locale.ROOT);
  }

  private static List<?> anyOf(Callable.Arguments arguments) {
    return Documents.list(arguments.get(0));
  }

  private static String strip(String text, String method, String characters) {
    int start = 0;
    int end = text.length();
    while (!method.equals("rstrip") && start < end && characters.indexOf(text.charAt(start)) >= 0) {
      start++;
    }
    while (!method.equals("lstrip")
        && end > start
        && characters.indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    return text.substring(start, end);
  }

  private static String replace(String text, String old, String replacement) {
    long count =
        old.isEmpty()
            ? text.length()
            : (text.length() - text.replace(old, "").length()) / old.length();
    Budget.checkSize(count * replacement.length());
    return text.replace(old, replacement);
  }

  static String join(String separator, @Nullable Object items) {
    List<String> texts = Values.items(items).stream().map(Values::text).toList();
    Budget.checkSize((long) texts.size() * separator.length());
    return String.join(separator, texts);
  }

  private static @Nullable Object ofList(
      List<Object> list, String method, Callable.Arguments arguments) {
    switch (method) {
      case "append" -> list.add(arguments.get(0));
      case "extend" -> list.addAll(Values.items(arguments.get(0)));
      case "insert" ->
          list.add((int) Math.min(list.size(), Values.whole(arguments.get(0))), arguments.get(1));
      case "sort" -> list.sort(Values::compare);
      case "reverse" -> Collections.reverse(list);
      case "count" -> {
        return (long) Collections.frequency(list, arguments.get(0));
      }
      case "remove" -> list.remove(arguments.get(0));
      case "pop" -> {
        return list.isEmpty()
            ? null
            : list.remove(
                Math.floorMod(
                    arguments.get(0) == null ? -1 : Values.whole(arguments.get(0)), list.size()));
      }
      case "index" -> {
        return (long) list.indexOf(arguments.get(0));
      }
      case "copy" -> {
        return new ArrayList<>(list);
      }
      default -> throw unknown(method);
    }
    return null;
  }

  private static @Nullable Object ofMap(
      Map<String, Object> map, String method, Callable.Arguments arguments) {
    return switch (method) {
      case "get" -> map.getOrDefault(arguments.text(0), arguments.get(1, "default"));
      case "keys" -> new ArrayList<>(map.keySet());
      case "values" -> new ArrayList<>(map.values());
      case "items" ->
          new ArrayList<>(
              map.entrySet().stream()
                  .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                  .toList());
      case "setdefault" -> map.computeIfAbsent(arguments.text(0), key -> arguments.get(1));
      case "pop" -> map.remove(arguments.text(0));
      case "copy" -> Variables.copy(map);
      case "update" -> {
        map.putAll(Documents.map(arguments.get(0)));
        map.putAll(arguments.named());
        yield null;
      }
      default -> throw unknown(method);
    };
  }

  private static TemplateError unknown(String method) {
    return new TemplateError("a template cannot call " + method + "() on this value");
  }
}
