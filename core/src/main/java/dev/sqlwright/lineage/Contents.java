package dev.sqlwright.lineage;

import dev.sqlwright.api.lineage.ColumnName;
import dev.sqlwright.lineage.Step.Effect;
import dev.sqlwright.lineage.Step.Flow;
import dev.sqlwright.lineage.Step.Influence;
import dev.sqlwright.lineage.Step.Output;
import dev.sqlwright.lineage.Step.Ref;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries columns back through the statements that wrote them. A statement sees what its own file
 * has written so far and, unless that file emptied the table, what every other file leaves in it.
 */
final class Contents {
  /** Base columns. Instances are shared, and so never changed once they are handed out. */
  static final class Origin {
    final Set<ColumnName> sources = new HashSet<>(4);
    final Set<ColumnName> candidates = new HashSet<>(0);
    final Set<ColumnName> influences = new HashSet<>(0);
    boolean assumed;

    /** Whether some statement says what the column holds, so that it is no base column itself. */
    boolean explained;

    void add(Origin other, boolean asCandidates) {
      (asCandidates ? candidates : sources).addAll(other.sources);
      candidates.addAll(other.candidates);
      influences.addAll(other.influences);
      assumed |= other.assumed;
    }
  }

  /** A table's contents after one write, on top of those before it in the same file. */
  static final class Version {
    final Placed write;
    final @Nullable Version before;
    final boolean fresh;
    final Map<String, Origin> columns = new HashMap<>();
    @Nullable Set<ColumnName> rows;

    Version(Placed write, @Nullable Version before, boolean empties) {
      this.write = write;
      this.before = empties ? null : before;
      this.fresh = empties || (before != null && before.fresh);
    }
  }

  /** A flow, with the state in which it finds the tables that its own file has written. */
  static final class Placed {
    final Flow flow;
    private final int file;
    final Map<TableNode, Version> seen;
    private @Nullable Map<String, Output> byName;
    private @Nullable Set<ColumnName> rows;

    Placed(Flow flow, int file, Map<TableNode, Version> seen) {
      this.flow = flow;
      this.file = file;
      this.seen = seen;
    }

    private @Nullable Output output(String key) {
      if (byName == null) {
        byName = new HashMap<>();
        for (Output output : flow.outputs()) {
          byName.putIfAbsent(Names.key(output.name()), output);
        }
      }
      return byName.get(key);
    }
  }

  private final Map<TableNode, List<Version>> leftByFiles = new HashMap<>();
  private final IdentityHashMap<Flow, Placed> placed = new IdentityHashMap<>();

  Contents(List<FileTrace> files, int inputCount) {
    for (int i = 0; i < files.size(); i++) {
      FileTrace file = files.get(i);
      if (i < inputCount) {
        replay(i, file.steps);
      } else {
        // The catalog's views stand in no order, so each is like a file of its own.
        for (int view = 0; view < file.steps.size(); view++) {
          replay(i + view, List.of(file.steps.get(view)));
        }
      }
    }
  }

  private void replay(int file, List<Step> steps) {
    Replay replay = new Replay(file, placed);
    steps.forEach(replay::run);
    replay
        .left()
        .forEach(
            (table, version) ->
                leftByFiles.computeIfAbsent(table, none -> new ArrayList<>(1)).add(version));
  }

  Placed placed(Flow flow) {
    return Objects.requireNonNull(placed.get(flow));
  }

  /** The writes whose rows a statement finds in a table. */
  private List<Version> versions(TableNode table, Placed reader) {
    Version own = reader.seen.get(table);
    if (own != null && own.fresh) {
      return List.of(own);
    }
    List<Version> left = leftByFiles.get(table);
    if (left == null) {
      return List.of();
    }
    List<Version> versions = new ArrayList<>(left.size());
    for (Version version : left) {
      if (version.write.file != reader.file) {
        versions.add(version);
      }
    }
    if (own != null) {
      versions.add(own);
    }
    return versions;
  }

