package dev.sqlwright.dialect;

/** The words that need quotes as names, each with a space on both sides. */
final class ReservedWords {
  static final String EVERYWHERE =
      " all and as between by case cast create cross current_date current_time"
          + " current_timestamp distinct else end except exists false for from full group having"
          + " in inner intersect into is join left like limit natural not null on or order outer"
          + " right select table then true union using values when where with ";

  static final String REDSHIFT =
      " aes128 aes256 allowoverwrite analyse analyze any array asc authorization az64 backup"
          + " binary blanksasnull both bytedict bzip2 check collate column connect constraint"
          + " credentials current_user current_user_id default deferrable deflate defrag delta"
          + " delta32k desc disable do emptyasnull enable encode encrypt encryption exclude"
          + " explicit foreign freeze globaldict256 globaldict64k grant gzip identity ignore ilike"
          + " initially interval isnull language leading localtime localtimestamp lun luns lzo"
          + " lzop minus mostly16 mostly32 mostly8 new notnull nulls off offline offset oid old"
          + " only open overlaps parallel partition percent permissions pivot placing primary"
          + " prior qualify raw readratio recover references rejectlog resort respect restore"
          + " session_user similar snapshot some start sysdate system tag tdes text255 text32k"
          + " timestamp to top trailing truncatecolumns unique unnest unpivot user verbose wallet"
          + " without ";

  static final String BIGQUERY =
      " any array asc assert_rows_modified at collate contains cube current default define"
          + " desc enum escape exclude extract fetch following grouping groups hash if ignore"
          + " interval lateral lookup merge new no nulls of over partition preceding proto qualify"
          + " range recursive respect rollup rows set some struct tablesample to treat unbounded"
          + " unnest window within ";

  static final String POSTGRES =
      " analyse analyze any array asc asymmetric authorization binary both check collate"
          + " collation column concurrently constraint current_catalog current_role current_schema"
          + " current_user default deferrable desc do fetch foreign freeze grant ilike initially"
          + " isnull lateral leading localtime localtimestamp notnull offset only overlaps placing"
          + " primary references returning session_user similar some symmetric system_user"
          + " tablesample to trailing unique user variadic verbose window ";

  static final String SNOWFLAKE =
      " account alter any asof check column connect connection constraint current"
          + " current_user database delete drop following grant gscluster ilike increment insert"
          + " issue lateral localtime localtimestamp match_condition minus of organization qualify"
          + " regexp revoke rlike row rows sample schema set some start tablesample to trigger"
          + " try_cast unique update view whenever ";

  static final String TRINO =
      " alter constraint cube current_catalog current_path current_role current_schema"
          + " current_user deallocate delete describe drop escape execute extract grouping insert"
          + " json_array json_exists json_object json_query json_table json_value listagg"
          + " localtime localtimestamp normalize prepare recursive rollup skip trim uescape unnest ";

  static final String SPARK =
      " anti any authorization both check collate column constraint current_user escape"
          + " fetch filter foreign grant lateral leading minus offset only overlaps primary"
          + " references semi session_user some time to trailing unique unknown user window ";

  private ReservedWords() {}
}
