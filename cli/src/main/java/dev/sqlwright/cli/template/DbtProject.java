package dev.sqlwright.cli.template;

import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.cli.io.Documents;
import dev.sqlwright.cli.io.Environment;
import dev.sqlwright.cli.io.TextFiles;
import dev.sqlwright.text.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder with a {@code dbt_project.yml}. Its macros and sources are read when first needed. */
final class DbtProject {
  static final String FILE = "dbt_project.yml";

  private final Path root;
  private final Environment environment;
  private final Map<String, Object> settings;
  private @Nullable Macros macros;
  private @Nullable Map<String, Map<String, Object>> sources;

  DbtProject(Path root, Environment environment) {
    this.root = root;
    this.environment = environment;
    settings = yaml(root.resolve(FILE));
  }

  String name() {
    return Values.text(settings.get("name"));
  }

  boolean isModel(Path file) {
    return isUnder(file, modelFolders());
  }

  /**
   * Whether {@code path} holds macros, packages or dbt's own output, and so none of the project's
   * SQL.
   */
  boolean isSupport(Path path) {
    return isUnder(path, folders("macro-paths", "macros"))
        || isUnder(path, folders("target-path", "target"))
        || isUnder(path, packageFolders());
  }

  @Nullable Object variable(String name) {
    Map<String, Object> all = Documents.map(settings.get("vars"));
    return Variables.copy(Documents.map(all.get(name())).getOrDefault(name, all.get(name)));
  }

  synchronized Macros macros() {
    if (macros == null) {
      Macros found = new Macros();
      addMacros(found, "", folders("macro-paths", "macros"));
      for (Path file : files(packageFolders(), 2, FILE)) {
        DbtProject installed = new DbtProject(Environment.folderOf(file), environment);
        addMacros(found, installed.name(), installed.folders("macro-paths", "macros"));
      }
      macros = found;
    }
    return macros;
  }

  private void addMacros(Macros into, String packageName, List<Path> folders) {
    for (Path file : files(folders, Integer.MAX_VALUE, ".sql")) {
      String name = environment.nameOf(file);
      into.add(packageName, Source.of(name, TextFiles.readUtf8(file, name)));
    }
  }

  /** The declared table; its parts may be templates still. */
  synchronized TableName source(String source, String table) {
    if (sources == null) {
      sources = readSources();
    }
    Map<String, Object> declared = sources.getOrDefault(source + "." + table, Map.of());
    List<String> parts = new ArrayList<>();
    Object database = declared.getOrDefault("database", declared.get("project"));
    if (database != null) {
      parts.add(database.toString());
    }
    parts.add(
        Values.text(declared.getOrDefault("schema", declared.getOrDefault("dataset", source))));
    parts.add(Values.text(declared.getOrDefault("identifier", table)));
    return new TableName(parts);
  }

  private Map<String, Map<String, Object>> readSources() {
    Map<String, Map<String, Object>> tables = new HashMap<>();
    for (Path file : files(modelFolders(), Integer.MAX_VALUE, ".yml", ".yaml")) {
      String name = environment.nameOf(file);
      if (!TextFiles.readUtf8(file, name).contains("sources:")) {
        continue;
      }
      for (Object source : Documents.list(yaml(file).get("sources"))) {
        for (Object table : Documents.list(Documents.map(source).get("tables"))) {
          Map<String, Object> declared = new HashMap<>(Documents.map(source));
          declared.putAll(Documents.map(table));
          tables.put(Documents.map(source).get("name") + "." + declared.get("name"), declared);
        }
      }
    }
    return tables;
  }

  private Map<String, Object> yaml(Path file) {
    String name = environment.nameOf(file);
    return Documents.read(new YAMLFactory(), name, TextFiles.readUtf8(file, name));
  }

  private List<Path> modelFolders() {
    List<Path> all =
        folders(settings.containsKey("source-paths") ? "source-paths" : "model-paths", "models");
    all.addAll(folders("snapshot-paths", "snapshots"));
    return all;
  }

  private List<Path> packageFolders() {
    return folders("packages-install-path", "dbt_packages", "dbt_modules");
  }

  /** Only folders inside the project: its settings cannot send us to read elsewhere. */
  private List<Path> folders(String key, String... usual) {
    List<Path> folders = new ArrayList<>();
    for (Object name :
        Documents.list(Objects.requireNonNullElse(settings.get(key), List.of(usual)))) {
      Path folder = root.resolve(Values.text(name)).normalize();
      if (folder.startsWith(root)) {
        folders.add(folder);
      }
    }
    return folders;
  }

  private static boolean isUnder(Path path, List<Path> folders) {
    return folders.stream().anyMatch(path::startsWith);
  }

  private List<Path> files(List<Path> folders, int depth, String... endings) {
    List<Path> files = new ArrayList<>();
    for (Path folder : folders) {
      if (Files.isDirectory(folder)) {
        try (Stream<Path> found =
            Files.find(folder, depth, (file, attributes) -> attributes.isRegularFile())) {
          found
              .filter(file -> Stream.of(endings).anyMatch(file.toString()::endsWith))
              .sorted()
              .forEach(files::add);
        } catch (IOException e) {
          throw TextFiles.cannotRead(environment.nameOf(folder), e);
        } catch (UncheckedIOException e) {
          throw TextFiles.cannotRead(
              environment.nameOf(folder), Objects.requireNonNull(e.getCause()));
        }
      }
    }
    return files;
  }
}