  /** The base columns of one output. */
  Origin origin(Output output, Placed flow) {
    Origin origin = new Origin();
    addOutput(output, null, flow, origin);
    return origin;
  }

  /** With {@code behindStar}, the output is a star and that one column of it is wanted. */
  private void addOutput(Output output, @Nullable String behindStar, Placed flow, Origin into) {
    into.assumed |= output.assumed();
    boolean oneOfSeveral = behindStar != null && output.joinedStars();
    for (Ref source : output.sources()) {
      addColumn(picked(source, behindStar), flow, oneOfSeveral, into);
    }
    for (Ref candidate : output.candidates()) {
      addColumn(picked(candidate, behindStar), flow, true, into);
    }
    addInfluences(output.conditions(), flow, into.influences);
  }

  private static Ref picked(Ref ref, @Nullable String behindStar) {
    return behindStar != null && ref.isStar() ? new Ref(ref.table(), behindStar) : ref;
  }

  private void addColumn(Ref ref, Placed reader, boolean asCandidate, Origin into) {
    boolean explained = false;
    for (Version version : versions(ref.table().node(), reader)) {
      Origin origin = column(version, ref);
      explained |= origin.explained;
      into.add(origin, asCandidate);
    }
    if (!explained) {
      (asCandidate ? into.candidates : into.sources).add(ref.name());
    }
  }

  private Origin column(Version version, Ref ref) {
    String key = Names.key(ref.column());
    // The entry made first ends a cycle: there the column counts as a base column.
    Origin earlier = version.columns.putIfAbsent(key, new Origin());
    if (earlier != null) {
      return earlier;
    }
    Origin origin = new Origin();
    if (version.before != null) {
      Origin before = column(version.before, ref);
      origin.add(before, false);
      origin.explained = before.explained;
    }
    Flow flow = version.write.flow;
    if (flow.effect() == Effect.LOAD) {
      origin.sources.add(ref.name());
    } else if (addWritten(version.write, ref, key, origin)) {
      origin.explained |= flow.effect() != Effect.CHANGE || version.fresh;
    }
    version.columns.put(key, origin);
    return origin;
  }

  private boolean addWritten(Placed write, Ref ref, String key, Origin into) {
    if (ref.isStar()) {
      for (Output output : write.flow.outputs()) {
        addOutput(output, null, write, into);
      }
      return !write.flow.outputs().isEmpty();
    }
    Output named = write.output(key);
    Output output = named != null ? named : write.output(Step.STAR);
    if (output != null) {
      addOutput(output, named != null ? null : ref.column(), write, into);
    }
    return output != null;
  }

  /** The base columns that decide which rows a flow has. */
  Set<ColumnName> rows(Placed flow) {
    if (flow.rows == null) {
      flow.rows = Set.of();
      Set<ColumnName> rows = new HashSet<>();
      addInfluences(flow.flow.rows(), flow, rows);
      for (TableRef read : flow.flow.reads()) {
        for (Version version : versions(read.node(), flow)) {
          rows.addAll(rows(version));
        }
      }
      flow.rows = rows;
    }
    return flow.rows;
  }

  private Set<ColumnName> rows(Version version) {
    if (version.rows == null) {
      version.rows = Set.of();
      Set<ColumnName> rows = rows(version.write);
      if (version.before != null) {
        rows = new HashSet<>(rows);
        rows.addAll(rows(version.before));
      }
      version.rows = rows;
    }
    return version.rows;
  }

  private void addInfluences(List<Influence> influences, Placed flow, Set<ColumnName> into) {
    for (Influence influence : influences) {
      Ref ref = influence.column();
      if (!ref.table().node().written) {
        into.add(ref.name());
        continue;
      }
      Origin origin = new Origin();
      addColumn(ref, flow, false, origin);
      into.addAll(origin.sources);
      into.addAll(origin.candidates);
      into.addAll(origin.influences);
    }
  }
}
