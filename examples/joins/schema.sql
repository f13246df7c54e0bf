CREATE TABLE feed_init (
  user_id bigint,
  session_id bigint,
  ts timestamp
) DISTKEY (user_id) SORTKEY (ts);

CREATE TABLE feed_show_story (
  user_id bigint,
  session_id bigint,
  story_index integer,
  ts timestamp
) DISTKEY (user_id) SORTKEY (ts);
