package dev.sqlwright.estimate;

import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.dialect.Dialect;

/** A small warehouse for tests of estimates and join advice. */
public final class Rides {
  private static final String SCHEMA =
      """
      CREATE TABLE trips (trip_id bigint, rider_id bigint, driver_id bigint, city_id int,
        day_id int, started_at timestamp, fare decimal(10,2)) DISTKEY (rider_id) SORTKEY (started_at);
      CREATE TABLE riders (rider_id bigint PRIMARY KEY, city_id int, tier char(1)) DISTKEY (rider_id);
      CREATE TABLE drivers (driver_id bigint, city_id int) DISTSTYLE EVEN;
      CREATE TABLE ratings (trip_id bigint, rider_id bigint, stars int) DISTKEY (rider_id);
      CREATE TABLE payments (trip_id bigint, amount int) DISTKEY (trip_id);
      CREATE TABLE imports (rider_id decimal(18,0)) DISTKEY (rider_id);
      CREATE TABLE cities (city_id int PRIMARY KEY, name varchar(40)) DISTSTYLE ALL;
      CREATE TABLE days (day_id int PRIMARY KEY, day date) DISTSTYLE EVEN;
      CREATE TABLE unsized (trip_id bigint) DISTSTYLE EVEN;
      CREATE TABLE tariffs (city_id int) DISTSTYLE AUTO;
      CREATE TABLE zones (city_id int);
      CREATE EXTERNAL TABLE lake.pings (trip_id bigint) STORED AS PARQUET LOCATION 's3://b/p';
      CREATE VIEW paid AS SELECT rider_id AS who, fare FROM trips WHERE fare > 0;
      """;

  private static final String SIZES =
      """
      schema,table,tbl_rows,unsorted
      public,trips,2000000000,10
      public,riders,40000000,
      public,drivers,3000000,
      public,ratings,1500000000,
      public,payments,1800000000,
      public,imports,40000000,
      public,cities,300,
      public,days,4000,
      public,tariffs,40,
      public,zones,90,
      lake,pings,1800000000,
      """;

  private static final String COLUMNS =
      """
      schema,table,column,n_distinct
      public,riders,tier,4
      public,days,day,-1
      """;

  public static final Catalog CATALOG =
      new CatalogBuilder(Dialect.REDSHIFT, SearchPath.DEFAULT)
          .addText("schema.sql", SCHEMA)
          .addText("tables.csv", SIZES)
          .addText("columns.csv", COLUMNS)
          .build();

  private Rides() {}
}
