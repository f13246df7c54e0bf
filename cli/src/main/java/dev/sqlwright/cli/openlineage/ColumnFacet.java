package dev.sqlwright.cli.openlineage;

import dev.sqlwright.api.lineage.ColumnLineage;
import dev.sqlwright.api.lineage.ColumnName;
import dev.sqlwright.api.lineage.StatementLineage;
import dev.sqlwright.api.lineage.Use;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.InputField;
import io.openlineage.client.OpenLineage.InputFieldTransformations;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The column lineage of one output. It names the tables that the statement itself reads, since a
 * catalog joins the steps up.
 *
 * @param dataset gives the dataset's name for a table
 */
record ColumnFacet(OpenLineage client, DatasetNames names, UnaryOperator<String> dataset) {
  private static final String STAR = "*";

  void addTo(OpenLineage.DatasetFacetsBuilder facets, String table, StatementLineage statement) {
    OpenLineage.ColumnLineageDatasetFacetFieldsBuilder fields =
        client.newColumnLineageDatasetFacetFieldsBuilder();
    List<OpenLineage.SchemaDatasetFacetFields> schema = new ArrayList<>();
    // Only a statement that makes the table is sure to list all of its columns.
    boolean listsAll = statement.kind().startsWith("CREATE");
    for (ColumnLineage column : statement.columns()) {
      listsAll &= !column.name().equals(STAR);
      if (table.equals(column.table()) && !column.name().equals(STAR)) {
        String name = names.column(column.name());
        fields.put(
            name,
            client.newColumnLineageDatasetFacetFieldsAdditional(
                inputs(column, statement), null, null));
        schema.add(client.newSchemaDatasetFacetFieldsBuilder().name(name).build());
      }
    }
    List<InputField> rows = rows(statement);
    if (!schema.isEmpty() || !rows.isEmpty()) {
      facets.columnLineage(client.newColumnLineageDatasetFacet(fields.build(), rows));
    }
    if (listsAll && !schema.isEmpty()) {
      facets.schema(client.newSchemaDatasetFacet(schema));
    }
  }

  private List<InputField> inputs(ColumnLineage column, StatementLineage statement) {
    String subtype =
        switch (column.derivation()) {
          case COPY -> "IDENTITY";
          case EXPRESSION -> "TRANSFORMATION";
          case AGGREGATE -> "AGGREGATION";
        };
    Map<ColumnName, List<InputFieldTransformations>> uses = new LinkedHashMap<>();
    add(column.direct(), "DIRECT", subtype, null, uses);
    List<ColumnName> candidates = new ArrayList<>(column.candidates());
    candidates.removeIf(candidate -> !statement.reads().contains(candidate.table()));
    add(candidates, "DIRECT", subtype, "one of several candidates", uses);
    add(column.directConditions(), "INDIRECT", "FILTER", null, uses);
    return fields(uses);
  }

  private List<InputField> rows(StatementLineage statement) {
    Map<ColumnName, List<InputFieldTransformations>> uses = new LinkedHashMap<>();
    statement
        .rows()
        .forEach(
            (use, columns) ->
                add(columns, "INDIRECT", use == Use.GROUP ? "GROUP_BY" : use.name(), null, uses));
    return fields(uses);
  }

  private void add(
      List<ColumnName> columns,
      String type,
      String subtype,
      @Nullable String description,
      Map<ColumnName, List<InputFieldTransformations>> uses) {
    for (ColumnName column : columns) {
      if (!column.column().equals(STAR)) {
        uses.computeIfAbsent(column, none -> new ArrayList<>())
            .add(client.newInputFieldTransformations(type, subtype, description, false));
      }
    }
  }

  private List<InputField> fields(Map<ColumnName, List<InputFieldTransformations>> uses) {
    List<InputField> fields = new ArrayList<>(uses.size());
    uses.forEach(
        (column, transformations) ->
            fields.add(
                client.newInputField(
                    names.namespace(),
                    dataset.apply(column.table()),
                    names.column(column.column()),
                    transformations)));
    return fields;
  }
}
