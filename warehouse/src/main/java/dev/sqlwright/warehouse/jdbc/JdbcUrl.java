package dev.sqlwright.warehouse.jdbc;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The URL of a cluster. It prints without its parameters, which may hold passwords and keys. */
final class JdbcUrl {
  private static final Pattern FORM =
      Pattern.compile(
          "(?<server>jdbc:(?:postgresql|redshift(?::iam)?)://[^/?;@]*)(?:/(?<database>[^?;@]*))?(?<parameters>[?;].*)?",
          Pattern.DOTALL);
  private static final Pattern SECRET =
      Pattern.compile("(?i)[?;&]\\w*(?:pass|pwd|secret|token)\\w*=([^&]*?)(?=&|;\\w+=|;?$)");

  private final String server;
  private final String database;
  private final String parameters;

  JdbcUrl(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      // The text is not echoed: in a URL of unknown form the password could be anywhere.
      throw new WarehouseException(
          "the URL is not a Redshift or PostgreSQL JDBC URL",
          "write jdbc:redshift://HOST:5439/DATABASE?user=NAME, jdbc:redshift:iam://... or jdbc:postgresql://..., and put the password in PGPASSWORD");
    }
    server = parts.group("server");
    database = Objects.requireNonNullElse(parts.group("database"), "");
    parameters = Objects.requireNonNullElse(parts.group("parameters"), "");
  }

  boolean isRedshift() {
    return server.startsWith("jdbc:redshift:");
  }

  boolean usesIam() {
    return server.startsWith("jdbc:redshift:iam:");
  }

  /** Whether a parameter has one of these names, given as alternatives of a pattern. */
  boolean sets(String names) {
    return Pattern.compile("(?i)[?;&](?:" + names + ")=").matcher(parameters).find();
  }

  /** The whole URL, for a driver only, with another database if one is given. */
  String forDriver(@Nullable String otherDatabase) {
    String name =
        otherDatabase == null ? database : URLEncoder.encode(otherDatabase, StandardCharsets.UTF_8);
    return server + "/" + name + parameters;
  }

  /** The values of its secret parameters, as written and decoded. */
  List<String> secrets() {
    List<String> secrets = new ArrayList<>();
    Matcher found = SECRET.matcher(parameters);
    while (found.find()) {
      secrets.add(found.group(1));
      secrets.add(
          URLDecoder.decode(
              found.group(1).replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8));
    }
    return secrets;
  }

  @Override
  public String toString() {
    return server + "/" + database;
  }
}
