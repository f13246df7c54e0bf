package dev.sqlwright.cli.template;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Problem;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.cli.io.Environment;
import dev.sqlwright.cli.io.Failure;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Renders whatever inputs are templates. Plain SQL passes through and loads none of the rest. */
public final class Templates {
  /**
   * An input that is ready to analyse.
   *
   * @param guesses places where a missing value or macro may have changed the SQL's shape
   */
  public record Rendered(Input input, List<Problem> guesses) {}

  private final Environment environment;
  private final Dialect dialect;
  private final Variables variables;
  private final Catalog catalog;
  private final @Nullable DbtManifest manifest;
  private final boolean toRun;
  private final Map<Path, Optional<DbtProject>> projects = new HashMap<>();

  /**
   * With {@code toRun}, the SQL may end up being run, and so must be what dbt itself would give.
   */
  public Templates(
      Environment environment,
      Dialect dialect,
      Variables variables,
      Catalog catalog,
      @Nullable DbtManifest manifest,
      boolean toRun) {
    this.toRun = toRun;
    this.environment = environment;
    this.dialect = dialect;
    this.variables = variables;
    this.catalog = catalog;
    this.manifest = manifest;
  }

  /** Whether a dbt project keeps macros, packages or compiled copies in this folder. */
  public boolean isSupportFolder(Path folder) {
    DbtProject project = projectOf(folder.normalize());
    return project != null && project.isSupport(folder.normalize());
  }

  /** {@code file} is null for SQL that came from none. A bad template is a {@link Failure}. */
  public Rendered render(Input input, @Nullable Path file) {
    DbtProject project =
        projectOf(file == null ? environment.directory() : Environment.folderOf(file.normalize()));
    DbtManifest.Model model =
        manifest == null || file == null ? null : manifest.modelIn(file.normalize());
    boolean isModel =
        model != null || (project != null && file != null && project.isModel(file.normalize()));
    Source source = input.source();
    if (!isModel && source.text().indexOf('{') < 0) {
      return new Rendered(input, List.of());
    }
    TableName self =
        model != null
            ? model.table()
            : TableName.of(file == null ? "this" : modelName(file, source.text()));
    List<Problem> guesses = List.of();
    List<TableName> dependencies = List.of();
    if (hasMarks(source.text())) {
      Dialect own = Objects.requireNonNullElse(input.dialect(), dialect);
      DbtContext dbt =
          new DbtContext(
              source,
              new DbtContext.Surroundings(self, own, variables, catalog, project, manifest, toRun));
      source = renderOrCompiled(source, dbt.renderer(), model);
      List<Diagnostic> notes = new ArrayList<>(dbt.unreadHooks());
      if (model == null || !source.text().equals(model.compiledCode())) {
        notes.addAll(dbt.renderer().guesses());
      }
      guesses = Problem.of(notes);
      dependencies = dbt.dependencies();
      isModel |= dbt.isModel() && project == null && file != null;
    }
    return new Rendered(
        new Input(withShellVariables(source), input.dialect(), isModel ? self : null, dependencies),
        guesses);
  }

  private static boolean hasMarks(String text) {
    return text.contains("{{") || text.contains("{%") || text.contains("{#");
  }

  /** Our own rendering has exact positions, so dbt's compiled SQL is for what we cannot render. */
  private static Source renderOrCompiled(
      Source template, Renderer renderer, DbtManifest.@Nullable Model model) {
    boolean compiledIsCurrent =
        model != null
            && !model.compiledCode().isEmpty()
            && model.rawCode().strip().equals(template.text().strip());
    Span place;
    try {
      List<Mark> marks = Scanner.scan(template);
      Source rendered =
          renderer.render(
              (GoParser.recognises(marks) ? new GoParser(marks) : new JinjaParser(marks)).parse());
      place = renderer.firstGuess();
      if (place == null || !compiledIsCurrent) {
        return rendered.text().equals(template.text()) ? template : rendered;
      }
    } catch (TemplateError e) {
      place = Objects.requireNonNullElse(e.span(), new Span(template, 0, 0));
      if (!compiledIsCurrent) {
        throw new Failure(Problem.of(new Diagnostic(place, String.valueOf(e.getMessage()))));
      }
    }
    int start = place.start();
    return template.derive(Objects.requireNonNull(model).compiledCode(), offset -> start);
  }

  /**
   * Fills each <code>${name}</code> that has a value. The parser takes the others for parameters.
   */
  private Source withShellVariables(Source source) {
    String text = source.text();
    if (variables.isEmpty() || !text.contains("${")) {
      return source;
    }
    Output output = new Output();
    int copied = 0;
    for (int at = text.indexOf("${"); at >= 0; at = text.indexOf("${", at + 2)) {
      int close = at + 2;
      while (close < text.length()
          && (Names.isNamePart(text.charAt(close)) || ".:".indexOf(text.charAt(close)) >= 0)) {
        close++;
      }
      // Hive writes ${hivevar:name}.
      String name = text.substring(at + 2, close);
      Object value =
          text.startsWith("}", close)
              ? variables.find(name.substring(name.indexOf(':') + 1))
              : null;
      if (value != null) {
        output.copy(new Span(source, copied, at));
        output.insert(Values.text(value), new Span(source, at, close + 1));
        copied = close + 1;
      }
    }
    output.copy(new Span(source, copied, text.length()));
    return output.derivedFrom(source);
  }

  /** A snapshot is named by its block, and any other model after its file. */
  private static String modelName(Path file, String text) {
    Matcher snapshot =
        text.contains("endsnapshot")
            ? Pattern.compile("\\{%-?\\s*snapshot\\s+(\\w+)").matcher(text)
            : null;
    if (snapshot != null && snapshot.find()) {
      return snapshot.group(1);
    }
    String name = String.valueOf(file.getFileName());
    return name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name;
  }

  private synchronized @Nullable DbtProject projectOf(Path folder) {
    Optional<DbtProject> known = projects.get(folder);
    if (known == null) {
      Path parent = folder.getParent();
      known =
          Optional.ofNullable(
              Files.isRegularFile(folder.resolve(DbtProject.FILE))
                  ? new DbtProject(folder, environment)
                  : parent == null ? null : projectOf(parent));
      projects.put(folder, known);
    }
    return known.orElse(null);
  }
}
