package dev.sqlwright.warehouse.verify;

import dev.sqlwright.api.decompose.DecomposeOptions;
import org.jspecify.annotations.Nullable;
import dev.sqlwright.warehouse.jdbc.Cluster;

/**
 * How to verify.
 *
 * @param seed the same seed gives the same data
 * @param dataSets how many to generate; 0 chooses by the size of the query
 * @param cluster the database to compare in; null for generated data in an embedded one
 * @param decomposition how to make the script, when no rewrite is given
 */
public record VerifyOptions(
    long seed, int dataSets, @Nullable Cluster cluster, DecomposeOptions decomposition) {
  public static final VerifyOptions DEFAULT = new VerifyOptions(1, 0, null, DecomposeOptions.DEFAULT);

  public VerifyOptions withSeed(long changed) {
    return new VerifyOptions(changed, dataSets, cluster, decomposition);
  }

  public VerifyOptions withDataSets(int changed) {
    return new VerifyOptions(seed, changed, cluster, decomposition);
  }

  public VerifyOptions withCluster(@Nullable Cluster changed) {
    return new VerifyOptions(seed, dataSets, changed, decomposition);
  }

  public VerifyOptions withDecomposition(DecomposeOptions changed) {
    return new VerifyOptions(seed, dataSets, cluster, changed);
  }
}
