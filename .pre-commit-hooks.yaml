- id: sqlwright-lint
  name: sqlwright lint
  description: Finds SQL that gives wrong answers, or writes or scans a whole table.
  entry: sqlwright lint
  args: [--fail-on, high]
  language: script
  files: '(?i)\.sql$'
  require_serial: true
- id: sqlwright-partitions
  name: sqlwright partitions
  description: Stops SQL that scans a partitioned table without a finite range.
  entry: sqlwright partitions
  language: script
  files: '(?i)\.sql$'
  require_serial: true
