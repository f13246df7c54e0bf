package dev.sqlwright.dialect;

/** The words that need quotes as names, each with a space on both sides. */
final class ReservedWords {
  static final String EVERYWHERE =
      " and as between case cast create current_date current_time current_timestamp distinct"
          + " else except exists false for from group having in intersect into is join not null on"
          + " or order select then true union using when where with ";

  static final String REDSHIFT =
      " aes128 aes256 all allowoverwrite analyse analyze any array asc authorization az64"
          + " backup binary blanksasnull both bytedict bzip2 check collate column connect"
          + " constraint credentials cross current_user current_user_id default deferrable deflate"
          + " defrag delta delta32k desc disable do emptyasnull enable encode encrypt encryption"
          + " end exclude explicit foreign freeze full globaldict256 globaldict64k grant gzip"
          + " identity ignore ilike initially inner interval isnull language leading left like"
          + " limit localtime localtimestamp lun luns lzo lzop minus mostly16 mostly32 mostly8"
          + " natural new notnull nulls off offline offset oid old only open outer overlaps"
          + " parallel partition percent permissions pivot placing primary prior qualify raw"
          + " readratio recover references rejectlog resort respect restore right session_user"
          + " similar snapshot some start sysdate system table tag tdes text255 text32k timestamp"
          + " to top trailing truncatecolumns unique unnest unpivot user verbose wallet without ";

  static final String BIGQUERY =
      " all any array asc assert_rows_modified at by collate contains cross cube current"
          + " default define desc end enum escape exclude extract fetch following full grouping"
          + " groups hash if ignore inner interval lateral left like limit lookup merge natural"
          + " new no nulls of outer over partition preceding proto qualify range recursive respect"
          + " right rollup rows set some struct tablesample to treat unbounded unnest window"
          + " within ";

  static final String POSTGRES =
      " all analyse analyze any array asc asymmetric authorization binary both check collate"
          + " collation column concurrently constraint cross current_catalog current_role"
          + " current_schema current_user default deferrable desc do end fetch foreign freeze full"
          + " grant ilike initially inner isnull lateral leading left like limit localtime"
          + " localtimestamp natural notnull offset only outer overlaps placing primary references"
          + " returning right session_user similar some symmetric system_user table tablesample to"
          + " trailing unique user variadic verbose window ";

  static final String SNOWFLAKE =
      " account all alter any asof by check column connect connection constraint cross"
          + " current current_user database delete drop following full grant gscluster ilike"
          + " increment inner insert issue lateral left like localtime localtimestamp"
          + " match_condition minus natural of organization qualify regexp revoke right rlike row"
          + " rows sample schema set some start table tablesample to trigger try_cast unique"
          + " update values view whenever ";

  static final String TRINO =
      " alter by constraint cross cube current_catalog current_path current_role"
          + " current_schema current_user deallocate delete describe drop end escape execute"
          + " extract full grouping inner insert json_array json_exists json_object json_query"
          + " json_table json_value left like listagg localtime localtimestamp natural normalize"
          + " outer prepare recursive right rollup skip table trim uescape unnest values ";

  static final String SPARK = " anti cross full inner lateral minus natural semi ";

  /** Not reserved everywhere, but misread in some place or mode: we always quote them. */
  static final String TROUBLESOME =
      " all any authorization both by check collate column constraint cross current_user end"
          + " escape fetch filter foreign full grant inner leading left like limit natural offset"
          + " only outer overlaps primary references right session_user some table to trailing"
          + " unique user values window ";

  private ReservedWords() {}
}
