package dev.sqlwright.warehouse.catalog;

import dev.sqlwright.api.Problem;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.warehouse.jdbc.Session;
import dev.sqlwright.warehouse.jdbc.WarehouseException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Captures a cluster in a repository. It works on a copy, which replaces the file in one step. */
public final class RepositoryBuild {
  /** Hears of each database before it is read. */
  public interface Listener {
    void starting(String database, int number, int total);
  }

  private static final String DRAFT_SUFFIX = ".building";

  private final Databases cluster;
  private final Set<String> warnings = new LinkedHashSet<>();
  private final List<Problem> errors = new ArrayList<>();

  private RepositoryBuild(Databases cluster) {
    this.cluster = cluster;
  }

  /**
   * Builds or refreshes {@code file}, which messages call {@code name}.
   *
   * @param only the databases to read, leaving the others as they are; empty for all
   */
  public static BuildSummary run(
      Databases cluster, List<String> only, Path file, String name, Listener listener) {
    try {
      Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
      removeAbandonedDrafts(target);
      Path draft =
          target.resolveSibling(draftPrefix(target) + ProcessHandle.current().pid() + DRAFT_SUFFIX);
      draft.toFile().deleteOnExit();
      try {
        return new RepositoryBuild(cluster).build(only, target, draft, name, listener);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new WarehouseException(name + " cannot be written: " + e);
    }
  }

  private BuildSummary build(
      List<String> only, Path target, Path draft, String name, Listener listener)
      throws IOException {
    if (Files.exists(target)) {
      // Opening it refuses a file that is not ours, and completes any write that was cut short.
      Repository.open(target, name, Files.size(target) == 0).close();
      Files.copy(target, draft, StandardCopyOption.COPY_ATTRIBUTES);
    }
    List<String> names = only.isEmpty() ? listDatabases() : only;
    List<BuildSummary.Database> done = new ArrayList<>();
    try (Repository repository = Repository.open(draft, name, true)) {
      for (String database : names) {
        listener.starting(database, done.size() + 1, names.size());
        done.add(capture(database, repository));
      }
      for (String stored : repository.databases()) {
        if (only.isEmpty() && !names.contains(stored)) {
          warnings.add(
              "the cluster no longer lists database "
                  + stored
                  + ", so its "
                  + repository.count(stored)
                  + " tables and views were removed");
          repository.replace(stored, List.of(), Instant.now());
        }
      }
    }
    boolean written = errors.size() < names.size();
    if (written) {
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }
    return new BuildSummary(name, written, done, List.copyOf(warnings), errors);
  }

  private List<String> listDatabases() {
    try {
      return cluster.local();
    } catch (Session.Refused refused) {
      throw new WarehouseException(
          "cannot list the databases: " + refused.getMessage(),
          cluster.readsMirrors()
              ? "`sqlwright catalog sql` prints the names and queries of the mirror tables"
              : "name them with --only");
    }
  }

  private BuildSummary.Database capture(String database, Repository repository) {
    List<Table> tables = new ArrayList<>();
    try {
      DatabaseReader reader = new DatabaseReader(cluster.source(database), database, warnings::add);
      for (Table table : reader.withFigures(reader.structure(List.of()), List.of())) {
        Table stored = table.view() == null ? null : repository.load(table.name());
        tables.add(Refresh.keepingPolicy(table, stored, reader.seesAllPolicies()));
      }
    } catch (WarehouseException | Session.Refused e) {
      String help = e instanceof WarehouseException known ? known.problem().help() : null;
      errors.add(new Problem("", 0, 0, "database " + database + ": " + e.getMessage(), help, null));
      return new BuildSummary.Database(database, true, 0, 0, 0, 0, repository.count(database));
    } finally {
      cluster.disconnect(database);
    }
    repository.replace(database, tables, Instant.now().truncatedTo(ChronoUnit.SECONDS));
    int views = (int) tables.stream().filter(table -> table.view() != null).count();
    int stored = (int) tables.stream().filter(DatabaseReader::isStored).count();
    int columns = tables.stream().mapToInt(table -> table.columns().size()).sum();
    return new BuildSummary.Database(
        database, false, stored, views, tables.size() - stored - views, columns, 0);
  }

  private static String draftPrefix(Path target) {
    return "." + target.getFileName() + ".";
  }

  /** A build that was killed had no chance to remove its copy. */
  private static void removeAbandonedDrafts(Path target) throws IOException {
    Pattern drafts =
        Pattern.compile(
            Pattern.quote(draftPrefix(target))
                + "(\\d{1,10})"
                + Pattern.quote(DRAFT_SUFFIX)
                + "(-journal)?");
    try (DirectoryStream<Path> siblings =
        Files.newDirectoryStream(Objects.requireNonNull(target.getParent()))) {
      for (Path sibling : siblings) {
        Matcher draft = drafts.matcher(sibling.getFileName().toString());
        long builder = draft.matches() ? Long.parseLong(draft.group(1)) : -1;
        // In a container, every run may have the same process id.
        if (builder == ProcessHandle.current().pid()
            || (builder >= 0 && ProcessHandle.of(builder).isEmpty())) {
          Files.deleteIfExists(sibling);
        }
      }
    }
  }
}
