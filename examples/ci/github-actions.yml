# Copy to .github/workflows/sql.yml. Set the repository variable SQLWRIGHT_REPOSITORY to the
# owner/name that holds sqlwright, and change sql/ to the folder of your SQL.
name: SQL checks
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  sqlwright:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.SQLWRIGHT_REPOSITORY }}
          path: .sqlwright
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
          cache-dependency-path: .sqlwright/**/pom.xml
      - name: Lint
        run: .sqlwright/sqlwright lint sql/ --fail-on high --format sarif > lint.sarif
      - name: Check partition filters
        if: ${{ !cancelled() }}
        run: .sqlwright/sqlwright partitions sql/ --format sarif > partitions.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: lint.sarif
          category: sqlwright-lint
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: partitions.sarif
          category: sqlwright-partitions
